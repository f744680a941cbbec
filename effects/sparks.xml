<!-- Sparks leap from a box, fall, and are pulled towards a point that the game can move.
     They grow, redden and fade, and die after a second. -->
<Effect name="sparks">
  <Param name="target" value="1.5 2.5 0"/>
  <Emitter name="sparks">
    <Spawn rate="900"/>
    <InitOBB center="0 1 0" size="0.5 0.1 0.5" rotation="0 45 0"/>
    <InitVelocity velocity="-2 3 -2 .. 2 6 2"/>
    <InitSize size="0.05 .. 0.12"/>
    <InitColor color="1 0.9 0.8 1"/>
    <ForceField force="0 -9.8 0"/>
    <AttractPoint point="target" radius="0: 2; 1: 5" magnitude="0: 10; 1: 40"/>
    <SizeAge size="0: 1; 1: 2.5"/>
    <ColorAge color="0: #ffffff; 0.3: #ffd060; 0.7: #ff6018; 1: #ff000000"/>
    <KillAge age="1"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
</Effect>
