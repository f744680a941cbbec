#include "compiler/src/input/gltf_accessor.hpp"

#include <cstring>
#include <limits>

namespace mote::compiler {
namespace {

template <class Number>
double read_component(const char* element, int component, bool normalized) {
  Number number = 0;
  std::memcpy(&number, element + sizeof(Number) * component, sizeof(Number));
  if (!normalized || std::is_floating_point_v<Number>) return number;
  return std::max(number / static_cast<double>(std::numeric_limits<Number>::max()), -1.0);
}

struct ComponentType {
  int code;
  std::size_t bytes;
  bool can_index;
  double (*read)(const char* element, int component, bool normalized);
};

template <class Number>
constexpr ComponentType component_type(int code) {
  return {code, sizeof(Number), std::is_unsigned_v<Number>, read_component<Number>};
}

constexpr std::array kComponentTypes = {
    component_type<std::int8_t>(TINYGLTF_COMPONENT_TYPE_BYTE),
    component_type<std::uint8_t>(TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE),
    component_type<std::int16_t>(TINYGLTF_COMPONENT_TYPE_SHORT),
    component_type<std::uint16_t>(TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT),
    component_type<std::uint32_t>(TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT),
    component_type<float>(TINYGLTF_COMPONENT_TYPE_FLOAT)};

const ComponentType& find_component_type(int code) {
  const auto found = std::ranges::find(kComponentTypes, code, &ComponentType::code);
  if (found == kComponentTypes.end())
    throw GltfError(fmt::format("glTF has no 'componentType' {}", code));
  return *found;
}

}  // namespace

GltfAccessor::GltfAccessor(GltfFile& file, int index) : index_(index) {
  const tinygltf::Accessor& accessor = gltf_entry(file.model().accessors, index, "accessor");
  size_ = accessor.count;
  base_ = {.component_type = find_component_type(accessor.componentType).code,
           .width = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type)),
           .normalized = accessor.normalized};
  if (base_.width > 4 || accessor.type == TINYGLTF_TYPE_MAT2) fail("holds matrices");
  replacements_ = base_;
  if (accessor.bufferView >= 0) place(file, base_, accessor.bufferView, accessor.byteOffset, size_);
  if (accessor.sparse.isSparse) read_sparse(file, accessor);
}

void GltfAccessor::fail(std::string_view cause) const {
  throw GltfError(fmt::format("accessor {} {}", index_, cause));
}

void GltfAccessor::place(GltfFile& file, Elements& elements, int view, std::size_t offset,
                         std::size_t count) const {
  const std::string_view bytes = file.view_bytes(view);
  const std::size_t each = find_component_type(elements.component_type).bytes * elements.width;
  const std::size_t stride = file.model().bufferViews[static_cast<std::size_t>(view)].byteStride;
  elements.stride = stride != 0 ? stride : each;
  if (elements.stride < each) fail("has elements that overlap");
  if (count == 0) return;
  if (offset > bytes.size() || each > bytes.size() - offset ||
      count - 1 > (bytes.size() - offset - each) / elements.stride)
    fail("runs past the end of its buffer view");
  elements.bytes = bytes.substr(offset);
}

void GltfAccessor::read_sparse(GltfFile& file, const tinygltf::Accessor& accessor) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  Elements indices = {.component_type = sparse.indices.componentType};
  if (!find_component_type(indices.component_type).can_index)
    fail("has sparse indices that are not unsigned");
  place(file, indices, sparse.indices.bufferView, sparse.indices.byteOffset, count);
  place(file, replacements_, sparse.values.bufferView, sparse.values.byteOffset, count);
  for (std::size_t entry = 0; entry < count; ++entry) {
    const auto element = static_cast<std::uint32_t>(indices.at(entry).x);
    if (element >= size_ || (entry != 0 && element <= replaced_.back()))
      fail("has sparse indices that do not rise within it");
    replaced_.push_back(element);
  }
}

bool GltfAccessor::holds_indices() const {
  return base_.width == 1 && !base_.normalized &&
         find_component_type(base_.component_type).can_index;
}

glm::dvec4 GltfAccessor::at(std::size_t element) const {
  const auto found = std::ranges::lower_bound(replaced_, element);
  return found != replaced_.end() && *found == element
             ? replacements_.at(static_cast<std::size_t>(found - replaced_.begin()))
             : base_.at(element);
}

glm::dvec4 GltfAccessor::Elements::at(std::size_t element) const {
  const ComponentType& type = find_component_type(component_type);
  glm::dvec4 value(1);
  for (int component = 0; component < width; ++component) {
    value[component] =
        bytes.empty() ? 0 : type.read(bytes.data() + element * stride, component, normalized);
  }
  return value;
}

}  // namespace mote::compiler
