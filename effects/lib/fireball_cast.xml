<!-- The first 0.7 s of fireball.xml: a circle opens, sparks are drawn into a swelling flame, and it is
     thrown. The origin is the hand, and up is the way of the throw. -->
<Effect name="fireball_cast">
  <Include file="flames.xml"/>

  <Emitter name="circle">
    <Burst count="1"/>
    <Init name="position.y" value="-0.15"/>
    <InitSize size="1.7"/>
    <InitColor color="#ff7018"/>
    <SizeAge size="0: 0.4; 0.2: 1; 0.6: 0.95; 0.68: 0.75; 0.76: 1.15; 1: 1.25"/>
    <KillAge age="1"/>
    <Sprite>
      <Use template="sigil" drawn="0: 0; 0.2: 1; 0.75: 1; 1: 0"/>
    </Sprite>
  </Emitter>

  <!-- A spring brings every spark to the middle in the same time, however far out it starts. -->
  <Emitter name="gather">
    <Spawn rate="90" duration="0.42"/>
    <InitSphere radius="1.3" innerRadius="0.8"/>
    <InitVelocity velocity="2 * cross(position, vec3(0, 1, 0))"/>
    <InitSize size="0.04 .. 0.07"/>
    <InitColor color="#ff8020"/>
    <ForceField force="-32 * position" local="true"/>
    <AlphaAge alpha="saturate(3 * t)"/>
    <KillAge age="0.28"/>
    <Use template="needle" stretch="0.08"/>
  </Emitter>

  <Emitter name="flame">
    <Spawn rate="45" duration="0.68"/>
    <InitVelocity velocity="0 +- 0.5"/>
    <InitSize size="0.25 + 1.3 * time"/>
    <ForceField force="0 16 0"/>
    <SizeAge size="0: 0.6; 0.3: 1"/>
    <KillAge age="0.3"/>
    <Use template="blaze" hot="1.5"/>
    <Light color="#ff8030" intensity="0.13 * size * sin(pi * t)" radius="4"/>
  </Emitter>

  <Emitter name="recoil">
    <Burst count="2" time="0.7"/>
    <InitVelocity speed="3 + 7 * id"/>
    <InitSize size="1.8 - 0.7 * id"/>
    <InitColor color="#ff8020"/>
    <Drag amount="8"/>
    <SizeAge size="1 - 0.7 * pow(1 - t, 3)"/>
    <KillAge age="0.3"/>
    <Use template="shock"/>
  </Emitter>
</Effect>
