<!-- A party popper that points up: a pop, paper that tumbles down and lies flat, and curly streamers. -->
<Effect name="confetti">
  <Param name="amount" value="1" min="0" max="4"/>
  <Curve name="palette" interpolation="step"
         keys="0: #ff2860; 1: #ffc818; 2: #10c8f0; 3: #9048ff; 4: #30d860; 5: #ff7818"/>
  <Let name="air" value="saturate(3 * length(velocity))"/> <!-- 0 once it has landed -->

  <!-- Paper leaves fast, stops in the air, and sinks at force / drag. -->
  <Template name="paper">
    <Arg name="drag"/>
    <ForceField force="0 -4.5 0"/>
    <Drag amount="drag" wind="wind"/>
    <ForceWorld/>
    <CollideWorld radius="0.01 .. 0.03" bounce="0" friction="5"/>
    <SizeAge size="saturate(2 * (life - age)) * min(0.3 + 8 * age, 1)"/>
  </Template>

  <!-- A ring of dashes. It emits the streamers, since a distant Burst would lose joints. -->
  <Emitter name="pop">
    <Burst count="1"/>
    <Init name="position.y" value="0.1"/>
    <InitSize size="3.5"/>
    <KillAge age="0.3"/>
    <Emit on="birth" emitter="streamers" count="40 * round(7 * amount)"/>
    <Billboard texture="builtin:square">
      <Let name="out" value="length(2 * uv - 1)"/>
      <Let name="ray" value="abs(sin(7 * atan2(uv.x - 0.5, uv.y - 0.5)))"/>
      <Pixel color="vec3(1.5, 1.6 - out, max(1.2 - 2 * out, 0))"
             alpha="step(ray, 3 * min(out - t + 0.1, 0.3 * (pow(t, 0.3) - out)))"/>
    </Billboard>
    <Light color="#ffe0a0" intensity="1.5 * (1 - t)" radius="3"/>
  </Emitter>

  <Emitter name="pieces">
    <Burst count="70 * amount" cycles="5" interval="0.025"/>
    <Init name="position.y" value="0.1"/>
    <InitVelocity speed="22 * sqrt(rand(0.03, 1))" direction="0 1 0" spread="40"/>
    <InitSize size="0.1 .. 0.15"/>
    <InitColor color="palette(id % 6)"/>
    <InitRotation rotation="0 .. 360"/>
    <KillAge age="4.5 .. 5.5"/>
    <Use template="paper" drag="3.6 .. 5"/>

    <!-- It swings from side to side in time with its tumbling. -->
    <Let name="swing" value="rand(0, 7) + rand(4, 8) * age"/>
    <ForceField force="4 * air * vec3(cos(swing), 0, sin(swing * rand(0.6, 1.4)))"/>
    <Let name="side" value="mix(vec3(0, 1, 0), vec3(cos(swing), sin(2 * swing), sin(swing)), air)"/>
    <Let name="slip" value="id % 5 &lt; 3"/> <!-- The rest are dots and stars. -->
    <Sprite normal="side" aspect="slip ? 0.55 : 1" width="size * (slip ? 0.7 : 1.2)"
            texture="builtin:square" blend="opaque" shadow="true">
      <Let name="p" value="2 * uv - 1"/>
      <Let name="star" value="length(p) * cos(abs(mod(atan2(p.x, p.y), 1.257) - 0.628) - 1.05)"/>
      <Pixel color="color.rgb * (0.8 + 0.3 * facing) + 0.9 * pow(facing, 60)"
             alpha="slip ? 1 : id % 5 &lt; 4 ? step(length(p), 0.7) : step(star, 0.5)"/>
    </Sprite>
  </Emitter>

  <!-- Each streamer is 40 joints. Their speeds lie on a helix, so drag leaves them on one too. -->
  <Emitter name="streamers">
    <Let name="strand" value="trunc(sibling / 40)"/>
    <Let name="joint" value="sibling % 40 / 40"/>
    <Let name="coil" value="joint * (28 + 7 * sin(strand))"/>
    <Let name="outward" value="vec3(cos(coil), 0, sin(coil))"/>
    <Let name="lean" value="vec3(cos(2.4 * strand), 0, sin(2.4 * strand)) * (0.6 - 0.45 * fract(0.62 * strand))"/>
    <InitVelocity velocity="(lean + vec3(0, 1, 0)) * (10 + 3 * sin(5 * strand) + 7 * joint)"/>
    <InitVelocity velocity="outward * (0.2 + 0.5 * joint)"/>
    <InitSize size="0.075"/>
    <InitColor color="palette(strand % 6)"/>
    <KillAge age="5"/>
    <Use template="paper" drag="4"/>
    <Turbulence magnitude="min(length(velocity), 1.2)" frequency="0.5"/>
    <Ribbon strand="strand" normal="mix(vec3(0, 1, 0), outward, air)"
            smooth="3" texture="builtin:square" blend="opaque" shadow="true">
      <Pixel color="color.rgb * (0.85 + 0.2 * sin(coil)) + 0.4 * pow(facing, 30)"/>
    </Ribbon>
  </Emitter>
</Effect>
