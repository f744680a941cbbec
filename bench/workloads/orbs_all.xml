<Effect>
  <Include file="orbs.xml"/>
  <Emitter name="water" space="parent">
    <Use template="water"/>
  </Emitter>
</Effect>
