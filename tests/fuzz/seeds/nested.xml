<Effect name="nested" duration="0.5" loop="true">
  <Param name="heat" value="1" min="0" max="4"/>
  <AttachPoint name="tip" position="0 1 0"/>
  <Emitter name="core" attach="tip">
    <Spawn rate="10 * heat" start="0.1" duration="0.2"/>
    <Burst count="3" interval="0.1" cycles="2"/>
    <InitVelocity speed="heat" spread="60" inherit="1"/>
    <CollideSphere center="0 1 0"/>
    <Axes rotation="vec3(0, 90 * time, 0)"/>
    <Emit on="alive" emitter="halo" start="0"/>
    <Ribbon/>
  </Emitter>
  <Emitter name="halo" space="parent" killWithParent="true">
    <Event name="glow" on="birth"/>
    <Ring>
      <Pixel color="color.rgb * heat * surfacePosition"/>
    </Ring>
  </Emitter>
</Effect>
