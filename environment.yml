# Mote's libraries at their newest, from conda-forge. `./dev portability conda` builds against them.
# It has no TinyGLTF, so this build reads no glTF.
name: mote
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - c-compiler
  - cmake
  - ninja
  - pkg-config
  - libhwy
  - glm
  - fmt
  - pugixml
  - tinyobjloader
  - cli11
  - utfcpp
  - fast_float
  - nlohmann_json
  - gtest
  - rapidcheck
  - libgl-devel
  - libegl-devel
