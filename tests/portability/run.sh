#!/usr/bin/env bash
# Builds the runtime for other platforms, and checks that each gives the gallery's pinned hashes.
# Usage: run.sh MOTE [PLATFORM...], from the project's root. `./dev portability` calls it.
set -euo pipefail

mote=$1
platforms=("${@:2}")
((${#platforms[@]})) || platforms=(gcc clang aarch64 windows wasm conda)
work=$PWD/build-portability
hashes=tests/effects/hashes.txt

# A cross compiler must see these two header-only libraries, and nothing else of this machine's.
mkdir -p "$work/effects" "$work/include"
ln -sfn /usr/include/hwy /usr/include/glm "$work/include/"
cat >"$work/glmConfig.cmake" <<END
add_library(glm::glm INTERFACE IMPORTED)
target_include_directories(glm::glm INTERFACE "$work/include")
END
cross=(-DMOTE_HIGHWAY_HEADERS="$work/include" -Dglm_DIR="$work")

"$mote" compile effects/*.xml -o "$work/effects"

# build_runtime FOLDER CMAKE_OPTION...
build_runtime() {
  cmake -B "$work/$1" -G Ninja --log-level=WARNING -DMOTE_BUILD_COMPILER=OFF -DMOTE_WITH_GL=OFF \
    -DMOTE_INSTALL=OFF -DMOTE_WARNINGS_AS_ERRORS=ON "${@:2}"
  cmake --build "$work/$1" --target mote_check_hashes
}

# The paths are relative, since Wine and Node have their own ideas of the root.
check() { "$@" "$hashes" build-portability/effects; }

on_gcc() {
  build_runtime gcc -DCMAKE_CXX_COMPILER=g++
  check "$work/gcc/bin/mote_check_hashes"
}

on_clang() {
  build_runtime clang -DCMAKE_CXX_COMPILER=clang++
  check "$work/clang/bin/mote_check_hashes"
}

on_aarch64() {
  # Highway 1.0 counts AES as part of NEON.
  build_runtime aarch64 "${cross[@]}" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_CXX_FLAGS=-march=armv8-a+crypto \
    -DCMAKE_EXE_LINKER_FLAGS=-static
  check qemu-aarch64 "$work/aarch64/bin/mote_check_hashes"
}

on_windows() {
  build_runtime windows "${cross[@]}" -DCMAKE_SYSTEM_NAME=Windows \
    -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_CXX_FLAGS="-march=haswell -maes" \
    -DCMAKE_EXE_LINKER_FLAGS=-static
  WINEPREFIX=$work/wine WINEDEBUG=-all check wine "$work/windows/bin/mote_check_hashes.exe"
}

# conda_packages PREFIX ARGUMENT... installs from conda-forge, once.
conda_packages() {
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba: https://mamba.readthedocs.io" >&2
    return 1
  fi
  [[ -d $1 ]] || micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

# Debian's Emscripten has too little of C++20.
on_wasm() {
  local prefix=$work/emscripten
  conda_packages "$prefix" emscripten=4.0.9
  export PATH=$prefix/bin:$PATH CONDA_PREFIX=$prefix
  # The binaryen that comes with it cannot optimise what it links beyond -O1.
  build_runtime wasm "${cross[@]}" \
    -DCMAKE_TOOLCHAIN_FILE="$prefix/lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake" \
    -DCMAKE_CXX_FLAGS=-msimd128 -DCMAKE_EXE_LINKER_FLAGS_RELEASE=-O1 \
    -DCMAKE_EXE_LINKER_FLAGS="-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sSTACK_SIZE=256KB"
  check node "$work/wasm/bin/mote_check_hashes.js"
}

on_conda() {
  local prefix=$work/conda-packages
  conda_packages "$prefix" --file environment.yml
  local inside=(micromamba run --prefix "$prefix")
  "${inside[@]}" cmake -B "$work/conda" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_IGNORE_PREFIX_PATH="/usr;/" -DMOTE_WARNINGS_AS_ERRORS=ON
  "${inside[@]}" cmake --build "$work/conda"
  check "$work/conda/bin/mote_check_hashes"
  "${inside[@]}" ctest --test-dir "$work/conda" --output-on-failure --no-tests=error | tail -n 12
}

failed=()
for platform in "${platforms[@]}"; do
  if [[ $(type -t "on_$platform") != function ]]; then
    echo "There is no platform '$platform'; they are gcc, clang, aarch64, windows, wasm and conda." >&2
    exit 2
  fi
  echo "== $platform"
  set +e # within a condition, the shell would not stop at a failure
  (
    set -e
    "on_$platform"
  )
  (($? == 0)) || failed+=("$platform")
  set -e
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
echo "The same hashes on: ${platforms[*]}"
