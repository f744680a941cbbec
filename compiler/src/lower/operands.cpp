#include "compiler/src/lower/operands.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/lower/expression.hpp"
#include "compiler/src/lower/mesh.hpp"
#include "compiler/src/syntax/names.hpp"
#include "mote/records.hpp"

namespace mote::compiler {
namespace {

using vm::Type;

// A file's texture is named by its path from the effect's own file, wherever it was written.
std::string texture_name(Lowering& effect, const Node& node, const Text& text) {
  const std::string written(trim(text.value));
  if (written.empty()) throw SourceError(text.location, "the value is empty");
  if (lower_case(written).starts_with("builtin:")) {
    const std::vector<std::string_view> names(kBuiltinTextures.begin(), kBuiltinTextures.end());
    if (std::ranges::count(names, lower_case(written)) != 0) return lower_case(written);
    throw SourceError(text.location,
                      fmt::format("there is no '{}'{}", written, nearest_or_all(written, names)));
  }
  const std::filesystem::path path = resolve_path(text);
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) {
    effect.diagnostics.warning(
        text.location,
        fmt::format("{}: there is no file '{}'; the game must supply a texture of this name",
                    node.context("texture"), path.string()));
  }
  const std::filesystem::path folder =
      effect.module.location.file->path.parent_path().lexically_normal();
  const bool absolute = std::filesystem::path(written).is_absolute();
  const std::u8string name =
      (absolute ? path : path.lexically_proximate(folder)).generic_u8string();
  return {name.begin(), name.end()};
}

Values numeric_operands(Environment& environment, const Node& node,
                        const vm::Attribute& attribute) {
  Builder& builder = environment.builder;
  Values parts = read_attribute(environment, node, attribute.name, Shape::of(attribute.type)).parts;
  for (Value& part : parts) {
    const std::optional<float> number = builder.known(part);
    if (number && !std::isfinite(*number)) {
      throw SourceError(node.text(attribute.name).location, "the value is not finite");
    }
    if (attribute.vary != vm::Vary::Constant) continue;
    if (!number) throw SourceError(node.text(attribute.name).location, "this must be constant");
    part = constant(*number);
  }
  if (attribute.type == Type::Point) return environment.place(parts);
  if (attribute.type != Type::Euler) return parts;
  Values matrix = builder.emit(Op::Rotation, parts);
  if (environment.effect.z_up && !node.has("mesh")) {
    // Kernels make Y-up shapes. Their Y becomes the file's Z, and their Z the file's −Y.
    std::swap_ranges(&matrix[3], &matrix[6], &matrix[6]);
    for (std::size_t i = 6; i < 9; ++i) matrix[i] = builder(Op::Neg, matrix[i]);
  }
  return matrix;
}

Values operands_or_throw(Environment& environment, const Node& node,
                         const vm::Attribute& attribute) {
  Module& module = environment.effect.module;
  if (!node.has(attribute.name) && attribute.fallback == vm::kUnset) {
    return filled(vm::operand_width(attribute.type), kInfinity);
  }
  switch (attribute.type) {
    case Type::Keyword: return {immediate(node.keyword(attribute.name))};
    case Type::Mesh:
      return {immediate(intern(module.meshes, read_mesh(node.text(attribute.name))))};
    case Type::Texture:
      return {immediate(intern(module.textures,
                               texture_name(environment.effect, node, node.text(attribute.name))))};
    default: return numeric_operands(environment, node, attribute);
  }
}

void emit_op(Builder& builder, const vm::OpInfo& info, Values inputs, Fields& fields,
             const Given& given) {
  for (const Field field : info.reads) {
    const auto found = given.find(vm::field_info(field).name);
    const bool is_attribute =
        std::ranges::count(info.attributes, vm::field_info(field).name, &vm::Attribute::name) != 0;
    inputs =
        join({inputs, found != given.end() && !is_attribute ? found->second : fields.at(field)});
  }
  if (!info.repeated.empty()) inputs = join({inputs, given.at(info.repeated)});
  const Values outputs = builder.emit(info.op, std::move(inputs));
  auto next = outputs.begin();
  for (const Field field : info.writes) {
    const auto end = next + vm::operand_width(vm::field_info(field).type);
    fields[field].assign(next, end);
    next = end;
  }
}

}  // namespace

Typed read_attribute(Environment& environment, const Node& node, std::string_view name,
                     Shape shape) {
  const Text text = node.text(name);
  const std::string identity = fmt::format("{}.{}", node.identity, name);
  environment.builder.location = node.location;
  return convert(lower_value(environment, text, *node.scope, identity, shape.width), shape,
                 text.location);
}

Values attribute_operands(Environment& environment, const Node& node, std::string_view name) {
  const vm::Attribute& attribute = node.attribute(name);
  Values operands = is_immediate(attribute.type) ? Values{immediate(0)}
                                                 : filled(vm::operand_width(attribute.type), 0);
  environment.effect.diagnostics.attempt(
      node.context(name), [&] { operands = operands_or_throw(environment, node, attribute); });
  return operands;
}

std::optional<float> constant_attribute(Lowering& effect, const Node& node, std::string_view name) {
  Code unused;
  Builder builder(effect.module, unused);
  Environment constants(effect, builder);
  std::optional<float> number;
  effect.diagnostics.attempt(node.context(name), [&] {
    number = operands_or_throw(constants, node, node.attribute(name))[0].number();
  });
  return number;
}

void check_whole_number(Lowering& effect, const Node& node, std::string_view name,
                        std::uint32_t most) {
  const float number = node.has(name) ? constant_attribute(effect, node, name).value_or(1) : 1;
  if (number >= 1 && number <= static_cast<float>(most) && number == std::floor(number)) return;
  effect.diagnostics.error(
      node.text(name).location,
      fmt::format("{}: give a whole number from 1 to {}", node.context(name), most));
}

std::uint32_t keyword_attribute(Lowering& effect, const Node& node, std::string_view name) {
  std::uint32_t index = 0;
  effect.diagnostics.attempt(node.context(name), [&] { index = node.keyword(name); });
  return index;
}

void apply_op(Environment& environment, const Node& node, Fields& fields, const Given& given) {
  Values inputs;
  for (const vm::Attribute& attribute : node.op->attributes) {
    if (attribute.use != vm::Use::Operand) continue;
    const auto found = given.find(attribute.name);
    inputs = join({inputs, found != given.end()
                               ? found->second
                               : attribute_operands(environment, node, attribute.name)});
  }
  if (std::ranges::count(node.op->reads, Field::Salt) != 0) {
    fields[Field::Salt] = {environment.effect.salt(node.identity)};
  }
  environment.builder.location = node.location;
  emit_op(environment.builder, *node.op, std::move(inputs), fields, given);
}

void apply_op(Builder& builder, Op op, Fields& fields, const Given& given) {
  emit_op(builder, vm::op_info(op), {}, fields, given);
}

}  // namespace mote::compiler
