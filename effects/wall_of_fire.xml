<!-- The expanding wall of fire from William Reeves's "Particle Systems" (1983). The top level's
     particles are unseen, and appear on a ring that spreads from the point of impact. Each is
     itself an emitter: a small eruption whose particles arc up, cool from yellow to red, and fade.
     Pixel programs join them into one sheet of flame, and leave the ground cracked and glowing. -->
<Effect name="wall_of_fire" duration="4">
  <Include file="lib/fire.xml"/>
  <Param name="spread" value="2.2" min="1" max="4"/>  <!-- metres a second -->
  <Texture name="clouds" file="builtin:noise" colorSpace="data"/>
  <Texture name="cells" file="builtin:cells" colorSpace="data"/>

  <Emitter name="eruptions" visible="false">
    <Burst count="3"/>
    <!-- The ring gets longer as it grows, so the rate grows with it. -->
    <Spawn rate="0: 15; 4: 190"/>
    <Let name="angle" value="2.4 * id"/>  <!-- the golden angle leaves no gaps -->
    <Init name="position" value="spread * time * vec3(cos(angle), 0, sin(angle))"/>
    <Attribute name="vigour" value="1 +- 0.35"/>
    <Emit on="alive" emitter="spray" rate="0: 50; 1: 0"/>
    <Emit on="birth" emitter="flames" count="1"/>
    <Emit on="birth" emitter="scorch" count="0.7"/>
    <Emit on="death" emitter="smoke" count="0.3"/>
    <KillAge age="0.5 +- 0.15"/>
  </Emitter>

  <Emitter name="spray">
    <InitDisc radius="0.3"/>
    <InitVelocity speed="parent.vigour * (6 +- 1.5)" spread="16"/>
    <InitSize size="0.08 +- 0.03"/>
    <InitColor color="3 1.1 0.2 1"/>
    <ForceField force="0 -7 0"/>
    <!-- Blue is gone first and red last, as in a cooling flame. -->
    <ColorRate rate="-1.8 -0.9 -0.6"/>
    <AlphaRate rate="-1 +- 0.2"/>
    <KillAge age="1.3"/>
    <KillFaint below="0.02"/>
    <Streak stretch="0.04"/>
  </Emitter>

  <Emitter name="flames">
    <Attribute name="vigour" value="parent.vigour"/>
    <InitDisc radius="0.3"/>
    <Use template="flame" width="1.4 * vigour" lasts="0.6 .. 0.8"/>
    <Light color="#ff8030" intensity="mod(id, 7) == 0 ? 1.2 * color.a : 0" radius="5"/>
  </Emitter>

  <!-- The cracks go by the place on the ground, so they run on from each mark into the next. -->
  <Emitter name="scorch">
    <Init name="position.y" value="0.02"/>
    <InitSize size="3.2"/>
    <AlphaAge alpha="0: 0; 0.05: 1; 0.5: 1; 1: 0"/>
    <KillAge age="3.5"/>
    <Decal depth="0.3">
      <Let name="grain" value="clouds(0.3 * surfacePosition.xz).r"/>
      <Let name="hot" value="pow(cells(0.35 * surfacePosition.xz + 0.1 * grain).r, 1 + 5 * age) * pow(1 - t, 2)"/>
      <Pixel color="0.07 + hot * vec3(2.4, 0.65, 0)" alpha="saturate(2 * color.a - 0.7 * grain)"/>
    </Decal>
  </Emitter>

  <Emitter name="smoke">
    <InitSphere center="0 3 0" radius="0.3"/>
    <Drag amount="3" wind="wind + vec3(0, 1.3, 0)"/>
    <Use template="smoke" width="2.4" tint="#48403c70"/>
  </Emitter>

  <!-- Noise climbs an open cylinder, and is cut more deeply the higher it gets. -->
  <Emitter name="wall">
    <Burst count="1" cycles="forever" interval="0.3"/>
    <Attribute name="born" value="time"/>
    <Let name="radius" value="spread * (born + age) + 0.2"/>
    <AlphaAge alpha="sin(pi * t)"/>
    <KillAge age="0.9"/>
    <Ring radius="radius" innerRadius="0.92 * radius" height="min(1.5 + 2 * (born + age), 4)" segments="48"
          repeat="ceil(1 + 0.6 * spread * born)" softness="0.15">
      <Let name="swell" value="clouds(vec2(uv.x, 0.2 * uv.y + 0.3 * age) + rand()).r"/>
      <Let name="licks" value="clouds(vec2(3 * uv.x + 0.2 * swell, 0.7 * uv.y + 1.1 * age)).r"/>
      <Let name="fuel" value="min(uv.y * particleColor.a, 6 * (1.08 - uv.y)) - 0.45 * swell - 0.35 * licks - 0.1"/>
      <Use template="fireColors" heat="1.3 * fuel + 0.3 * uv.y - 0.1" cover="smoothstep(0, 0.1, fuel)"/>
    </Ring>
  </Emitter>
</Effect>
