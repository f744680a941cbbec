// The images of a compiled effect: their identity, packing them, and loading them.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/support/heap.hpp"
#include "tests/support/image_files.hpp"
#include "tests/support/program_test.hpp"
#include "tests/support/sealing.hpp"

namespace mote::test::effect_images_tests {
namespace {

using Bytes = std::vector<std::byte>;

ImageId image_of(const Bytes& bytes) {
  const Playback playback(bytes);
  return playback.world.texture_info(playback.effect, 0)->image;
}

std::string refusal(Bytes bytes) {
  seal_bytecode(bytes);
  return vm::load_program(bytes).error().message;
}

TEST(EffectImages, OneNameInTwoFoldersIsTwoTexturesOfAFrameUnlessTheFilesAreAlike) {
  World world;
  std::vector<ImageId> images;
  for (const char* contents : {"grey", "blue", "grey"}) {
    const EffectId effect = *world.load(smoke_effect(contents));
    images.push_back(world.texture_info(effect, 0)->image);
    world.play(effect);
  }
  world.update(0);
  const Drawn drawn(world);
  ASSERT_EQ(drawn.frame().textures().size(), 2U);
  EXPECT_EQ(drawn.frame().blocks().size(), 1U);
  ASSERT_EQ(drawn.quads.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    const FrameTexture& texture =
        drawn.frame().textures()[drawn.frame().materials()[drawn.quads[i].paint.material].texture];
    EXPECT_EQ(texture.image, images[i]);
    EXPECT_EQ(texture.id, texture_id("smoke.png"));
  }
}

TEST(EffectImages, AnyByteOfALargeFileTellsItFromAnother) {
  std::string contents((64 << 20) + 1, ' ');  // more than an effect's own file may have
  std::set images = {image_of(smoke_effect(contents))};
  for (char* byte : {&contents.front(), &contents.back()}) {
    *byte = '!';
    images.insert(image_of(smoke_effect(contents)));
  }
  EXPECT_EQ(images.size(), 3U);
}

TEST(EffectImages, TheBytesDoNotDependOnTheFolder) {
  EXPECT_EQ(smoke_effect("grey"), smoke_effect("grey"));
  EXPECT_EQ(smoke_effect("grey", kPackRaw), smoke_effect("grey", kPackRaw));
  EXPECT_NE(image_of(smoke_effect("grey", kPackRaw)), image_of(smoke_effect("blue", kPackRaw)));
}

TEST(EffectImages, ASnapshotOutlastsRepaintingAndPacking) {
  Playback saved(smoke_effect("grey"));
  Bytes snapshot(saved.start().world.snapshot_bytes());
  ASSERT_TRUE(saved.world.save(snapshot));
  Playback patched(smoke_effect("blue", kPackRaw));
  ASSERT_TRUE(patched.world.restore(snapshot));
  EXPECT_EQ(patched.particles().size(), 1U);
}

TEST(EffectImages, EachFileIsPackedOnceFromTheFolderOfWhatNamesIt) {
  const TempFolder folder;
  const std::filesystem::path inner = folder.write("lib/a.png", "inner---");
  const std::filesystem::path outer = folder.write("a.png", "out-");
  const std::filesystem::path include = folder.write(
      "lib/part.xml",
      "<Library><Template name='Part'><Billboard texture='a.png'/></Template></Library>");
  std::vector<std::filesystem::path> decoded;
  const Compilation result =
      compile(burst(1,
                    "<Use template='Part'/><Billboard texture='a.png'/><Sprite texture='./a.png' "
                    "blend='additive'/>",
                    "<Include file='lib/part.xml'/>"),
              folder.path / "fx.xml", {.pack = [&](const std::filesystem::path& file) {
                return kPackRaw.pack(decoded.emplace_back(file));
              }});
  ASSERT_TRUE(result.ok()) << format_diagnostic(result.diagnostics.at(0));
  EXPECT_EQ(decoded, (std::vector{outer, inner}));
  EXPECT_EQ(result.dependencies, (std::vector{outer, inner, include}));

  const Playback playback(result.bytecode);
  std::string found;
  for (std::uint32_t i = 0; const auto each = playback.world.texture_info(playback.effect, i);
       ++i) {
    found += fmt::format("{} {}x{} {};", each->name, each->width, each->height,
                         std::string(each->pixels.begin(), each->pixels.end()));
  }
  EXPECT_EQ(found, "lib/a.png 2x1 inner---;a.png 1x1 out-;a.png 1x1 out-;");
}

TEST(EffectImages, OneThatCannotBePackedIsAnErrorAtItsName) {
  const auto error = [](const DecodedImage& image) {
    const Compilation result = compile(burst(1, "\n<Billboard texture='a.png'/>"), "fx.xml",
                                       {.pack = [&](const auto&) { return image; }});
    EXPECT_FALSE(result.ok());
    const auto found =
        std::ranges::find(result.diagnostics, Severity::Error, &Diagnostic::severity);
    return found != result.diagnostics.end() ? format_diagnostic(*found) : "";
  };
  EXPECT_HAS(error({.failure = "it is damaged"}),
             "fx.xml:2:21: error: cannot pack 'a.png': it is damaged");
  EXPECT_HAS(error({0, 1}), "it is 0x1; a side can be from 1 to 16384");
  EXPECT_HAS(error({16385, 1}), "it is 16385x1");
  EXPECT_HAS(error({2, 2, {1, 2, 3}}), "gave 3 bytes for 2x2 pixels");
  EXPECT_HAS(error({4096, 4097, std::vector<std::uint8_t>(std::size_t{4} * 4096 * 4097)}),
             "at most 64 MiB");
}

// The file ends with a digest (4 bytes), a width and a height (2 each), the pixel (4), and the
// look's image (2).
TEST(EffectImages, TheLoaderVerifiesThem) {
  const Bytes whole = smoke_effect("grey", kPackRaw);
  const auto with = [&](std::size_t from_end, int value) {
    Bytes bytes = whole;
    bytes[bytes.size() - from_end] = static_cast<std::byte>(value);
    return refusal(bytes);
  };
  EXPECT_EQ(refusal(whole), "");
  EXPECT_EQ(with(2, 2), "a look's image is not in the list");
  EXPECT_EQ(with(3, 'Y'), "a packed image does not match its digest");
  EXPECT_EQ(with(8, 0), "a packed image is not from 1 to 16,384 pixels a side");
  EXPECT_EQ(with(9, 0x40), "a packed image is not from 1 to 16,384 pixels a side");
  EXPECT_EQ(with(10, 2), "a field runs past the end of the effect");
  for (std::ptrdiff_t cut = 1; cut <= 16; ++cut)
    EXPECT_EQ(refusal({whole.begin(), whole.end() - cut}),
              "a field runs past the end of the effect");
}

TEST(EffectImages, AnAllocatorThatRefusesFailsTheLoadAndLosesNothing) {
  const Bytes bytes = smoke_effect("grey", kPackRaw);
  bool for_the_image = false;
  for (std::size_t grants = 0;; ++grants) {
    Ledger ledger = {.grants_left = grants};
    const Error error = vm::load_program(bytes, ledger.allocator()).error();
    EXPECT_EQ(ledger.bytes, 0U);
    if (error.code == ErrorCode::None) break;
    ASSERT_EQ(error.code, ErrorCode::OutOfMemory);
    for_the_image = for_the_image || std::string_view(error.message).ends_with("an image's memory");
  }
  EXPECT_TRUE(for_the_image);
}

}  // namespace
}  // namespace mote::test::effect_images_tests
