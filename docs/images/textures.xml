<!-- Each built-in texture, in a row, for the manual. -->
<Effect name="textures">
  <Template name="swatch">
    <Arg name="place"/>
    <Arg name="image"/>
    <Arg name="shape" value="1"/>
    <Burst count="1"/>
    <Init name="position.x" value="place"/>
    <InitSize size="0.9 * shape"/>
    <Billboard texture="$image" aspect="shape" frame="3"/>
  </Template>

  <Emitter><Use template="swatch" place="0" image="builtin:soft"/></Emitter>
  <Emitter><Use template="swatch" place="1" image="builtin:square"/></Emitter>
  <Emitter><Use template="swatch" place="2" image="builtin:disc"/></Emitter>
  <Emitter><Use template="swatch" place="3" image="builtin:spark"/></Emitter>
  <Emitter><Use template="swatch" place="4" image="builtin:smoke"/></Emitter>
  <Emitter><Use template="swatch" place="5" image="builtin:ring"/></Emitter>
  <Emitter><Use template="swatch" place="6" image="builtin:flare"/></Emitter>
  <Emitter><Use template="swatch" place="7" image="builtin:swirl"/></Emitter>
  <Emitter><Use template="swatch" place="8" image="builtin:spray"/></Emitter>
  <Emitter><Use template="swatch" place="9" image="builtin:flame" shape="0.5"/></Emitter>
  <Emitter><Use template="swatch" place="10" image="builtin:fireball"/></Emitter>
  <Emitter><Use template="swatch" place="11" image="builtin:cloud"/></Emitter>
  <Emitter><Use template="swatch" place="12" image="builtin:noise"/></Emitter>
  <Emitter><Use template="swatch" place="13" image="builtin:cells"/></Emitter>
  <Emitter><Use template="swatch" place="14" image="builtin:hexes"/></Emitter>
  <Emitter><Use template="swatch" place="15" image="builtin:flow"/></Emitter>
  <Emitter><Use template="swatch" place="16" image="builtin:bumps"/></Emitter>
</Effect>
