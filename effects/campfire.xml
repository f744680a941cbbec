<!-- A campfire: flames over a bed of coals, embers, and smoke that the fire lights from below. -->
<Effect name="campfire" prewarm="4">
  <Include file="lib/fire.xml"/>
  <Param name="wind" value="0.25 0 0" min="-5" max="5"/>
  <Let name="flicker" value="1 + 0.25 * noise(7 * time)"/>

  <Emitter name="smoke">
    <Spawn rate="11"/>
    <InitDisc center="0 0.8 0" radius="0.15"/>
    <Drag amount="1.5" wind="wind + vec3(0, 0.8, 0)"/>
    <Use template="smoke" width="0.85" tint="#8890a050" lasts="2.5 .. 3.5"/>
  </Emitter>

  <Emitter name="flames">
    <Spawn rate="22 * flicker"/>
    <InitDisc center="0 0.08 0" radius="0.3"/>
    <!-- The middle burns highest, and draws the rest in. -->
    <InitVelocity velocity="wind / 2 - position * vec3(0.7, 0, 0.7)"/>
    <Use template="flame" width="0.85 - 1.7 * length(position.xz)"/>
  </Emitter>

  <Emitter name="coals">
    <Spawn rate="40"/>
    <InitDisc center="0 0.03 0" radius="0.36"/>
    <InitSize size="0.04 .. 0.12"/>
    <ColorAge color="0: 1 0.2 0 0; 0.5: 3 0.55 0.05 1; 1: 1 0.2 0 0"/>
    <KillAge age="1.5 .. 3"/>
    <Billboard texture="builtin:smoke" blend="additive"/>
  </Emitter>

  <Emitter name="embers">
    <Spawn rate="14"/>
    <Burst count="6 .. 18" cycles="forever" interval="1 .. 2.5"/>  <!-- a log pops -->
    <InitDisc center="0 0.3 0" radius="0.22"/>
    <InitVelocity speed="0.8 .. 2.5" spread="30"/>
    <ForceField force="wind"/>
    <Use template="ember" width="0.018"/>
  </Emitter>

  <Emitter name="glow" space="local">
    <Use template="glow" width="2" height="0.6" strength="flicker"/>
  </Emitter>
</Effect>
