// Turns a project's tree of nodes into emitters.
#pragma once

#include "importers/common/session.hpp"
#include "importers/effekseer/file/field.hpp"

namespace mote::importer::effekseer {

// `project` has been migrated.
void add_emitters(Session& session, Draft& draft, Field& project);

}  // namespace mote::importer::effekseer
