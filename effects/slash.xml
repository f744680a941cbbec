<!-- A sword's cut, or a run of them: a crescent with a white edge that frays into streaks, and sparks
     off the tip. The origin is at the feet of a fighter who faces +Z. `tilt` rolls the cut, and
     `rise` lifts its front, which opens it to a camera behind the fighter. -->
<Effect name="slash">
  <Include file="lib/energy.xml"/>
  <Param name="tint" value="#38a0ff"/>
  <Param name="reach" value="1.7" min="0.3" max="6"/>
  <Param name="tilt" value="25" min="-180" max="180"/>
  <Param name="rise" value="36" min="-90" max="90"/>
  <Param name="cuts" value="1" min="1" max="6"/>
  <Texture name="grain" file="builtin:noise" colorSpace="data"/>
  <!-- The share of its arc that the blade has swept, by the seconds since it set out. -->
  <Curve name="swept" interpolation="smooth" keys="0: 0; 0.025: 0.1; 0.1: 0.8; 0.22: 0.96; 0.5: 1"/>

  <!-- `behind` runs from the blade back to the tail, and `depth` from the edge in to the fighter. -->
  <Template name="crescent">
    <Arg name="lift"/>
    <Arg name="inner"/>
    <Ring arc="270" up="-1 0 -1" normal="0 1 0" innerRadius="inner * size / 2" height="lift * reach" segments="48" repeat="1"
          order="oldestFirst" softness="0.15">
      <Let name="behind" value="saturate(1 - uv.x / max(swept(age), 0.001))"/>
      <Let name="depth" value="(1 - uv.y) / max(3.4 * pow(behind, 0.75) * pow(1 - behind, 1.2), 0.001)"/>
      <Let name="streaks" value="grain(vec2(0.25 * (uv.x - t), 1.3 * uv.y) + rand()).r + 0.6 * grain(vec2(0.4 * (uv.x - t), 3.5 * uv.y) + rand()).r"/>
      <Let name="body" value="1.4 * pow(saturate(1 - depth), 2) + (streaks - 0.8) * (0.45 + t) * saturate(2 - 2 * depth)"/>
      <Let name="heat" value="max(0.8 * body, 1.6 - 3.6 * depth) - t * t * (1.7 + 2.6 * behind)"/>
      <Use template="energy" heat="min(heat, 50 * (1 - uv.y))"/>
      <Pixel alpha="color.a * saturate(1.8 - 1.7 * depth)"/>
    </Ring>
  </Template>

  <!-- Every other cut comes back the other way. Two shallow cones give it a body when seen edge on. -->
  <Emitter name="cut" space="local">
    <Burst count="1" cycles="cuts" interval="0.3"/>
    <Init name="position" value="0 1.05 0"/>
    <InitSize size="2 * reach"/>
    <InitColor color="tint"/>
    <SizeAge size="0: 0.85; 0.2: 1; 1: 1.08"/>
    <KillAge age="0.5"/>
    <Axes rotation="vec3(0, 0, 180 * id)"/>
    <Axes rotation="vec3(-rise, 0, tilt * cos(pi * id))"/>
    <Emit on="birth" emitter="tip"/>
    <Use template="crescent" lift="-0.16" inner="0.25"/>
    <Use template="crescent" lift="0.08" inner="0.5"/>
  </Emitter>

  <!-- It rides the edge, in the cut's axes, where the crescent is 1 wide. -->
  <Emitter name="tip" space="parent">
    <Let name="turn" value="radians(270 * swept(age) - 135)"/>
    <InitSize size="0.35"/>
    <InitColor color="tint"/>
    <Set name="position" value="0.48 * vec3(sin(turn), 0, cos(turn))"/>
    <SizeAge size="0: 0.3; 0.3: 1; 1: 0"/>
    <KillAge age="0.26"/>
    <Emit on="alive" emitter="sparks" rate="age &lt; 0.11 ? 380 : 0" inherit="0.13"/>
    <Use template="glint"/>
    <Light intensity="1.3 * sin(pi * t)" radius="2.5 * reach"/>
  </Emitter>

  <Emitter name="sparks">
    <InitSphere radius="0.1 * reach"/>
    <InitVelocity speed="0.3 .. 2.5"/>
    <InitSize size="0.015 .. 0.04"/>
    <InitColor color="tint"/>
    <Drag amount="4 .. 9"/>
    <Turbulence magnitude="6" frequency="1.2"/>
    <KillAge age="0.2 .. 0.55"/>
    <Use template="needle" stretch="0.12"/>
  </Emitter>
</Effect>
