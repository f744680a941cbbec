<!-- Fire on whatever the game gives as its body. Flames take some of the speed of the limb that they
     are born on, and smoke goes with the air. -->
<Effect name="burning">
  <Include file="../../../effects/lib/fire.xml"/>
  <Shape name="body"/>

  <Emitter name="smoke" minQuality="1">
    <Spawn rate="20"/>
    <InitMesh shape="body"/>
    <Drag amount="2" wind="wind + vec3(0, 1, 0)"/>
    <ForceWorld/>
    <Use template="smoke" width="0.7" tint="#30303480" lasts="1 .. 1.8"/>
  </Emitter>

  <Emitter name="flames">
    <Spawn rate="70 * (1 + quality)"/>
    <InitMesh shape="body"/>
    <InitVelocity speed="0.3" inherit="0.8"/>
    <Drag amount="1" wind="wind"/>
    <ForceWorld/>
    <Use template="flame" width="0.34" lasts="0.25 .. 0.45"/>
  </Emitter>

  <Emitter name="glow" space="local">
    <Use template="glow" width="2" height="1.1"/>
  </Emitter>
</Effect>
