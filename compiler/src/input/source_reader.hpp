// For an editor, whose files are not yet as they are on disk.
#pragma once

#include <functional>

#include "compiler/src/input/source.hpp"
#include "mote/compiler.hpp"

namespace mote::compiler {

// Stands in for `read_file`, for each XML file that an effect includes, plays or fires.
using SourceReader = std::function<FileContents(const std::filesystem::path&)>;

// As `compile`.
Compilation compile_through(const SourceReader& reader, std::string_view source,
                            const std::filesystem::path& path, const CompileOptions& options);

}  // namespace mote::compiler
