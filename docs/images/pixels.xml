<!-- The picture of docs/pixels.md: one of each kind of surface. -->
<Effect name="pixels">
  <Template name="cell">
    <Arg name="column"/>
    <Arg name="row"/>
    <Arg name="size" value="1.8"/>
    <Arg name="color" value="1"/>
    <Burst count="1"/>
    <KillAge age="2"/>
    <Init name="position" value="vec3(2 * column - 5, 1 - 2 * row, 0)"/>
    <InitSize size="size"/>
    <InitColor color="color"/>
  </Template>

  <Emitter name="erosion">
    <Use template="cell" column="0" row="0" size="1.6" color="#b0b8c0"/>
    <Mesh mesh="builtin:sphere" lit="true" twoSided="true" blend="opaque">
      <Use template="erosion" amount="0.4" pattern="0.5 + 0.5 * noise(4 * surfacePosition)"/>
    </Mesh>
  </Emitter>
  <Emitter name="flow">
    <Use template="cell" column="1" row="0" color="#40c0ff"/>
    <Billboard texture="builtin:cells" wrap="repeat">
      <Use template="flow" strength="0.3"/>
      <Pixel alpha="smoothstep(0.5, 0.48, distance(uv, 0.5))"/>
    </Billboard>
  </Emitter>
  <Emitter name="fresnel">
    <Use template="cell" column="2" row="0" size="1.6" color="#3080ff"/>
    <Mesh mesh="builtin:sphere" blend="additive" twoSided="true">
      <Texture name="hexes" file="builtin:hexes"/>
      <Use template="fresnel" power="2" middle="0.05 + 0.5 * hexes(uv).b" rimColor="0.6 1.4 2"/>
    </Mesh>
  </Emitter>
  <Emitter name="gradientMap">
    <Use template="cell" column="3" row="0"/>
    <Billboard texture="builtin:smoke">
      <Use template="gradientMap" gradient="0: #40000000; 0.25: #c02000; 0.6: #ff9010; 0.9: #fff8c0"/>
    </Billboard>
  </Emitter>
  <Emitter name="toon">
    <Use template="cell" column="4" row="0" color="#ffe0a0"/>
    <Billboard texture="builtin:smoke"><Use template="toon" shadeColor="#d04020"/></Billboard>
  </Emitter>
  <Emitter name="polar">
    <Use template="cell" column="5" row="0" color="#e060ff"/>
    <Billboard texture="builtin:noise" wrap="repeat" blend="additive">
      <Pixel alpha="smoothstep(0.5, 0.3, distance(uv, 0.5))"/>
      <Use template="polar" twist="0.4"/>
      <Use template="scroll" speed="0 -0.3" scale="2 0.3"/>
    </Billboard>
  </Emitter>

  <Emitter name="normalMap">
    <Use template="cell" column="0" row="1" size="1.6" color="#d0a060"/>
    <Billboard texture="builtin:square" lit="true"><Use template="normalMap" strength="2"/></Billboard>
  </Emitter>
  <Emitter name="vertex">
    <Use template="cell" column="1" row="1" size="1.4" color="#60e080"/>
    <Mesh mesh="builtin:sphere" lit="true" blend="opaque">
      <Vertex offset="0.25 * surfaceNormal * noise(3 * surfaceNormal + age)" limit="0.25"/>
    </Mesh>
  </Emitter>
  <Emitter name="stripes">
    <Use template="cell" column="2.5" row="1" size="3.6"/>
    <Billboard texture="builtin:square" aspect="2.2" layer="-1">
      <Pixel color="mix(0.15, 0.8, step(0.5, fract(24 * uv.x)))"/>
    </Billboard>
  </Emitter>
  <Emitter name="haze">
    <Use template="cell" column="2.05" row="1"/>
    <Billboard blend="distort"><Use template="haze" strength="0.8"/></Billboard>
  </Emitter>
  <Emitter name="lens">
    <Use template="cell" column="2.95" row="1" size="1.5" color="#c0e0ff"/>
    <Billboard texture="builtin:disc" blend="distort">
      <Let name="out" value="vec2(2, -2) * (uv - 0.5)"/>
      <Pixel distort="-0.09 * out * (1 - 0.6 * dot(out, out))"/>
    </Billboard>
  </Emitter>
  <Emitter name="slash">
    <Burst count="40"/>
    <KillAge age="2"/>
    <Init name="position" value="vec3(4 + 1.6 * cos(id / 14), -1.7 + 1.3 * sin(id / 14), 0)"/>
    <InitColor color="#ffb040"/>
    <Ribbon width="0.6" texture="builtin:square" repeat="1" blend="additive">
      <Texture name="grain" file="builtin:noise"/>
      <Let name="streaks" value="grain(vec2(0.1 * along - age, uv.y)).r"/>
      <Pixel color="color.rgb * (1 + 2 * streaks)" alpha="smoothstep(0, 0.6, streaks * sin(pi * uv.y) * 2 - along / 2.5)"/>
    </Ribbon>
  </Emitter>
</Effect>
