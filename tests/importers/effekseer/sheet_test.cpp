// Draws a corpus's Effekseer effects beside the pictures that Effekseer's own renderer gave.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "tests/importers/importing.hpp"
#include "tests/support/program_test.hpp"
#include "tools/pictures/montage.hpp"

namespace mote::test::effekseer_sheet_tests {
namespace {

using Pictures = ProgramTest;

// The corpus's pictures were taken with these.
constexpr std::string_view kConditions =
    "--size 256x256 --fov 45 --background '#404040' --ambient '#282828' --sun 1 --sun-from 1,1,1 "
    "--progress never";
constexpr int kPairsInRow = 3;

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream row(line);
  for (std::string cell; std::getline(row, cell, '\t');) cells.push_back(cell);
  return cells;
}

// Whether two are the same picture is for the eye to say, so it asks only that ours shows
// something.
TEST_F(Pictures, EachEffectIsDrawnBesideEffekseersPicture) {
  if (corpus_folder().empty()) GTEST_SKIP() << "MOTE_CORPUS names no folder";
  std::vector<tools::Image> pictures;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_folder())) {
    if (entry.path().filename() != "expected.tsv") continue;
    const std::filesystem::path home = entry.path().parent_path();
    std::istringstream table(read_text(entry.path()));
    for (std::string line; std::getline(table, line);) {
      const std::vector<std::string> cells = cells_of(line);  // effect, time, … eye, look, picture
      if (cells.size() < 10 || !cells[9].ends_with(".png")) continue;
      Importing importing;
      importing.inputs.push_back({home / cells[0], read_text(home / cells[0])});
      EXPECT_EQ(importing.run().summary.failed, 0) << importing.log;
      if (importing.summary.imported.empty()) continue;
      ASSERT_EQ(mote(fmt::format("render '{}' -o ours.png --time {} --eye={} --look={} {}",
                                 importing.summary.imported[0].string(),
                                 std::round(60 * std::stod(cells[1])) / 60, cells[7], cells[8],
                                 kConditions)),
                0)
          << err;
      tools::Image theirs = tools::TextureReader().read(home / cells[9]);
      tools::Image ours = tools::TextureReader().read(folder.path / "ours.png");
      const auto is_background = [](std::uint8_t byte) { return byte == 64 || byte == 255; };
      EXPECT_FALSE(std::ranges::all_of(ours.pixels, is_background)) << cells[0];
      tools::add_caption(theirs, std::filesystem::path(cells[0]).stem().string());
      tools::add_caption(ours, "Mote");
      tools::add_border(ours);
      pictures.insert(pictures.end(), {theirs, ours});
    }
  }
  if (pictures.empty()) GTEST_SKIP() << "the corpus has no pictures";
  const int rows = (static_cast<int>(pictures.size()) / 2 + kPairsInRow - 1) / kPairsInRow;
  const std::filesystem::path path =
      std::filesystem::path(MOTE_PROGRAM).parent_path().parent_path() / "effekseer.png";
  std::ofstream file(path, std::ios::binary);
  tools::write_png(tools::arrange(pictures, {2 * kPairsInRow, rows}), file);
  EXPECT_TRUE(file.flush()) << path;
  fmt::print("{} pairs of pictures are in {}\n", pictures.size() / 2, path.string());
}

}  // namespace
}  // namespace mote::test::effekseer_sheet_tests
