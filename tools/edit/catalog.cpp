#include "tools/edit/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/src/input/builtin_meshes.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/syntax/builtin_templates.hpp"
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

struct Starter {
  std::string_view element;
  std::string_view attribute;
  std::string_view value;
};
constexpr auto kStarters =
    std::to_array<Starter>({{"Spawn", "rate", "20"},
                            {"Burst", "count", "20"},
                            {"InitVelocity", "speed", "1 .. 2"},
                            {"InitVelocity", "spread", "25"},
                            {"InitSize", "size", "0.1 .. 0.2"},
                            {"InitRotation", "rotation", "0 .. 360"},
                            {"InitMesh", "mesh", "builtin:sphere"},
                            {"Init", "name", "size"},
                            {"Init", "value", "size"},
                            {"Set", "name", "size"},
                            {"Set", "value", "size"},
                            {"ForceField", "force", "0 -9.8 0"},
                            {"KillAge", "age", "1 .. 1.5"},
                            {"KillIf", "test", "age > 2"},
                            {"Emit", "on", "death"},
                            {"Event", "on", "death"},
                            {"Curve", "keys", "0: 1; 1: 0"},
                            {"Texture", "file", "builtin:noise"},
                            {"Pixel", "color", "color"},
                            {"Use", "gradient", "0: #400000; 0.5: #ff6010; 1: #ffffc0"}});

// A new emitter starts with these, so that it shows at once.
constexpr std::string_view kFirstOps = "Spawn|InitVelocity|InitSize|ColorAge|KillAge|Billboard";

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

bool is_among(std::string_view name, std::string_view list) {
  return std::ranges::any_of(compiler::split(list, '|'),
                             [&](std::string_view each) { return same_name(each, name); });
}

const Element& builtin_library() {
  static const Outline outline = read_outline(compiler::kBuiltinTemplates);
  return *outline.root;
}

const Element* template_named(const Workspace& workspace, std::size_t file, std::string_view name) {
  if (const std::optional<Address> own = find_declared(workspace, file, "Template", name))
    return workspace.find(*own);
  for (const Element& each : builtin_library().children) {
    if (each.word("name") == name) return &each;
  }
  return nullptr;
}

bool is_for_pixels(const Element& templ) {
  return std::ranges::any_of(
      templ.children, [](const Element& each) { return each.is("Pixel") || each.is("Vertex"); });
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

bool names_anything(const Element& element, std::string_view name) {
  return element.word("name") == name ||
         std::ranges::any_of(element.children,
                             [&](const Element& each) { return names_anything(each, name); });
}

// `stem`, with a number at its end if that is taken.
std::string unused_name(const Workspace& workspace, std::string stem) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(workspace.files(), [&](const Draft& file) {
      return file.xml.outline().root && names_anything(*file.xml.outline().root, name);
    });
  };
  std::string name = stem;
  stem.erase(stem.find_last_not_of("0123456789") + 1);
  for (int number = 2; is_taken(name); ++number) name = stem + std::to_string(number);
  return name;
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

// `place` is of the element or of its holder.
std::string starter(const Workspace& workspace, const Address& place, const ElementKind& kind,
                    const Field& field) {
  for (const Starter& each : kStarters) {
    if (each.element == kind.name && each.attribute == field.name) return std::string(each.value);
  }
  if (field.name == "name") return unused_name(workspace, compiler::lower_case(kind.name) + '1');
  if (field.name == "emitter") {
    for (const Address& each : declared(workspace, place.file, "Emitter")) {
      if (!each.holds(place)) return workspace.find(each)->word("name");
    }
  }
  const bool fades = kind.stage == vm::Stage::Factor && field.is_required;
  switch (field.kind) {
    case Kind::Color: return fades ? "0: #ffffff; 1: #ffffff00" : "#ffffff";
    case Kind::Switch: return "true";
    case Kind::Number:
      return fades ? "0: 1; 1: 0" : field.width == 3 && field.name != "size" ? "0 1 0" : "1";
    default: {
      const std::vector<std::string> choices = choices_for(workspace, place, field);
      return choices.empty() ? "" : choices[0];
    }
  }
}

ElementKind kind_named(std::string_view name) {
  if (const vm::OpInfo* op = compiler::find_op_element(name))
    return {std::string(op->name), op->help, group_of(op->stage), op->stage};
  if (const compiler::DeclarationInfo* declaration = compiler::find_declaration(name))
    return {std::string(declaration->name), declaration->help, "Declarations"};
  return {std::string(name)};
}

std::vector<std::string_view> names_inside(const Element& element) {
  if (element.is("Emit") && element.find("effect") == nullptr) return {};
  if (const vm::OpInfo* op = compiler::find_op_element(element.name))
    return compiler::split(compiler::children_of(*op), '|');
  const compiler::DeclarationInfo* declaration = compiler::find_declaration(element.name);
  return declaration != nullptr ? compiler::child_names(*declaration)
                                : std::vector<std::string_view>();
}

NewElement new_element(const Workspace& workspace, const Address& holder, const ElementKind& kind) {
  Element blank = {.name = kind.name};
  if (!kind.use_of.empty()) blank.attributes.push_back({"template", kind.use_of});
  NewElement element = {kind.name};
  for (const Field& field : fields_for(workspace, holder.file, blank)) {
    const bool is_wanted = field.is_required || field.name == "emitter" ||
                           (kind.name == "Emitter" && field.name == "name") ||
                           std::ranges::any_of(kStarters, [&](const Starter& each) {
                             return each.element == kind.name && each.attribute == field.name;
                           });
    if (is_wanted)
      element.attributes.emplace_back(
          field.name, field.is_written ? *field.text : starter(workspace, holder, kind, field));
  }
  if (kind.name == "Arg") element.attributes.emplace_back("value", "1");
  for (const std::string_view op : compiler::split(kind.name == "Emitter" ? kFirstOps : "", '|'))
    element.children.push_back(new_element(workspace, holder, kind_named(op)));
  return element;
}

