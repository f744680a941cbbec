#!/usr/bin/env bash
# Remakes the pictures of the viewer and the example game. Its argument is the folder of programs.
# `./dev docs` runs it, on a display of its own.
set -euo pipefail
programs=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The picture's name, the effect, and further options. Its second emitter is picked. Paused, the
# viewer draws in full detail however slow the renderer is.
view() {
  timeout 15 "$programs/mote" view "../../effects/$2.xml" --paused --time 1.7 --hdr --size 1200x720 "${@:3}" &
  sleep 5
  xdotool mousemove 950 69 click 1 mousemove 300 20
  sleep 8
  xwd -root -silent | xwdtopnm -quiet | pamcut 0 0 1200 720 | pamdepth 255 >"$work/$1.ppm"
  wait || true
  cwebp -quiet -q 85 "$work/$1.ppm" -o "$1.webp"
}
view viewer campfire --eye 0.8,1.5,3.4 --look 0,0.9,0
view editor flame --eye -1.2,2.2,5.2 --look 1.7,0.9,0

"$programs/mote_game" --script >/dev/null <<END
wait 1
shot $work/1.ppm
turn 90 0
walk 2.4
turn 0 14
wait 0.4
shot $work/2.ppm
turn 0 -14
walk 1.3
turn -50 -8
wait 0.1
shot $work/3.ppm
turn 20 -25
throw
turn 0 35
wait 1.2
shot $work/4.ppm
END
pamcat -leftright "$work"/[12].ppm >"$work/top.ppm"
pamcat -leftright "$work"/[34].ppm | pamcat -topbottom "$work/top.ppm" - >"$work/game.ppm"
cwebp -quiet -q 65 -resize 960 0 "$work/game.ppm" -o game.webp
