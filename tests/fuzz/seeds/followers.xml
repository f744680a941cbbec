<Effect>
  <Emitter name="orb">
    <Spawn rate="30"/>
    <InitVelocity speed="1" spread="90"/>
    <Axes scale="1 2 1" rotation="90 * age" order="zxy"/>
    <Emit on="alive" rate="9" emitter="spark"/>
  </Emitter>
  <Emitter name="spark" space="parent" follow="position rotation color" atBirth="scale">
    <InitDisc/>
    <Axes direction="position" offset="vec3(0, -age, 0)"/>
    <Emit on="birth" emitter="halo"/>
    <Sprite/>
  </Emitter>
  <Emitter name="halo" space="parent" killWithParent="true"/>
</Effect>
