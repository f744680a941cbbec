#include "compiler/src/lower/effect/hierarchy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/lower/effect/followers.hpp"

namespace mote::compiler {
namespace {

std::size_t find_child(const Family& family, const Node& node) {
  const Document& document = family[0].effect.document;
  const std::string name = document.child_name(node);
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < family.size(); ++index) {
    const EmitterLowering& emitter = family[index];
    // An emitter of firings is for its own Emit alone.
    if (emitter.nest != node.nest() || emitter.source.fires.has_value() != node.has("effect"))
      continue;
    if (emitter.source.name == name) return index;
    names.push_back(
        std::string_view(emitter.source.name).substr(document.nests[emitter.nest].path.size()));
  }
  const std::string own = node.word("emitter");
  throw SourceError(node.text("emitter").location,
                    fmt::format("there is no Emitter named '{}'{}", own, did_you_mean(own, names)));
}

// Gives each Spawn and Burst of a fired file to the emitter of its firings.
void link_firings(Family& family) {
  for (std::size_t child = 0; child < family.size(); ++child) {
    const EmitterLowering& emitter = family[child];
    if (emitter.firing() == 0) continue;
    const std::size_t firings = emitter.effect.document.nests[emitter.firing()].carrier;
    for (const Node* node : emitter.source.in_stage(vm::Stage::Births)) {
      if (!node->is(Op::Receive) && !node->has("on")) {
        family[firings].children.push_back({node, firings, child, vm::EmitOn::Alive});
        continue;
      }
      emitter.effect.diagnostics.error(
          node->location, fmt::format("{} waits for the game, which cannot tell one firing of an "
                                      "effect from another; use that effect with a Play",
                                      node->name));
    }
  }
}

void check_link(const Family& family, const Emission& emission) {
  const EmitterLowering& parent = family[emission.parent];
  const EmitterIr& child = family[emission.child].ir;
  if (emission.on == vm::EmitOn::Collide && !parent.source.has(vm::Stage::Collide)) {
    parent.effect.diagnostics.error(
        emission.node->text("on").location,
        "Emit on: the emitter has no collision op, such as CollidePlane or CollideWorld");
  }
  if (parent.ir.local &&
      (parent.ir.pose != child.pose || parent.fixed_point != family[emission.child].fixed_point)) {
    parent.effect.diagnostics.error(
        emission.node->text("emitter").location,
        fmt::format("Emit emitter: '{}' is local, so '{}' needs the same attach as it has",
                    parent.ir.name, child.name));
  }
}

// Walks depth first along the Emits that `follow` allows.
struct Walk {
  const Family& family;
  std::function<bool(const Emission&)> follow;
  std::function<void(const Emission&, const std::vector<std::size_t>& path)> on_cycle;
  std::vector<std::size_t> path;
  std::vector<std::size_t> finished;  // children before their parents

  void from(std::size_t emitter) {
    if (std::ranges::count(finished, emitter) != 0) return;
    path.push_back(emitter);
    for (const Emission& emission : family[emitter].children) {
      if (!follow(emission)) continue;
      std::ranges::count(path, emission.child) != 0 ? on_cycle(emission, path)
                                                    : from(emission.child);
    }
    path.pop_back();
    finished.push_back(emitter);
  }

  // From those that give birth by themselves first, so that a cycle is entered where particles do.
  void from_all() {
    for (const bool sources_only : {true, false}) {
      for (std::size_t emitter = 0; emitter < family.size(); ++emitter) {
        if (!sources_only || family[emitter].source.has(vm::Stage::Births)) from(emitter);
      }
    }
  }
};

void report_cycle(const Family& family, const Emission& emission,
                  const std::vector<std::size_t>& path) {
  std::vector<std::string_view> names;
  for (auto at = std::ranges::find(path, emission.child); at != path.end(); ++at) {
    names.push_back(family[*at].source.name);
  }
  family[0].effect.diagnostics.error(
      emission.node->location,
      fmt::format("Emit closes the cycle {} -> {}, which would never end; give it a maxDepth",
                  fmt::join(names, " -> "), names.front()));
}

}  // namespace

void link_family(Family& family) {
  for (std::size_t parent = 0; parent < family.size(); ++parent) {
    Lowering& effect = family[parent].effect;
    for (const Node* node : family[parent].source.ops(Op::Emit)) {
      check_whole_number(effect, *node, "maxDepth", vm::kMaxDepth);
      std::optional<std::uint32_t> on;
      effect.diagnostics.attempt(node->context("on"), [&] { on = node->keyword("on"); });
      effect.diagnostics.attempt(node->context("emitter"), [&] {
        // After a fault in `on`, the reading that causes no further errors.
        const auto guess = node->has("rate") ? vm::EmitOn::Alive : vm::EmitOn::Death;
        const Emission emission = {node, parent, find_child(family, *node),
                                   on ? static_cast<vm::EmitOn>(*on) : guess};
        family[parent].children.push_back(emission);
        family[emission.child].parents.push_back(emission);
      });
    }
  }
  link_firings(family);
  Walk{family, [](const Emission& each) { return !each.node->has("maxDepth"); },
       [&](const Emission& each, const auto& path) { report_cycle(family, each, path); }}
      .from_all();

  Walk walk = {family, [](const Emission&) { return true; }, [](const Emission&, const auto&) {}};
  walk.from_all();
  for (auto at = walk.finished.rbegin(); at != walk.finished.rend(); ++at) {
    for (const Emission& emission : family[*at].children) {
      if (std::find(at + 1, walk.finished.rend(), emission.child) == walk.finished.rend()) continue;
      std::uint32_t& level = family[emission.child].ir.level;
      level = std::max(level, family[*at].ir.level + 1);
    }
  }
  link_followers(family);
  for (const EmitterLowering& parent : family) {
    for (const Emission& emission : parent.children) check_link(family, emission);
  }
}

}  // namespace mote::compiler
