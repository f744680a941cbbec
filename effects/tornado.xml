<!-- A whirlwind that winds up, goes wherever its instance does, and unravels when it is stopped. -->
<Effect name="tornado">
  <Param name="height" value="6" min="2" max="12"/>
  <Param name="tint" value="#c4f4ff"/>
  <Curve name="shade" keys="0: 0.17 0.19 0.25; 0.5: 0.52 0.56 0.6; 1: 1 1 1"/>
  <Curve name="girth" keys="0: 0.7; 0.06: 0.38; 0.15: 0.36; 0.35: 0.6; 0.6: 1.1; 0.8: 1.7; 1: 2.6"/>
  <Let name="grown" value="smoothstep(-0.2, 1, time)"/>
  <Let name="spent" value="since(stop, 0) / 1.2"/>

  <!-- Everything bends alike, by its height. -->
  <Template name="sway">
    <Let name="y" value="surfacePosition.y / height"/>
    <Vertex offset="0.5 * sqrt(y) * vec3(sin(6 * y - 2.3 * time), 0, cos(5 * y - 1.7 * time))" limit="0.8"/>
  </Template>

  <!-- A swirl on the ground. It emits the funnel, since a distant Burst would be thinned out. -->
  <Emitter name="foot" space="local">
    <Burst count="1"/>
    <InitRotation spin="400"/>
    <KillIf test="spent > 1"/>
    <Emit on="birth" emitter="funnel" count="48"/>
    <Ring radius="2.8 * grown" innerRadius="0.5" outerHeight="0.5" height="0.03"
          texture="builtin:noise" repeat="1" wrap="repeat">
      <Let name="streak" value="texel(vec2(uv.x + 0.7 * uv.y, 1.3 * uv.y - time)).r - spent - uv.y * uv.y * 0.6"/>
      <Pixel color="tint.rgb * shade(0.3 + streak)" alpha="smoothstep(0.4, 0.45, streak)"/>
    </Ring>
  </Emitter>

  <!-- Three shells of 16 rings. Each shell is wider, paler, faster and more torn than the last. -->
  <Emitter name="funnel" space="local">
    <Let name="shell" value="trunc(sibling / 16) / 2"/>
    <Let name="low" value="sibling % 16 / 16"/>
    <Let name="wide" value="(0.8 + 0.35 * shell) * (grown + 2 * spent * spent)"/>
    <InitColor color="tint"/>
    <KillIf test="spent > 1"/>
    <Ring radius="wide * girth(low)" innerRadius="wide * girth(low + 1 / 16)" outerHeight="height * low"
          height="height * (low + 1 / 16)" repeat="1" texture="builtin:square" blend="opaque" shadow="true">
      <Use template="sway"/>
      <Let name="y" value="surfacePosition.y / height"/>
      <Let name="turn" value="2 * pi * uv.x + 14 * y - (9 + 5 * shell) * time"/>
      <Let name="p" value="vec3(cos(turn), sin(turn), 9 * y - 2 * time + 20 * shell + 0.15 * cos(turn))"/>
      <Let name="streak" value="0.5 + 0.25 * noise(p * vec3(0.8, 0.8, 3)) + 0.12 * noise(p * vec3(1, 1, 12))
                                + 0.16 * sin(2 * turn + 14 * y)"/>
      <Let name="torn" value="max(0.25 * shell + 0.4 * sign(shell), smoothstep(-0.35, 0.05, y - grown))"/>
      <Pixel color="color.rgb * shade(0.6 * shell + 0.09 * floor(7 * streak - 2) + 0.4 * (1 - facing))"
             alpha="step(mix(torn, 1, spent), streak)"/>
    </Ring>
  </Emitter>

  <!-- Crescents that climb, and thin away to nothing. -->
  <Emitter name="gusts" space="local">
    <Spawn rate="22"/>
    <Let name="y" value="(rand(0, 0.7) + 0.2 * t) * grown"/>
    <Let name="reach" value="girth(y) * 1.2 + 0.2 + rand(0.3, 1.1) * t"/>
    <Set name="position.y" value="height * y"/>
    <InitRotation rotation="0 .. 360" spin="600 .. 900"/>
    <KillAge age="0.5 .. 0.9"/>
    <Ring radius="reach" innerRadius="reach + 0.08" height="0.06 .. 0.15" normal="vec3(0 +- 0.18, 1, 0 +- 0.18)"
          arc="150 .. 260" repeat="1" texture="builtin:square">
      <Use template="sway"/>
      <Pixel color="tint.rgb + 0.15"
             alpha="smoothstep(0, 0.2, sin(pi * uv.x * uv.x) * sin(pi * t) - abs(2 * uv.y - 1))"/>
    </Ring>
  </Emitter>

  <Template name="orbit">
    <Arg name="pace"/> <Arg name="reach"/> <Arg name="lift"/>
    <Let name="turn" value="rand(0, 7) + pace * sqrt(age + 0.1)"/>
    <Set name="position" value="vec3(reach * cos(turn), lift, -reach * sin(turn))"/>
  </Template>

  <Emitter name="dust" space="local">
    <Spawn rate="30"/>
    <Use template="orbit" pace="5" reach="0.4 + rand(0.8, 1.8) * t" lift="0.2 + rand(0, 0.8) * t * t"/>
    <InitSize size="1.1 .. 1.9"/>
    <InitRotation rotation="0 +- 40" spin="0 +- 60"/>
    <InitColor color="tint.rgb * shade(rand(0.5, 0.9))"/>
    <SizeAge size="0.5 + t"/>
    <AlphaAge alpha="0: 0; 0.2: 0.8; 1: 0"/>
    <KillAge age="0.7 .. 1.1"/>
    <Billboard texture="builtin:cloud" crossFade="true" softness="0.3"/>
  </Emitter>

  <Emitter name="debris" space="local">
    <Spawn rate="22"/>
    <Let name="y" value="t * rand(0.3, 0.9)"/>
    <Use template="orbit" pace="12 .. 18" reach="girth(y) + rand(0.6, 1.3) + 3 * spent" lift="height * y"/>
    <InitSize size="0.08 .. 0.26"/>
    <InitColor color="#605040 .. #a89070"/>
    <InitRotation spin="300 .. 700"/>
    <SizeAge size="sqrt(sin(pi * t)) * (1 - spent)"/>
    <KillAge age="1.5 .. 2.2"/>
    <Mesh mesh="builtin:rock" axis="-1 .. 1" blend="opaque" lit="0.7"/>
  </Emitter>
</Effect>
