// The two files that hold a project. Both give its `EffekseerProject`, and throw SourceError.
#pragma once

#include "importers/common/session.hpp"
#include "importers/effekseer/file/field.hpp"

namespace mote::importer::effekseer {

// An .efkproj.
Field read_xml_project(const SourceFile& file);

// An .efkefc. It has no lines, so its fields are placed in an outline that has one for each node.
Field read_packed_project(Session& session, const Input& input);

}  // namespace mote::importer::effekseer
