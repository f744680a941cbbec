<!-- A flamethrower that fires along +X. The jet leaves blue and thin, swells into rolling fire as
     the air slows it, and cools to soot. -->
<Effect name="flame" prewarm="1.5">
  <Param name="heat" value="1" min="0" max="2"/>
  <Let name="nozzle" value="0 1 0"/>

  <Emitter name="fire">
    <Spawn rate="150 * heat"/>
    <Init name="position" value="nozzle"/>
    <InitVelocity speed="10 .. 13" direction="vec3(1, 0.03 * noise(5 * time), 0)" spread="2.5" inherit="1"/>
    <InitSize size="0.8 .. 1.3"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 140"/>
    <Drag amount="2.2"/>
    <ForceField force="0: 0 0 0; 1: 0 7 0"/>
    <Turbulence magnitude="0: 0; 1: 9" frequency="0.9" speed="1"/>
    <SizeAge size="0: 0.12; 0.3: 0.55; 1: 1.6"/>
    <!-- Premultiplied, so that it adds light while it is hot and covers once it is soot. -->
    <ColorAge color="0.04: 0 0 0 0; 0.2: 1.2 0.9 0.8 0.1; 0.4: 2.2 1.2 1 0.5; 0.7: 1 0.9 0.9 0.7; 1: 0 0 0 0"/>
    <CollideWorld radius="0.2" bounce="0" friction="0"/>
    <KillAge age="0.7 .. 1.1"/>
    <Billboard texture="builtin:fireball" crossFade="true" blend="premultiplied" softness="0.2"/>
    <Light color="#ff8030" intensity="mod(id, 24) == 0 ? 0.6 * sin(pi * t) : 0" radius="4"/>
  </Emitter>

  <Emitter name="jet" space="local">
    <Spawn rate="120 * heat"/>
    <InitSphere center="nozzle" radius="0.01"/>
    <InitVelocity speed="8 .. 11" direction="1 0 0" spread="2.5"/>
    <InitSize size="0.1"/>
    <SizeAge size="0: 0.6; 1: 3"/>
    <ColorAge color="0: 0.3 0.5 2 0.5; 0.25: 0.5 0.5 1 0.3; 0.5: 2 0.8 0.2 0.5; 1: 2 0.6 0.1 0"/>
    <KillAge age="0.17"/>
    <Streak stretch="0.04" blend="additive"/>
  </Emitter>
</Effect>
