<!-- Particles that last two frames, so that births are most of the work. At a `rate` of 0 the game
     gives them, with a place and a velocity each. -->
<Effect name="impacts">
  <Param name="rate" value="0"/>
  <Emitter name="own">
    <Spawn rate="rate"/>
    <InitOBB size="2 2 2"/>
    <InitVelocity velocity="-2 6 -2 .. 2 10 2"/>
    <Use template="speck"/>
  </Emitter>
  <Emitter name="given">
    <Receive/>
    <Use template="speck"/>
  </Emitter>
  <Template name="speck">
    <InitSize size="0.05 .. 0.1"/>
    <ForceField force="0 -9.8 0"/>
    <KillAge age="0.034 .. 0.04"/>
    <Billboard blend="additive"/>
  </Template>
</Effect>
