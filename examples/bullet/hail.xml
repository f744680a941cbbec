<Effect name="hail">
  <Emitter>
    <Burst count="100" cycles="10" interval="0.05"/>
    <InitOBB center="0 4 0" size="8 0 3"/>
    <InitVelocity velocity="0 -10 0"/>
    <InitSize size="0.06"/>
    <ForceField force="0 -9.8 0"/>
    <CollideWorld radius="0.03" bounce="0.25" friction="0.9"/>
    <KillAge age="30"/>
  </Emitter>
</Effect>
