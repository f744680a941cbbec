<!-- Shapes of light that the combat effects share. Each takes its hue from the particle's colour. -->
<Library up="y">
  <!-- Paints a field: nothing below 0, then a dark edge, the colour, and white at 1. The edge is what
       shows against a bright sky, and the white is what glows at night. -->
  <Template name="energy">
    <Arg name="heat"/>
    <Let name="hue" value="particleColor.rgb"/>
    <Let name="body" value="mix(0.5 * hue * hue * hue, 1.1 * hue, smoothstep(0.03, 0.45, heat))"/>
    <Pixel color="body + (0.75 + 1.2 * hue) * pow(saturate(2 * heat - 1), 2)"
           alpha="particleColor.a * smoothstep(0, 0.08, heat)"/>
  </Template>

  <!-- A star of four points in a halo. -->
  <Template name="glint">
    <Arg name="aspect" value="1"/>
    <Billboard aspect="aspect" softness="0.1">
      <Let name="p" value="pow(abs(2 * uv - 1), vec2(0.42))"/>
      <Let name="star" value="saturate(1 - p.x - p.y)"/>
      <Use template="energy" heat="0.4 + 1.6 * star"/>
      <Pixel alpha="color.a * saturate(9 * star + 0.5 * pow(texel.a, 4))"/>
    </Billboard>
  </Template>

  <!-- A sliver along the particle's path, which cools and shrinks away. -->
  <Template name="needle">
    <Arg name="stretch" value="0.04"/>
    <SizeAge size="1 - t * t"/>
    <Streak stretch="stretch">
      <Let name="sliver" value="min(4 * uv.y, 1.33 * (1 - uv.y)) - abs(2 * uv.x - 1)"/>
      <Use template="energy" heat="0.35 + (1.1 - 0.7 * t) * sliver"/>
      <Pixel alpha="color.a * saturate(6 * sliver)"/>
    </Streak>
  </Template>

  <!-- A wave front, which thins and breaks into arcs. -->
  <Template name="shock">
    <Arg name="faceCamera" value="false"/>
    <Ring faceCamera="faceCamera" innerRadius="0.25 * size" segments="48" repeat="1">
      <Texture name="grain" file="builtin:noise" colorSpace="data"/>
      <Let name="arcs" value="grain(vec2(2 * uv.x, rand())).r"/>
      <Let name="rays" value="grain(vec2(9 * uv.x, 0.04 * uv.y + rand())).r"/>
      <Let name="front" value="1 - t * (0.9 + 0.9 * arcs) - 16 * abs(uv.y - 0.93)"/>
      <Let name="wake" value="pow(uv.y, 1.5 + 4 * t + 5 * rays) * 1.3 * (1 - t) * (1 - t) * step(uv.y, 0.93)"/>
      <Use template="energy" heat="max(0.2 + front, 0.3 + 0.3 * wake)"/>
      <Pixel alpha="color.a * saturate(max(6 * front, wake))"/>
    </Ring>
  </Template>

  <!-- A magic circle, for a square op. It spreads from the middle as `drawn` goes to 1. -->
  <Template name="sigil">
    <Arg name="drawn"/>
    <Let name="p" value="2 * uv - 1"/>
    <Let name="r" value="length(p)"/>
    <Let name="turn" value="atan2(p.y, p.x) / (2 * pi)"/>
    <Let name="petal" value="pi / 4 * abs(fract(8 * turn + 0.5 * age) - 0.5)"/>
    <Let name="letter" value="24 * fract(turn - 0.05 * age)"/>
    <Let name="q" value="vec2(0.22 * (fract(letter) - 0.5), r - 0.83)"/>
    <Let name="pen" value="0.07 * vec2(noise(floor(letter)), noise(floor(letter) + 40))"/>
    <!-- Each is the distance to a line. A rune is a stem and an arc, which is placed by noise. -->
    <Let name="circles" value="min(min(abs(r - 0.95) - 0.006, abs(r - 0.71)), abs(r - 0.24))"/>
    <Let name="petals" value="0.6 * abs(r - 0.7 + 1.15 * petal * (1 - 0.9 * petal))"/>
    <Let name="rays" value="0.4 * abs(r - 0.24 - 1.18 * petal)"/>
    <Let name="runes" value="max(min(abs(q.x + 0.5 * pen.x), abs(distance(q, pen) - 0.055)), max(abs(q.x), abs(q.y)) - 0.055)"/>
    <Let name="line" value="min(min(circles, runes + 0.004), min(petals, rays) + 0.003)"/>
    <Use template="energy" heat="0.95 - 42 * line - max(1.3 - 2.3 * drawn + r, 0)"/>
    <!-- A dark wash under the lines sets them off by day. -->
    <Pixel alpha="max(color.a, 0.65 * drawn * drawn * r * saturate(30 * (0.97 - r)))"/>
  </Template>
</Library>
