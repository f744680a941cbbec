<!-- A lightning spell, from the instance to a point that the game sets. It strikes five times. Each
     stroke forks and flickers, and throws sparks and light where it lands. -->
<Effect name="lightning">
  <Param name="target" value="5 1.5 0"/>
  <Param name="tint" value="#6890ff"/>
  <Let name="hot" value="tint * vec4(4, 4, 4, 1)"/>

  <!-- Beams of one emitter that have the same shape follow the same path. -->
  <Template name="stroke">
    <Arg name="wide"/>
    <Arg name="image"/>
    <Beam to="target" width="wide" segments="54" jitter="0.8" jitterRate="12" forks="5" taper="0.3"
          texture="$image" blend="additive"/>
  </Template>

  <Emitter name="bolt">
    <Burst count="1" cycles="5" interval="0.23"/>
    <InitColor color="hot"/>
    <AlphaAge alpha="0: 1; 0.3: 0.4; 0.4: 1; 0.7: 0.3; 1: 0"/>
    <KillAge age="0.33"/>
    <Emit on="birth" emitter="flash" count="2"/>
    <Emit on="birth" emitter="sparks" count="45"/>
    <Use template="stroke" wide="0.05" image="builtin:soft"/>
    <Use template="stroke" wide="0.14" image="builtin:spark"/>
    <Light color="tint" intensity="2 * color.a" radius="6"/>
  </Emitter>

  <!-- They come in pairs: a small one at the hand, and a large one at the target. -->
  <Emitter name="flash">
    <Init name="position" value="mod(id, 2) * target"/>
    <InitSize size="0.9 + 1.3 * mod(id, 2)"/>
    <InitColor color="hot"/>
    <InitRotation rotation="0 .. 360"/>
    <AlphaAge alpha="0: 0.8; 1: 0"/>
    <KillAge age="0.33"/>
    <Billboard texture="builtin:flare" blend="additive" softness="0.3"/>
  </Emitter>

  <Emitter name="sparks">
    <InitSphere center="target" radius="0.05"/>
    <InitVelocity speed="2 .. 6"/>
    <InitSize size="0.03"/>
    <InitColor color="hot"/>
    <ForceField force="0 -9.8 0"/>
    <CollideWorld/>
    <AlphaAge alpha="0: 1; 1: 0"/>
    <KillAge age="0.2 .. 0.6"/>
    <Streak stretch="0.03" blend="additive"/>
  </Emitter>
</Effect>
