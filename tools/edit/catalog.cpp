#include "tools/edit/catalog.hpp"

#include <algorithm>
#include <array>

#include "compiler/src/input/builtin_meshes.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/syntax/declarations.hpp"

namespace mote::tools::edit {
namespace {

using compiler::same_name;
using Kind = Field::Kind;

// The tables below only make things pleasanter: an op that is in none of them can still be added
// and edited.

constexpr std::string_view kCounts =
    "count|cycles|segments|octaves|layer|capacity|sheets|forks|smooth|maxDepth|minQuality|tiles";

// An attribute, and the declaration that it names.
constexpr auto kReferences =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"emitter", "Emitter"},
                                                                  {"template", "Template"},
                                                                  {"attach", "AttachPoint"},
                                                                  {"on", "Trigger"},
                                                                  {"shape", "Shape"}});

std::string_view group_of(vm::Stage stage) {
  using enum vm::Stage;
  switch (stage) {
    case Births: return "Births";
    case Shape: return "Shapes";
    case Init: return "At birth";
    case Force:
    case Limit: return "Forces";
    case Collide:
    case Wrap: return "Collisions";
    case Kill: return "Kills";
    case Emit:
    case Event: return "Children and events";
    case Draw:
    case Light: return "Drawing";
    default: return "Over life";
  }
}

void add_names(std::vector<std::string>& names, const Workspace& workspace, std::size_t file,
               std::string_view kind) {
  for (const Address& each : declared(workspace, file, kind)) {
    if (std::string name = workspace.find(each)->word("name"); !name.empty())
      names.push_back(std::move(name));
  }
}

// For a value of any type. `called` is the name of what has it.
void infer_kind(Field& field, std::string_view called, std::string_view type) {
  const Value value(field.text.value_or(""));
  const std::string_view word = compiler::trim(value.text());
  std::size_t width = value.term().width();
  for (const Key& key : value.keys()) width = std::max(width, key.value.width());
  field.width = 0;
  field.kind = same_name(word, "true") || same_name(word, "false")        ? Kind::Switch
               : same_name(type, "color") || seems_a_color(called, width) ? Kind::Color
                                                                          : Kind::Number;
}

Field field_for(const Element& element, const vm::Attribute& info) {
  using vm::Type;
  Field field = {.name = std::string(info.name),
                 .kind = info.type == Type::Color     ? Kind::Color
                         : info.type == Type::Bool    ? Kind::Switch
                         : info.type == Type::Keyword ? Kind::Keyword
                         : info.type > Type::Keyword  ? Kind::Text
                                                      : Kind::Number,
                 .info = info,
                 .width = info.type == Type::Euler ? 3 : vm::operand_width(info.type),
                 .is_whole = is_among(info.name, kCounts),
                 .is_required = info.fallback == vm::kRequired};
  if (const Attribute* written = element.find(info.name)) {
    field.is_written = true;
    field.text = written->value;
  } else if (!field.is_required && info.fallback != vm::kUnset) {
    field.text = info.fallback;
  }
  const bool takes_any = is_among(info.name, "value|keys|min|max") && !element.word("name").empty();
  if (takes_any && !element.is("Event"))
    infer_kind(field, element.word("name"), element.word("type"));
  return field;
}

// `arg` is the template's Arg, if it has one.
Field argument_for(const Element& use, const std::string& name, const Element* arg) {
  const Attribute* fallback = arg != nullptr ? arg->find("value") : nullptr;
  const Attribute* written = use.find(name);
  Field field = {.name = name,
                 .is_required = arg != nullptr && fallback == nullptr,
                 .is_written = written != nullptr};
  if (const Attribute* given = written != nullptr ? written : fallback) field.text = given->value;
  infer_kind(field, name, "");
  if (same_name(name, "texture")) field.kind = Kind::Text;
  return field;
}

}  // namespace

bool is_among(std::string_view name, std::string_view list) {
  return std::ranges::any_of(compiler::split(list, '|'),
                             [&](std::string_view each) { return same_name(each, name); });
}

ElementKind kind_named(std::string_view name) {
  if (const vm::OpInfo* op = compiler::find_op_element(name))
    return {std::string(op->name), op->help, group_of(op->stage), op->stage};
  if (const compiler::DeclarationInfo* declaration = compiler::find_declaration(name))
    return {std::string(declaration->name), declaration->help, "Declarations"};
  return {std::string(name)};
}

std::vector<Field> fields_for(const Workspace& workspace, std::size_t file,
                              const Element& element) {
  const vm::OpInfo* op = compiler::find_op_element(element.name);
  const compiler::DeclarationInfo* declaration = compiler::find_declaration(element.name);
  std::vector<Field> fields;
  if (op != nullptr || declaration != nullptr) {
    for (const vm::Attribute& info : op != nullptr ? op->attributes : declaration->attributes)
      fields.push_back(field_for(element, info));
    for (const vm::Attribute& info :
         op != nullptr ? compiler::further_attributes(*op) : declaration->shared)
      fields.emplace_back(field_for(element, info)).is_shared = true;
  }
  const auto add = [&](const std::string& name, const Element* arg) {
    if (std::ranges::none_of(fields, [&](const Field& each) { return same_name(each.name, name); }))
      fields.push_back(argument_for(element, name, arg));
  };
  if (const Element* used =
          element.is("Use") ? template_named(workspace, file, element.word("template")) : nullptr) {
    for (const Element& each : used->children) {
      if (each.is("Arg")) add(each.word("name"), &each);
    }
  }
  for (const Attribute& each : element.attributes) add(each.name, nullptr);
  return fields;
}

bool seems_a_color(std::string_view name, std::size_t width) {
  const std::string lower = compiler::lower_case(name);
  const auto mentions = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return width == 4 ||
         (width == 3 && (mentions("color") || mentions("colour") || mentions("tint")));
}

std::vector<Field> fields_of(const Workspace& workspace, const Address& address) {
  const Element* element = workspace.find(address);
  return element != nullptr ? fields_for(workspace, address.file, *element) : std::vector<Field>();
}

std::vector<std::string> choices_for(const Workspace& workspace, const Address& address,
                                     const Field& field) {
  std::vector<std::string> choices;
  for (const std::string_view keyword : compiler::split(field.info.keywords, '|'))
    choices.emplace_back(keyword.substr(0, keyword.find('=')));
  if (field.kind != Kind::Text) return choices;
  for (const auto& [attribute, kind] : kReferences) {
    if (attribute == field.name) add_names(choices, workspace, address.file, kind);
  }
  if (field.name == "on") choices.emplace_back("stop");
  if (field.name == "texture" || field.info.help.find("built-in image") != std::string_view::npos)
    choices.assign(kBuiltinTextures.begin(), kBuiltinTextures.end());
  if (field.name == "mesh") {
    for (const std::string_view name : compiler::builtin_mesh_names()) choices.emplace_back(name);
  }
  return choices;
}

ElementKind kind_of(const Element& element) { return kind_named(element.name); }

}  // namespace mote::tools::edit
