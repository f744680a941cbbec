#!/usr/bin/env bash
# Remakes the pictures of the viewer and the example game. Its argument is the folder of programs.
# `./dev docs` runs it, on a display of its own.
set -euo pipefail
programs=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Paused, the viewer draws in full detail however slow the renderer is.
timeout 12 "$programs/mote" view ../../effects/campfire.xml --paused --time 1.7 --hdr --size 1000x640 \
  --eye 0.8,1.5,3.4 --look 0,0.9,0 &
sleep 10
xwd -root -silent | xwdtopnm -quiet | pamcut 0 0 1000 640 | pamdepth 255 >"$work/viewer.ppm"
wait || true
cwebp -quiet -q 88 "$work/viewer.ppm" -o viewer.webp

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
