#!/usr/bin/env bash
# Remakes the manual's pictures. Its argument is the `mote` program; `./dev docs` runs it.
set -euo pipefail
mote=$(realpath "$1")
cd "$(dirname "$0")"
"$mote" render ../../effects/fireworks.xml --time 6 --size 880x400 -o fireworks.png
"$mote" render kinds.xml --time 3 --size 1320x400 --background '#181c24' \
  --eye 0,6,30 --look 0,2.4,0 --fov 12.4 -o kinds.png
