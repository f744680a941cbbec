// Effekseer's meshes: .efkmodel files, and the OBJ files that they become.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mote::importer::effekseer {

// Of one frame of a file, and of a procedural mesh.
inline constexpr std::size_t kMaxModelTriangles = 131'072;
inline constexpr std::size_t kMaxModelVertices = 3 * kMaxModelTriangles;
inline constexpr std::size_t kMaxModelFrames = 4096;

struct Model {
  struct Vertex {
    glm::vec3 position{0};
    glm::vec3 normal{0};
    glm::vec2 uv{0};        // from the image's top left
    glm::vec4 color{1};     // from 0 to 1
    glm::vec3 binormal{0};  // 0 if it has none
  };
  using Triangle = std::array<std::uint32_t, 3>;  // anticlockwise from outside

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
};

// One for each frame. The first has a triangle or a vertex. Throws DamagedFile.
std::vector<Model> read_model(std::string_view bytes);

// Of some of the model's triangles, with only the vertices that they use.
std::string obj_text(const Model& model, std::span<const Model::Triangle> triangles);

}  // namespace mote::importer::effekseer
