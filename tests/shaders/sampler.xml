<!-- What the gallery may not have: each blend, each way of drawing a mesh, and the rarer inputs. -->
<Effect name="sampler">
  <Template name="at">
    <Arg name="x"/>
    <Arg name="y"/>
    <Arg name="shade" value="0.9 0.6 0.3 0.7"/>
    <Burst count="1"/>
    <Init name="position" value="vec3(x, y, 0)"/>
    <InitSize size="1.3"/>
    <InitColor color="shade"/>
    <Init name="rotation" value="25"/>
    <KillAge age="9"/>
  </Template>
  <Emitter name="sides">
    <Use template="at" x="-2" y="0.4"/>
    <Mesh mesh="builtin:hemisphere" scale="-1 1 1" axis="1 0 1" twoSided="true" lit="true" shadow="true">
      <Pixel color="frontFace > 0 ? vec3(1, 0.2, 0) : vec3(0, 0.4, 1)"/>
    </Mesh>
  </Emitter>
  <Emitter name="concave">
    <Use template="at" x="-0.7" y="0.8" shade="1 1 1 0.6"/>
    <Mesh mesh="squares.obj" axis="1 2 0" twoSided="true"><Pixel color="abs(surfaceNormal)"/></Mesh>
  </Emitter>
  <Emitter name="cut">
    <Use template="at" x="2" y="0.6" shade="1"/>
    <Mesh mesh="builtin:cube" texture="builtin:disc" axis="1 1 0" blend="opaque" lit="true" shadow="true">
      <Vertex offset="0.1 * surfaceNormal" limit="0.1"/>
    </Mesh>
  </Emitter>
  <Emitter name="decal">
    <Use template="at" x="0.6" y="0" shade="1 1 0 1"/>
    <Decal texture="builtin:hexes" normal="0 1 0" aspect="2" pivot="0 0.4" depth="0.6" lit="true"/>
  </Emitter>
  <Emitter name="lens">
    <Use template="at" x="1.2" y="0.5" shade="1"/>
    <Billboard texture="builtin:disc" blend="distort" layer="1"><Pixel distort="vec2(0.03, 0.06)"/></Billboard>
  </Emitter>
  <Emitter name="screen">
    <Use template="at" x="-2" y="1.9"/>
    <Billboard texture="builtin:square"><Pixel color="vec3(screenUv, 0.1 * sceneGap)"/></Billboard>
  </Emitter>
  <Emitter name="blends">
    <Use template="at" x="0" y="2"/>
    <Billboard blend="negative" pivot="0.6 0"/>
    <Billboard blend="multiply" texture="builtin:ring"/>
    <Billboard blend="subtractive" pivot="-0.6 0"/>
    <Billboard srcBlend="CONSTANT_COLOR" dstBlend="ONE_MINUS_SRC_COLOR" blendColor="0.2 1 0.5 1" pivot="0 -1" width="0.6" depthTest="false"/>
  </Emitter>
  <Emitter name="textures">
    <Use template="at" x="2" y="2" shade="1"/>
    <Billboard texture="fringe.tga" lit="true"/>
    <Billboard texture="builtin:flame" fps="9" crossFade="true" pivot="0.5 0" softness="0.5"/>
  </Emitter>
  <!-- Each segment has its own tile, which shows the vertex that a triangle takes it from. -->
  <Emitter name="tiles">
    <Burst count="5"/>
    <Init name="position" value="vec3(id - 2, 3, 0)"/>
    <InitSize size="0.7"/>
    <KillAge age="9"/>
    <Ribbon texture="builtin:fireball" frame="3 * id"/>
    <Light color="0.3 0.5 1" intensity="0.4" radius="4"/>
  </Emitter>
</Effect>
