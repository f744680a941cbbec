#include "compiler/src/lower/values/operands.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/lower/values/expression.hpp"
#include "compiler/src/lower/values/mesh.hpp"

namespace mote::compiler {
namespace {

using vm::Type;

// The operand that makes an op with an effect do nothing, for the particles of other variants.
std::optional<float> idle_value(const Node& node, std::string_view attribute) {
  if (node.is(Op::KillDistance) && attribute == "distance") return kInfinity;
  if (node.is(Op::KillFaint)) return -kInfinity;
  const bool counts = node.is(Op::Emit) && (attribute == "count" || attribute == "rate");
  const bool shines = node.is(Op::Light) && attribute == "intensity";
  return node.is(Op::KillIf) || counts || shines ? std::optional(0.0F) : std::nullopt;
}

// A nested file may be scaled. Its shapes, sizes and vectors are converted where they are used, and
// its other lengths here.
Values in_instance_metres(Environment& environment, const Node& node,
                          const vm::Attribute& attribute, Values parts) {
  const bool is_length = attribute.unit == "m" || attribute.unit.starts_with("m/");
  if (node.op == nullptr || (!is_length && attribute.unit != "1/m") ||
      (attribute.type != Type::Float && attribute.name != "size"))
    return parts;
  if (attribute.name == "repeatEvery" && counts_joints(environment.effect, node)) return parts;
  using vm::Stage;
  Value metre = constant(1);
  if (node.in_stage(Stage::Draw) || node.in_stage(Stage::Light)) metre = environment.drawn_metre();
  for (const Stage stage :
       {Stage::Births, Stage::Force, Stage::Limit, Stage::Collide, Stage::Wrap, Stage::Kill}) {
    if (node.in_stage(stage)) metre = environment.stored_metre();
  }
  if (metre == constant(1)) return parts;
  return environment.builder.each(is_length ? Op::Mul : Op::Div, {parts, {metre}});
}

Values numeric_operands(Environment& environment, const Node& node,
                        const vm::Attribute& attribute) {
  Builder& builder = environment.builder;
  Values parts =
      read_attribute(environment, node, attribute.name, ValueType::of(attribute.type)).parts;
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
  if (attribute.type != Type::Euler)
    return in_instance_metres(environment, node, attribute, std::move(parts));
  Values matrix = builder.emit(Op::Rotation, parts);
  if (environment.effect.module.z_up && !node.is(Op::Mesh) && !node.is(Op::InitMesh)) {
    // Kernels make Y-up shapes. Their Y becomes the file's Z, and their Z the file's −Y.
    std::swap_ranges(&matrix[3], &matrix[6], &matrix[6]);
    for (std::size_t i = 6; i < 9; ++i) matrix[i] = builder(Op::Neg, matrix[i]);
  }
  return matrix;
}

Values operands_or_throw(Environment& environment, const Node& node,
                         const vm::Attribute& attribute) {
  if (!node.has(attribute.name) && attribute.fallback == vm::kUnset &&
      !is_immediate(attribute.type)) {
    return filled(vm::operand_width(attribute.type), kInfinity);
  }
  switch (attribute.type) {
    case Type::Keyword: return {immediate(node.keyword(attribute.name))};
    case Type::Mesh:
      return {immediate(add_birth_mesh(environment.effect, node.text(attribute.name)))};
    default: return numeric_operands(environment, node, attribute);
  }
}

void emit_op(Builder& builder, const vm::OpInfo& info, Values inputs, Fields& fields,
             const Given& given) {
  for (const ParticleField& field : info.reads) {
    // A field that is listed more than once holds a value for each time.
    if (std::ranges::count(info.reads, field) > 1) {
      inputs.push_back(fields.at(field).at(std::count(info.reads.begin(), &field, field)));
      continue;
    }
    const auto found = given.find(vm::field_info(field).name);
    const bool is_attribute =
        std::ranges::count(info.attributes, vm::field_info(field).name, &vm::Attribute::name) != 0;
    inputs =
        join({inputs, found != given.end() && !is_attribute ? found->second : fields.at(field)});
  }
  if (!info.repeated.empty()) inputs = join({inputs, given.at(info.repeated)});
  const Values outputs = builder.emit(info.op, std::move(inputs));
  auto next = outputs.begin();
  for (const ParticleField field : info.writes) {
    const auto end = next + vm::operand_width(vm::field_info(field).type);
    fields[field].assign(next, end);
    next = end;
  }
}

}  // namespace

Typed read_attribute(Environment& environment, const Node& node, std::string_view name,
                     ValueType shape) {
  const Text text = node.text(name);
  const std::string identity = fmt::format("{}.{}", node.identity, name);
  environment.builder.location = node.location;
  Typed value = lower_value(environment, text, *node.scope, identity, shape.width);
  if (shape.color) refuse_byte_color(value);
  return convert(std::move(value), shape, text.location);
}

Values attribute_operands(Environment& environment, const Node& node, std::string_view name) {
  const vm::Attribute& attribute = node.attribute(name);
  Values operands = is_immediate(attribute.type) ? Values{immediate(0)}
                                                 : filled(vm::operand_width(attribute.type), 0);
  environment.effect.diagnostics.attempt(
      node.context(name), [&] { operands = operands_or_throw(environment, node, attribute); });
  const std::optional<float> idle = idle_value(node, name);
  return idle ? where_it_acts(environment, node, operands, {constant(*idle)}) : operands;
}

Values where_it_acts(Environment& environment, const Node& node, const Values& result,
                     const Values& otherwise) {
  const std::optional<Value> acts = environment.acts_on(node);
  return acts ? environment.builder.each(Op::Select, {{*acts}, result, otherwise}) : result;
}

std::vector<float> constant_floats(Lowering& effect, const Node& node, std::string_view name) {
  ConstantWork work(effect);
  work.environment.takes_counts = name == "tiles";
  std::vector<float> numbers;
  for (const Value part : attribute_operands(work.environment, node, name))
    numbers.push_back(part.number());
  return numbers;
}

std::optional<float> constant_attribute(Lowering& effect, const Node& node, std::string_view name) {
  ConstantWork work(effect);
  std::optional<float> number;
  effect.diagnostics.attempt(node.context(name), [&] {
    number = operands_or_throw(work.environment, node, node.attribute(name))[0].number();
  });
  return number;
}

void check_whole_number(Lowering& effect, const Node& node, std::string_view name,
                        std::uint32_t most, std::uint32_t least) {
  const float number = node.has(name) ? constant_attribute(effect, node, name).value_or(1) : 1;
  if (number >= static_cast<float>(least) && number <= static_cast<float>(most) &&
      number == std::floor(number))
    return;
  effect.diagnostics.error(
      node.text(name).location,
      fmt::format("{}: give a whole number from {} to {}", node.context(name), least, most));
}

bool counts_joints(Lowering& effect, const Node& node) {
  return node.has("byJoint") && constant_attribute(effect, node, "byJoint") == 1.0F;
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
  if (std::ranges::count(node.op->reads, ParticleField::Salt) != 0) {
    fields[ParticleField::Salt] = {environment.effect.salt(node.identity)};
  }
  environment.builder.location = node.location;
  const Fields before = node.variant ? fields : Fields();
  emit_op(environment.builder, *node.op, std::move(inputs), fields, given);
  for (const ParticleField field : node.op->writes) {
    if (node.variant)
      fields[field] = where_it_acts(environment, node, fields[field], before.at(field));
  }
}

void apply_op(Builder& builder, Op op, Fields& fields, const Given& given) {
  emit_op(builder, vm::op_info(op), {}, fields, given);
}

}  // namespace mote::compiler
