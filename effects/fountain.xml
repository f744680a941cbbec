<!-- A garden fountain: a tall jet, a ring of low arcs, and mist where the water lands. -->
<Effect name="fountain" prewarm="2">
  <Param name="pressure" value="1" min="0.3" max="1.2"/>

  <Template name="water">
    <InitSize size="0.025 .. 0.06"/>
    <InitColor color="#70b0f0a0 .. #e8f6ffd0"/>
    <ForceField force="0 -9.8 0"/>
    <Drag amount="0.25"/>
    <AlphaAge alpha="0: 0.5; 0.3: 1; 1: 0.6"/>
    <KillAge age="2"/>
    <KillIf test="position.y &lt; 0"/>
    <Emit on="death" emitter="mist" count="0.03"/>
  </Template>

  <Emitter name="mist">
    <InitVelocity velocity="-0.3 0.1 -0.3 .. 0.3 0.5 0.3"/>
    <InitSize size="0.25 .. 0.5"/>
    <InitRotation rotation="0 .. 360"/>
    <SizeAge size="0: 0.5; 1: 1.5"/>
    <ColorAge color="0: #b8dcff00; 0.2: #b8dcff1c; 1: #b8dcff00"/>
    <KillAge age="0.8 .. 1.4"/>
    <Billboard texture="builtin:smoke"/>
  </Emitter>

  <Emitter name="jet">
    <Spawn rate="5000"/>
    <InitDisc radius="0.04"/>
    <InitVelocity speed="pressure * (7.5 +- 0.7)" spread="5"/>
    <Use template="water"/>
  </Emitter>

  <Emitter name="arcs">
    <!-- Twelve nozzles take turns. -->
    <Let name="angle" value="radians(30 * mod(id, 12))"/>
    <Let name="outward" value="vec3(cos(angle), 0, sin(angle))"/>
    <Spawn rate="6000"/>
    <Init name="position" value="0.25 * outward"/>
    <InitVelocity speed="pressure * (5.2 +- 0.15)" direction="outward + vec3(0, 2.2, 0)" spread="1.6"/>
    <Use template="water"/>
  </Emitter>
</Effect>
