// Walks a glTF file's scene. It calls nothing of libm's but sqrt, so each machine gets the same
// bits.
#include "compiler/src/input/gltf.hpp"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <map>

#include "compiler/src/input/gltf_accessor.hpp"
#include "compiler/src/input/limits.hpp"

namespace mote::compiler {
namespace {

// From linear light, which is held from 0 to 1. The power 1 / 2.4 is the cube root of the power 5
// / 4.
double srgb_of(double linear) {
  if (linear >= 1) return 1;
  if (linear <= 0.0031308) return 12.92 * std::max(linear, 0.0);
  const double cube = linear * std::sqrt(std::sqrt(linear));
  double root = std::sqrt(std::sqrt(cube));
  for (int step = 0; step < 6; ++step) root = (2 * root + cube / (root * root)) / 3;
  return 1.055 * root - 0.055;
}

// The cosine and sine, by doubling a small angle.
glm::dvec2 turn_of(double radians) {
  constexpr int kDoublings = 16;
  const double small = radians / (1 << kDoublings);
  glm::dvec2 turn(1 - small * small / 2, small - small * small * small / 6);
  for (int step = 0; step < kDoublings; ++step)
    turn = {turn.x * turn.x - turn.y * turn.y, 2 * turn.x * turn.y};
  return turn;
}

template <glm::length_t Width>
glm::vec<Width, float> finite_floats(const glm::vec<Width, double>& vector, std::string_view what) {
  for (glm::length_t i = 0; i < Width; ++i) {
    if (!(std::abs(vector[i]) <= std::numeric_limits<float>::max()))
      throw GltfError(fmt::format("a vertex's {} is not finite", what));
  }
  return vector;
}

glm::dmat4 node_transform(const tinygltf::Node& node) {
  const auto has = [](const std::vector<double>& numbers, std::size_t count, const char* name) {
    if (!numbers.empty() && numbers.size() != count)
      throw GltfError(
          fmt::format("a node's '{}' has {} numbers, not {}", name, numbers.size(), count));
    return !numbers.empty();
  };
  if (has(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
  glm::dmat4 transform(1);
  if (const std::vector<double>& turn = node.rotation; has(turn, 4, "rotation"))
    transform = glm::mat4_cast(glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2])));
  for (int axis = 0; axis < 3; ++axis) {
    if (has(node.scale, 3, "scale")) transform[axis] *= node.scale[axis];
    if (has(node.translation, 3, "translation")) transform[3][axis] = node.translation[axis];
  }
  return transform;
}

// What a material gives its triangles.
struct GltfSurface {
  explicit GltfSurface(const tinygltf::PbrMetallicRoughness& material)
      : color(glm::make_vec4(material.baseColorFactor.data())),
        uv_set(material.baseColorTexture.texCoord) {
    const tinygltf::ExtensionMap& extensions = material.baseColorTexture.extensions;
    const auto found = extensions.find("KHR_texture_transform");
    if (found == extensions.end() || !found->second.IsObject()) return;
    const tinygltf::Value& transform = found->second;
    const auto pair = [&](const char* name, double absent) {
      const tinygltf::Value& list = transform.Get(name);
      return list.ArrayLen() == 2
                 ? glm::dvec2(list.Get(0).GetNumberAsDouble(), list.Get(1).GetNumberAsDouble())
                 : glm::dvec2(absent);
    };
    const glm::dvec2 turn = turn_of(transform.Get("rotation").GetNumberAsDouble());
    const glm::dvec2 scale = pair("scale", 1);
    uv_axes = {glm::dvec2(turn.x, -turn.y) * scale.x, glm::dvec2(turn.y, turn.x) * scale.y};
    uv_offset = pair("offset", 0);
    if (transform.Get("texCoord").IsInt()) uv_set = transform.Get("texCoord").GetNumberAsInt();
  }

