// Makes an effect of an Effekseer project.

#include "compiler/src/input/utf8_path.hpp"
#include "importers/common/readers.hpp"
#include "importers/effekseer/appearance/appearance.hpp"
#include "importers/effekseer/file/containers.hpp"
#include "importers/effekseer/nodes/effect.hpp"

namespace mote::importer::effekseer {

void import_file(Session& session, const SourceFile& file, const Input& input) {
  Field project;
  try {
    project = is_packed(input.bytes) ? read_packed_project(session, input) : read_xml_project(file);
  } catch (const SourceError& fault) {
    return session.fail(fault.location, fault.what());
  }
  migrate(project, migrate_appearance);
  session.add_effect(to_utf8(input.path.stem()), project.location, "Effekseer",
                     [&](Draft& draft) { add_emitters(session, draft, project); });
}

}  // namespace mote::importer::effekseer
