<Effect name="signals">
  <Param name="gain" value="1"/>
  <Trigger name="hit"/>
  <Shape name="body"/>
  <Field name="flow" file="signals.fga" wrap="repeat"/>
  <Emitter name="given">
    <Receive/>
    <Burst on="hit" count="3" cycles="3" interval="0.2"/>
    <Burst on="stop" count="2"/>
    <Attribute name="heat" value="gain"/>
    <InitSize size="heat * (1 + exp(-since(hit)))"/>
    <Drag amount="2" wind="wind + flow(position)"/>
    <ForceWorld/>
    <CollidePlane point="0 -0.2 0"/>
    <KillAge age="0.6 .. 1.5"/>
    <Event name="gone" on="death" value="heat"/>
    <Event name="far" test="position.x > 0.5"/>
  </Emitter>
  <Emitter name="skin" minQuality="1">
    <Spawn rate="10 * quality"/>
    <InitMesh shape="body"/>
    <InitVelocity speed="1" inherit="0.5"/>
    <KillIf test="since(stop, 0) > 0.3 or age > 0.5"/>
    <Emit on="death" emitter="given"/>
  </Emitter>
</Effect>
