<!-- Flames on triangles that the game gives. -->
<Effect name="burning">
  <Shape name="body"/>
  <Emitter name="flames">
    <Spawn rate="1000"/>
    <InitMesh shape="body"/>
    <InitVelocity inherit="0.5"/>
    <Billboard blend="additive"/>
  </Emitter>
</Effect>
