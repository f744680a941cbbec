<!-- A torch: flames that lean away as it is carried, a wisp of smoke, embers, and a light that
     flickers with them. The origin is the torch's head. -->
<Effect name="torch" prewarm="2">
  <Include file="lib/fire.xml"/>
  <Param name="heat" value="1" min="0" max="2"/>
  <Let name="flicker" value="heat * (1 + 0.25 * noise(9 * time))"/>

  <Emitter name="smoke">
    <Spawn rate="14 * heat"/>
    <InitSphere center="0 0.3 0" radius="0.04"/>
    <Drag amount="4" wind="0 0.6 0"/>
    <Use template="smoke" width="0.3" tint="#60646c30" lasts="1 .. 1.6"/>
  </Emitter>

  <Emitter name="flames">
    <Spawn rate="18 * flicker"/>
    <InitDisc radius="0.035"/>
    <InitVelocity inherit="0.8"/>
    <Use template="flame" width="0.26" lasts="0.35 .. 0.55"/>
  </Emitter>

  <Emitter name="embers">
    <Spawn rate="9 * flicker"/>
    <InitSphere center="0 0.1 0" radius="0.06"/>
    <InitVelocity speed="0.4 .. 1" direction="0 1 0" spread="30"/>
    <Use template="ember" width="0.009" lasts="0.5 .. 1.1"/>
  </Emitter>

  <Emitter name="glow" space="local">
    <Use template="glow" strength="flicker"/>
  </Emitter>
</Effect>
