// Fuzzes the glTF reader. Any buffer that a file names has the file's own bytes.
#include "compiler/src/input/gltf.hpp"

#include <cmath>

#include "tests/fuzz/exercise.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::require;
  namespace compiler = mote::compiler;
  constexpr std::size_t kMostTriangles = 1000;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    const std::vector<compiler::Facet> facets =
        compiler::read_gltf(bytes, kMostTriangles, [&](const std::string& name) {
          require(!name.empty() && !name.starts_with('/'), "a buffer's path is relative");
          return compiler::FileContents{std::string(bytes), {}};
        });
    require(!facets.empty() && facets.size() <= kMostTriangles, "the triangles are within limits");
    for (const compiler::Facet& facet : facets) {
      for (const auto& [position, normal, uv, color] : facet) {
        for (const float number :
             {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y})
          require(std::isfinite(number), "a vertex is finite");
        for (const float share : {color.r, color.g, color.b, color.a})
          require(share >= 0 && share <= 1, "a colour is from 0 to 1");
      }
    }
  } catch (const compiler::GltfError& fault) {
    require(*fault.what() != 0, "a refusal has a cause");
  }
  return 0;
}
