#include "importers/effekseer/nodes/effect.hpp"

#include "importers/effekseer/appearance/appearance.hpp"

namespace mote::importer::effekseer {
namespace {

void add_nodes(Appearances& appearances, Draft& draft, Item project, Item parent) {
  for (const Item& node : parent["Children"].children("Node")) {
    if (node["IsRendered"].flag(true) && node["DrawingValues/Type"].integer(2) != 0) {
      Scope scope(draft, project);
      node.note("its births and motion are left out");
      scope.lifespan = node["CommonValues/Life"].range(100).mean() * kFrameSeconds;
      scope.emitter.add("Burst", {{"count", "1"}});
      scope.emitter.add("InitSize", {{"size", "1"}});
      scope.emitter.add("KillAge", {{"age", scope.lifespan.text()}});
      appearances.add(scope, node, {});
      draft.effect.children.push_back(scope.finish());
    }
    add_nodes(appearances, draft, project, node);
  }
}

}  // namespace

void add_emitters(Session& session, Draft& draft, Item project) {
  Appearances appearances(session, draft, project, {});
  add_nodes(appearances, draft, project, project["Root"]);
}

}  // namespace mote::importer::effekseer
