<!-- A dome of hexagons that builds up from the ground, ripples where it is struck, and falls apart
     when it is stopped. The origin is on the ground. Fire `hit` at the place of each blow. -->
<Effect name="shield">
  <Include file="lib/energy.xml"/>
  <Param name="tint" value="#20a4ff"/>
  <Param name="hitTint" value="#ff9030"/>
  <Param name="radius" value="2.1" min="0.5" max="10"/>
  <Trigger name="hit"/>
  <Let name="power" value="min(0.15 + 1.3 * age, 1 - since(stop, 0) / 0.7)"/>

  <!-- A stereographic map keeps hexagons regular on a dome. `wall` is 0 in a cell's middle and 1 at its
       walls, and `cell` is the way to that middle. -->
  <Let name="way" value="normalize(surfacePosition)"/>
  <Let name="map" value="7.5 * way.zx / (1 + way.y)"/>
  <Let name="a" value="mod(map, vec2(1, 1.732)) - vec2(0.5, 0.866)"/>
  <Let name="b" value="a - sign(a) * vec2(0.5, 0.866)"/>
  <Let name="off" value="length(a) &lt; length(b) ? a : b"/>
  <Let name="wall" value="max(2 * abs(off.x), abs(off.x) + 1.732 * abs(off.y))"/>
  <Let name="middle" value="(map - off) / 7.5"/>
  <Let name="cell" value="normalize(vec3(2 * middle.y, 1 - dot(middle, middle), 2 * middle.x))"/>

  <!-- Cells grow row by row with the power, and a band of light climbs over them. -->
  <Emitter name="dome" space="local">
    <Burst count="1"/>
    <InitColor color="tint"/>
    <Set name="size" value="2 * radius * (1 + 0.02 * exp(-7 * since(hit)))"/>
    <KillIf test="since(stop, 0) > 0.7"/>
    <Mesh mesh="builtin:hemisphere" twoSided="true">
      <Let name="grown" value="saturate(5 * power - 3 * cell.y - 0.8 - 0.5 * noise(40 * middle))"/>
      <Let name="lit" value="pow(0.5 + 0.5 * sin(5 * cell.y - 2.5 * age + 1.2 * noise(40 * middle)), 8) + 3 * (1 - grown)"/>
      <Let name="rim" value="pow(1 - facing, 2.5) + exp(-14 * min(sceneGap, surfacePosition.y))"/>
      <Let name="lines" value="smoothstep(0.88, 0.98, wall) * (0.45 + 0.6 * lit + rim)"/>
      <Let name="glow" value="rim + lines + 0.12 * lit + (0.12 + 0.3 * lit) * pow(wall, 4)"/>
      <Use template="energy" heat="0.1 + 0.7 * glow"/>
      <Pixel alpha="saturate(0.24 + glow) * step(wall, 1.6 * grown - 0.01) * mix(0.3, 1, max(frontFace, rim * rim))"/>
    </Mesh>
    <Ring radius="1.25 * radius" innerRadius="0.97 * radius" height="0.02" outerHeight="0.02" segments="48" repeat="1" layer="-1">
      <Let name="dashes" value="min(1 - 14 * abs(uv.y - 0.5), 4 * sin(6 * pi * uv.x + age) + 3)"/>
      <Let name="ticks" value="min(0.6 - 7 * abs(uv.y - 0.75), sin(96 * pi * uv.x - 6 * age))"/>
      <Use template="energy" heat="max(max(dashes, ticks), 1 - 3.5 * uv.y) - 1 + min(3 * power, 1)"/>
    </Ring>
  </Emitter>

  <!-- Rings of six segments, born where the dome is coming apart. -->
  <Emitter name="shards" space="local">
    <Burst on="stop" count="9" cycles="8" interval="0.05"/>
    <Attribute name="y" value="saturate(1 - 2.3 * since(stop, 0) - rand(0, 0.15))"/>
    <Init name="position" value="radius * vec3(sqrt(1 - y * y) * cos(2.4 * id), y, sqrt(1 - y * y) * sin(2.4 * id))"/>
    <InitVelocity velocity="position * rand(0.2, 0.9)"/>
    <InitSize size="radius * rand(0.07, 0.15)"/>
    <InitColor color="tint"/>
    <Drag amount="2" wind="0 0.4 0"/>
    <SizeAge size="0: 0; 0.1: 1; 1: 0"/>
    <KillAge age="0.5 .. 0.9"/>
    <Ring segments="6" innerRadius="0" normal="position + 5 * age * rand(vec3(-1), vec3(1))">
      <Use template="energy" heat="0.35 + 0.7 * pow(uv.y, 4)"/>
    </Ring>
  </Emitter>

  <!-- A blow is born where it lands, and hands that place to a second dome, back at the origin. -->
  <Emitter name="blows" space="local" capacity="8" visible="false">
    <Burst on="hit" count="1"/>
    <KillAge age="0.01"/>
    <Emit on="birth" emitter="ripples"/>
  </Emitter>

  <!-- Cells light whole, by how far their middles are from the spot. With no place, that is somewhere in front. -->
  <Emitter name="ripples" space="local" capacity="6">
    <Attribute name="spot" value="normalize(parent.position + 0.01 * rand(vec3(-1, 0.4, 1), vec3(1, 1, 1)))"/>
    <Init name="position" value="-parent.position"/>
    <InitSize size="2.05 * radius"/>
    <InitColor color="hitTint"/>
    <KillAge age="0.7"/>
    <Emit on="birth" effect="hit.xml" position="radius * spot" scale="0.3 * radius">
      <Arg name="tint" value="hitTint"/>
    </Emit>
    <Mesh mesh="builtin:hemisphere" twoSided="true">
      <Let name="past" value="1.3 * sqrt(t) - distance(cell, spot)"/>
      <Let name="glow" value="(1 - t) * saturate(12 * past) * 1.6 * (exp(-7 * past) + exp(-4 * distance(cell, spot) - 3 * t))"/>
      <Use template="energy" heat="0.25 + glow * (0.3 + 0.7 * pow(wall, 6))"/>
      <Pixel alpha="color.a * smoothstep(0.05, 0.8, glow * (0.3 + 1.3 * pow(wall, 5))) * mix(0.5, 1, frontFace)"/>
    </Mesh>
  </Emitter>
</Effect>
