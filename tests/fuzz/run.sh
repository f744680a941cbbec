#!/usr/bin/env bash
# Runs the fuzzers, as many at once as there are processors.
# Usage: run.sh SECONDS [NAME...], from the project's root, once the `fuzz` preset is built.
# `./dev fuzz` calls it. What each has learnt stays in build-fuzz/NAME, with its log and any finding.
# MOTE_CORPUS may name a folder of further effects for the importers to start from.
set -euo pipefail

seconds=$1
names=("${@:2}")
((${#names[@]})) || names=(compiler bytecode snapshot torque ogre designer effekseer efkmodel efkmat gltf report editor)

# The string literals of some sources, as a dictionary.
words_in() { grep -rhoE '"[A-Za-z_<:.#][A-Za-z0-9_:.<>/ ]{1,28}"' "$@" | sort -u; }

fuzz() {
  local name=$1 program=importer longest=3072 work=build-fuzz/$1 frozen=tests/compatibility/version_1
  mkdir -p "$work/corpus"
  echo '"\xff\xff\x7f\x7f"' >"$work/words" # the greatest float
  case $name in
    compiler | editor)
      program=$name longest=4096
      cp --parents effects/*.xml docs/images/*.xml bench/workloads/*.xml tests/compatibility/*/*.xml \
        tests/fuzz/seeds/*.xml "$work/corpus"
      words_in vm/src/program/*_rows.hpp vm/src/program/look_attributes.hpp compiler/src/{syntax,lower} >>"$work/words"
      ;;
    bytecode | report)
      program=$name longest=16384
      cp "$frozen"/*.mote tests/compatibility/version_2/*.mote "$work/corpus"
      ;;
    snapshot)
      program=snapshot longest=16384
      cp "$frozen"/{plain,rooms}.snapshot tests/compatibility/version_2/{huddle,signals}.snapshot "$work/corpus"
      ;;
    efkmodel | efkmat)
      program=$name longest=8192
      cp tests/fuzz/seeds/"$name".* "$work/corpus"
      words_in importers/effekseer/appearance/graph* >>"$work/words"
      [[ -z ${MOTE_CORPUS:-} ]] ||
        find "$MOTE_CORPUS" -name "*.$name" -exec cp --backup=numbered --no-preserve=mode {} "$work/corpus" \;
      ;;
    gltf)
      program=gltf
      cp tests/fuzz/seeds/mesh.gl* "$work/corpus"
      words_in compiler/src/input/gltf* >>"$work/words"
      ;;
    torque | ogre | designer | effekseer)
      cp tests/fuzz/seeds/"$name".* "$work/corpus"
      words_in "importers/$name" >>"$work/words"
      local -A endings=([torque]='cs\|tscript' [ogre]=particle [designer]='pex\|plist' [effekseer]='efkproj\|efkefc')
      [[ $name != effekseer ]] || longest=16384
      [[ -z ${MOTE_CORPUS:-} ]] ||
        find "$MOTE_CORPUS" -regex ".*\.\(${endings[$name]}\)" -exec cp --backup=numbered --no-preserve=mode {} "$work/corpus" \;
      ;;
    *) echo "There is no fuzzer '$name'." && return 1 ;;
  esac
  if "build-fuzz/bin/mote_fuzz_$program" "$work/corpus" -dict="$work/words" -max_len="$longest" \
    -max_total_time="$seconds" -timeout=20 -rss_limit_mb=2048 -malloc_limit_mb=1024 \
    -entropic_scale_per_exec_time=1 -artifact_prefix="$work/" >"$work/log" 2>&1; then
    echo "$name: no finding. $(tail -n 1 "$work/log")"
  else
    echo "$name: FOUND SOMETHING; see $work/log" && return 1
  fi
}

export -f fuzz words_in
export seconds UBSAN_OPTIONS=print_stacktrace=1 ASAN_OPTIONS=malloc_context_size=4
printf '%s\n' "${names[@]}" | xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -ec 'fuzz "$1"' fuzz
