<Effect>
  <Include file="orbs.xml"/>
  <Emitter name="water">
    <Use template="water"/>
  </Emitter>
</Effect>
