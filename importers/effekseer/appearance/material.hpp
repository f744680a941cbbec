// A material file as Templates of the effect, and a node's use of them.
#pragma once

#include "importers/effekseer/appearance/assets.hpp"
#include "importers/effekseer/appearance/graph_writer.hpp"

namespace mote::importer::effekseer {

struct Surface;

// What one drawing op shows of a material.
struct MaterialPass {
  enum class Role : std::uint8_t {
    Refraction,
    Unlit,
    Lit,
    Glow,  // the emissive part of a lit material, which is added to it
  };

  Role role = Role::Unlit;
  Element definition = {"Template"};
  std::vector<GraphArgument> arguments;
  std::set<std::string> notes;
};

// In drawing order. `name` is a Template's, to which each but the main one adds a suffix.
std::vector<MaterialPass> write_material(const Graph& graph, const std::string& name, double unit);

// The `Use`, with the node's values.
Element use_material(Surface& surface, const NamedGraph& material, const MaterialPass& pass);

}  // namespace mote::importer::effekseer