  glm::dvec4 color;
  int uv_set;
  glm::dmat2 uv_axes{1};
  glm::dvec2 uv_offset{0};
};

// A primitive's vertices, as one node places them.
struct GltfVertices {
  [[nodiscard]] FacetCorner at(std::size_t vertex) const {
    if (vertex >= positions->size())
      throw GltfError(
          fmt::format("a triangle names vertex {} of only {}", vertex, positions->size()));
    FacetCorner corner = {finite_floats(glm::dvec3(transform * positions->at(vertex)), "position")};
    if (normals != nullptr) {
      // Some exporters write 0 or NaN for a normal that they lack.
      const glm::dvec3 normal = normal_transform * glm::dvec3(normals->at(vertex));
      if (const double length = glm::length(normal); std::isnormal(length))
        corner.normal = normal / length;
    }
    if (uvs != nullptr)
      corner.uv =
          finite_floats(surface.uv_axes * glm::dvec2(uvs->at(vertex)) + surface.uv_offset, "uv");
    const glm::vec4 linear = finite_floats(
        colors != nullptr ? surface.color * colors->at(vertex) : surface.color, "colour");
    corner.color = {srgb_of(linear.r), srgb_of(linear.g), srgb_of(linear.b),
                    std::clamp(linear.a, 0.0F, 1.0F)};
    return corner;
  }

  GltfSurface surface;
  glm::dmat4 transform;
  glm::dmat3 normal_transform;
  const GltfAccessor* positions;
  const GltfAccessor* normals;  // these three may be null
  const GltfAccessor* uvs;
  const GltfAccessor* colors;
};

class GltfScene {
 public:
  GltfScene(GltfFile& file, std::size_t most) : file_(file), model_(file.model()), most_(most) {}

  std::vector<Facet> read() {
    std::vector<std::pair<int, glm::dmat4>> waiting;  // each node, and its parent's transform
    const auto add = [&](const std::vector<int>& nodes, const glm::dmat4& transform) {
      for (std::size_t left = nodes.size(); left-- > 0;)
        waiting.emplace_back(nodes[left], transform);
    };
    add(roots(), glm::dmat4(1));
    std::vector<bool> seen(model_.nodes.size());
    while (!waiting.empty()) {
      const auto [index, parent] = waiting.back();
      waiting.pop_back();
      const tinygltf::Node& node = gltf_entry(model_.nodes, index, "node");
      if (seen[index]) throw GltfError(fmt::format("node {} is in its scene twice", index));
      seen[index] = true;
      const glm::dmat4 transform = parent * node_transform(node);
      add(node.children, transform);
      if (node.mesh < 0) continue;
      // A skinned mesh goes by its joints, and not by its node.
      for (const auto& primitive : gltf_entry(model_.meshes, node.mesh, "mesh").primitives)
        add_primitive(primitive, node.skin >= 0 ? glm::dmat4(1) : transform);
    }
    if (std::ranges::none_of(facets_, has_area))
      throw GltfError("its scene has no triangles with any area");
    return std::move(facets_);
  }

