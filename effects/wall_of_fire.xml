<!-- The expanding wall of fire from William Reeves's "Particle Systems" (1983). The top level's
     particles are unseen, and appear on a ring that spreads from the point of impact. Each is
     itself an emitter: a small eruption whose particles arc up, cool from yellow to red, and fade. -->
<Effect name="wall_of_fire" duration="4">
  <Include file="lib/fire.xml"/>
  <Param name="spread" value="2.2" min="1" max="4"/>  <!-- metres a second -->

  <Emitter name="eruptions" visible="false">
    <Burst count="3"/>
    <!-- The ring gets longer as it grows, so the rate grows with it. -->
    <Spawn rate="0: 15; 4: 190"/>
    <Let name="angle" value="2.4 * id"/>  <!-- the golden angle leaves no gaps -->
    <Init name="position" value="spread * time * vec3(cos(angle), 0, sin(angle))"/>
    <Attribute name="vigour" value="1 +- 0.35"/>
    <Emit on="alive" emitter="spray" rate="0: 120; 1: 0"/>
    <Emit on="birth" emitter="flames" count="1.3"/>
    <Emit on="birth" emitter="scorch"/>
    <Emit on="death" emitter="smoke" count="0.3"/>
    <KillAge age="0.5 +- 0.15"/>
  </Emitter>

  <Emitter name="spray">
    <InitDisc radius="0.3"/>
    <InitVelocity speed="parent.vigour * (5 +- 2)" spread="16"/>
    <InitSize size="0.05 +- 0.02"/>
    <InitColor color="3 1.1 0.3 1"/>
    <ForceField force="0 -7 0"/>
    <!-- Blue is gone first and red last, as in a cooling flame. -->
    <ColorRate rate="-2.2 -1.1 -0.6"/>
    <AlphaRate rate="-1 +- 0.2"/>
    <KillAge age="1.3"/>
    <KillFaint below="0.02"/>
    <Streak stretch="0.04" blend="additive"/>
  </Emitter>

  <Emitter name="flames">
    <Attribute name="vigour" value="parent.vigour"/>
    <InitDisc radius="0.3"/>
    <Use template="flame" width="1.3 * vigour" lasts="0.6 .. 0.8"/>
    <Light color="#ff8030" intensity="mod(id, 12) == 0 ? 1.5 * color.a : 0" radius="5"/>
  </Emitter>

  <Emitter name="scorch">
    <Init name="position.y" value="0.02"/>
    <InitSize size="2.2"/>
    <InitRotation rotation="0 .. 360"/>
    <ColorAge color="0: 2 0.7 0.1 0; 0.08: 1.5 0.5 0.1 0.5; 0.35: 0.4 0.08 0 0.5;
                     0.6: 0 0 0 0.4; 1: 0 0 0 0"/>
    <KillAge age="2.5"/>
    <Sprite texture="builtin:smoke" order="oldestFirst"/>
  </Emitter>

  <Emitter name="smoke">
    <InitSphere center="0 1.2 0" radius="0.3"/>
    <Drag amount="3" wind="wind + vec3(0, 1.3, 0)"/>
    <Use template="smoke" width="1.8" tint="#70686070"/>
  </Emitter>
</Effect>
