<!-- Lorenz's strange attractor, with no force ops at all: each step sets the velocity from the
     equations. Neighbours part ways, yet all keep to the two wings. -->
<Effect name="attractor" prewarm="8">
  <Param name="sigma" value="10" min="5" max="15"/>
  <Param name="rho" value="28" min="14" max="40"/>
  <Param name="beta" value="2.667" min="1" max="4"/>
  <Let name="scale" value="0.1"/>  <!-- metres for each unit of the equations -->
  <Let name="pace" value="0.22"/>  <!-- their time for each second -->
  <Curve name="bySpeed" keys="0.5: 0 0.35 1.1 1; 1.8: 0.55 0.08 1 1; 2.8: 1.6 0.2 0.2 1; 4: 2.2 0.8 0.1 1"/>

  <Emitter name="flow" space="local">
    <!-- Their z is up, and their x and y lie at 45 degrees, so that the wings face +Z. -->
    <Let name="p" value="vec3(0.707 * (position.x + vec2(1, -1) * position.z), position.y) / scale"/>
    <Let name="slope" value="vec3(sigma * (p.y - p.x), p.x * (rho - p.z) - p.y, p.x * p.y - beta * p.z)"/>
    <Spawn rate="130"/>
    <InitOBB center="0 2.5 0" size="3 1.5 0.5"/>
    <InitSize size="0.022"/>
    <Set name="velocity"
         value="pace * scale * vec3(0.707 * (slope.x + vec2(1, -1) * slope.y), slope.z).xzy"/>
    <ColorAge color="bySpeed(length(velocity))"/>
    <AlphaAge alpha="0.1: 0; 0.25: 1; 0.85: 1; 1: 0"/>
    <KillAge age="12"/>
    <Trail duration="0.45" segments="12" texture="builtin:square"/>
  </Emitter>
</Effect>
