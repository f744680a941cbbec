<!-- Rockets climb on a trail of sparks and burst into stars, which draw trails of their own and end
     in a crackle. Each shell hands its colour down through the generations. -->
<Effect name="fireworks" prewarm="3">
  <Curve name="shellColor" interpolation="step"
         keys="0: #ff4838; 0.2: #ffb040; 0.4: #50ff90; 0.6: #5890ff; 0.8: #e060ff"/>

  <Emitter name="rocket">
    <Spawn rate="2"/>
    <Init name="position.x" value="56 * (fract(0.618 * id) - 0.5)"/>  <!-- evenly spread -->
    <InitVelocity speed="27 .. 35" direction="0 1 0" spread="7"/>
    <InitSize size="0.9"/>
    <InitColor color="4 2.5 1 1"/>
    <Attribute name="tint" value="shellColor(fract(0.43 * id))"/>
    <Attribute name="power" value="22 .. 36"/>
    <ForceField force="0 -9.8 0"/>
    <Emit on="alive" emitter="exhaust" rate="140" inherit="0.15"/>
    <Emit on="death" emitter="flash"/>
    <Emit on="death" emitter="star" count="180" inherit="0.2"/>
    <KillAge age="1.8 .. 2.3"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>

  <Emitter name="exhaust">
    <InitVelocity velocity="0 +- 0.8"/>
    <InitSize size="0.2 .. 0.35"/>
    <ColorAge color="0: 3 1.5 0.5 1; 1: 1 0.3 0 0"/>
    <KillAge age="0.2 .. 0.9"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="flash">
    <InitSize size="1.3 * parent.power"/>
    <InitColor color="parent.tint"/>
    <AlphaAge alpha="0: 0.35; 0.15: 0.06; 1: 0"/>
    <KillAge age="1"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="star">
    <!-- Every fourth star belongs to a slower, golden heart. -->
    <Let name="heart" value="mod(id, 4) == 0"/>
    <InitSphere radius="0.1"/>
    <InitVelocity speed="parent.power * (heart ? 0.45 : 1) * (1 +- 0.06)"/>
    <InitSize size="0.85"/>
    <InitColor color="heart ? #ffd090 : parent.tint"/>
    <ForceField force="0 -5.5 0"/>
    <Drag amount="1.7"/>
    <ColorAge color="0: 3 3 3 0.3; 0.2: 3 3 3 1; 0.75: 2 2 2 0.9; 1: 1 1 1 0"/>
    <Emit on="death" emitter="crackle" count="1.5" inherit="1"/>
    <KillAge age="1.4 .. 1.9"/>
    <Trail duration="0.9" width="0.36" tailColor="0.8 0.6 0.4 0" blend="additive"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>

  <Emitter name="crackle">
    <InitVelocity velocity="0 +- 2"/>
    <InitSize size="0.7"/>
    <InitColor color="4 3 2 1"/>
    <AlphaAge alpha="(1 - t) * (randStep(0, 1) &lt; 0.4 ? 1 : 0.05)"/>
    <KillAge age="0.2 .. 0.6"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
</Effect>
