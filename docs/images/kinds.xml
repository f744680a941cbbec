<!-- One of each kind of particle, for the picture in drawing.md. -->
<Effect name="kinds">
  <Emitter name="billboards">
    <Spawn rate="14"/>
    <InitOBB center="-9 0 0" size="0.4"/>
    <InitVelocity speed="1.8 .. 2.2" spread="9"/>
    <InitSize size="0.9"/>
    <InitRotation rotation="0 .. 360" spin="-30 .. 30"/>
    <SizeAge size="0: 1; 1: 2.6"/>
    <AlphaAge alpha="0: 0; 0.1: 0.8; 0.6: 0.6; 1: 0"/>
    <KillAge age="2.2"/>
    <Billboard texture="builtin:smoke" lit="true" shadow="true"/>
  </Emitter>
  <Emitter name="sprites">
    <Spawn rate="3"/>
    <InitOBB center="-6 0 0" size="0"/>
    <InitVelocity velocity="0 2 0"/>
    <InitSize size="2"/>
    <ColorAge color="0: #40c0ffc0; 1: #8040ff40"/>
    <KillAge age="2"/>
    <Sprite texture="builtin:disc" normal="vec3(0.5 * sin(3 * age), 1, 0.3)"/>
  </Emitter>
  <Emitter name="streaks">
    <Spawn rate="90"/>
    <InitOBB center="-3 0 0" size="0"/>
    <InitVelocity speed="7 .. 9" spread="9"/>
    <InitSize size="0.1"/>
    <ForceField force="0 -9.8 0"/>
    <ColorAge color="0: 2 1.8 1; 1: 1.5 0.4 0.1 0.6"/>
    <KillAge age="1.1"/>
    <Streak blend="additive" stretch="0.1"/>
  </Emitter>
  <Emitter name="ribbon">
    <Spawn rate="40"/>
    <Init name="position" value="vec3(0.8 * sin(8 * time), 0, 0.8 * cos(8 * time))"/>
    <InitVelocity velocity="0 2 0"/>
    <InitSize size="0.3"/>
    <ColorAge color="0: #60ff90; 1: #00807040"/>
    <KillAge age="2"/>
    <Ribbon texture="builtin:disc"/>
  </Emitter>
  <Emitter name="trails">
    <Spawn rate="9"/>
    <InitOBB center="3 0 0" size="0"/>
    <InitVelocity speed="8 .. 9" spread="9"/>
    <InitSize size="0.35"/>
    <InitColor color="1.5 0.5 0.9"/>
    <ForceField force="0 -9.8 0"/>
    <KillAge age="1.4"/>
    <Trail blend="additive" width="0.2" duration="0.7" segments="14"/>
    <Billboard blend="additive" texture="builtin:spark"/>
  </Emitter>
  <Emitter name="meshes">
    <Spawn rate="7"/>
    <InitOBB center="6 0 0" size="0"/>
    <InitVelocity speed="2" spread="14"/>
    <InitSize size="0.4 .. 0.8"/>
    <InitColor color="#c09060"/>
    <InitRotation spin="90 .. 200"/>
    <KillAge age="2"/>
    <Mesh mesh="builtin:rock" axis="-1 .. 1" lit="true"/>
  </Emitter>
  <Emitter name="beam">
    <Burst count="1"/>
    <InitColor color="#90b0ff"/>
    <KillAge age="9"/>
    <Let name="top" value="9 4.3 0"/>
    <Beam from="top" to="9 0 0" width="0.6" segments="27" jitter="0.5" forks="4" blend="additive"/>
    <Beam from="top" to="9 0 0" width="0.1" segments="27" jitter="0.5" forks="4" blend="additive"
          texture="builtin:square" sheets="3" taper="0.5"/>
    <Light intensity="1.5" radius="5"/>
  </Emitter>
</Effect>
