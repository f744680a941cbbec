// `mote compile --pack`, and the commands that read its files.
#include "tests/support/preview_test.hpp"

namespace mote::test::packing_tests {
namespace {

struct Packing : PreviewTest {
  Packing() {
    for (const char* name : {"packed.xml", "packed.png"})
      folder.write(name, read_text(project_path("tests/compatibility/version_2") / name));
  }
};

TEST_F(Packing, AFileIsListedAndDrawnWithoutItsImages) {
  ASSERT_EQ(mote("compile --pack packed.xml --depfile packed.d"), 0) << err;
  EXPECT_HAS(file("packed.d"), "packed.png");
  std::filesystem::remove(folder.path / "packed.png");
  ASSERT_EQ(mote("disasm packed.mote"), 0);
  EXPECT_HAS(out, "  packed 3x2\n");

  ASSERT_EQ(
      mote("render packed.mote -o out.png --time 0.1 --size 60x60 --progress never" + kHeadOn), 0);
  EXPECT_EQ(err, "");
  const tools::Image picture = tools::TextureReader().read(folder.path / "out.png");
  EXPECT_TRUE(shows(picture.at(3, 3), {1, 0, 0, 1}));
  EXPECT_TRUE(shows(picture.at(56, 3), {0, 0, 1, 1}));
  EXPECT_TRUE(shows(picture.at(3, 56), {1, 1, 0, 1}));
}

TEST_F(Packing, AnImageThatCannotBeReadFailsAndLeavesTheOutput) {
  folder.write("packed.mote", "as it was");
  folder.write("packed.png", "not a picture");
  EXPECT_EQ(mote("compile --pack packed.xml"), 1);
  EXPECT_HAS(err, "packed.xml:7:25: error: cannot pack 'packed.png'");
  std::filesystem::remove(folder.path / "packed.png");
  EXPECT_EQ(mote("compile --pack packed.xml"), 1);
  EXPECT_HAS(err, "No such file");
  EXPECT_EQ(file("packed.mote"), "as it was");
}

TEST_F(Packing, AFileThatWasCompiledWithoutItsImagesIsRefused) {
  ASSERT_EQ(mote("compile packed.xml"), 0);
  EXPECT_EQ(mote("compile --pack packed.mote -o other.mote"), 1);
  EXPECT_HAS(err, "it was compiled without 'packed.png'; give --pack its XML");
}

TEST_F(Packing, CMakePacksAnEffectAndAgainWhenItsImageChanges) {
  folder.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(game NONE)
set(MOTE_EXECUTABLE ")" MOTE_PROGRAM R"(")
include(")" MOTE_SOURCE_DIR R"(/cmake/MoteAddEffects.cmake")
add_custom_target(game ALL)
mote_add_effects(game packed.xml PACK))");
  ASSERT_EQ(shell("cmake -B built"), 0) << err;
  ASSERT_EQ(shell("cmake --build built"), 0) << err;
  ASSERT_EQ(mote("disasm built/packed.mote"), 0);
  EXPECT_HAS(out, "  packed 3x2\n");

  ASSERT_EQ(mote("render built/packed.mote -o new.png --size 5x4"), 0);
  folder.write("packed.png", file("new.png"));
  ASSERT_EQ(shell("cmake --build built"), 0) << err;
  ASSERT_EQ(mote("disasm built/packed.mote"), 0);
  EXPECT_HAS(out, "  packed 5x4\n");
}

}  // namespace
}  // namespace mote::test::packing_tests
