<!-- Uses what version 2 added: substeps, an instance's own Turbulence, and exact ids and ages. -->
<Effect name="lasting">
  <Emitter>
    <Spawn rate="700"/>
    <Init name="position.x" value="fract(0.618 * id) + mod(id, 3)"/>
    <AttractPoint point="0 1 0" magnitude="9"/>
    <Turbulence magnitude="2"/>
    <KillAge age="1000"/>
  </Emitter>
</Effect>
