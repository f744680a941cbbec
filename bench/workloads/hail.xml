<!-- 100,000 particles that fall on the game's geometry: for ever with a bounce of 1, or to rest with 0. -->
<Effect name="hail">
  <Param name="bounce" value="1"/>
  <Emitter name="stones">
    <Burst count="100000"/>
    <InitOBB center="0 1.5 0" size="40 1.5 40"/>
    <ForceField force="0 -9.8 0"/>
    <CollideWorld radius="0.02" bounce="bounce" friction="2 - 2 * bounce"/>
    <KillAge age="100000"/>
    <Billboard blend="additive"/>
  </Emitter>
</Effect>
