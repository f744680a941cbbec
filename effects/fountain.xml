<!-- A garden fountain: a tall jet and a ring of low arcs. The water breaks into spray as it flies,
     and leaves ripples and splashes where it lands in the pool at the origin. -->
<Effect name="fountain" prewarm="2">
  <Param name="pressure" value="1" min="0.3" max="1.2"/>

  <Template name="water">
    <InitColor color="#88c0f0 .. #e8f4ff"/>
    <ForceField force="0 -9.8 0"/>
    <Drag amount="0.25"/>
    <CollidePlane kill="true"/>
    <KillAge age="2"/>
    <Emit on="alive" emitter="glints" rate="1.5" inherit="1"/>
    <Emit on="collide" emitter="ripples" count="0.04"/>
    <Emit on="collide" emitter="splashes" count="0.2"/>
  </Template>

  <Emitter name="jet">
    <Spawn rate="360"/>
    <InitDisc center="0 0.1 0" radius="0.03"/>
    <InitVelocity speed="pressure * (7 + 0.3 * noise(4 * time) +- 0.6)" spread="4"/>
    <InitSize size="0.2 .. 0.4"/>
    <SizeAge size="0: 0.3; 0.35: 0.8; 1: 1.6"/>
    <AlphaAge alpha="0: 0.8; 0.25: 0.35; 0.45: 0.3; 0.75: 0.2"/>
    <Use template="water"/>
    <Streak texture="builtin:spray" stretch="0.05"/>
  </Emitter>

  <Emitter name="arcs">
    <!-- Twelve nozzles take turns. -->
    <Let name="angle" value="radians(30 * mod(id, 12) + 10)"/>
    <Let name="outward" value="vec3(cos(angle), 0, sin(angle))"/>
    <Spawn rate="1100"/>
    <Init name="position" value="0.3 * outward + vec3(0, 0.1, 0)"/>
    <InitVelocity speed="pressure * (4.7 +- 0.08)" direction="outward + vec3(0, 2.6, 0)" spread="0.8"/>
    <InitSize size="0.07 .. 0.12"/>
    <SizeAge size="0: 0.3; 0.5: 1.8"/>
    <AlphaAge alpha="0: 0.7; 0.5: 0.35"/>
    <Use template="water"/>
    <Streak texture="builtin:spray" stretch="0.04"/>
  </Emitter>

  <Emitter name="glints">
    <InitVelocity velocity="0 +- 0.25"/>
    <InitSize size="0.015 .. 0.03"/>
    <ForceField force="0 -9.8 0"/>
    <ColorAge color="0: 1.5 1.8 2 0; 0.4: 1.5 1.8 2 1; 1: 1.5 1.8 2 0"/>
    <KillAge age="0.35"/>
    <Streak stretch="0.015" blend="additive"/>
  </Emitter>

  <Emitter name="ripples">
    <Init name="position.y" value="0.01"/>
    <InitSize size="0.4 .. 0.9"/>
    <SizeAge size="sqrt(t)"/>
    <ColorAge color="0: #e0f0ff70; 1: #c0e0ff00"/>
    <KillAge age="0.9"/>
    <Sprite texture="builtin:ring"/>
  </Emitter>

  <Emitter name="splashes">
    <InitVelocity speed="0.6 .. 1.6" spread="40"/>
    <InitSize size="0.15 .. 0.35"/>
    <InitRotation rotation="0 .. 360"/>
    <ForceField force="0 -5 0"/>
    <SizeAge size="0: 0.4; 1: 1.3"/>
    <ColorAge color="0: #ffffffc0; 1: #d0e8ff00"/>
    <KillAge age="0.3 .. 0.5"/>
    <Billboard texture="builtin:spray" softness="0.05"/>
  </Emitter>
</Effect>
