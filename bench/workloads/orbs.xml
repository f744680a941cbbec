<!-- The fountain's particles, as the children of orbs that move, spin and pulse. Each orb has up to 150. -->
<Library>
  <Param name="rate" value="66667"/>
  <Emitter name="orbs" visible="false">
    <Burst count="ceil(rate / 100)"/>
    <InitVelocity velocity="-0.2 .. 0.2"/>
    <InitRotation spin="-90 .. 90"/>
    <SizeAge size="1 + 0.1 * sin(age)"/>
    <KillAge age="120"/>
    <Emit on="alive" rate="rate / ceil(rate / 100)" emitter="water"/>
    <Mesh mesh="builtin:cube" axis="-1 .. 1"/>
  </Emitter>
  <Template name="water">
    <InitOBB size="2 2 2"/>
    <InitVelocity velocity="-2 6 -2 .. 2 10 2"/>
    <InitSize size="0.1"/>
    <ForceField force="0 -9.8 0" local="true"/>
    <Drag amount="0.5"/>
    <SizeAge size="0: 1; 0.5: 3; 1: 0.5"/>
    <ColorAge color="0: 1 1 0.8 0; 0.2: 1 0.6 0.1 1; 0.6: 0.8 0.2 0 0.8; 1: 0.2 0.2 0.2 0"/>
    <KillAge age="1 .. 2"/>
    <Billboard blend="additive"/>
  </Template>
</Library>
