#include "importers/effekseer/appearance/material.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "importers/effekseer/appearance/regions.hpp"
#include "importers/effekseer/values/equation.hpp"
#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

using Role = MaterialPass::Role;
using Kind = GraphArgument::Kind;

// How far a material may move a vertex, in Effekseer's units, unless its user says more.
constexpr double kVertexReach = 50;
// The Arg for the most that a lit colour and its glow come to.
constexpr std::string_view kCeiling = "ceiling";

// In heights of the view, along the part of the normal that lies across the line of sight.
Expr refracted_offset(GraphWriter& writer, const Graph::Node& output) {
  const Expr eye = writer.way_to_eye();
  const Expr normal = writer.pixel_normal();
  const Expr right =
      writer.let("viewRight", normalize(Expr::call("cross", {glm::dvec3(0, 1, 0), eye})));
  const Expr across =
      Expr::vector({Expr::call("dot", {normal, right}, 1),
                    Expr::call("dot", {normal, Expr::call("cross", {eye, right})}, 1)});
  return across * (writer.input_as(1, output, "Refraction") - 1);
}

std::vector<Element> steps_of(GraphWriter& writer, const Graph::Node& output, Role role,
                              double unit) {
  Element op;
  const auto linked = [&](const char* pin) { return output.inputs.contains(pin); };
  const auto rgb = [&](const char* pin) {
    const Expr value = writer.input(output, pin);
    return value.width() == 1 ? value : converted(value, 3);
  };
  Expr color = 1;
  if (role == Role::Lit) {
    writer.notes.insert("it is lit with no highlights");
    const Expr diffuse = max(1 - writer.input_as(1, output, "Metallic", 0.5), 0.25);
    color = rgb("BaseColor") * diffuse;
    color = color * writer.input_as(1, output, "AmbientOcclusion", 1);
    // Effekseer holds the sum of the two to white before the opacity counts, and the glow is
    // another op here, so this leaves room for it.
    if (linked("Emissive") && linked("Opacity")) {
      const Expr room = writer.surface(kCeiling, 1, "1000") - rgb("Emissive");
      color = min(color, max(room, 0));
    }
  } else if (role != Role::Refraction) {
    color = rgb("Emissive");
  }
  Expr alpha = writer.input_as(1, output, "Opacity", 1);
  if (role == Role::Refraction && linked("Opacity")) alpha = Expr::call("sign", {alpha});
  if (linked("OpacityMask"))
    alpha = Expr::choose(Expr::test(writer.input_as(1, output, "OpacityMask"), ">", 0), alpha, 0);
  // A bare 255 would be taken for white.
  if (!color.is(1)) color = color.widened(3);
  op.add("Pixel", {{"color", color.term()}, {"alpha", alpha.text()}});
  if (role == Role::Lit) {
    const Expr bump = writer.input_as(3, output, "Normal", glm::dvec3(0.5, 0.5, 1));
    op.add("Pixel", {{"normal", (2 * bump - 1).text()}});
  }
  if (role == Role::Refraction)
    op.add("Pixel", {{"distort", refracted_offset(writer, output).text()}});
  if (linked("WorldPositionOffset")) {
    writer.turn_to_vertices();
    const Expr offset = unit * writer.input_as(3, output, "WorldPositionOffset");
    const Expr reach = writer.surface("reach", 1, value_text(kVertexReach * unit));
    op.add("Vertex", {{"offset", offset.text()}, {"limit", reach.text()}});
  }
  return op.children;
}

// The node's own value for a parameter. Its key is the parameter's name, then one that ends in the
// node's number, then its type.
Item override_of(Item overrides, const Graph::Node& parameter) {
  const std::string number = fmt::format("_{}", parameter.id);
  const std::vector<Item> entries = overrides.children("KeyValue");
  for (const bool by_number : {true, false}) {
    for (const Item& entry : entries) {
      const std::vector<std::string_view> words = words_of(entry["Key"].text());
      if (by_number ? words.size() > 1 && words[words.size() - 2].ends_with(number)
                    : !words.empty() && words[0] == parameter.property(0).text)
        return entry["Value"];
    }
  }
  return overrides["KeyValue/none"];
}

Texture texture_for(Surface& surface, const NamedGraph& material, const Graph::Node& node) {
  const Item file = surface.common()["MaterialFile"];
  if (node.type != "TextureObjectParameter")
    return surface.assets.texture_of(material, node.property(0).text, file["Path"]);
  const Item own = override_of(file["Texture"], node);
  return own.exists() ? surface.assets.texture(own)
                      : surface.assets.texture_of(material, node.property(2).text, file["Path"]);
}

// The node's UV settings count the pixels of the texture whose priority they name.
glm::dvec2 measured_size(Surface& surface, const NamedGraph& material, const MaterialPass& pass) {
  const int wanted = surface.common()["UVTextureReferenceTarget"].integer(1);
  const Graph::Node* found = nullptr;
  for (const GraphArgument& argument : pass.arguments) {
    if (argument.kind != Kind::Texture) continue;
    const bool is_parameter = argument.node->type == "TextureObjectParameter";
    const double priority = is_parameter ? argument.node->property(1).numbers.x : 1;
    if (wanted != 0 && priority == wanted && (found == nullptr || argument.node->id > found->id))
      found = argument.node;
  }
  const Texture texture = found != nullptr ? texture_for(surface, material, *found) : Texture();
  return texture.is_builtin() ? glm::dvec2(128) : glm::dvec2(texture.size);
}

