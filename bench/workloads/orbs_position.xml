<Effect>
  <Include file="orbs.xml"/>
  <Emitter name="water" space="parent" follow="position">
    <Use template="water"/>
  </Emitter>
</Effect>
