#!/usr/bin/env bash
# Remakes the manual's pictures. Its argument is the `mote` program; `./dev docs` runs it.
set -euo pipefail
mote=$(realpath "$1")
cd "$(dirname "$0")"
"$mote" render ../../effects/fireworks.xml --time 6 --size 880x400 -o fireworks.png
