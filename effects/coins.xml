<!-- Coins that burst out, bounce, and fly to the attach point `player`. Each raises one `coin` event
     as it arrives. A flight takes a fixed time, so no player can outrun it. -->
<Effect name="coins">
  <Param name="count" value="20" min="1" max="200"/>
  <Param name="worth" value="1"/>
  <Param name="floor" value="0"/> <!-- The lowest that they fall, from the instance -->
  <AttachPoint name="player" position="2.8 1.1 0"/>
  <Curve name="gold" keys="0: #6c3004; 0.35: #d07c0c; 0.6: #ffc428; 0.85: #ffe878; 1: 1.5 1.4 1 1"/>

  <!-- The coins are children of this one particle, since a distant Burst is thinned out. -->
  <Emitter name="source">
    <Burst count="1"/>
    <Init name="position.y" value="0.25"/>
    <InitSize size="3"/>
    <SizeAge size="0: 0.2; 0.15: 1; 1: 0.4"/>
    <ColorAge color="0: 2 1.7 0.8 1; 0.5: 1.6 1.1 0.3 1; 1: 1.4 0.8 0.1 0"/>
    <KillAge age="0.5"/>
    <Emit on="alive" emitter="coins" cycles="round(count)" interval="0.3 / count"/>
    <Emit on="birth" emitter="glints" count="12"/>
    <Billboard texture="builtin:flare" softness="0.2"/>
    <Light intensity="1" radius="3"/>
  </Emitter>

  <Emitter name="coins">
    <InitVelocity velocity="vec3(cos(2.4 * id), 0, sin(2.4 * id)) * rand(0.7, 2.2) + vec3(0, rand(6, 9), 0)"/>
    <InitSize size="0.3"/>
    <KillAge age="1.8 + 0.7 * sibling / count"/>
    <ForceField force="0 -20 0"/>

    <!-- `flight` goes from 0 to 1 at the end of its life. Until then, `from` keeps up with the coin. -->
    <Let name="flight" value="saturate(1 - (life - age) / 0.55)"/>
    <Let name="arch" value="vec3(0, 2 .. 6, 0 +- 2) * flight * (1 - flight)"/>
    <Attribute name="from" value="position"/>
    <Set name="from" value="flight > 0 ? from : position"/>
    <Set name="position" value="mix(from, player, pow(flight, 3)) + arch"/>
    <CollideWorld radius="flight > 0 ? -1 : 0.15" bounce="0.55" friction="0.15"/>
    <CollidePlane point="vec3(0, floor, 0)" radius="flight > 0 ? -1 : 0.15" bounce="0.55" friction="0.15"/>
    <Event name="coin" on="death" value="worth"/>
    <Emit on="death" emitter="pops"/>
    <Emit on="death" emitter="glints" count="2"/>
    <Emit on="alive" emitter="glints" rate="flight > 0 ? 8 : rand(1, 2)"/>

    <!-- They tumble, and settle to spinning upright. Each face has a raised rim and star. -->
    <Let name="turn" value="rand(0, 7) + rand(5, 8) * age - 12 * exp(-2 * age)"/>
    <Let name="face" value="normalize(vec3(cos(turn), rand(-3, 3) * exp(-3 * age), sin(turn)))"/>
    <SizeAge size="min(12 * age, 1) * (1 - 0.5 * pow(flight, 6))"/>
    <Mesh mesh="builtin:cylinder" scale="1 0.16 1" direction="face" blend="opaque" shadow="true">
      <Let name="p" value="2 * uv - 1"/>
      <Let name="side" value="dot(surfaceNormal, face)"/>
      <Let name="star" value="length(p) * cos(abs(mod(atan2(p.x, -p.y * side), 1.257) - 0.628) - 1.05)"/>
      <Let name="relief" value="length(p) > 0.8 or star &lt; 0.28 ? 0.18
                              : length(p) > 0.7 or star &lt; 0.34 ? -0.3 : -0.05"/>
      <Let name="shine" value="0.35 + 0.25 * facing + 0.15 * sin(2 * (p.x + p.y) + 8 * facing)"/>
      <Pixel color="gold(abs(side) > 0.5 ? shine + relief : 0.2 + 0.3 * facing + 0.3 * surfaceNormal.y)"/>
    </Mesh>
    <Trail duration="0.12" width="0.16 * flight" texture="builtin:square" tailColor="1 0.9 0.3 0">
      <Pixel color="color.rgb * gold(1 - abs(uv.y - 0.5)).rgb"/>
    </Trail>
  </Emitter>

  <Emitter name="glints">
    <InitSphere radius="0.15"/>
    <InitVelocity speed="depth > 1 ? 1.5 : rand(3, 8)"/>
    <Drag amount="5"/>
    <InitSize size="0.2 .. 0.45"/>
    <SizeAge size="0: 0; 0.25: 1; 1: 0"/>
    <KillAge age="0.3 .. 0.45"/>
    <Billboard texture="builtin:square">
      <Let name="star" value="1 - dot(sqrt(abs(2 * uv - 1)), vec2(1))"/>
      <Pixel color="gold(0.7 + star)" alpha="saturate(12 * star)"/>
    </Billboard>
  </Emitter>

  <!-- A ring for each arrival, drawn towards the eye so that the player does not hide it. -->
  <Emitter name="pops">
    <InitSize size="0.5 .. 1"/>
    <SizeAge size="1 - pow(1 - t, 3)"/>
    <ColorAge color="gold(1 - 0.45 * t)"/>
    <KillAge age="0.2"/>
    <Ring faceCamera="true" innerRadius="size / 2 - 0.09 * (1 - t)" texture="builtin:square">
      <Vertex offset="0.4 * normalize(eyePosition - surfacePosition)" limit="0.4"/>
    </Ring>
    <Light color="#ffc040" intensity="0.25 * (1 - t)" radius="2"/>
  </Emitter>
</Effect>
