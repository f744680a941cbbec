// Finding textures, and naming what is written.

#include <fmt/format.h>

#include <set>

#include "importers/common/image.hpp"
#include "tests/importers/importing.hpp"

namespace mote::test::files_tests {
namespace {

namespace fs = std::filesystem;

std::string script(const std::string& name, const std::string& texture) {
  return fmt::format(
      "datablock ParticleEmitterData({} : DefaultEmitter) {{ textureName = {}; }};\n", name,
      texture);
}

TEST(ImportedTextures, AreFoundHoweverTheyAreNamed) {
  for (const char* written :
       {R"("art/Fx/Puff 1.png")", R"("ART/fx/puff 1")", R"("art\\fx\\puff 1.jpg")",
        R"("~/fx/puff 1")", R"("./../../art/fx/puff 1")", R"(%unset @ "/fx/puff 1")",
        R"("puff 1")"}) {
    Importing importing;
    importing.put("art/Fx/Puff 1.PNG", clear_png()).put("other/deep/er/puff 1.jpg", "no image");
    importing.give("scripts/server/fx.cs", script("E", written)).run();
    EXPECT_CONTAINS(importing.xml(), "texture=\"Puff_1.png\"") << written;
    EXPECT_EQ(importing.output("Puff_1.png"), clear_png());
    EXPECT_LACKS(importing.log, "has the same name");
  }
}

TEST(ImportedTextures, OneInAnotherFolderIsUsedWithAWarning) {
  Importing importing;
  importing.put("moved/puff.png", clear_png()).give("fx.cs", script("E", "\"art/puff\"")).run();
  EXPECT_CONTAINS(importing.log, "there is no 'art/puff'; 'moved/puff.png' has the same name");
}

TEST(ImportedTextures, AssetFoldersComeFirst) {
  Importing importing;
  importing.put("puff.png", clear_png()).put("../assets/puff.png", opaque_png());
  importing.options.asset_folders = {importing.folder.path / "assets"};
  EXPECT_EQ(importing.give("fx.cs", script("E", "puff")).run().output("puff.png"), opaque_png());
}

TEST(ImportedTextures, WhatIsMissingOrNoImageGivesWayToABuiltInOne) {
  Importing importing;
  importing.put("../secret.txt", "a password")
      .give("fx.cs", script("A", "BigSmoke") + script("B", "\"../secret.txt\""))
      .run();
  EXPECT_CONTAINS(importing.xml(), "texture=\"builtin:smoke\"");
  EXPECT_CONTAINS(
      importing.log,
      "fx.cs:1:53: warning: texture 'BigSmoke' cannot be found; builtin:smoke is used instead");
  EXPECT_CONTAINS(importing.log, "texture '../secret.txt' is not a PNG");
  EXPECT_EQ(std::distance(fs::directory_iterator(importing.options.folder), {}), 2);
}

TEST(ImportedTextures, NamesakesAreKeptApartAndOtherFormatsBecomePng) {
  using namespace std::string_literals;
  Importing importing;
  importing.put("a/t.png", clear_png()).put("b/T.png", opaque_png()).put("c/t.png", clear_png());
  importing.put("u.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08\1\2\3\4"s);
  importing
      .give("fx.cs", script("A", "\"a/t\"") + script("B", "\"b/t\"") + script("C", "\"c/t\"") +
                         script("D", "u"))
      .run();
  EXPECT_CONTAINS(importing.xml(0), "\"t.png\"");
  EXPECT_CONTAINS(importing.xml(1), "\"T_2.png\"");
  EXPECT_CONTAINS(importing.xml(2), "\"t.png\"");
  EXPECT_EQ(importer::decode_image(importing.output("u.png")).pixels,
            (std::vector<std::uint8_t>{3, 2, 1, 4}));
}

TEST(ImportedNames, StayTextAndStayInTheFolder) {
  Importing importing;
  std::string text;
  for (const char* name :
       {"../../up", "/etc/x", "a<b>&'c", "CON", "..", "Same", "same", "-rf", "caf\xC3\xA9"})
    text +=
        fmt::format("particle_system \"{}\" {{ emitter Point {{\n--><Spawn/>\x01 1\n}} }}\n", name);
  importing.give("s--.particle", text).run();
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(importing.options.folder))
    names.insert(entry.path().filename().string());
  EXPECT_EQ(names,
            (std::set<std::string>{"up.xml", "etc_x.xml", "a_b_c.xml", "_CON.xml", "effect.xml",
                                   "Same.xml", "same_2.xml", "rf.xml", "caf\xC3\xA9.xml"}));
  const std::string xml = importing.output("a_b_c.xml");
  EXPECT_CONTAINS(xml, "name=\"a&lt;b&gt;&amp;'c\"");
  EXPECT_CONTAINS(xml, "'- -><Spawn/>?'");
  EXPECT_EQ(effect_cost(bytecode(xml))->name, "a<b>&'c");
}

TEST(ImportedNames, NothingIsReplacedWithoutForce) {
  Importing importing;
  importing.put("t.png", clear_png()).put("../out/A.xml", "mine").put("../out/t.png", "mine too");
  importing.give("fx.cs", script("A", "t") + script("B", "t")).run();
  EXPECT_EQ(importing.summary.failed, 1);
  EXPECT_CONTAINS(importing.log, "A.xml' exists; --force replaces it");
  EXPECT_EQ(importing.output("A.xml"), "mine");
  EXPECT_EQ(importing.output("t.png"), "mine too");
  EXPECT_CONTAINS(importing.output("B.xml"), "\"t_2.png\"");

  importing.options.force = true;
  EXPECT_EQ(importing.run().summary.imported.size(), 2);
  EXPECT_CONTAINS(importing.output("A.xml"), "\"t.png\"");
  EXPECT_EQ(importing.output("t.png"), clear_png());
}

TEST(ImportedNames, AnInputIsNeverReplaced) {
  Importing importing;
  importing.options.force = true;
  EXPECT_CONTAINS(importing.give("../out/A.xml", script("A", "t")).run().log, "A.xml' is an input");
  EXPECT_EQ(importing.output("A.xml"), script("A", "t"));
}

TEST(ImportedNames, NorIsATextureThatAnyEffectReads) {
  for (const bool is_read_first : {false, true}) {
    Importing importing;
    importing.options.force = true;
    importing.options.folder = importing.folder.path / "game/b";
    importing.put("a/t.png", clear_png()).put("b/t.png", opaque_png());
    const std::string a = script("A", "\"a/t\"");
    const std::string b = script("B", "\"b/t\"");
    importing.give("fx.cs", is_read_first ? b + a : a + b).run();
    EXPECT_EQ(importing.output("t.png"), opaque_png());
    EXPECT_EQ(importing.output("t_2.png"), clear_png());
    EXPECT_CONTAINS(importing.output("A.xml"), "\"t_2.png\"");
    EXPECT_CONTAINS(importing.output("B.xml"), "\"t.png\"");
  }
}

}  // namespace
}  // namespace mote::test::files_tests
