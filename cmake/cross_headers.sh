# shellcheck shell=bash
# cross_headers FOLDER [FROM] puts there the headers that Mote's runtime and renderer need, so that a cross compiler
# sees nothing else of this machine's. It sets `cross` to the CMake options that use them.
# FROM holds another Highway and glm than the system's.
cross_headers() {
  mkdir -p "$1/include/GL"
  ln -sfn "${2:-/usr/include}"/{hwy,glm} /usr/include/KHR "$1/include/"
  ln -sf /usr/include/GL/glcorearb.h "$1/include/GL/"
  [[ -f $1/glmConfig.cmake ]] || cat >"$1/glmConfig.cmake" <<END
add_library(glm::glm INTERFACE IMPORTED)
target_include_directories(glm::glm INTERFACE "$1/include")
END
  # shellcheck disable=SC2034
  cross=(-DMOTE_BUILD_COMPILER=OFF -DMOTE_HIGHWAY_HEADERS="$1/include" -DMOTE_GL_INCLUDE_DIR="$1/include" -Dglm_DIR="$1")
}
