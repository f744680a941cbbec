<!-- The expanding wall of fire from William Reeves's "Particle Systems" (1983). The top level's
     particles are unseen, and appear on a ring that spreads from the point of impact. Each is
     itself an emitter: a small eruption whose particles arc up, cool from yellow to red, and fade. -->
<Effect name="wall_of_fire" duration="6">
  <Param name="spread" value="3" min="1" max="4"/>  <!-- metres a second -->

  <Emitter name="eruptions" visible="false">
    <Burst count="4"/>
    <!-- The ring gets longer as it grows, so the rate grows with it. -->
    <Spawn rate="0: 20; 6: 260"/>
    <InitDisc radius="spread * time + 0.3" innerRadius="spread * time"/>
    <Attribute name="vigour" value="1 +- 0.35"/>
    <Emit on="alive" emitter="fire" rate="0: 900; 0.3: 700; 1: 0"/>
    <Emit on="birth" emitter="glow"/>
    <KillAge age="0.7 +- 0.2"/>
  </Emitter>

  <Emitter name="glow">
    <InitSize size="3 * parent.vigour"/>
    <ColorAge color="0: #ff501000; 0.2: #ff501038; 1: #80080000"/>
    <KillAge age="1.8"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="fire">
    <InitDisc radius="0.35"/>
    <InitVelocity speed="parent.vigour * (5 +- 2.2)" spread="16"/>
    <InitSize size="0.26 +- 0.1"/>
    <InitColor color="1 0.6 0.22 0.4 +- 0 0.12 0.08 0.1"/>
    <ForceField force="0 -7 0"/>
    <!-- Blue fades fastest and red slowest, as in a cooling flame. -->
    <ColorRate rate="-0.45 -0.62 -0.6 +- 0.1 0.1 0.1"/>
    <AlphaRate rate="-0.3 +- 0.08"/>
    <SizeRate rate="-0.08"/>
    <KillAge age="1.5"/>
    <KillFaint below="0.02"/>
    <KillIf test="position.y &lt; -0.01"/>
    <Billboard blend="additive"/>
  </Emitter>
</Effect>
