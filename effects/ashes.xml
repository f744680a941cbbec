<!-- A figure that burns away from the head down. For a character of your own, change the meshes. -->
<Effect name="ashes">
  <Param name="seconds" value="2.4" min="0.5" max="6"/>
  <Param name="skin" value="#9098a8"/>
  <Param name="glow" value="#ff5010"/>

  <!-- `left` is the share of `seconds` until a point burns. Just before, it chars and cracks. -->
  <Emitter name="body" space="local">
    <Burst count="1"/>
    <InitSize size="1"/>
    <KillAge age="1.2 * seconds"/>
    <Emit on="birth" emitter="flakes" count="1400"/>
    <Let name="p" value="surfacePosition"/>
    <Let name="left" value="1 - 0.44 * p.y + 0.15 * p.x + 0.07 * noise(7 * p) + 0.025 * noise(25 * p)
                            - age / seconds"/>
    <Let name="heat" value="max(1 - left / 0.035, 0.75 - 3.6 * left - 3.5 * abs(noise(15 * p)))"/>
    <Mesh mesh="builtin:figure" blend="opaque" shadow="true" lit="true">
      <Pixel color="skin.rgb * mix(0.14, 0.6 + 0.5 * facing, smoothstep(0.1, 0.28, left + 0.3 * exp(-8 * age)))"
             alpha="heat &lt; 0 ? 1 : 0"/>
    </Mesh>
    <!-- What glows takes no light. Its back faces are the coals inside. -->
    <Mesh mesh="builtin:figure" blend="opaque" twoSided="true">
      <Pixel color="glow.rgb * (0.5 + 3.5 * pow(max(heat, 0.3 - 0.3 * frontFace), 2))"
             alpha="left > 0 and (heat >= 0 or frontFace == 0) ? 1 : 0"/>
    </Mesh>
  </Emitter>

  <!-- One light sinks with the edge. -->
  <Emitter name="edge" space="local" visible="false">
    <Burst count="1"/>
    <KillAge age="1.2 * seconds"/>
    <Set name="position" value="vec3(0, max(2.3 - 2.5 * t, 0.3), 0.3)"/>
    <Light color="glow.rgb + 0.15" intensity="sqrt(sin(pi * t)) * (1 + 0.3 * noise(12 * age))" radius="2"/>
  </Emitter>

  <!-- Unseen points on the skin, each of which dies as `left` reaches 0 there. -->
  <Emitter name="flakes" space="local" visible="false">
    <InitMesh mesh="builtin:figure"/>
    <Let name="p" value="position"/>
    <KillAge age="seconds * (1 - 0.44 * p.y + 0.15 * p.x + 0.07 * noise(7 * p) + 0.025 * noise(25 * p))"/>
    <Emit on="death" emitter="ash"/>
    <Emit on="death" emitter="embers" count="0.3"/>
    <Emit on="death" emitter="smoke" count="0.035"/>
  </Emitter>

  <Template name="draught">
    <InitVelocity velocity="vec3(0.3, 0.3, 0) +- 0.25"/>
    <Drag amount="2" wind="wind + vec3(1.1, 0.45, 0) * (0.5 + age)"/>
    <Turbulence magnitude="1.8" frequency="1.2"/>
    <ForceWorld/>
  </Template>

  <!-- Each flake tumbles, and burns inwards from its rim. -->
  <Emitter name="ash">
    <Use template="draught"/>
    <InitSize size="0.02 + 0.06 * pow(rand(), 3)"/>
    <InitColor color="#201c20 .. #908888"/>
    <SizeAge size="1 - t * t"/>
    <KillAge age="0.8 .. 1.8"/>
    <Sprite texture="builtin:smoke" normal="sin(vec3(0 .. 7) + vec3(3, 5, 7) * age)" blend="opaque">
      <Pixel color="mix(particleColor.rgb, 2 * glow.rgb, smoothstep(0, 0.2, 1 - texel.a - rand(1.5, 9) * t))"
             alpha="texel.a + 0.2"/>
    </Sprite>
  </Emitter>

  <Emitter name="embers">
    <Use template="draught"/>
    <ForceField force="0 1 0"/>
    <InitSize size="0.012 .. 0.028"/>
    <ColorAge color="glow.rgb * (3.5 - 2.5 * t)"/>
    <SizeAge size="1 - t * t"/>
    <KillAge age="0.5 .. 1.5"/>
    <Streak stretch="0.025"/>
  </Emitter>

  <Emitter name="smoke">
    <Use template="draught"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 40"/>
    <InitSize size="0.5 .. 0.8"/>
    <SizeAge size="0.4 + t"/>
    <ColorAge color="0: #40282000; 0.25: #40383838; 1: #58585800"/>
    <KillAge age="1.2 .. 1.8"/>
    <Billboard texture="builtin:cloud" crossFade="true" softness="0.15"/>
  </Emitter>
</Effect>
