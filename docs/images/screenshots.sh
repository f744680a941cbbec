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
walk 2.6
turn 22 -5
throw
wait 1.7
shot $work/2.ppm
END
pamcat -leftright "$work"/[12].ppm >"$work/game.ppm"
cwebp -quiet -q 85 "$work/game.ppm" -o game.webp
