<!-- Each kind of strip but the beam, for the picture in strips.md. -->
<Effect name="strips">
  <Emitter name="sheet">
    <Spawn rate="14"/>
    <InitColor color="#a0d0ff"/>
    <AlphaAge alpha="1 - t"/>
    <KillAge age="0.8"/>
    <Let name="way" value="vec3(cos(4 * time - 1.2), sin(4 * time - 1.2), 0)"/>
    <Ribbon from="vec3(-6.2, -0.6, 0) + 0.4 * way" to="vec3(-6.2, -0.6, 0) + 1.3 * way" smooth="6"
            texture="builtin:square"/>
  </Emitter>
  <Emitter name="ribbon">
    <Burst count="18"/>
    <Attribute name="row" value="mod(id, 3)"/>
    <Init name="position" value="vec3(-4.4 + id / 8, 0.6 * row - 0.6 + 0.25 * sin(id / 2), 0)"/>
    <InitColor color="vec4(1, 0.4 + 0.25 * row, 0.3, 1)"/>
    <KillAge age="2"/>
    <Ribbon strand="row" width="0.22" smooth="6"/>
  </Emitter>
  <Emitter name="trail">
    <Burst count="1"/>
    <Init name="position" value="-1.7 1 0"/>
    <InitVelocity velocity="2.2 -1 0"/>
    <InitColor color="#ffd070"/>
    <ForceField force="0 -9.8 0"/>
    <CollidePlane point="0 -1 0" bounce="0.8" friction="0"/>
    <KillAge age="2"/>
    <Trail duration="1" width="0.4" smooth="3" tailColor="1 0.3 0 0.5"/>
  </Emitter>
  <Emitter name="rings">
    <Burst count="3"/>
    <Init name="position" value="vec3(2.2 + 2.1 * id, id == 1 ? -0.8 : 0, 0)"/>
    <InitSize size="2"/>
    <InitColor color="#80ffc0"/>
    <KillAge age="2"/>
    <Ring normal="vec3(0, id == 0 ? 0 : 1, id == 0 ? 1 : 0.4)" up="0 1 -1" arc="id == 0 ? 250 : 360"
          arcFade="id == 0 ? vec2(15, 200) : vec2(0, 0)" innerRadius="id == 1 ? 0 : 0.55"
          height="id == 1 ? 2 : 0" innerColor="0.2 0.5 1 1"/>
  </Emitter>
</Effect>
