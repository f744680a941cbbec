<!-- A magic gate that stands on the ground and faces +Z: a dark throat, a whirlpool of light in it,
     and a burning rim that throws off sparks. -->
<Effect name="portal" prewarm="3">
  <Param name="outer" value="#7830ff"/>
  <Param name="inner" value="#20b0ff"/>
  <Let name="middle" value="0 1.35 0"/>
  <Let name="facing" value="0 0 1"/>
  <Let name="bright" value="3 3 3 1"/>

  <Emitter name="throat" space="local">
    <Spawn rate="4"/>
    <Init name="position" value="middle"/>
    <InitSize size="2.3"/>
    <ColorAge color="0: #06001400; 0.5: #060014; 1: #06001400"/>
    <KillAge age="2"/>
    <Sprite texture="builtin:disc" normal="facing" order="oldestFirst"/>
    <Light color="outer" intensity="0.3 * sin(pi * t)" radius="4.5"/>
  </Emitter>

  <Emitter name="whirlpool" space="local">
    <Spawn rate="4"/>
    <Init name="position" value="middle"/>
    <InitRotation rotation="0 .. 360" spin="70 .. 130"/>
    <InitSize size="3"/>
    <SizeAge size="0: 1; 1: 0.3"/>
    <ColorAge color="bright * mix(outer, inner, t)"/>
    <AlphaAge alpha="0.11 * sin(pi * t)"/>
    <KillAge age="2"/>
    <Sprite texture="builtin:swirl" normal="facing" blend="additive"/>
  </Emitter>

  <Emitter name="rim" space="local">
    <Spawn rate="6"/>
    <Init name="position" value="middle"/>
    <InitSize size="2.4 .. 2.5"/>
    <InitColor color="bright * outer"/>
    <InitRotation rotation="0 .. 360" spin="60"/>
    <SizeAge size="0: 0.98; 1: 1.06"/>
    <AlphaAge alpha="0.16 * sin(pi * t)"/>
    <KillAge age="1"/>
    <Sprite texture="builtin:ring" normal="facing" blend="additive"/>
  </Emitter>

  <Emitter name="sparks" space="local">
    <Spawn rate="320"/>
    <InitDisc center="middle" radius="1.18" innerRadius="1.12" rotation="90 0 0"/>
    <InitVelocity velocity="cross(facing, position - middle) * rand(0.8, 2.2)"/>
    <InitSize size="0.02 .. 0.045"/>
    <InitColor color="bright * mix(outer, inner, rand(0, 1))"/>
    <AttractPoint point="middle" magnitude="1.5"/>
    <Turbulence magnitude="1.5" frequency="1.5"/>
    <AlphaAge alpha="0: 0; 0.15: 1; 1: 0"/>
    <KillAge age="0.4 .. 1"/>
    <Trail duration="0.2" segments="4" blend="additive"/>
  </Emitter>
</Effect>
