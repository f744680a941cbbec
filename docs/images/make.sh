#!/usr/bin/env bash
# Remakes the pictures of the README and the manual. Its arguments are the `mote` program and, to
# remake only some, names from the gallery or `manual`. `./dev docs` runs it.
set -euo pipefail
mote=$(realpath "$1")
only=" ${*:2} "
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

wanted() { [[ $only == '  ' || $only == *" $1 "* ]]; }

# [rate=FRAMES] animate NAME OPTIONS...: effects/NAME.xml, as NAME.webp.
animate() {
  wanted "$1" || return 0
  echo "$1.webp"
  "$mote" render "../../effects/$1.xml" -o "$1.webp" --hdr --size 320x240 --supersample 2 --frame-rate "${rate:-20}" "${@:2}"
}

# prop NAME: reads rods, as props.awk describes them, and writes $work/NAME.obj.
prop() { awk -f props.awk >"$work/$1.obj"; }

prop torch <<'END'
0 -0.9 0     0 -0.12 0    0.014 0.024 8
0 -0.14 0    0 -0.01 0    0.03 0.05 8
END
prop logs <<'END'
-0.52 0.05 0.2     -0.05 0.17 0       0.06 0.045 7
0.5 0.05 0.26      0.04 0.16 0.02     0.055 0.045 7
0.08 0.05 0.56     -0.02 0.12 0.05     0.06 0.045 7
-0.3 0.05 -0.45    0 0.22 -0.04       0.06 0.045 7
0.42 0.05 -0.36    0.04 0.2 -0.02    0.055 0.045 7
END
prop chimney <<'END'
0 -2.5 0       0 -0.1 0       0.36 0.2 16
0 -0.16 0      0 0 0          0.25 0.25 16
0 -2.5 0       0 -2 0         0.65 0.6 4
END
prop firs < <(for tree in '-3.2 -2 1' '2.6 -4 1.25' '4.6 -1.5 0.85' '-1 -6.5 0.9'; do
  awk '{ for (i = 0; i < 4; i++) print $1, $3 * (0.3 + 0.6 * i), $2, $1, $3 * (1.5 + 0.55 * i), $2, $3 * (1 - 0.2 * i), 0, 9 }' <<<"$tree"
done)

wood=(--show-scene --scene-color '#483020')
loop=(--time 2 --loop 0.4)

animate torch "${loop[@]}" --quality 85 --background '#0a0c14' --ambient 0.25 --sun 0.15 "${wood[@]}" --scene "$work/torch.obj" --eye 0,0.3,1.9 --look 0,0.22,0 --fov 30
animate campfire "${loop[@]}" --light night "${wood[@]}" --scene "$work/logs.obj" --eye 0,1.4,4 --look 0.1,0.95,0 --fov 35
animate flame "${loop[@]}" --light night --eye 4.6,1.9,7.6 --look 2.85,1.25,0 --fov 32
animate chimney_smoke --time 3 --loop 1 --light day --ground-level -2.5 --ground-color '#788860' --show-scene --scene "$work/chimney.obj" --scene-color '#b07058' --eye -1,3.5,14.5 --look 3.8,0.9,0 --fov 35
animate grenade --time 4.2 --quality 65 --light day --eye 0,3.2,12 --look 0,1.6,0 --fov 35
animate lightning --time 1.4 --light night --ground-level -1.8 --set target=5.5,-1.6,0 --eye 2.9,0.6,8.5 --look 2.9,-0.7,0 --fov 38
animate sparks --start 1.5 --time 3 --loop 0.2 --quality 70 --light night --eye 1.2,1.4,4.5 --look 1.4,0.55,0 --fov 35
rate=15 animate fireworks --time 3 --loop 0.5 --quality 30 --background '#05060e' --bloom 0.9 --eye -2,30,115 --look -2,37,0 --fov 32
animate fountain --time 1 --loop 0.3 --quality 70 --light day --eye 0,2.6,7 --look 0,1.1,0 --fov 35
animate rain --time 0.8 --loop 0.2 --quality 70 --ground --background '#2a3040' --ambient '0.34 0.36 0.44' --sun '0.42 0.36 0.28' --ground-color '#344458' --eye 0,1.1,4.5 --look 0,0.45,0 --fov 40
rate=15 animate snow --time 1.2 --loop 0.3 --quality 50 --ground --background '#34405c' --ambient '0.55 0.6 0.72' --sun 0.25 --ground-color '#e0e8f8' --show-scene --scene "$work/firs.obj" --scene-color '#284048' --eye 0,1.4,6.5 --look 0,1.6,0 --fov 45
animate rocket_trail --start 0.5 --time 3.5 --light day --ground-level -1.5 --velocity 5,0,0 --eye 14.5,0.9,3.8 --look 8.5,-0.2,0 --fov 42
animate portal --time 1.6 --loop 0.4 --quality 72 --light night --eye 1.6,1.6,5.6 --look 0,1.3,0 --fov 35
animate attractor --time 1 --loop 0.4 --quality 45 --background '#05060e' --eye 0,3,8.5 --look 0,2.55,0 --fov 34
rate=12 animate wall_of_fire --time 5.2 --quality 35 --light night --eye 0,9,23 --look 0,0,0 --fov 35
rate=30 animate slash --time 1.4 --set cuts=3 --light night --figure-at 0,0,0 --eye 2.2,1.1,5.6 --look 0,1.25,0 --fov 35
rate=40 animate hit --time 0.8 --light night --ground-level -1.2 --eye 0,0.3,5 --look 0,0,0 --fov 35
rate=16 animate shield --time 2.5 --trigger hit@0.72@1,1.2,1.4 --trigger hit@1.15@-1.3,0.8,1.4 --trigger stop@1.7 --quality 60 --light night --figure-at 0,0,0 --eye 0,2.4,7 --look 0,0.85,0 --fov 35
animate heal --time 2.4 --quality 70 --light night --figure-at 0,0,0 --eye 0,2.8,6 --look 0,1.3,0 --fov 35
animate fireball --time 3.2 --light night --figure-at 0,0,0 --eye 8,2.8,10.5 --look 4.5,1.2,0 --fov 35
animate toon_explosion --time 2.3 --seed 2 --light day --eye 0,3.2,14 --look 0,2.3,0 --fov 35
animate coins --time 3.1 --quality 45 --light night --figure-at 2.8,0,0 --eye 0.6,1.9,7 --look 0.8,1,0 --fov 32
animate tornado --start 1.5 --time 2.7 --loop 0.15 --quality 70 --light day --eye 0,4.2,13 --look 0,2.7,0 --fov 35
rate=15 animate confetti --time 2.6 --quality 30 --light night --eye 0,2.6,9.5 --look 0,2.1,0 --fov 35
animate ashes --time 3.4 --quality 70 --light night --eye 1,1.4,4.6 --look 0.5,1.15,0 --fov 33

