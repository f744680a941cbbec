<Effect>
  <Include file="lib/count.xml"/>
  <Emitter>
    <Burst count="stars"/>
  </Emitter>
</Effect>
