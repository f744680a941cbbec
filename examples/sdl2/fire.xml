<!-- A campfire seen from the side. The game draws its logs between the two layers. -->
<Effect name="fire" prewarm="2">
  <Emitter name="flames">
    <Spawn rate="24"/>
    <InitOBB size="0.7 0 0"/>
    <InitSize size="1.2 - 1.2 * abs(position.x)"/>
    <InitColor color="1.2 1 1 0.8"/>
    <ForceField force="0 2.5 0"/>
    <AlphaAge alpha="0: 0; 0.25: 1; 1: 0"/>
    <KillAge age="0.5 .. 0.8"/>
    <Billboard texture="builtin:flame" fps="30" randomStart="true" aspect="0.5" pivot="0 -0.36"
               blend="additive" layer="-1"/>
  </Emitter>

  <Emitter name="embers">
    <Spawn rate="20"/>
    <InitOBB center="0 0.1 0" size="1.1 0.2 0"/>
    <InitSize size="0.04 .. 0.07"/>
    <Drag amount="1.5" wind="wind + vec3(0, 1.6, 0)"/>
    <Turbulence magnitude="4" frequency="1.2"/>
    <ColorAge color="0: #ffe080; 0.6: #ff6010; 1: #ff200000"/>
    <KillAge age="1 .. 2.2"/>
    <Billboard texture="builtin:square"/>
  </Emitter>
</Effect>
