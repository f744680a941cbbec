<!-- fountain.xml, bouncing on a plane just below where it starts. -->
<Effect name="fountain_ground">
  <Param name="rate" value="66667"/>
  <Emitter name="water">
    <Spawn rate="rate"/>
    <InitOBB size="2 2 2"/>
    <InitVelocity velocity="-2 6 -2 .. 2 10 2"/>
    <InitSize size="0.1"/>
    <ForceField force="0 -9.8 0"/>
    <Drag amount="0.5"/>
    <SizeAge size="0: 1; 0.5: 3; 1: 0.5"/>
    <ColorAge color="0: 1 1 0.8 0; 0.2: 1 0.6 0.1 1; 0.6: 0.8 0.2 0 0.8; 1: 0.2 0.2 0.2 0"/>
    <CollidePlane point="0 -1 0"/>
    <KillAge age="1 .. 2"/>
    <Billboard blend="additive"/>
  </Emitter>
</Effect>
