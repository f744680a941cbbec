// The .plist files of Cocos Creator, and the .meta files through which they name their images.

#include "importers/common/image.hpp"
#include "importers/common/limits.hpp"
#include "tests/importers/designer_files.hpp"

namespace mote::test::designer_tests {
namespace {

std::string clear_image(int width, int height) {
  importer::Image image(width, height);
  image.pixels.assign(image.pixels.size(), 128);
  return importer::encode_png(image);
}

// A project whose one image is 8 × 4 pixels, in another folder than the effect.
struct Creator : Importing {
  Creator(const std::string& meta, Fields fields) {
    fields.insert({"startColorAlpha", "1"});
    fields.insert({"startColorRed", "1"});
    put("images/sheet.png", clear_image(8, 4)).put("images/sheet.png.meta", meta);
    give("effects/fx.plist", plist_text(fields)).run();
  }
};

constexpr const char* kMetaOf2 = R"({"uuid": "aa", "width": 8, "height": 4, "subMetas": {"sheet":
    {"uuid": "bb", "rawTextureUuid": "aa", "trimX": 2, "trimY": 0, "width": 2, "height": 4}}})";
constexpr const char* kMetaOf3 = R"({"uuid": "aa", "subMetas": {"6c48a": {"uuid": "aa@6c48a"},
    "f9941": {"uuid": "aa@f9941", "userData": {"trimX": 2, "trimY": 0, "width": 2, "height": 4}}}})";
constexpr const char* kWhole = R"(texture="sheet.png" blend="additive" aspect="2"/>)";
constexpr const char* kTrimmed = R"(blend="additive" uv="0.25 0 0.5 1" aspect="0.5"/>)";

TEST(Creator, AUuidComesBeforeANameAndAnEmbeddedImage) {
  const Creator stale(kMetaOf2, {{"textureUuid", "AA"},
                                 {"textureFileName", "gone.png"},
                                 {"textureImageData", embedded(opaque_png())}});
  EXPECT_EQ(stale.log, "");
  EXPECT_CONTAINS(stale.xml(), kWhole);
  EXPECT_EQ(stale.output("sheet.png"), clear_image(8, 4));
  EXPECT_CONTAINS(Creator(kMetaOf3, {{"textureUuid", "aa@6c48a"}}).xml(), kWhole);
  EXPECT_CONTAINS(
      Creator("\xEF\xBB\xBF{\"uuid\": \"aa\"}", {{"spriteFrameUuid", "aa@f9941"}}).xml(), kWhole);
}

TEST(Creator, TheSizeIsTheLongerSideOfTheTrimmedFrame) {
  for (const auto& [meta, uuid] :
       {std::pair(kMetaOf2, "bb"), {kMetaOf3, "aa@f9941"}, {kMetaOf3, "aa"}}) {
    const Creator tall(meta, {{"spriteFrameUuid", uuid}, {"finishParticleSize", "-1"}});
    EXPECT_CONTAINS(tall.xml(), kTrimmed);
    EXPECT_FLOAT_EQ(tall.particles(1).at(0).size, 0.05F);
  }
  const Creator wide(kMetaOf2, {{"textureUuid", "aa"}, {"finishParticleSize", "-1"}});
  EXPECT_FLOAT_EQ(wide.particles(1).at(0).size, 0.1F);
}

TEST(Creator, AFrameOfAnAtlasMayBeTurned) {
  Creator packed(kMetaOf2, {{"spriteFrameUuid", "cc"}});
  packed.options.force = true;
  packed.put("images/sheet.plist.meta", R"({"uuid": "dd", "subMetas": {"star.png": {"uuid": "cc",
      "rawTextureUuid": "aa", "rotated": true, "trimX": 4, "trimY": 1, "width": 3, "height": 2}}})");
  EXPECT_CONTAINS(packed.run().xml(), R"(texture="sheet.png")");
  EXPECT_CONTAINS(packed.xml(), R"(uv="0.75 0.25 0.5 0.25 0.5 1 0.75 1")");
  EXPECT_CONTAINS(packed.xml(), R"(aspect="1.5")");
}

