<!-- A rocket now and then. Its Events are its sounds, and each one's value is the metres that it carries. -->
<Effect name="firework">
  <Emitter name="rocket">
    <Burst count="1" time="0.5" cycles="forever" interval="3"/>
    <InitVelocity speed="13 .. 14" direction="0 1 0" spread="6"/>
    <InitSize size="0.3"/>
    <InitColor color="#ff3020 .. #ff20e0"/>
    <ForceField force="0 -9.8 0"/>
    <KillAge age="1"/>
    <Event name="launch" on="birth" value="20"/>
    <Event name="bang" on="death" value="60"/>
    <Emit on="death" emitter="stars" count="120"/>
    <Trail duration="0.25" width="0.1" blend="additive"/>
  </Emitter>

  <Emitter name="stars">
    <InitSphere radius="0.05"/>
    <InitVelocity speed="8 +- 0.6"/>
    <InitSize size="0.3"/>
    <InitColor color="parent.color"/>
    <ForceField force="0 -3 0"/>
    <Drag amount="2" wind="wind"/>
    <ColorAge color="0: 4 4 4 1; 0.3: 2 2 2 1; 1: 1 1 1 0"/>
    <KillAge age="1 .. 1.4"/>
    <Streak stretch="0.08"/>
  </Emitter>
</Effect>
