// What `mote compile` writes for a build system, beside the bytecode.
#pragma once

#include <filesystem>
#include <ostream>
#include <span>

namespace mote::tools {

// A rule in Make's syntax, which Ninja and CMake read too. Throws BadInput for a path with a line
// break, which that syntax cannot hold.
void write_depfile(const std::filesystem::path& output, const std::filesystem::path& source,
                   std::span<const std::filesystem::path> dependencies, std::ostream& out);

// C and C++ source that defines the bytes as `mote_effect_NAME`, from the stem of `source`.
void write_header(const std::filesystem::path& source, std::span<const std::byte> bytecode,
                  std::ostream& out);

}  // namespace mote::tools
