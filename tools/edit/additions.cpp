#include "tools/edit/additions.hpp"

#include <algorithm>
#include <array>

#include "compiler/src/input/names.hpp"
#include "compiler/src/syntax/declarations.hpp"

namespace mote::tools::edit {
namespace {

// Nicer than what goes by the type alone, which is all that a new op needs.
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

bool is_for_pixels(const Element& templ) {
  return std::ranges::any_of(
      templ.children, [](const Element& each) { return each.is("Pixel") || each.is("Vertex"); });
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
    case Field::Kind::Color: return fades ? "0: #ffffff; 1: #ffffff00" : "#ffffff";
    case Field::Kind::Switch: return "true";
    case Field::Kind::Number:
      return fades ? "0: 1; 1: 0" : field.width == 3 && field.name != "size" ? "0 1 0" : "1";
    default: {
      const std::vector<std::string> choices = choices_for(workspace, place, field);
      return choices.empty() ? "" : choices[0];
    }
  }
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

}  // namespace

std::string starter_for(const Workspace& workspace, const Address& address, const Field& field) {
  return starter(workspace, address, kind_of(*workspace.find(address)), field);
}

bool holds_elements(const Element& element) { return !names_inside(element).empty(); }

std::vector<ElementKind> kinds_inside(const Workspace& workspace, const Address& holder) {
  const Element& element = *workspace.find(holder);
  std::vector<ElementKind> kinds;
  for (const std::string_view name : names_inside(element)) kinds.push_back(kind_named(name));
  const bool takes_templates =
      std::erase_if(kinds, [](const ElementKind& each) { return each.name == "Use"; }) != 0;
  // The stages of a group are next to each other, but for those of "Over life".
  std::ranges::stable_sort(kinds, {}, [](const ElementKind& kind) {
    return kind.group == kind_named("Set").group ? vm::Stage::Set
                                                 : kind.stage.value_or(vm::Stage::Inserted);
  });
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
