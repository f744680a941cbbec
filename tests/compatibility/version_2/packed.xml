<Effect name="packed">
  <Emitter>
    <Burst count="1"/>
    <InitSize size="2"/>
    <KillAge age="100"/>
    <Billboard texture="builtin:square"/>
    <Billboard texture="packed.png"/>
  </Emitter>
</Effect>
