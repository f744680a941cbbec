<!-- At each firing a dozen coins leap up, and then fly to the purse. Each tells the game when it arrives. -->
<Effect name="coins">
  <Trigger name="open"/>
  <AttachPoint name="purse"/>

  <Emitter name="coins">
    <Burst on="open" count="12"/>
    <InitVelocity speed="4 .. 7" direction="0 1 0" spread="35"/>
    <InitSize size="0.22"/>
    <InitColor color="#ffd020"/>
    <ForceField force="0 -9.8 0"/>
    <Set name="position" value="mix(position, purse, pow(t, 8))"/>
    <KillAge age="1.1 .. 1.6"/>
    <Event name="collected" on="death" value="10"/>
    <Trail duration="0.1" width="0.14" blend="additive" layer="-1"/>
    <Billboard texture="builtin:disc"/>
  </Emitter>
</Effect>
