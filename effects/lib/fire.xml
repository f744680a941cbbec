<!-- Flames and smoke that effects share. The emitter that uses one says when and where it is born. -->
<Library up="y">
  <Curve name="fireColor" interpolation="smooth"
         keys="0: #ffb04000; 0.12: #ff902870; 0.45: #f0500c58; 0.75: #a0180428; 1: #40040000"/>

  <Template name="flame">
    <Arg name="width" value="0.3"/>
    <Arg name="lasts" value="0.6 .. 1"/>
    <InitSize size="width * rand(0.7, 1.2)"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 90"/>
    <ForceField force="vec3(0, 13 * width, 0)"/>
    <Turbulence magnitude="7 * width" frequency="0.5 / width" speed="0.9"/>
    <Drag amount="1.5"/>
    <SizeAge size="0: 0.7; 0.25: 1; 1: 0.3"/>
    <ColorAge color="fireColor"/>
    <KillAge age="lasts"/>
    <Billboard texture="builtin:smoke" blend="additive"/>
  </Template>

  <Template name="smoke">
    <Arg name="width" value="0.4"/>
    <Arg name="tint" value="#5a524c38"/>
    <InitSize size="width * rand(0.7, 1.2)"/>
    <InitColor color="tint"/>
    <InitRotation rotation="0 .. 360" spin="0 +- 30"/>
    <ForceField force="vec3(0, 2 * width, 0)"/>
    <Turbulence magnitude="1.5 * width" frequency="0.4 / width"/>
    <Drag amount="1"/>
    <SizeAge size="0: 0.6; 1: 2.2"/>
    <AlphaAge alpha="0: 0; 0.3: 1; 1: 0"/>
    <KillAge age="1.5 .. 2.5"/>
    <Billboard texture="builtin:smoke"/>
  </Template>
</Library>
