<!-- A downpour about the player; keep the instance at their feet. Each drop ends in a ripple and a
     crown of droplets, on the ground or on the game's roofs. -->
<Effect name="rain" prewarm="1.5">
  <Param name="intensity" value="1" min="0" max="3"/>
  <Param name="wind" value="1.5 0 0" min="-8" max="8"/>  <!-- on top of the world's -->
  <Let name="air" value="wind + worldWind"/>

  <Emitter name="drops">
    <Spawn rate="2200 * intensity * (1 + 0.3 * noise(time))"/>
    <InitRect center="vec3(0, 6, 0) - 0.6 * air" size="9 9"/>
    <InitVelocity velocity="air - vec3(0, rand(9, 12), 0)"/>
    <InitSize size="0.014 .. 0.026"/>
    <InitColor color="#b8cce858 .. #e0ecffb8"/>
    <AlphaAge alpha="0: 0; 0.15: 1"/>
    <CollidePlane kill="true"/>
    <CollideWorld kill="true"/>
    <KillAge age="1"/>
    <Emit on="collide" emitter="ripples" count="0.6"/>
    <Emit on="collide" emitter="droplets" count="4"/>
    <Emit on="collide" emitter="mist" count="0.02"/>
    <Streak stretch="0.05"/>
  </Emitter>

  <Emitter name="ripples">
    <Attribute name="facing" value="parent.hitNormal"/>
    <Init name="position" value="0.01 * facing"/>
    <InitSize size="0.15 .. 0.4"/>
    <SizeAge size="sqrt(t)"/>
    <ColorAge color="0: #d0e0f8b0; 1: #d0e0f800"/>
    <KillAge age="0.3 .. 0.5"/>
    <Sprite texture="builtin:ring" normal="facing"/>
  </Emitter>

  <Emitter name="droplets">
    <InitVelocity speed="1 .. 2.1" direction="parent.hitNormal" spread="45"/>
    <InitSize size="0.014"/>
    <ForceField force="0 -9.8 0"/>
    <ColorAge color="0: #e0ecffc0; 1: #e0ecff20"/>
    <KillAge age="0.18 .. 0.32"/>
    <Streak stretch="0.025"/>
  </Emitter>

  <Emitter name="mist">
    <InitVelocity velocity="0.3 * air + vec3(0, 0.2, 0)"/>
    <InitSize size="1.5 .. 2.5"/>
    <ColorAge color="0: #b0c0d800; 0.4: #b0c0d807; 1: #b0c0d800"/>
    <KillAge age="2"/>
    <Billboard texture="builtin:cloud" aspect="2" crossFade="true" softness="1"/>
  </Emitter>
</Effect>
