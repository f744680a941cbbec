<!-- Rockets climb on a trail of sparks and burst into stars, which leave trails of their own and
     end in a crackle. Each shell hands its colour down through the generations. -->
<Effect name="fireworks" prewarm="3">
  <Curve name="shellColor" interpolation="step"
         keys="0: #ff4838; 0.2: #ffc040; 0.4: #50ff78; 0.6: #58a0ff; 0.8: #e060ff"/>

  <Emitter name="rocket">
    <Spawn rate="2.5"/>
    <InitLine from="-28 0 0" to="28 0 0"/>
    <InitVelocity speed="26 .. 34" direction="0 1 0" spread="9"/>
    <InitSize size="1.2"/>
    <Attribute name="tint" value="shellColor(fract(0.38 * id))"/>
    <Attribute name="power" value="16 .. 26"/>
    <ForceField force="0 -9.8 0"/>
    <Emit on="alive" emitter="exhaust" rate="160" inherit="0.1"/>
    <Emit on="death" emitter="flash"/>
    <Emit on="death" emitter="star" count="170" inherit="0.3"/>
    <KillAge age="1.7 .. 2.3"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>

  <Emitter name="exhaust">
    <InitVelocity velocity="0 +- 0.7"/>
    <InitSize size="0.2 .. 0.4"/>
    <ColorAge color="0: #ffd890; 1: #ff400000"/>
    <KillAge age="0.3 .. 0.8"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="flash">
    <InitSize size="1.3 * parent.power"/>
    <InitColor color="parent.tint"/>
    <AlphaAge alpha="0: 0.7; 0.2: 0.2; 1: 0"/>
    <KillAge age="0.8"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="star">
    <InitSphere radius="0.1"/>
    <InitVelocity speed="parent.power * (1 +- 0.08)"/>
    <InitSize size="1.1"/>
    <InitColor color="parent.tint"/>
    <ForceField force="0 -4 0"/>
    <Drag amount="1.5"/>
    <ColorAge color="0: 2.5 2.5 2.5 1; 0.3: 1.4 1.4 1.4 1; 0.8: 1 1 1 0.8; 1: 1 1 1 0"/>
    <Emit on="alive" emitter="trail" rate="0: 130; 0.5: 50; 1: 10"/>
    <Emit on="death" emitter="crackle" count="1.5"/>
    <KillAge age="1.3 .. 1.8"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>

  <Emitter name="trail">
    <InitSize size="0.38"/>
    <InitColor color="parent.color"/>
    <ForceField force="0 -1 0"/>
    <ColorAge color="0: 1 1 1 0.55; 1: 1 0.6 0.3 0"/>
    <KillAge age="0.55"/>
    <Billboard blend="additive"/>
  </Emitter>

  <Emitter name="crackle">
    <InitVelocity velocity="0 +- 2"/>
    <InitSize size="0.8"/>
    <AlphaAge alpha="(1 - t) * (randStep(0, 1) &lt; 0.5 ? 1 : 0.1)"/>
    <KillAge age="0.2 .. 0.5"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
</Effect>