 private:
  // In a file with no scene, the nodes that have no parent.
  [[nodiscard]] std::vector<int> roots() const {
    if (!model_.scenes.empty())
      return gltf_entry(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
    std::vector<std::uint8_t> is_child(model_.nodes.size());
    for (const tinygltf::Node& node : model_.nodes) {
      for (const int child : node.children) gltf_entry(is_child, child, "node") = 1;
    }
    std::vector<int> nodes;
    for (std::size_t node = 0; node < is_child.size(); ++node) {
      if (is_child[node] == 0) nodes.push_back(static_cast<int>(node));
    }
    return nodes;
  }

  const GltfAccessor& accessor(int index) {
    const auto [entry, is_new] = accessors_.try_emplace(index, file_, index);
    if (is_new) replaced_ += entry->second.replaced();
    if (replaced_ > kMaxGltfSparse)
      throw GltfError(
          fmt::format("its sparse accessors have more than {} entries", kMaxGltfSparse));
    return entry->second;
  }

  // Null if the primitive has none.
  const GltfAccessor* attribute(const tinygltf::Primitive& primitive, const std::string& name,
                                int least_width, int most_width) {
    const auto found = primitive.attributes.find(name);
    if (found == primitive.attributes.end()) return nullptr;
    const GltfAccessor& values = accessor(found->second);
    if (values.width() < least_width || values.width() > most_width)
      throw GltfError(fmt::format("a {} has {} components", name, values.width()));
    const std::size_t vertices = accessor(primitive.attributes.at("POSITION")).size();
    if (values.size() < vertices)
      throw GltfError(
          fmt::format("a {} has {} entries for {} vertices", name, values.size(), vertices));
    return &values;
  }

  GltfVertices vertices_of(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    const GltfSurface surface(
        primitive.material >= 0
            ? gltf_entry(model_.materials, primitive.material, "material").pbrMetallicRoughness
            : plain_material_);
    const glm::dmat3 axes(transform);
    // The inverse transpose, but for a factor. It serves a node that is squashed flat too.
    const glm::dmat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]),
                               glm::cross(axes[0], axes[1]));
    return {surface,
            transform,
            glm::determinant(axes) < 0 ? -cofactors : cofactors,
            attribute(primitive, "POSITION", 3, 3),
            attribute(primitive, "NORMAL", 3, 3),
            attribute(primitive, fmt::format("TEXCOORD_{}", surface.uv_set), 2, 2),
            attribute(primitive, "COLOR_0", 3, 4)};
  }

  // Each primitive counts as at least one, so that those with none take bounded time too.
  void count_triangles(std::size_t more) {
    counted_ += std::max<std::size_t>(more, 1);
    if (counted_ > most_) throw GltfError(fmt::format("it has more than {} triangles", most_));
  }

  void add_primitive(const tinygltf::Primitive& primitive, const glm::dmat4& transform) {
    const int mode = primitive.mode;
    if (mode > TINYGLTF_MODE_TRIANGLE_FAN)
      throw GltfError(fmt::format("glTF has no 'mode' {}", mode));
    if (mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION"))
      return count_triangles(0);
    const GltfVertices vertices = vertices_of(primitive, transform);
    const GltfAccessor* indices = primitive.indices >= 0 ? &accessor(primitive.indices) : nullptr;
    if (indices != nullptr && !indices->holds_indices())
      throw GltfError(fmt::format("accessor {} does not hold indices", primitive.indices));
    const std::size_t corners = (indices != nullptr ? indices : vertices.positions)->size();
    if (mode == TINYGLTF_MODE_TRIANGLES && corners % 3 != 0)
      throw GltfError(fmt::format("a list of triangles has {} corners", corners));
    const std::size_t triangles =
        mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
    count_triangles(triangles);

    const auto corner = [&](std::size_t place) {
      return vertices.at(indices != nullptr ? static_cast<std::size_t>(indices->at(place).x)
                                            : place);
    };
    const bool mirrored = glm::determinant(glm::dmat3(transform)) < 0;
    for (std::size_t i = 0; i < triangles; ++i) {
      const std::size_t first = mode == TINYGLTF_MODE_TRIANGLES ? 3 * i : i;
      Facet facet = {corner(mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : first), corner(first + 1),
                     corner(first + 2)};
      if (mirrored != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1))
        std::swap(facet[1], facet[2]);
      facets_.push_back(facet);
    }
  }

  GltfFile& file_;
  const tinygltf::Model& model_;
  tinygltf::PbrMetallicRoughness plain_material_;
  std::size_t most_;
  std::size_t counted_ = 0;
  std::size_t replaced_ = 0;  // by all the sparse accessors
  std::map<int, GltfAccessor> accessors_;
  std::vector<Facet> facets_;
};

}  // namespace

std::vector<Facet> read_gltf(std::string_view bytes, std::size_t most,
                             const ReadBuffer& read_buffer) {
  GltfFile file(bytes, read_buffer);
  return GltfScene(file, most).read();
}

}  // namespace mote::compiler
