#include "compiler/src/syntax/default_ops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

using vm::Op;
using vm::Stage;

void add_default(EmitterSource& emitter, Op op, std::optional<std::size_t> variant = std::nullopt) {
  Node node = empty_node(vm::op_info(op).name, emitter.node.location, *emitter.node.scope);
  node.identity = fmt::format("{}/{}0", emitter.node.identity, node.name);
  node.variant = variant;
  if (op == Op::KillAge) node.written["age"] = {"1", emitter.node.location};
  emitter.add(std::move(node));
}

void add_default_life(EmitterSource& emitter) {
  const bool assigns_life = emitter.assigns(Op::Init, "life") || emitter.assigns(Op::Set, "life");
  const std::string with_parent = emitter.node.word("killWithParent");
  const bool has_end = !same_name(with_parent, "false") && with_parent != "0";
  if (has_end && !assigns_life) return;
  if (!emitter.has(Stage::Kill) || (assigns_life && !emitter.has(Op::KillAge)))
    add_default(emitter, Op::KillAge);
  for (std::size_t variant = 0; variant < emitter.variants.size(); ++variant) {
    const auto kills = [&](const Node* node) { return node->variant.value_or(variant) == variant; };
    if (std::ranges::none_of(emitter.in_stage(Stage::Kill), kills))
      add_default(emitter, Op::KillAge, variant);
  }
}

}  // namespace

void add_default_ops(Document& document) {
  std::set<std::string> children;
  for (const EmitterSource& emitter : document.emitters) {
    for (const Node* node : emitter.ops(Op::Emit)) {
      if (node->has("emitter")) children.insert(document.child_name(*node));
    }
  }
  for (EmitterSource& emitter : document.emitters) {
    if (!emitter.has(Stage::Births) && !children.contains(emitter.name))
      add_default(emitter, Op::Spawn);
    add_default_life(emitter);
    if (!emitter.has(Stage::Draw)) add_default(emitter, Op::Billboard);
  }
}

}  // namespace mote::compiler
