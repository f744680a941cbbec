// Brings what older editors saved into the form of the newest, which is all that the rest reads.
#pragma once

#include <functional>

#include "importers/effekseer/file/field.hpp"

namespace mote::importer::effekseer {

struct Vintage {
  Version tool;
  int format = 0;  // the project's `Version`
};

// Migrates births, motion and every F-curve, and calls `migrate_more` for each `Node`.
void migrate(Field& project, const std::function<void(Field&, const Vintage&)>& migrate_more);

}  // namespace mote::importer::effekseer
