<!-- fountain.xml with Init and Set expressions in place of the named ops. -->
<Effect name="fountain_expressions">
  <Param name="rate" value="66667"/>
  <Emitter name="water">
    <Spawn rate="rate"/>
    <Init name="position" value="rand(vec3(-1), vec3(1))"/>
    <Init name="velocity" value="rand(vec3(-2, 6, -2), vec3(2, 10, 2))"/>
    <Init name="life" value="rand(1, 2)"/>
    <Set name="velocity" value="velocity + (vec3(0, -9.8, 0) - 0.5 * velocity) * dt"/>
    <Set name="size" value="0.1 * swell(t)"/>
    <Set name="color" value="cool(t)"/>
    <Curve name="swell" keys="0: 1; 0.5: 3; 1: 0.5"/>
    <Curve name="cool" keys="0: 1 1 0.8 0; 0.2: 1 0.6 0.1 1; 0.6: 0.8 0.2 0 0.8; 1: 0.2 0.2 0.2 0"/>
    <Billboard blend="additive"/>
  </Emitter>
</Effect>
