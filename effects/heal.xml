<!-- A healing spell: a circle draws itself on the ground, a veil of light rises from it, and ribbons wind
     up round the body among crosses and glints. The origin is at the feet, and all of it goes along. -->
<Effect name="heal">
  <Include file="lib/energy.xml"/>
  <Param name="tint" value="#14c050"/>
  <Param name="accent" value="#ffb020"/>
  <Param name="radius" value="0.9" min="0.3" max="5"/>
  <Texture name="grain" file="builtin:noise" colorSpace="data"/>

  <Emitter name="circle" space="local">
    <Burst count="1"/>
    <Init name="position.y" value="0.02"/>
    <InitSize size="2.8 * radius"/>
    <InitColor color="tint"/>
    <SizeAge size="1 - 0.4 * exp(-9 * age)"/>
    <KillAge age="2.2"/>
    <Sprite>
      <Use template="sigil" drawn="0: 0.2; 0.12: 1; 0.72: 1; 1: 0.2"/>
    </Sprite>
  </Emitter>

  <!-- An open cylinder, whose noise is stretched upwards into rays. -->
  <Emitter name="veil" space="local">
    <Burst count="1" time="0.25"/>
    <InitSize size="2 * radius"/>
    <InitColor color="tint"/>
    <AlphaAge alpha="0: 0; 0.08: 1; 0.65: 0.9; 1: 0"/>
    <KillAge age="1.6"/>
    <Ring innerRadius="1.05 * radius" height="3 * (1 - exp(-7 * age))" repeat="1">
      <Let name="rays" value="grain(vec2(3 * uv.x + 0.1 * age, 0.1 * uv.y + 0.25 * age)).r"/>
      <Let name="glow" value="pow(uv.y, 4.5 - 3.5 * rays + 2 * t) * (0.35 + 0.65 * rays) + 0.5 * pow(uv.y, 30)"/>
      <Use template="energy" heat="0.15 + 0.65 * glow"/>
      <Pixel alpha="color.a * saturate(glow * (2.2 - 1.5 * facing)) * smoothstep(0, 0.25, facing)"/>
    </Ring>
  </Emitter>

  <Emitter name="ribbons" space="local">
    <Let name="turn" value="2 * pi * id / 3 + 9 * t"/>
    <Let name="path" value="vec3(cos(turn), 0, sin(turn)) * radius * (1 - pow(t, 4)) + vec3(0, 0.05 + 2.3 * t, 0)"/>
    <Burst count="3" time="0.25"/>
    <Init name="position" value="path"/>
    <InitSize size="0.26"/>
    <InitColor color="id == 0 ? accent : tint"/>
    <Set name="position" value="path"/>
    <SizeAge size="0: 0; 0.15: 1; 0.8: 1; 1: 0.5"/>
    <KillAge age="1.1"/>
    <Emit on="alive" emitter="glints" rate="22"/>
    <Trail duration="0.5" segments="20" smooth="2" tailColor="1 1 1 1" repeat="1">
      <Let name="wisps" value="grain(vec2(0.25 * uv.x - 0.5 * age, 0.6 * uv.y + 0.3 * id)).r"/>
      <Let name="core" value="saturate(min(1, 10 * uv.x) - abs(2 * uv.y - 1))"/>
      <Use template="energy" heat="0.3 + pow(core, 3) * (1.1 - 0.7 * uv.x)"/>
      <Pixel alpha="color.a * saturate(core * (2.2 * core + 2 * wisps - 1 - uv.x))"/>
    </Trail>
    <Light intensity="0.5 * sin(pi * t)" radius="3.5 * radius"/>
  </Emitter>

  <!-- Where the ribbons meet. -->
  <Emitter name="crown" space="local">
    <Burst count="1" time="1.3"/>
    <Init name="position.y" value="2.35"/>
    <InitSize size="1.6"/>
    <InitColor color="accent"/>
    <SizeAge size="0: 0; 0.15: 1; 0.4: 0.5; 1: 0"/>
    <KillAge age="0.5"/>
    <Emit on="alive" start="0.07" emitter="glints" count="24"/>
    <Use template="glint"/>
  </Emitter>

  <Emitter name="glints" space="local">
    <InitSphere radius="0.1"/>
    <InitVelocity speed="parent.size * rand(0.8, 2)"/>
    <InitSize size="0.15 .. 0.4"/>
    <InitColor color="accent"/>
    <Drag amount="2.5" wind="0 -0.3 0"/>
    <SizeAge size="sin(pi * sqrt(t)) * (0.75 + 0.25 * sin(24 * age + id))"/>
    <KillAge age="0.6 .. 1.1"/>
    <Use template="glint"/>
  </Emitter>

  <Emitter name="crosses" space="local">
    <Spawn rate="13" start="0.35" duration="1"/>
    <Init name="position" value="vec3(0.75 * radius * cos(2.4 * id), rand(0.3, 1.3), 0.75 * radius * sin(2.4 * id))"/>
    <InitVelocity velocity="0 1.4 0 .. 0 2.2 0"/>
    <InitSize size="0.25 .. 0.5"/>
    <InitColor color="tint"/>
    <Drag amount="2" wind="0 0.4 0"/>
    <SizeAge size="0: 0; 0.12: 1.2; 0.25: 1; 0.7: 0.9; 1: 0"/>
    <KillAge age="0.7 .. 1"/>
    <Billboard>
      <Let name="p" value="abs(2 * uv - 1)"/>
      <Let name="plus" value="max(min(0.55 - max(p.x, p.y), 0.19 - min(p.x, p.y)), 0)"/>
      <Use template="energy" heat="0.35 + min(5 * plus, 0.6)"/>
      <Pixel alpha="color.a * saturate(max(25 * plus, 1.2 * texel.a))"/>
    </Billboard>
  </Emitter>
</Effect>
