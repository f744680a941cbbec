// The readers, one for each format. Those that take several files resolve names across them all.
#pragma once

#include <memory>

#include <span>

#include "importers/common/session.hpp"

namespace mote::importer::torque {
void import_scripts(Session& session, std::span<const SourceFile* const> files);
}

namespace mote::importer::ogre {
void import_scripts(Session& session, std::span<const SourceFile* const> files);
}

namespace mote::importer::designer {
class CreatorAssets;

inline bool is_binary_plist(std::string_view bytes) { return bytes.starts_with("bplist0"); }

// `input` is the file before it was decoded, which a binary property list needs. `assets` starts
// empty, and is kept from file to file.
void import_file(Session& session, std::shared_ptr<CreatorAssets>& assets, const SourceFile& file,
                 const Input& input);
}  // namespace mote::importer::designer

namespace mote::importer::effekseer {
inline bool is_packed(std::string_view bytes) { return bytes.starts_with("EFKE"); }

// `input` is the file before it was decoded, which an .efkefc needs.
void import_file(Session& session, const SourceFile& file, const Input& input);
}  // namespace mote::importer::effekseer
