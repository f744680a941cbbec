#!/usr/bin/env bash
# Builds Mote for other platforms, and checks that each gives the gallery's pinned hashes.
# Usage: run.sh BUILD [PLATFORM...], from the project's root. `./dev portability` calls it.
set -euo pipefail

native=$1
platforms=("${@:2}")
((${#platforms[@]})) || platforms=(libcxx aarch64 aarch64_newest armv7 mingw clang_cl conda)
work=$PWD/build-portability
hashes=tests/effects/hashes.txt
llvm=/usr/lib/llvm-19
CMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache || true)
export CMAKE_CXX_COMPILER_LAUNCHER

source cmake/cross_headers.sh
cross_headers "$work"
rm -rf "$work/effects"
mkdir "$work/effects"
"$native/bin/mote" compile effects/*.xml -o "$work/effects"

configure() {
  cmake -B "$work/$1" -G Ninja --log-level=WARNING -DMOTE_INSTALL=OFF -DMOTE_WARNINGS_AS_ERRORS=ON "${@:2}"
}

# cross_build FOLDER SYSTEM COMPILER FLAGS [CMAKE_OPTION...]
cross_build() {
  configure "$1" "${cross[@]}" -DCMAKE_SYSTEM_NAME="$2" -DCMAKE_CXX_COMPILER="$3" -DCMAKE_CXX_FLAGS="$4" \
    -DCMAKE_EXE_LINKER_FLAGS=-static "${@:5}"
  cmake --build "$work/$1" --target mote_check_hashes
}

# check ISA COMMAND... The paths are relative, since Wine has its own idea of the root.
check() { "${@:2}" "$hashes" build-portability/effects ${1:+"$1"}; }

# The runtime and the compiler run, and the rest is compiled, with the library that Xcode and Android have. Here
# it is made to shuffle what a sort leaves unspecified, and to have no iterator that is a pointer, as MSVC's has none.
on_libcxx() {
  local flags="-stdlib=libc++ -Wno-error=shadow -D_LIBCPP_DEBUG_RANDOMIZE_UNSPECIFIED_STABILITY"
  flags+=" -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW"
  configure libcxx -DCMAKE_CXX_COMPILER=$llvm/bin/clang++ -DCMAKE_CXX_FLAGS="$flags" \
    -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DCMAKE_PROJECT_INCLUDE="$PWD/tests/portability/libcxx.cmake" \
    -DMOTE_BUILD_ALL_COMMANDS=OFF -DMOTE_BUILD_EXAMPLES=OFF -DMOTE_BUILD_BENCH=OFF
  cmake --build "$work/libcxx" --target mote mote_check_hashes
  check '' "$work/libcxx/bin/mote_check_hashes"
  rm -rf "$work/libcxx/effects"
  mkdir "$work/libcxx/effects"
  "$work/libcxx/bin/mote" compile effects/*.xml -o "$work/libcxx/effects"
  diff -r "$work/effects" "$work/libcxx/effects"
  # shellcheck disable=SC2086
  python3 tests/portability/compile_only.py "$native" $llvm/bin/clang++ $flags
}

on_aarch64() {
  local folder=${1:-aarch64}
  cross_build "$folder" Linux aarch64-linux-gnu-g++ -march=armv8-a
  check neon qemu-aarch64 "$work/$folder/bin/mote_check_hashes"
}

# NEON is offered, and must be left alone.
on_armv7() {
  cross_build armv7 Linux arm-linux-gnueabihf-g++ "-mfpu=neon-vfpv4 -Wno-psabi" -DCMAKE_SYSTEM_PROCESSOR=armv7l
  check scalar qemu-arm "$work/armv7/bin/mote_check_hashes"
}

# The runtime runs. The rest is only compiled, since Debian has no Windows builds of its libraries.
on_mingw() {
  local compiler=x86_64-w64-mingw32-g++-posix
  cross_build mingw Windows $compiler -march=haswell
  WINEPREFIX=$work/wine WINEDEBUG=-all check avx2 wine "$work/mingw/bin/mote_check_hashes.exe"
  # Of this machine's headers, only iconv's is tied to its C library.
  cat >"$work/include/iconv.h" <<END
typedef void* iconv_t;
iconv_t iconv_open(const char*, const char*);
int iconv_close(iconv_t);
size_t iconv(iconv_t, char**, size_t*, char**, size_t*);
END
  python3 tests/portability/compile_only.py "$native" $compiler -DNOMINMAX=1 -isystem "$work/include" \
    -idirafter /usr/include -idirafter "/usr/include/$(g++ -dumpmachine)"
}

# Only compiled, in MSVC's dialect and layout, for a game that asks for fast math.
on_clang_cl() {
  local flags="/X /clang:-isystem$llvm/include/c++/v1 /imsvc/usr/share/mingw-w64/include /clang:-fgnuc-version=12"
  flags+=" /D_UCRT /D_CRT_CONST_CORRECT_OVERLOADS /D_LIBCPP_NO_VCRUNTIME /D_LIBCPP_HAS_NO_C11_ALIGNED_ALLOC"
  flags+=" /FI$PWD/tests/portability/microsoft_crt.h /EHsc /fp:fast -march=haswell"
  CMAKE_CXX_COMPILER_LAUNCHER="" configure clang_cl "${cross[@]}" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=$llvm/bin/clang-cl \
    -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_AR=$llvm/bin/llvm-lib \
    -DCMAKE_BUILD_TYPE=Debug -DMOTE_ALWAYS_OPTIMIZE=OFF
  cmake --build "$work/clang_cl" --target mote_vm mote_runtime mote_render_gl
  # Unoptimised, it would still fuse, and Highway's MulAdd, which is asked to, stays a function of its own.
  local fusers
  fusers=$($llvm/bin/llvm-objdump -d "$work"/clang_cl/*/mote_*.lib |
    awk '/>:$/ { name = $2 } /vfn?m(add|sub)/ { print name }' | sort -u)
  echo "Multiply-adds are fused in: $fusers"
  [[ $fusers == '<?MulAdd@N_AVX2@hwy@'* && $fusers != *$'\n'* ]]
}

# conda_packages PREFIX ARGUMENT... installs from conda-forge, once.
conda_packages() {
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba: https://mamba.readthedocs.io" >&2
    return 1
  fi
  [[ -d $1 ]] || micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

# Later versions of Highway have two kinds of NEON.
on_aarch64_newest() {
  conda_packages "$work/headers" libhwy glm
  cross_headers "$work/newest" "$work/headers/include"
  on_aarch64 aarch64_newest
}

on_conda() {
  local prefix=$work/conda-packages
  conda_packages "$prefix" --file environment.yml
  local inside=(micromamba run --prefix "$prefix")
  "${inside[@]}" cmake -B "$work/conda" -G Ninja --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_IGNORE_PREFIX_PATH="/usr;/" -DMOTE_WARNINGS_AS_ERRORS=ON
  "${inside[@]}" cmake --build "$work/conda"
  check '' "$work/conda/bin/mote_check_hashes"
  "${inside[@]}" ctest --test-dir "$work/conda" --output-on-failure --no-tests=error | tail -n 12
}

failed=()
for platform in "${platforms[@]}"; do
  if [[ $(type -t "on_$platform") != function ]]; then
    echo "There is no platform '$platform'; they are libcxx, aarch64, aarch64_newest, armv7, mingw, clang_cl and conda." >&2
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
echo "Passed: ${platforms[*]}"
