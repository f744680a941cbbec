<!-- Snow about the player; keep the instance at their feet. Flakes flutter down, lie a while where
     they land, and melt. Veils of powder blow along the ground. -->
<Effect name="snow" prewarm="8">
  <Param name="wind" value="0.6 0 0" min="-8" max="8"/>  <!-- on top of the world's -->
  <Let name="gust" value="(wind + worldWind) * (1 + noise(0.4 * time))"/>

  <Emitter name="flakes">
    <Spawn rate="520"/>
    <InitRect center="0 6 0" size="12 12"/>
    <!-- Most are small, and the few large ones fall faster. -->
    <InitSize size="0.02 + 0.07 * pow(rand(0, 1), 3)"/>
    <InitColor color="vec4(1.1, 1.12, 1.15, rand(0.7, 1))"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 120"/>
    <Drag amount="3" wind="gust - vec3(0, 0.8 + 6 * size, 0)"/>
    <Turbulence magnitude="1.1" frequency="0.5"/>
    <ForceWorld/>
    <ForceField force="1.5 * vec3(sin(4 * age + id), 0, cos(3 * age + id))"/>
    <CollidePlane radius="size / 2" bounce="0" friction="9"/>
    <CollideWorld radius="size / 2" bounce="0" friction="9"/>
    <Wrap size="12 0 12"/>
    <AlphaAge alpha="0: 0; 0.18: 1; 0.85: 1; 1: 0"/>
    <KillAge age="7 .. 8"/>
    <Billboard texture="builtin:smoke" aspect="1 + 0.3 * sin(id)" lit="0.3">
      <!-- Far flakes are enlarged, or they would be lost between pixels. -->
      <Vertex offset="normalize(surfacePosition - position) * 0.0038 * eyeDistance" limit="0.09"/>
      <!-- A shaded edge shows against a pale sky. -->
      <Let name="thick" value="texel.a * (1.6 - 1.4 * length(2 * uv - 1))"/>
      <Pixel color="particleColor.rgb * mix(vec3(0.45, 0.54, 0.68), vec3(1), saturate(3 * thick))"
             alpha="particleColor.a * smoothstep(0, 0.75, thick)"/>
      <Use template="nearFade"/>
    </Billboard>
  </Emitter>

  <Emitter name="powder">
    <Spawn rate="8"/>
    <InitRect center="0 0.3 0" size="11 11"/>
    <InitSize size="2.5 .. 4"/>
    <Drag amount="1" wind="1.5 * gust"/>
    <ColorAge color="0: #e8f0ff00; 0.4: #e8f0ff2c; 1: #e8f0ff00"/>
    <KillAge age="3 .. 5"/>
    <Billboard texture="builtin:cloud" aspect="3" crossFade="true" lit="true" softness="1"/>
  </Emitter>
</Effect>
