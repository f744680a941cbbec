#!/usr/bin/env bash
# Builds the page into build-web/site, with Emscripten from conda-forge. `./dev web` calls it.
# Usage: build.sh MOTE [TARGET...], from the project's root, where MOTE runs on this machine.
set -euo pipefail
mote=$(realpath "$1")
work=$PWD/build-web
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mote
read -ra options <<<"${MOTE_OPTIONS:-}"

# from_conda NAME VERSION PROGRAM installs the package in a folder of its own, unless PROGRAM is there.
from_conda() {
  [[ -x $cache/$1/bin/$3 ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install $1: https://mamba.readthedocs.io" >&2
    exit 1
  fi
  echo "Installing $1 $2 from conda-forge in $cache/$1"
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$cache/$1" "$1=$2"
}

# Debian's Emscripten has too little of C++20, and this one's own binaryen cannot link it at -O2.
from_conda emscripten 4.0.9 emcc
from_conda binaryen 121 wasm-opt
export PATH=$cache/emscripten/bin:$PATH CONDA_PREFIX=$cache/emscripten EM_BINARYEN_ROOT=$cache/binaryen

source cmake/cross_headers.sh
cross_headers "$work"
cmake -B "$work" -G Ninja --log-level=WARNING \
  --toolchain "$cache/emscripten/lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake" \
  -DCMAKE_CXX_FLAGS=-msimd128 -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
  -DMOTE_INSTALL=OFF "${cross[@]}" "${options[@]}"
cmake --build "$work" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" --target mote_page "${@:2}"
python3 examples/web/publish.py "$mote" effects "$work/site"
