<!-- Uses what version 2 added: timed Emits, a particle's axes, and following a parent. -->
<Effect name="following">
  <Emitter name="orb">
    <Spawn rate="9"/>
    <InitVelocity speed="1" spread="90"/>
    <KillAge age="1 .. 2"/>
    <Axes scale="1 2 1" axis="1 1 0" angle="90 * age" direction="velocity"/>
    <Emit on="alive" emitter="spark" count="1 .. 3" interval="0.1 .. 0.3" cycles="forever"/>
  </Emitter>
  <Emitter name="spark" space="parent">
    <InitVelocity velocity="vec3(sibling, 1, 0)"/>
    <Emit on="death" emitter="dust" inherit="1"/>
  </Emitter>
  <Emitter name="dust"/>
</Effect>
