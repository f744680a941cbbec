#include "importers/effekseer/appearance/appearance.hpp"

namespace mote::importer::effekseer {

void migrate_appearance(Field& node, const Vintage& /*vintage*/) {
  node.move("DrawingValues/Stripe", "DrawingValues/Ribbon");
}

void Appearances::add(Scope& scope, Item node, const Pose& pose) {
  if (!pose.is_drawn) return;
  node.note("it is drawn as a plain billboard");
  scope.emitter.add("Billboard");
}

}  // namespace mote::importer::effekseer
