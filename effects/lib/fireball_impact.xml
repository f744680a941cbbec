<!-- Where fireball.xml lands: a flash, a ball of flame that throws out tongues, a shock ring, embers,
     smoke and a scorch mark. Up is away from what was hit. -->
<Effect name="fireball_impact">
  <Include file="flames.xml"/>

  <Emitter name="flash">
    <Burst count="1"/>
    <Init name="position.y" value="0.5"/>
    <InitSize size="8"/>
    <InitColor color="2.5 1.15 0.35 1"/>
    <SizeAge size="0: 0.6; 0.05: 1; 0.2: 0"/>
    <KillAge age="0.8"/>
    <Billboard texture="builtin:flare" blend="additive" softness="0.5"/>
    <Light color="#ff8030" intensity="3 * (1 - t) * (1 - t)" radius="6"/>
  </Emitter>

  <Emitter name="ring">
    <Burst count="1"/>
    <Init name="position.y" value="0.08"/>
    <InitSize size="6"/>
    <InitColor color="#ff7018"/>
    <SizeAge size="1 - 0.85 * pow(1 - t, 3)"/>
    <KillAge age="0.5"/>
    <Use template="shock"/>
  </Emitter>

  <Emitter name="smoke">
    <Burst count="14" time="0.12"/>
    <InitSphere center="0 0.7 0" radius="0.6"/>
    <InitVelocity speed="1 .. 4" spread="80" direction="0 1 0"/>
    <InitSize size="1.6 .. 2.3"/>
    <InitRotation rotation="0 +- 60" spin="0 +- 20"/>
    <Drag amount="3" wind="wind + vec3(0, 1, 0)"/>
    <SizeAge size="0: 0.6; 1: 1.4"/>
    <ColorAge color="0: #c0401000; 0.25: #582818b0; 0.5: #40383880; 1: #50505000"/>
    <KillAge age="1.2 .. 1.9"/>
    <Billboard texture="builtin:cloud" crossFade="true" lit="t" softness="0.4" order="oldestFirst"/>
  </Emitter>

  <!-- Unseen gobs, each of which leaves a tongue that narrows. -->
  <Emitter name="gobs" visible="false">
    <Burst count="6"/>
    <InitVelocity speed="14 .. 18" direction="vec3(cos(2.4 * id), 0.5 + 0.3 * id, sin(2.4 * id))"/>
    <ForceField force="0 -14 0"/>
    <Drag amount="3.5"/>
    <KillAge age="0.25 .. 0.36"/>
    <Emit on="alive" emitter="tongues" rate="55" inherit="0.15"/>
  </Emitter>

  <Emitter name="tongues">
    <InitSize size="1.1 - 0.8 * parent.t"/>
    <Drag amount="4" wind="0 1 0"/>
    <KillAge age="0.3 .. 0.55"/>
    <Use template="blaze" hot="0.7"/>
  </Emitter>

  <Emitter name="flames">
    <Burst count="9" cycles="3" interval="0.03"/>
    <Init name="position.y" value="0.35"/>
    <InitVelocity speed="4 .. 11" spread="88"/>
    <InitSize size="1.6 .. 2.5"/>
    <Drag amount="8" wind="0 1.6 0"/>
    <SizeAge size="1.15 - 0.8 * pow(1 - t, 6)"/>
    <KillAge age="0.55 .. 1"/>
    <Use template="blaze" hot="1.2 - 0.9 * sqrt(t)"/>
  </Emitter>

  <Emitter name="embers">
    <Burst count="50"/>
    <InitVelocity speed="5 .. 16" spread="80"/>
    <InitSize size="0.03 .. 0.07"/>
    <InitColor color="#ff7818"/>
    <ForceField force="0 -6 0"/>
    <Drag amount="3.5"/>
    <KillAge age="0.5 .. 1.3"/>
    <Use template="needle" stretch="0.06"/>
  </Emitter>

  <!-- Soot, with cracks that cool from the rim inwards. -->
  <Emitter name="scorch">
    <Burst count="1"/>
    <InitSize size="3.6"/>
    <AlphaAge alpha="0: 0; 0.03: 1; 0.65: 1; 1: 0"/>
    <KillAge age="2.6"/>
    <Decal>
      <Let name="rough" value="grain(uv + rand()).r"/>
      <Let name="burn" value="saturate(1 - length(2 * uv - 1) * (1 + 0.4 * rough))"/>
      <Let name="cracks" value="fire(1.6 * pow(cells(1.5 * uv + 0.1 * rough).r, 4) * (burn - 0.1 - 0.8 * t))"/>
      <Pixel color="mix(vec3(0.05, 0.04, 0.04), cracks.rgb, cracks.a)" alpha="particleColor.a * min(3 * burn, 0.92)"/>
    </Decal>
  </Emitter>
</Effect>
