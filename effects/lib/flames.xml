<!-- The fire of fireball.xml and its parts. -->
<Library up="y">
  <Include file="energy.xml"/>
  <Texture name="grain" file="builtin:noise" colorSpace="data"/>
  <Texture name="cells" file="builtin:cells" colorSpace="data"/>
  <Curve name="fire" keys="0: 0.3 0.03 0.02 0; 0.06: 0.5 0.06 0.02 0.9; 0.22: 0.95 0.2 0.02 1; 0.45: 1.3 0.52 0.04 1;
                           0.72: 1.6 1 0.2 1; 1.1: 2 1.7 1 1"/>

  <!-- A ball of flame, in which holes open until only tongues are left. All the red bodies are drawn
       first and their light is added after, so that many balls merge into one fire. -->
  <Template name="blaze">
    <Arg name="hot" value="1"/>
    <Let name="p" value="2 * uv - 1"/>
    <Let name="eddy" value="grain(0.2 * p + rand() + vec2(0, 0.3 * t)).r"/>
    <Let name="web" value="cells(0.24 * p * (1 - 0.3 * t) + 0.12 * eddy + rand()).r"/>
    <Let name="heat" value="(1 - dot(p, p)) * (0.75 + 0.55 * web) - 0.3 * (1 - web) - 0.25 * eddy - 0.05 - 1.1 * t"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 90"/>
    <Billboard order="oldestFirst" softness="0.2">
      <Pixel color="fire(min(0.8 * heat, 0.24 - 0.15 * t))"/>
    </Billboard>
    <Billboard order="oldestFirst" softness="0.2" blend="additive">
      <Pixel color="1.1 0.62 0.16" alpha="hot * smoothstep(0.05, 0.7, heat)"/>
    </Billboard>
  </Template>
</Library>
