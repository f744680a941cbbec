// Effects whose textures have files, with no image decoder.
#pragma once

#include "tests/support/drawn.hpp"

namespace mote::test {

// Packs a file as one row of pixels, whose bytes it holds as they are.
inline const CompileOptions kPackRaw = {.pack = [](const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return DecodedImage{.failure = "there is no file"};
  const std::string bytes = read_text(file);
  return DecodedImage{
      static_cast<std::uint32_t>(bytes.size() / 4), 1, {bytes.begin(), bytes.end()}};
}};

// One square of 8 m that names smoke.png, in a folder where that holds `contents`.
inline std::vector<std::byte> smoke_effect(const std::string& contents,
                                           const CompileOptions& options = {}) {
  const TempFolder folder;
  folder.write("smoke.png", contents);
  return bytecode(burst(1, "<InitSize size='8'/><Billboard texture='smoke.png'/>"), options,
                  folder.path / "smoke.xml");
}

}  // namespace mote::test
