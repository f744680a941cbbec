#include "compiler/src/lower/effect/effect.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/input/names.hpp"
#include "compiler/src/lower/effect/hierarchy.hpp"
#include "compiler/src/lower/effect/settings.hpp"
#include "compiler/src/lower/values/expression.hpp"
#include "compiler/src/lower/values/given.hpp"
#include "compiler/src/tooling.hpp"

namespace mote::compiler {
namespace {

std::array<float, 4> known_numbers(const Builder& builder, const Typed& value, Location location) {
  std::array<float, 4> numbers{};
  for (std::size_t i = 0; i < value.parts.size(); ++i) {
    numbers[i] = builder.known(value.parts[i]).value_or(kInfinity);
    if (!std::isfinite(numbers[i])) throw SourceError(location, "the value is not finite");
  }
  return numbers;
}

Typed lower_param(Lowering& effect, const Node& node) {
  ConstantWork work(effect);
  const Text text = node.text("value");
  Typed value = lower_value(work.environment, text, *node.scope, "", 1);
  if (node.has("type"))
    value = convert(value, ValueType::of_keyword(node.keyword("type")), text.location);
  if (value.color) refuse_byte_color(value);

  const std::vector<ParamIr>& earlier = effect.module.params;
  vm::Param layout = {
      .first = earlier.empty() ? 0 : earlier.back().layout.first + earlier.back().layout.width,
      .width = static_cast<std::uint32_t>(value.parts.size()),
      .boolean = value.boolean,
      .value = known_numbers(work.builder, value, text.location)};
  if (layout.first + layout.width > vm::kMaxParamFloats) {
    throw LimitError(node.location,
                     fmt::format("an effect's Params hold at most {} floats", vm::kMaxParamFloats));
  }
  layout.min.fill(value.boolean ? 0 : -kInfinity);
  layout.max.fill(value.boolean ? 1 : kInfinity);
  for (const auto& [name, limit] : {std::pair{"min", &layout.min}, std::pair{"max", &layout.max}}) {
    if (!node.has(name)) continue;
    *limit = known_numbers(work.builder, read_attribute(work.environment, node, name, value.type()),
                           node.text(name).location);
  }
  for (std::uint32_t i = 0; i < layout.width; ++i) {
    if (layout.value[i] < layout.min[i] || layout.value[i] > layout.max[i]) {
      throw SourceError(text.location, fmt::format("{} is outside its min and max, {} to {}",
                                                   layout.value[i], layout.min[i], layout.max[i]));
    }
    value.parts[i] = in_bank(Bank::Param, layout.first, i);
  }
  effect.module.params.push_back({node.word("name"), layout});
  return value;
}

void lower_params(Lowering& effect) {
  for (const Node& node : effect.document.params) {
    try {
      effect.params.emplace_back(lower_param(effect, node));
    } catch (const SourceError& fault) {
      effect.diagnostics.error(fault.location,
                               fmt::format("Param {}: {}", node.word("name"), fault.what()));
      effect.params.emplace_back(fault);
    }
  }
}

void lower_attach_points(Lowering& effect) {
  for (const Node& node : effect.document.attach_points) {
    if (effect.module.attach_points.size() == vm::kMaxAttachPoints) {
      throw SourceError(node.location, fmt::format("an effect has at most {} attach points",
                                                   vm::kMaxAttachPoints));
    }
    const std::vector<float> at = constant_floats(effect, node, "position");
    effect.module.attach_points.push_back(
        {node.word("name"),
         effect.module.z_up ? std::array{at[0], at[2], -at[1]} : std::array{at[0], at[1], at[2]}});
  }
}

std::uint32_t followed_pose(const Module& module, const Node& emitter) {
  const std::string name = emitter.word("attach");
  std::vector<std::string_view> names;
  for (const AttachPointIr& point : module.attach_points) {
    names.push_back(point.name);
    if (point.name == name) return static_cast<std::uint32_t>(names.size());
  }
  throw SourceError(
      emitter.text("attach").location,
      fmt::format("there is no AttachPoint named '{}'{}", name, did_you_mean(name, names)));
}

EmitterIr emitter_settings(Lowering& effect, const EmitterSource& source) {
  EmitterIr ir = {.name = source.name,
                  .location = source.node.location,
                  .local = keyword_attribute(effect, source.node, "space") == 1};
  if (source.node.has("attach"))
    effect.diagnostics.attempt("Emitter attach",
                               [&] { ir.pose = followed_pose(effect.module, source.node); });
  if (source.node.has("capacity")) {
    check_whole_number(effect, source.node, "capacity", static_cast<std::uint32_t>(kMaxCapacity),
                       0);
    ir.capacity =
        static_cast<std::uint32_t>(limited(effect, source.node, "capacity", 0, kMaxCapacity));
  }
  check_whole_number(effect, source.node, "minQuality", vm::kMaxQuality, 0);
  ir.min_quality =
      static_cast<std::uint32_t>(limited(effect, source.node, "minQuality", 0, vm::kMaxQuality));
  return ir;
}

void lower_emitters(Lowering& effect, const std::vector<Clock>& clocks) {
  for (const EmitterSource& source : effect.document.emitters) {
    effect.module.emitters.push_back(emitter_settings(effect, source));
  }
  Family family;
  std::vector<EmitterLowering*> parents_first;
  for (std::size_t i = 0; i < effect.document.emitters.size(); ++i) {
    parents_first.push_back(&family.emplace_back(effect, i));
    family.back().clock = clocks[i];
  }
  link_family(family);
  std::ranges::stable_sort(parents_first, {},
                           [](const EmitterLowering* each) { return each->ir.level; });
  for (EmitterLowering* emitter : parents_first) {
    lower_tick(*emitter);
    lower_init(*emitter, family);
  }
  for (EmitterLowering& emitter : family) {
    lower_update(emitter, family);
    lower_draw(emitter);
  }
}

}  // namespace

std::vector<float> constant_value(std::string_view text) {
  Document document;
  const Scope& scope = document.scopes.emplace_back();
  Diagnostics diagnostics;
  Lowering effect = {document, diagnostics};
  ConstantWork work(effect);
  work.environment.takes_counts = true;  // a space would need quotes in a shell
  const Typed value = lower_value(work.environment, {std::string(text)}, scope, "", 1);
  const std::array<float, 4> numbers = known_numbers(work.builder, value, {});
  return {numbers.begin(), numbers.begin() + std::ssize(value.parts)};
}

Module lower_effect(const Document& document, Diagnostics& diagnostics) {
  Lowering effect = {document, diagnostics};
  effect.module.location = document.effect.location;
  diagnostics.attempt("", [&] {
    lower_params(effect);
    const std::vector<Clock> clocks = lower_settings(effect);
    lower_attach_points(effect);
    list_signals(effect);
    lower_emitters(effect, clocks);
  });
  for (std::size_t i = 0; i < document.params.size() && !diagnostics.has_errors(); ++i) {
    // An included file's Params are for whoever wants them.
    const Node& node = document.params[i];
    if (effect.used_params.contains(i) || node.location.file != document.effect.location.file)
      continue;
    diagnostics.warning(node.text("name").location,
                        fmt::format("Param '{}' is never used", node.word("name")));
  }
  return std::move(effect.module);
}

}  // namespace mote::compiler
