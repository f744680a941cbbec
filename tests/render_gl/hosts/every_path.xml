<!-- Takes each of the renderer's paths once, and stands still. It fills a view of 64 x 64 metres. -->
<Effect name="every_path">
  <Emitter name="glow">
    <Burst count="1"/>
    <InitOBB center="-16 16 0" size="0"/>
    <InitSize size="24"/>
    <InitColor color="4 2 0.5"/>
    <Billboard blend="additive"/>
  </Emitter>
  <Emitter name="smoke">
    <Burst count="2"/>
    <Init name="position" value="vec3(16, 20 - 10 * id, id)"/>
    <InitSize size="20"/>
    <Billboard texture="builtin:smoke" lit="true" shadow="true"/>
  </Emitter>
  <Emitter name="beam">
    <Burst count="1"/>
    <InitColor color="0.2 1 0.4"/>
    <Beam from="-28 -3 2" to="28 -1 2" width="5" segments="6" texture="builtin:hexes"/>
  </Emitter>
  <Emitter name="peeled">
    <Burst count="1"/>
    <InitOBB center="-16 -18 0" size="0"/>
    <InitSize size="22"/>
    <InitColor color="1 0.3 0.8 0.6"/>
    <InitRotation rotation="70"/>
    <Mesh mesh="builtin:cone" axis="1 0.2 0" lit="true"><Vertex offset="vec3(uv.x, 0, 0)" limit="1"/></Mesh>
  </Emitter>
  <Emitter name="haze">
    <Burst count="1"/>
    <InitOBB center="14 -12 9" size="0"/>
    <InitSize size="18"/>
    <Billboard texture="builtin:square" blend="distort"><Pixel distort="vec2(0, -0.2)"/></Billboard>
  </Emitter>
</Effect>
