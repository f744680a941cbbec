<!-- A cartoon blast on the ground. Its fire, smoke and dust are all solid balls, which one pixel
     program paints in flat bands as they cool, and then bites away to crescents. -->
<Effect name="toon_explosion">
  <Param name="smoke" value="#5c5068"/>
  <Curve name="fire" interpolation="step"
         keys="0: #981420; 0.1: #f04010; 0.3: 1.2 0.55 0.06; 0.55: 1.3 0.9 0.2; 0.82: 1.6 1.4 1"/>

  <Template name="ball">
    <Arg name="heat" value="-1"/>
    <Arg name="paint" value="smoke"/>
    <InitColor color="paint"/>
    <SizeAge size="(1 - exp(-22 * age)) * (0.85 + 0.4 * t) * smoothstep(1.05, 0.55, t)"/>
    <Mesh mesh="builtin:sphere" blend="opaque" shadow="true">
      <Let name="lumps" value="abs(noise(2.1 * surfaceNormal + vec3(rand(0, 99), -2 * age, 0)))"/>
      <Let name="glow" value="heat + 0.75 * (facing - 1) + 0.45 * lumps - 0.25 * surfaceNormal.y"/>
      <Let name="sun" value="dot(surfaceNormal, vec3(-0.45, 0.85, 0.25)) + 0.25 * lumps"/>
      <Let name="rim" value="dot(surfaceNormal, vec3(0 +- 0.5, 0.8, 0 +- 0.5)) + 0.25 * lumps - 0.35 * facing"/>
      <Pixel color="glow > 0 ? fire(glow).rgb : color.rgb * (sun > 0.8 ? 1.45 : sun > 0.15 ? 1 : 0.66)"
             alpha="step(4 * t - 3.2, rim)"/>
    </Mesh>
  </Template>

  <!-- A star of 13 uneven spikes that hollows out, a shock ring that tears, and a scorch mark. -->
  <Emitter name="flash">
    <Burst count="1"/>
    <InitSize size="7"/>
    <KillAge age="2.4"/>
    <Billboard texture="builtin:square" width="0: 3; 0.02: 9; 0.08: 11; 0.081: 0" pivot="0 -0.1">
      <Let name="turn" value="atan2(uv.x - 0.5, uv.y - 0.5) * 6.5 / pi"/>
      <Let name="spike" value="0.3 + pow(2 * fract(turn) - 1, 2) * (0.5 + 0.2 * sin(2.4 * round(turn)))"/>
      <Let name="out" value="length(2 * uv - 1)"/>
      <Pixel color="fire(2.2 - 2.2 * out / spike)" alpha="step(out, spike) * step(10 * age - 0.7, out / spike)"/>
    </Billboard>
    <Let name="wave" value="min(age / 0.4, 1)"/>
    <Ring radius="5 - 5 * pow(1 - wave, 3)" innerRadius="4 * sqrt(wave)" height="0.05" outerHeight="0.3"
          texture="builtin:noise" repeat="3">
      <Pixel color="1.3 1.2 1" alpha="step(0.5 + wave, uv.y + 0.5 * texel.r)"/>
    </Ring>
    <Decal texture="builtin:flare">
      <Pixel color="0.3 * smoke.rgb" alpha="0.7 * (1 - t * t) * step(0.03 + pow(t, 8), texel.a * wave)"/>
    </Decal>
  </Emitter>

  <!-- The top rises and spreads while the foot is drawn in, which makes a mushroom. -->
  <Emitter name="cloud">
    <Burst count="13" cycles="4" interval="0.02"/>
    <Init name="position.y" value="0.9"/>
    <InitVelocity speed="12 .. 19" spread="120"/>
    <InitSize size="(0.7 + 0.04 * max(velocity.y, 0)) * rand(1, 1.7)"/>
    <Let name="spread" value="vec3(1.6, 0, 1.6) * position * clamp(position.y - 1.7, -1, 0.35)"/>
    <Drag amount="10" wind="wind + spread + vec3(0, clamp(position.y - 0.4, 0.2, 1.1), 0)"/>
    <KillAge age="1.6 + 0.02 * velocity.y + rand(0, 0.6)"/>
    <Use template="ball" heat="1.2 - 2 * pow(t, 0.75)"/>
    <Light color="#ff8828" intensity="sibling == 0 ? 4 * exp(-4 * age) : 0" radius="8"/>
  </Emitter>

  <!-- The first six sparks each leave an arm of ever smaller balls. -->
  <Emitter name="sparks">
    <Burst count="40"/>
    <InitVelocity speed="sibling &lt; 6 ? rand(28, 36) : rand(18, 38)"
                  direction="vec3(cos(2.4 * id), rand(0.5, 1.6), sin(2.4 * id))"/>
    <InitSize size="0.1 .. 0.2"/>
    <ForceField force="0 -12 0"/>
    <Drag amount="5"/>
    <SizeAge size="1 - t * t"/>
    <ColorAge color="fire(1 - 0.8 * t)"/>
    <KillAge age="0.6 .. 1.6"/>
    <Emit on="alive" emitter="arms" rate="sibling &lt; 6 and age > 0.07 ? max(75 - 150 * age, 0) : 0"/>
    <Streak texture="builtin:square" stretch="0.08">
      <Pixel alpha="step(abs(2 * uv.x - 1), min(4 * uv.y, 1 - uv.y))"/>
    </Streak>
  </Emitter>
  <Emitter name="arms" capacity="100">
    <InitVelocity velocity="0 +- 0.4"/>
    <InitSize size="1.1 * exp(-3.6 * parent.age) * rand(0.6, 1.3)"/>
    <KillAge age="0.7 .. 1"/>
    <Use template="ball" heat="1 - 3.5 * age"/>
  </Emitter>

  <Emitter name="skirt">
    <Burst count="60" time="0.04"/>
    <InitSize size="0.3 + 0.9 * pow(rand(), 1.5)"/>
    <InitVelocity speed="17 - 3.5 * size" direction="vec3(cos(2.4 * id), rand(0, 0.1), sin(2.4 * id))"/>
    <Drag amount="4.5"/>
    <KillAge age="0.5 + 0.5 * size"/>
    <Use template="ball" paint="mix(smoke, #f0e0c0, 0.5)"/>
  </Emitter>
</Effect>
