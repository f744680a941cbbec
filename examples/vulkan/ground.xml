<!-- Stands for a game's opaque scene: a floor, and a post that hides part of each effect. -->
<Effect name="ground">
  <Emitter>
    <Burst count="2"/>
    <Init name="position" value="id == 0 ? vec3(0, -0.52, 0) : vec3(0.7, 0.4, 0.6)"/>
    <InitSize size="1"/>
    <InitColor color="0.45 0.42 0.38 1"/>
    <KillAge age="1000"/>
    <Mesh mesh="builtin:cube" scale="id == 0 ? vec3(24, 1, 24) : vec3(0.2, 1, 0.2)" blend="opaque" lit="true" layer="-1000"/>
  </Emitter>
</Effect>
