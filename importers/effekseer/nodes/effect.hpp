// Turns a project's tree of nodes into emitters.
#pragma once

#include "importers/common/session.hpp"
#include "importers/effekseer/file/item.hpp"

namespace mote::importer::effekseer {

void add_emitters(Session& session, Draft& draft, Item project);

}  // namespace mote::importer::effekseer