# The manual's own pictures. Those of its examples are drawn from the pages' text.
wanted manual || exit 0

# examples PAGE FIRST LAST: those XML examples of the page, counted from 1, as one effect.
examples() {
  awk -v first="$2" -v last="$3" '
    BEGIN { print "<Effect prewarm=\"" ENVIRON["prewarm"] + 0 "\">" }
    /^```/ { inside = $0 == "```xml" && ++count >= first && count <= last; next }
    inside && !/<\/?Effect/
    END { print "</Effect>" }' "../$1" >"$work/example.xml"
}

# step NUMBER FIRST: the tutorial's torch after that step, whose file was last written out whole at FIRST.
step() {
  prewarm=2 examples tutorial.md "$2" "$1"
  "$mote" render "$work/example.xml" -o "tutorial_$1.webp" --hdr --size 240x220 --supersample 2 \
    --time 1.2 --loop 0.3 --frame-rate 20 --background '#0a0c14' --eye 0,0.3,1.7 --look 0,0.27,0 --fov 30
}
step 1 1
step 2 2
step 3 3
step 4 3
step 5 3

# shield NUMBER FIRST OPTIONS...: the same for its shield. Step 6 has no example.
shield() {
  examples tutorial.md $(($2 - 1)) $(($1 - 1))
  if (($1 == 10)); then sed -i '/name="glow"/s|"/>| + 0.6 * exp(-8 * since(hit))&|' "$work/example.xml"; fi
  "$mote" render "$work/example.xml" -o "tutorial_$1.webp" --hdr --size 240x176 --supersample 2 \
    --frame-rate 15 --quality 50 --light night --eye 0,2.4,7 --look 0,0.75,0 --fov 30 "${@:3}"
}
shield 7 7 --time 0.07
shield 8 8 --start 0.6 --time 0.67
shield 9 9 --time 1.6 --trigger stop@0.9
shield 10 9 --start 0.7 --time 1.6 --trigger hit@0.9@0.9,1.1,1.4

examples recipes.md 1 5
"$mote" render "$work/example.xml" -o recipe_grenade.webp --hdr --time 3 --frame-rate 20 --quality 55 --size 320x200 \
  --supersample 2 --light day --eye 0,3,10 --look 0,1.5,0 --fov 35
examples recipes.md 6 7
"$mote" render "$work/example.xml" -o recipe_lightning.webp --hdr --time 1 --frame-rate 20 --size 320x160 \
  --supersample 2 --light night --ground-level -1 --eye 2.7,1.5,7.5 --look 2.7,0.7,0 --fov 28

# still NAME OPTIONS...: NAME.xml, as NAME.webp.
still() {
  "$mote" render "$1.xml" -o "$work/still.png" "${@:2}"
  cwebp -quiet -q 92 -sharp_yuv "$work/still.png" -o "$1.webp"
}
still textures --time 0.1 --size 1275x75 --background '#181c24' --supersample 2 \
  --eye 8,0,100 --look 8,0,0 --fov 0.573
still pixels --time 0.6 --size 990x345 --background '#181c24' --supersample 2 \
  --eye 0,0,24 --look 0,0,0 --fov 10
still kinds --time 3 --size 1320x400 --background '#181c24' \
  --eye 0,6,30 --look 0,2.4,0 --fov 12.4
still strips --time 1 --size 1320x300 --background '#181c24' \
  --eye 0,0,30 --look 0,0,0 --fov 6.8