TEST(Creator, AMetaBesideAPlainFileShowsThatItIsCreators) {
  Creator named(kMetaOf3, {{"textureFileName", "sheet.png"}});
  named.options.force = true;
  EXPECT_LACKS(named.xml(), "aspect");
  EXPECT_LACKS(named.put("effects/fx.plist.meta", "guid: 12ab").run().xml(), "aspect");
  EXPECT_CONTAINS(named.put("effects/fx.plist.meta", R"({"uuid": "ee"})").run().xml(), kTrimmed);

  Importing beside;
  beside.put("sheet.png", clear_image(8, 4)).put("sheet.png.meta", kMetaOf2);
  beside.give("fx.plist", plist_text({{"textureFileName", "sheet.png"}}));
  EXPECT_CONTAINS(beside.run().xml(), kTrimmed);
}

TEST(Creator, TheFoldersMetaFilesLeadUpToTheAssets) {
  Importing deep;
  deep.put("assets/a.png", opaque_png()).put("assets/a.png.meta", R"({"uuid": "aa"})");
  deep.put("assets/pack.meta", R"({"uuid": "bb"})").put("assets/pack/LICENSE", "");
  deep.give("assets/pack/fx.plist", plist_text({{"textureUuid", "aa"}}));
  EXPECT_CONTAINS(deep.run().xml(), R"(texture="a.png")");
}

TEST(Creator, AlphaIsMultipliedInOnlyWhereTheMetaAsks) {
  const Creator asked(R"({"uuid": "aa", "premultiplyAlpha": true})", {{"textureUuid", "aa"}});
  EXPECT_EQ(importer::decode_image(asked.output("sheet_premultiplied.png")).pixels[0], 64);
}

TEST(Creator, Version3HasItsOwnNumbersForBlendFactors) {
  const auto blend = [](const char* source, const char* destination) {
    return Creator("", {{"textureFileName", "sheet.png"},
                        {"blendFuncSource", source},
                        {"blendFuncDestination", destination}})
        .xml();
  };
  EXPECT_CONTAINS(blend("2", "1"), kWhole);
  EXPECT_LACKS(blend("2", "4"), "lend=");
  EXPECT_LACKS(blend("1", "4"), "lend=");
  EXPECT_CONTAINS(blend("7", "4"),
                  R"("sheet.png" srcBlend="DST_COLOR" dstBlend="ONE_MINUS_SRC_ALPHA")");
  EXPECT_CONTAINS(blend("9", "6"), R"(srcBlend="ONE_MINUS_DST_COLOR" dstBlend="SRC_COLOR")");
  EXPECT_CONTAINS(blend("0", "8"), R"(srcBlend="SRC_ALPHA" dstBlend="ONE_MINUS_SRC_COLOR")");
}

TEST(Creator, WhatCannotBeUsedIsReportedAndTheNextChoiceIsTaken) {
  const Fields fields = {{"spriteFrameUuid", "bb"}, {"textureImageData", embedded(opaque_png())}};
  for (const std::string& meta :
       {std::string("{\"uuid\": \"bb\""), std::string(R"({"uuid": 7, "subMetas": [3, null]})"),
        std::string(100'000, '[') + std::string(100'000, ']'),
        "{\"uuid\": \"bb\"}" + std::string(importer::kMaxInputBytes, ' ')}) {
    const Creator lost(meta, fields);
    EXPECT_CONTAINS(lost.log, "warning: spriteFrameUuid: no image's .meta file has 'bb'");
    EXPECT_EQ(lost.output("fx.png"), opaque_png());
  }
  Creator spoilt(kMetaOf2, fields);
  spoilt.options.force = true;
  EXPECT_CONTAINS(spoilt.put("images/sheet.png", opaque_png()).run().log,
                  "the sprite frame does not fit");
  EXPECT_CONTAINS(spoilt.put("images/sheet.png", "text").run().log,
                  "spriteFrameUuid: texture 'sheet.png' is not a PNG");
  EXPECT_CONTAINS(spoilt.xml(), "fx.png");
}

}  // namespace
}  // namespace mote::test::designer_tests
