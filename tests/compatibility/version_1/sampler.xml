<!-- The ops that the other effects here leave out. -->
<Effect name="sampler">
  <Param name="gain" value="1" min="0" max="2"/>
  <Param name="aim" value="1 1 0"/>
  <AttachPoint name="hand" position="0 1 0"/>

  <Emitter name="swirl">
    <Spawn rate="12" duration="0.5" pause="0.2 .. 0.4"/>
    <InitCone angle="30" height="1" rotation="vec3(10 * time, 0, 20 * gain)"/>
    <InitVelocity speed="1 .. 2"/>
    <Vortex point="aim" axis="0 1 0" magnitude="3" pull="1"/>
    <LimitSpeed speed="1.5"/>
    <SizeRate rate="0.1"/>
    <KillIf test="position.y > 2.5"/>
    <ForceField force="vec3(min(time, 1), 0, 0)"/>
    <KillAge age="1.2"/>
    <Emit on="death" emitter="chips" count="2"/>
    <Billboard tiles="2 2" frames="3 0 2" fps="5"/>
  </Emitter>

  <Emitter name="chips">
    <InitMesh mesh="shape.obj"/>
    <ForceField force="0 -9.8 0"/>
    <CollideBox center="0 -1 0" size="2 0.5 2"/>
    <CollideSphere center="1 0 0" size="1"/>
    <CollideCapsule from="-2 0 0" to="-2 0 1" width="0.5"/>
    <CollideWorld/>
    <KillAge age="1"/>
    <Trail duration="0.2" segments="3"/>
  </Emitter>

  <Emitter name="numbers">
    <Burst count="2 + sin(time)" cycles="forever" interval="0.3"/>
    <InitLine from="hand" to="aim"/>
    <InitSize size="0.1 * exp(-time) + 0.01 * exp2(rand(0, 1))"/>
    <Set name="color" value="vec4(atan2(position.x, age), log(1 + age) + log2(2 + age), sign(tan(age)) * round(3 * age) / 4, 1)"/>
    <KillAge age="0.9"/>
    <Billboard/>
  </Emitter>
</Effect>
