<!-- Values in each way that they can be written. -->
<Effect name='spellings'>
  <Param name="a" value="0.5f"/><Let name="b" value="a+1 - 2*-a"/>
  <Curve name="c" keys="0:#F80 ;.5 : 1 0.5 0;
                        1: #ff000000 .. #0000;"/>
  <Emitter>
    <Spawn rate="5+-1" start="1..2"/>  <!-- beside -->
    <InitOBB center="vec3(1, 2, -3)" size="1,0.5,1" rotation="0 .. 10, 20, 30"/>
    <!-- above -->
    <InitRect size="1,0.5" center="1 +2 -3 &#177; 1e-1"/>
    <SizeAge size="0: 1 .. 2; 0.5: a > 1 ? 1 : 2; 1: 3 +/- 1"/>
    <KillIf test="not-1 < age && age &lt; 0"/>
    <Billboard><Pixel color="mix(#fff, c(t), 0.5)"/></Billboard>
  </Emitter>
</Effect>
