<!-- A grenade that goes off on the ground: a flash, a fireball that cools to soot, a shock ring with
     dust behind it, sparks, debris that bounces off the game's geometry, and smoke that lingers. -->
<Effect name="grenade">
  <Emitter name="flash">
    <Burst count="1"/>
    <Init name="position" value="0 0.7 0"/>
    <InitSize size="8"/>
    <InitColor color="5 3 1.2 1"/>
    <AlphaAge alpha="pow(1 - t, 12)"/>
    <KillAge age="0.7"/>
    <Billboard texture="builtin:flare" blend="additive" softness="0.7"/>
    <Light color="0: #ffe0b0; 0.15: #ffa05060; 0.6: #ff803018; 1: #ff600000" intensity="7" radius="8"/>
  </Emitter>

  <Emitter name="fireball">
    <Burst count="9" cycles="4" interval="0.025"/>
    <InitSphere center="0 0.4 0" radius="0.25"/>
    <InitVelocity speed="3 .. 13" direction="0 1 0" spread="85"/>
    <InitSize size="1.3 .. 2.2"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 40"/>
    <Drag amount="7" wind="0 1.3 0"/>
    <SizeAge size="0: 0.3; 0.12: 0.9; 1: 1.3"/>
    <ColorAge color="0: 5 3 2 1; 0.2: 2.2 1.3 1 1; 0.6: 1 1 1 1; 1: 1 1 1 0"/>
    <KillAge age="0.7 .. 1.4"/>
    <Billboard texture="builtin:fireball" crossFade="true" softness="0.4"/>
  </Emitter>

  <Emitter name="ring">
    <Burst count="1"/>
    <Init name="position" value="0 0.05 0"/>
    <InitSize size="11"/>
    <SizeAge size="1 - pow(1 - t, 3)"/>
    <ColorAge color="0: 3 2 1 1; 0.4: 1 0.8 0.6 0.35; 1: 1 0.8 0.6 0"/>
    <KillAge age="0.45"/>
    <Sprite texture="builtin:ring" blend="additive"/>
  </Emitter>

  <Template name="puff">
    <InitRotation rotation="0 +- 60" spin="0 +- 15"/>
    <SizeAge size="0: 0.4; 0.15: 1; 1: 1.7"/>
    <AlphaAge alpha="0: 0; 0.1: 1; 0.4: 0.7; 1: 0"/>
    <Billboard texture="builtin:cloud" crossFade="true" lit="true" shadow="true" softness="0.5"/>
  </Template>

  <Emitter name="dust">
    <Burst count="44"/>
    <InitDisc center="0 0.25 0" radius="0.6" innerRadius="0.6"/>
    <InitVelocity speed="7 .. 13" direction="position * vec3(1, 0.1, 1)"/>
    <InitSize size="1 .. 1.6"/>
    <InitColor color="#b8a89060"/>
    <Drag amount="3.5"/>
    <KillAge age="1.2 .. 2.2"/>
    <Use template="puff"/>
  </Emitter>

  <Emitter name="smoke">
    <Burst count="9" time="0.15" cycles="3" interval="0.1"/>
    <InitSphere center="0 0.8 0" radius="0.6"/>
    <InitVelocity speed="0.5 .. 6" direction="0 1 0" spread="60"/>
    <InitSize size="1.6 .. 2.4"/>
    <InitColor color="#504a44b0 .. #88807ab0"/>
    <Drag amount="2" wind="0.3 0.55 0"/>
    <KillAge age="2.2 .. 3.4"/>
    <Use template="puff"/>
  </Emitter>

  <Emitter name="sparks">
    <Burst count="110"/>
    <InitVelocity speed="5 .. 20" spread="82"/>
    <InitSize size="0.025 .. 0.05"/>
    <ForceField force="0 -9.8 0"/>
    <Drag amount="2.2"/>
    <ColorAge color="0: 9 5 1.5 1; 0.6: 5 1.2 0.2 1; 1: 1 0.2 0 0"/>
    <KillAge age="0.3 .. 1.1"/>
    <Streak stretch="0.035" blend="additive"/>
  </Emitter>

  <Emitter name="debris">
    <Burst count="32"/>
    <InitSphere center="0 0.3 0" radius="0.1"/>
    <InitVelocity speed="4 .. 9" direction="0 1 0" spread="55"/>
    <InitSize size="0.06 .. 0.2"/>
    <InitColor color="#40362e .. #786858"/>
    <InitRotation spin="0 +- 700"/>
    <ForceField force="0 -12 0"/>
    <Set name="spin" value="length(velocity) &lt; 0.5 ? 0 : spin"/>
    <CollideWorld radius="size / 2" bounce="0.4" friction="0.6"/>
    <SizeAge size="0.85: 1; 1: 0"/>
    <KillDistance distance="10"/>
    <KillAge age="2.8 .. 3.6"/>
    <Mesh mesh="builtin:rock" axis="-1 .. 1" lit="true" shadow="true"/>
  </Emitter>
</Effect>
