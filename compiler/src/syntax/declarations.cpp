#include "compiler/src/syntax/declarations.hpp"

#include <array>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

using vm::kRequired;
using vm::kUnset;
using T = vm::Type;

constexpr vm::Attribute fixed(std::string_view name, T type, std::string_view fallback,
                              std::string_view unit, std::string_view help,
                              std::string_view keywords = {}) {
  return {name, type, fallback, unit, help, vm::Vary::Constant, vm::Use::CompileTime, keywords};
}

constexpr vm::Attribute kName = fixed("name", T::Text, kRequired, "", "Letters, digits and `_`");
constexpr vm::Attribute kType = fixed("type", T::Keyword, kUnset, "", "By default that of `value`",
                                      "float|vec2|vec3|vec4|color|bool");
constexpr std::string_view kTopLevel = "Include|Param|AttachPoint|Let|Curve|Template|Emitter";

// clang-format off
constexpr auto kTable = std::to_array<DeclarationInfo>({
  {"Effect", "The root of an effect file.",
   {fixed("name", T::Text, "effect", "", "For tools and statistics"),
    fixed("duration", T::Float, kUnset, "s", "Births end after it, or start again if it loops"),
    fixed("loop", T::Bool, "false", "", "`time` wraps at `duration`, and random draws differ each round"),
    fixed("prewarm", T::Float, "0", "s", "Simulated before the first frame"),
    fixed("up", T::Keyword, "y", "", "The file's up axis; both are right-handed", "y|z")},
   kTopLevel},
  {"Library", "The root of a file that is only included.",
   {fixed("up", T::Keyword, kUnset, "", "Refuses to be included by an effect with the other up axis", "y|z")},
   kTopLevel},
  {"Include", "Adds another file's declarations and emitters, which keep its timing. A file is added only once.",
   {fixed("file", T::Text, kRequired, "", "Relative to this file")}},
  {"Param", "A constant that the game can set for each instance.",
   {kName, fixed("value", T::Float, kRequired, "", "The default, of any type"), kType,
    fixed("min", T::Float, kUnset, "", "What the game sets is held at or above this"),
    fixed("max", T::Float, kUnset, "", "What the game sets is held at or below this")}},
  {"AttachPoint", "A place that the game can move apart from the instance. Its name reads where it is, as a point of the instance.",
   {kName, fixed("position", T::Vec3, "0", "m", "Where it is until the game places it")}},
  {"Let", "A named value, worked out where it is used. All uses share its random draws.",
   {kName, {"value", T::Float, kRequired, "", "Of any type"}}},
  {"Curve", "A curve or gradient, called as `name(x)`. Its name alone takes a curve's usual input.",
   {kName, {"keys", T::Float, kRequired, "", "As in `0: 1; 0.5: 3; 1: 0`"},
    fixed("interpolation", T::Keyword, "linear", "",
          "`smooth` is level at both ends and never overshoots a key", "linear|step=stepped|smooth")}},
  {"Template", "Ops and declarations that emitters share through `Use`.",
   {kName}, "Arg|Attribute|Let|Curve|Use|Variant", true},
  {"Arg", "An argument of a template. A value reads it by name, and a text attribute as `$name`.",
   {kName, {"value", T::Text, kUnset, "", "The default; without one, each `Use` must give it"}}},
  {"Use", "Stands for a template's contents. Its other attributes are the arguments.",
   {fixed("template", T::Text, kRequired, "", "The template's name")}, "", false, true},
  {"Emitter", "A set of particles, and the ops that run on them.",
   {fixed("name", T::Text, kUnset, "", "By default `emitter` and its number"),
    fixed("capacity", T::Float, kUnset, "", "The most live particles; further births are dropped"),
    fixed("space", T::Keyword, "world", "", "`local` particles follow the instance", "world|local"),
    fixed("attach", T::Text, kUnset, "", "An `AttachPoint` that stands in for the instance in this emitter"),
    fixed("visible", T::Bool, "true", "", "`false` draws nothing, but for its lights")},
   "Attribute|Let|Curve|Use|Variant", true},
  {"Variant", "One of several kinds of particle in an emitter, picked at birth. Its ops act on that kind alone.",
   {{"weight", T::Float, "1", "", "Its share of the births, against the others' weights", vm::Vary::Instance, vm::Use::CompileTime}},
   "Let|Curve|Use", true, false, vm::kVariantAttributes},
  {"Attribute", "A per-particle variable.",
   {kName, {"value", T::Float, "0", "", "Its first value, of any type"}, kType}},
});
// clang-format on

}  // namespace

std::span<const DeclarationInfo> declaration_table() { return kTable; }

const DeclarationInfo* find_declaration(std::string_view name) {
  for (const DeclarationInfo& info : kTable) {
    if (same_name(info.name, name)) return &info;
  }
  return nullptr;
}

const vm::OpInfo* find_op_element(std::string_view name) {
  for (const vm::OpInfo& op : vm::op_table()) {
    if (is_element(op) && same_name(op.name, name)) return &op;
  }
  return nullptr;
}

std::vector<std::string_view> child_names(const DeclarationInfo& parent) {
  std::vector<std::string_view> names = split(parent.children, '|');
  for (const vm::OpInfo& op : vm::op_table()) {
    if (parent.holds_ops && is_element(op)) names.push_back(op.name);
  }
  return names;
}

std::vector<std::string_view> keyword_spellings(const vm::Attribute& attribute) {
  std::vector<std::string_view> all;
  for (const std::string_view keyword : split(attribute.keywords, '|')) {
    for (const std::string_view spelling : split(keyword, '=')) all.push_back(spelling);
  }
  return all;
}

}  // namespace mote::compiler
