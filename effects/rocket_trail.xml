<!-- The exhaust of a rocket that flies along +X. The flame goes with the rocket. The smoke is laid
     by the metre and stays behind, so the trail has no gaps at any speed. -->
<Effect name="rocket_trail">
  <Emitter name="flame" space="local">
    <Spawn rate="70"/>
    <InitSize size="0.35 .. 0.5"/>
    <InitColor color="3 2 1.5 0.7"/>
    <AlphaAge alpha="0: 1; 1: 0"/>
    <KillAge age="0.08"/>
    <Sprite texture="builtin:flame" fps="90" randomStart="true" up="-1 0 0" aspect="0.22"
            pivot="0 -0.38" blend="additive"/>
    <Billboard texture="builtin:flare" blend="additive"/>
    <Light color="#ff9040" intensity="0.7" radius="3"/>
  </Emitter>

  <Emitter name="smoke" capacity="2000">
    <Spawn rate="14" per="meter"/>
    <Spawn rate="30"/>  <!-- and some on the launch pad -->
    <InitSphere center="-0.9 0 0" radius="0.04"/>
    <InitVelocity speed="4 .. 6" direction="-1 0 0" spread="8"/>
    <InitSize size="0.7 .. 1.1"/>
    <InitRotation rotation="0 +- 70" spin="0 +- 30"/>
    <Drag amount="3" wind="0 0.15 0"/>
    <Turbulence magnitude="1.1" frequency="0.7"/>
    <SizeAge size="0: 0.25; 0.12: 0.7; 1: 1.8"/>
    <ColorAge color="0: 4 1.6 0.4 0; 0.015: 2 1.2 0.7 0.5; 0.04: 1 1 1 0.8; 0.4: 1 1 1 0.4; 1: 1 1 1 0"/>
    <KillAge age="2 .. 3"/>
    <Billboard texture="builtin:cloud" crossFade="true" lit="true" shadow="true" softness="0.2"/>
  </Emitter>

  <Emitter name="sparks">
    <Spawn rate="90"/>
    <InitVelocity speed="5 .. 12" direction="-1 0 0" spread="16" inherit="0.6"/>
    <InitSize size="0.02 .. 0.035"/>
    <ForceField force="0 -5 0"/>
    <ColorAge color="0: 8 4 1 1; 1: 2 0.4 0 0"/>
    <KillAge age="0.2 .. 0.6"/>
    <Streak stretch="0.03" blend="additive"/>
  </Emitter>
</Effect>