// Elements are kept in this order where they are in it already.
int rank_of(const ElementKind& kind) {
  if (kind.stage) return static_cast<int>(*kind.stage);
  if (is_among(kind.name, "Include|Arg")) return -2;
  return is_among(kind.name, "Emitter|Play|Use|Variant|Pixel|Vertex")
             ? static_cast<int>(vm::Stage::Inserted)
             : -1;
}

// The file, and those that it includes by any path.
void add_included(const Workspace& workspace, std::size_t file, std::vector<std::size_t>& files) {
  const Element* root = workspace.find({file});
  if (root == nullptr || std::ranges::count(files, file) != 0) return;
  files.push_back(file);
  for (const Element& each : root->children) {
    const std::optional<std::size_t> included =
        each.is("Include") ? workspace.named_file(file, each.word("file")) : std::nullopt;
    if (included) add_included(workspace, *included, files);
  }
}

}  // namespace

bool seems_a_color(std::string_view name, std::size_t width) {
  const std::string lower = compiler::lower_case(name);
  const auto mentions = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return width == 4 ||
         (width == 3 && (mentions("color") || mentions("colour") || mentions("tint")));
}

std::size_t root_of(const Workspace& workspace, std::size_t file) {
  for (std::size_t root = 0; root < file; ++root) {
    std::vector<std::size_t> files;
    add_included(workspace, root, files);
    if (std::ranges::count(files, file) != 0) return root;
  }
  return file;
}

std::vector<Address> declared(const Workspace& workspace, std::size_t file, std::string_view kind) {
  std::vector<std::size_t> files;
  add_included(workspace, root_of(workspace, file), files);
  std::vector<Address> found;
  for (const std::size_t each : files) {
    const std::vector<Element>& children = workspace.find({each})->children;
    for (std::size_t index = 0; index < children.size(); ++index) {
      if (children[index].is(kind)) found.push_back({each, {index}});
    }
  }
  return found;
}

std::optional<Address> find_declared(const Workspace& workspace, std::size_t file,
                                     std::string_view kind, std::string_view name) {
  for (const Address& each : declared(workspace, file, kind)) {
    if (workspace.find(each)->word("name") == name) return each;
  }
  return std::nullopt;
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

std::string starter_for(const Workspace& workspace, const Address& address, const Field& field) {
  return starter(workspace, address, kind_of(*workspace.find(address)), field);
}

ElementKind kind_of(const Element& element) { return kind_named(element.name); }

bool holds_elements(const Element& element) { return !names_inside(element).empty(); }

std::vector<ElementKind> kinds_inside(const Workspace& workspace, const Address& holder) {
  const Element& element = *workspace.find(holder);
  std::vector<ElementKind> kinds;
  for (const std::string_view name : names_inside(element)) kinds.push_back(kind_named(name));
  const bool takes_templates =
      std::erase_if(kinds, [](const ElementKind& each) { return each.name == "Use"; }) != 0;
  const auto first_stage = [](const ElementKind& kind) {
    auto stage = vm::Stage::Births;
    while (stage < vm::Stage::Inserted && group_of(stage) != kind.group)
      stage = static_cast<vm::Stage>(static_cast<int>(stage) + 1);
    return stage;
  };
  std::ranges::stable_sort(kinds, {}, first_stage);
  if (!takes_templates) return kinds;
  const auto offer = [&](const Element& templ) {
    if (&templ != &element &&
        (element.is("Template") || is_for_pixels(templ) == kind_of(element).stage.has_value()))
      kinds.push_back({"Use", kind_named("Use").help, "Templates", {}, templ.word("name")});
  };
  for (const Address& each : declared(workspace, holder.file, "Template"))
    offer(*workspace.find(each));
  for (const Element& each : builtin_library().children) {
    if (template_named(workspace, holder.file, each.word("name")) == &each) offer(each);
  }
  return kinds;
}

Address add_element(Workspace& workspace, const Address& holder, const ElementKind& kind) {
  const std::vector<Element>& siblings = workspace.find(holder)->children;
  std::size_t place = siblings.size();
  while (place > 0 && rank_of(kind_of(siblings[place - 1])) > rank_of(kind)) --place;
  Address address = holder.child(place);
  workspace.change(address, "add " + kind.name,
                   workspace.files()[holder.file].xml.with_element(
                       address.path, new_element(workspace, holder, kind)));
  workspace.end_step();
  return address;
}

Address duplicate_element(Workspace& workspace, const Address& address) {
  XmlText xml = workspace.files().at(address.file).xml.with_copy(address.path);
  const Element& element = *workspace.find(address);
  Address copy = address.parent().child(address.path.back() + 1);
  if (!kind_of(element).stage && element.find("name") != nullptr && !element.is("Use"))
    xml = xml.with_value(copy.path, "name", unused_name(workspace, element.word("name")));
  workspace.change(copy, "duplicate " + element.name, std::move(xml));
  workspace.end_step();
  return copy;
}

}  // namespace mote::tools::edit
