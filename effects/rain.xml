<!-- A downpour about the player; keep the instance at their feet. Each drop ends in a ripple and a
     crown of droplets, on the ground or on the game's roofs. -->
<Effect name="rain" prewarm="1.5">
  <Param name="intensity" value="1" min="0" max="3"/>
  <Param name="wind" value="1.5 0 0" min="-8" max="8"/>  <!-- on top of the world's -->
  <Let name="air" value="wind + worldWind"/>

  <Emitter name="drops">
    <Spawn rate="1800 * intensity * (1 + 0.3 * noise(time))"/>
    <InitRect center="vec3(0, 6, 0) - 0.6 * air" size="9 9"/>
    <InitVelocity velocity="air - vec3(0, rand(9, 12), 0)"/>
    <InitSize size="0.004 .. 0.012"/>
    <!-- The dark drops show against the sky, and the light ones against all else. -->
    <InitColor color="rand(0, 1) &lt; 0.35 ? #4c6488 : #e0f0ff"/>
    <AlphaAge alpha="0: 0; 0.15: 1"/>
    <CollidePlane kill="true"/>
    <CollideWorld kill="true"/>
    <KillAge age="1"/>
    <Emit on="collide" emitter="ripples" count="0.5"/>
    <Emit on="collide" emitter="droplets" count="3"/>
    <Emit on="collide" emitter="mist" count="0.02"/>
    <Streak stretch="0.06" lit="0.4">
      <!-- Far drops are widened, or they would be thinner than a pixel. -->
      <Let name="across" value="normalize(cross(air - vec3(0, 10, 0), eyePosition - surfacePosition))"/>
      <Vertex offset="across * (uv.x - 0.5) * 0.0042 * eyeDistance" limit="0.05"/>
      <Pixel alpha="particleColor.a * (1 - abs(2 * uv.x - 1)) * min(8 * uv.y, 1 - uv.y)"/>
      <Use template="nearFade" to="2.5"/>
    </Streak>
  </Emitter>

  <Emitter name="ripples">
    <Attribute name="facing" value="parent.hitNormal"/>
    <Init name="position" value="0.01 * facing"/>
    <InitSize size="0.2 .. 0.5"/>
    <SizeAge size="sqrt(t)"/>
    <ColorAge color="0: #e0f0ffe0; 1: #d0e0f800"/>
    <KillAge age="0.3 .. 0.5"/>
    <Sprite normal="facing" lit="0.4">
      <!-- An image of a ring would blur into a square, seen from so low. -->
      <Pixel alpha="particleColor.a * saturate(1 - 7 * abs(length(2 * uv - 1) - 0.85))"/>
    </Sprite>
  </Emitter>

  <Emitter name="droplets">
    <InitVelocity speed="1 .. 2.1" direction="parent.hitNormal" spread="45"/>
    <InitSize size="0.02"/>
    <ForceField force="0 -9.8 0"/>
    <ColorAge color="0: #e0ecff; 1: #e0ecff40"/>
    <KillAge age="0.18 .. 0.32"/>
    <Streak stretch="0.025" lit="0.4"/>
  </Emitter>

  <Emitter name="mist">
    <InitVelocity velocity="0.3 * air + vec3(0, 0.2, 0)"/>
    <InitSize size="1.5 .. 2.5"/>
    <ColorAge color="0: #b0c0d800; 0.4: #b0c0d80c; 1: #b0c0d800"/>
    <KillAge age="2"/>
    <Billboard texture="builtin:cloud" aspect="2" crossFade="true" lit="true" softness="1"/>
  </Emitter>
</Effect>
