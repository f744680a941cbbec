<!-- A small fire: tongues of flame that narrow as they rise, a wisp of smoke, and a few embers. -->
<Effect name="flame" prewarm="2">
  <Include file="lib/fire.xml"/>
  <Param name="heat" value="1" min="0" max="2"/>
  <Let name="flicker" value="heat * (1 + 0.3 * noise(7 * time))"/>

  <Emitter name="smoke">
    <Spawn rate="14 * heat"/>
    <InitDisc center="0 0.6 0" radius="0.1"/>
    <InitVelocity speed="0.4"/>
    <Use template="smoke" width="0.35"/>
  </Emitter>

  <Emitter name="flames">
    <Spawn rate="260 * flicker"/>
    <InitDisc radius="0.24"/>
    <InitVelocity speed="0.1 .. 0.5"/>
    <AttractPoint point="0 1 0" magnitude="1.2"/>
    <Use template="flame" width="0.27"/>
  </Emitter>

  <Emitter name="embers">
    <Spawn rate="16 * flicker"/>
    <InitDisc center="0 0.2 0" radius="0.2"/>
    <InitVelocity speed="0.6 .. 1.5" spread="25"/>
    <InitSize size="0.03 .. 0.06"/>
    <Turbulence magnitude="2" frequency="2"/>
    <ColorAge color="0: #ffe090; 0.6: #ff7020; 1: #c0200000"/>
    <KillAge age="0.8 .. 1.5"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
</Effect>
