// Writes files to a folder of their own, imports them and plays the result.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "importers/common/import.hpp"
#include "tests/support/playback.hpp"

namespace mote::test {

class Importing {
 public:
  Importing();

  // `name` is relative to the project's folder. `give` also makes the file an input.
  Importing& put(const std::string& name, const std::string& bytes);
  Importing& give(const std::string& name, const std::string& bytes);
  // Every effect file below a folder, where it is.
  Importing& give_all(const std::filesystem::path& corpus);

  Importing& run();

  [[nodiscard]] std::string output(const std::string& name) const;
  // The effect that was written at this place in the order.
  [[nodiscard]] std::string xml(std::size_t index = 0) const;
  [[nodiscard]] std::vector<std::byte> compiled(std::size_t index = 0) const;
  // Of the first effect after this long, at 60 steps a second.
  // Throws if there are none, so that a loop over them checks something.
  [[nodiscard]] std::vector<Particle> particles(double seconds,
                                                std::uint32_t emitter_index = 0) const;

  TempFolder folder;
  importer::Options options;
  std::vector<importer::Input> inputs;
  importer::Summary summary;
  std::vector<Diagnostic> diagnostics;
  std::string log;  // the diagnostics' first lines, with bare file names
};

// One row of pixels.
std::string png_of(const std::vector<std::array<std::uint8_t, 4>>& row);
inline std::string opaque_png() { return png_of({{255, 255, 255, 255}}); }
inline std::string clear_png() { return png_of({{200, 100, 50, 128}}); }

// In zlib's wrapper.
std::string deflated(const std::string& bytes);

// The folder that MOTE_CORPUS names, or an empty path.
std::filesystem::path corpus_folder();

}  // namespace mote::test

#define EXPECT_CONTAINS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)
#define EXPECT_LACKS(text, part) EXPECT_EQ((text).find(part), std::string::npos) << (text)