Expr custom_data(Scope& scope, Item data) {
  const glm::dvec2 zero(0);
  Expr pair = zero;
  switch (data["CustomData"].choice({0, 20, 21, 22, 23, 40, 53, 200})) {
    case 20: pair = fixed_value(scope, data["Fixed"], zero); break;
    case 21: pair = random_value(scope, data["Random"], zero); break;
    case 22: pair = eased_value(scope, data["Easing"], zero, "custom"); break;
    case 23: pair = fcurve_value(scope, data["FCurve"], "XY", 0, "custom"); break;
    case 40: return fixed_value(scope, data["Fixed4"], glm::dvec4(0));
    case 53: return fcurve_color(scope, data["FCurveColor"]);
    case 200:
      return Expr::vector({dynamic_input(scope, 0), dynamic_input(scope, 1),
                           dynamic_input(scope, 2), dynamic_input(scope, 3)});
    default: break;
  }
  return pair.is_literal() ? Expr::vector({pair[0], pair[1], 0, 0})
                           : Expr::call("vec4", {pair, 0, 0}, 4);
}

// Empty where the Arg's default holds.
std::string surface_value(Surface& surface, const NamedGraph& material, const MaterialPass& pass,
                          std::string_view name) {
  const Item common = surface.common();
  if (name == kCeiling) return common["AlphaBlend"].integer(1) != 0 ? "brightest" : "";
  if (name == GraphArgument::kPlainUv) return unless("uv", surface.plain_uv().term());
  if (name == GraphArgument::kImageUv)
    return unless("uv", image_uv(surface, common, measured_size(surface, material, pass)).term());
  if (name == GraphArgument::kTint)
    return surface.tint.is(1) ? "" : (pixel_name("particleColor", 4) * surface.tint).term();
  if (name == GraphArgument::kObjectScale && surface.is_mesh())
    return (pixel_name("vec3(length(axisX), length(axisY), length(axisZ))", 3) /
            surface.assets.unit())
        .term();
  if (name != GraphArgument::kCustomData1 && name != GraphArgument::kCustomData2) return {};
  const Item data = common[name == GraphArgument::kCustomData1 ? "CustomData1" : "CustomData2"];
  return unless("vec4(0)", surface.scope.share(name, custom_data(surface.scope, data)).term());
}

std::string argument_value(Surface& surface, const NamedGraph& material, const MaterialPass& pass,
                           const GraphArgument& argument) {
  if (argument.kind == Kind::Surface) return surface_value(surface, material, pass, argument.name);
  const Item file = surface.common()["MaterialFile"];
  const Graph::Node& node = *argument.node;
  if (argument.kind == Kind::Texture) return texture_for(surface, material, node).name;
  if (argument.kind == Kind::Gradient) {
    const Item own = override_of(file["Gradient"], node);
    return own.exists() ? read_gradient(own).text() : "";
  }
  const Expr fallback = converted(node.property(2).numbers, argument.width);
  const Item own = override_of(file[fmt::format("Float{}", argument.width)], node);
  return unless(fallback.term(), fixed_value(surface.scope, own, fallback).term());
}

}  // namespace

std::vector<MaterialPass> write_material(const Graph& graph, const std::string& name, double unit) {
  const Graph::Node& output = graph.nodes[graph.output];
  const bool is_lit = !output.properties.empty() && output.property(0).numbers.x == 0;
  std::vector<MaterialPass> passes;
  if (is_lit && output.inputs.contains("Refraction")) passes.push_back({Role::Refraction});
  const bool takes_light = is_lit && output.inputs.contains("BaseColor");
  passes.push_back({takes_light ? Role::Lit : Role::Unlit});
  if (takes_light && output.inputs.contains("Emissive")) passes.push_back({Role::Glow});
  for (MaterialPass& pass : passes) {
    GraphWriter writer(graph, unit);
    const std::vector<Element> steps = steps_of(writer, output, pass.role, unit);
    const char* const suffix = pass.role == Role::Refraction ? "_refraction"
                               : pass.role == Role::Glow     ? "_glow"
                                                             : "";
    pass.definition.set({{"name", name + suffix}});
    pass.definition.append(writer.args);
    pass.definition.append(writer.declarations);
    pass.definition.append(steps);
    pass.arguments = std::move(writer.arguments);
    pass.notes = std::move(writer.notes);
  }
  return passes;
}

Element use_material(Surface& surface, const NamedGraph& material, const MaterialPass& pass) {
  const Item path = surface.common()["MaterialFile/Path"];
  if (std::ranges::count(surface.scope.draft.effect.children, pass.definition) == 0) {
    for (const std::string& note : pass.notes)
      path.note(fmt::format("material {}: {}", in_quotes(path.text()), note));
  }
  surface.scope.declare(pass.definition);
  Element use = {"Use", {{"template", pass.definition.attributes[0].value}}};
  for (const GraphArgument& argument : pass.arguments)
    use.set({{argument.name, argument_value(surface, material, pass, argument)}});
  return use;
}

}  // namespace mote::importer::effekseer
