#!/usr/bin/env bash
# Remakes the pictures of the README and the manual. Its arguments are the `mote` program and, to
# remake only some of the gallery, their names. `./dev docs` runs it.
set -euo pipefail
mote=$(realpath "$1")
only=" ${*:2} "
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# animate NAME OPTIONS...: effects/NAME.xml, as NAME.webp.
animate() {
  [[ $only == '  ' || $only == *" $1 "* ]] || return 0
  echo "$1.webp"
  "$mote" render "../../effects/$1.xml" -o "$1.webp" --hdr --size 400x300 --supersample 2 --frame-rate 20 "${@:2}"
}

# prop NAME: reads rods, as props.awk describes them, and writes $work/NAME.obj.
prop() { awk -f props.awk >"$work/$1.obj"; }

prop torch <<'END'
0 -0.9 0     0 -0.12 0    0.014 0.024 8
0 -0.14 0    0 -0.01 0    0.03 0.05 8
END
prop logs <<'END'
-0.52 0.05 0.2     -0.05 0.26 0       0.06 0.045 7
0.5 0.05 0.26      0.04 0.24 0.02     0.055 0.045 7
0.08 0.05 0.56     -0.02 0.2 0.05     0.06 0.045 7
-0.3 0.05 -0.45    0 0.28 -0.04       0.06 0.045 7
0.42 0.05 -0.36    0.04 0.27 -0.02    0.055 0.045 7
END
prop chimney <<'END'
0 -1.6 0       0 -0.1 0       0.3 0.3 4
0 -0.14 0      0 0 0          0.37 0.37 4
-0.7 -2.2 -1.2  -0.7 -2.2 1.2   1.2 1.2 4
-0.7 -1.35 -1.19  -0.7 -1.35 1.19   0.98 0.98 3
END
prop firs < <(for tree in '-3.2 -2 1' '2.6 -4 1.25' '4.6 -1.5 0.85' '-1 -6.5 0.9'; do
  awk '{ for (i = 0; i < 4; i++) print $1, $3 * (0.3 + 0.6 * i), $2, $1, $3 * (1.5 + 0.55 * i), $2, $3 * (1 - 0.2 * i), 0, 9 }' <<<"$tree"
done)
prop basin <<'END'
0 0 0    0 0.12 0    0.45 0.4 24
END

night=(--ground --background '#0a0c14' --ambient '0.16 0.18 0.25' --sun '0.08 0.09 0.12')
dusk=(--ground --background '#2a3040' --ambient '0.34 0.36 0.44' --sun '0.42 0.36 0.28')
day=(--ground --background '#7c9cc4' --ambient '0.5 0.54 0.62' --sun '0.6 0.54 0.42')
wood=(--show-scene --scene-color '#483020')
loop=(--time 2 --loop 0.4)

animate torch "${loop[@]}" --background '#0a0c14' --ambient 0.25 --sun 0.15 "${wood[@]}" --scene "$work/torch.obj" --eye 0,0.3,1.9 --look 0,0.22,0 --fov 30
animate campfire "${loop[@]}" "${night[@]}" "${wood[@]}" --scene "$work/logs.obj" --eye 0,1.5,4.6 --look 0.1,1.05,0 --fov 35
animate flame "${loop[@]}" "${night[@]}" --eye 2.4,2,8 --look 2.7,1.3,0 --fov 34
animate chimney_smoke --time 3 --loop 1 "${day[@]}" --ground-level -3 --ground-color '#788860' --show-scene --scene "$work/chimney.obj" --scene-color '#a87860' --eye -3,2.5,15.5 --look 3.2,0.3,0 --fov 35
animate grenade --time 3.6 "${dusk[@]}" --eye 0,3.2,12 --look 0,1.7,0 --fov 35
animate lightning --time 1.5 "${night[@]}" --ground-level -1.8 --set target=5.5,-1.6,0 --eye 2.9,0.6,8.5 --look 2.9,-0.7,0 --fov 38
animate sparks "${loop[@]}" "${night[@]}" --eye 1.2,1.4,4.5 --look 1.4,0.55,0 --fov 35
animate fireworks --time 3 --loop 0.5 --background '#05060e' --eye 0,30,115 --look 0,39,0 --fov 32
animate fountain "${loop[@]}" "${dusk[@]}" --ground-color '#285070' --show-scene --scene "$work/basin.obj" --eye 0,2.4,6.2 --look 0,1.1,0 --fov 35
animate rain --time 1 --loop 0.2 "${dusk[@]}" --ground-color '#344458' --eye 0,1.1,4.5 --look 0,0.45,0 --fov 40
animate snow --time 2 --loop 0.5 --ground --background '#34405c' --ambient '0.55 0.6 0.72' --sun 0.25 --ground-color '#e0e8f8' --show-scene --scene "$work/firs.obj" --scene-color '#284048' --eye 0,1.4,6.5 --look 0,1.6,0 --fov 45
animate rocket_trail --time 2.5 "${day[@]}" --ground-level -1.5 --ground-color '#a08c68' --velocity 6,0,0 --eye 15,0.8,4.5 --look 8.5,-0.2,0 --fov 45
animate portal "${loop[@]}" "${night[@]}" --eye 1.6,1.6,5.6 --look 0,1.2,0 --fov 35
animate attractor "${loop[@]}" --background '#05060e' --eye -5.5,3,6.5 --look 0,2.55,0 --fov 34
animate wall_of_fire --time 5.5 "${night[@]}" --eye 0,8,22 --look 0,0,0 --fov 35
