<!-- A blow that lands: a spiked flash that hollows out, a glint across it, a shock ring, and sparks that
     fall. The origin is the point of contact, and it looks the same from every side. -->
<Effect name="hit">
  <Include file="lib/energy.xml"/>
  <Param name="tint" value="#ff8418"/>
  <Param name="power" value="1" min="0.3" max="3"/>

  <Emitter name="wave">
    <Burst count="1" time="0.02"/>
    <InitSize size="2.3 * power"/>
    <InitColor color="tint"/>
    <SizeAge size="1 - 0.75 * pow(1 - t, 4)"/>
    <KillAge age="0.36"/>
    <Use template="shock" faceCamera="true"/>
  </Emitter>

  <!-- Each spike takes its length from noise. The Vertex lifts it out of the body that was struck. -->
  <Emitter name="flash">
    <Burst count="1"/>
    <InitSize size="2.9 * power"/>
    <InitColor color="tint"/>
    <InitRotation rotation="0 .. 360"/>
    <SizeAge size="1 - 0.5 * pow(1 - t, 6)"/>
    <KillAge age="0.26"/>
    <Billboard>
      <Vertex offset="0.5 * normalize(eyePosition - surfacePosition)" limit="0.5"/>
      <Use template="polar"/>
      <Let name="spike" value="14 * uv.x + 0.4 * sin(6 * pi * uv.x)"/>
      <Let name="long" value="0.6 + 0.25 * noise(floor(spike) + rand(0, 99)) + 0.15 * cos(pi * floor(spike))"/>
      <Let name="across" value="abs(2 * fract(spike) - 1)"/>
      <Let name="outline" value="mix(long, 0.26 * (1 - t), pow(across, 0.7 - 0.4 * t))"/>
      <Use template="energy" heat="min(2 * (1 - uv.y / outline), 6 * (uv.y - (0.9 * long + across) * (1.5 * t - 0.5)))"/>
    </Billboard>
    <Billboard blend="additive" softness="0.3">
      <Pixel alpha="0.5 * color.a * pow(1 - t, 3)"/>
    </Billboard>
    <Light intensity="1.5 * (1 - t) * (1 - t)" radius="4 * power"/>
  </Emitter>

  <!-- It narrows to a hairline. -->
  <Emitter name="glint">
    <Burst count="1"/>
    <InitSize size="3.6 * power"/>
    <InitColor color="vec4(tint.rgb + 0.15, 1)"/>
    <InitRotation rotation="25 +- 12"/>
    <SizeAge size="0: 0.5; 0.2: 1"/>
    <KillAge age="0.17"/>
    <Use template="glint" aspect="2 / (1.01 - t)"/>
  </Emitter>

  <Emitter name="sparks" capacity="200">
    <Burst count="55 * power"/>
    <InitSphere radius="0.15 * power"/>
    <InitColor color="tint"/>
    <Variant weight="1">
      <InitVelocity speed="power * rand(10, 18)"/>
      <InitSize size="power * rand(0.05, 0.08)"/>
      <Drag amount="10"/>
      <KillAge age="0.2 .. 0.3"/>
    </Variant>
    <Variant weight="2">
      <InitVelocity speed="power * rand(2, 7)"/>
      <InitSize size="0.025 .. 0.05"/>
      <ForceField force="0 -6 0"/>
      <Drag amount="4"/>
      <KillAge age="0.35 .. 0.75"/>
    </Variant>
    <Use template="needle" stretch="0.07"/>
  </Emitter>
</Effect>
