// The tools' limits from both sides, with the figures that docs/limits.md states.

#include <sstream>

#include "tests/support/program_test.hpp"
#include "tests/support/text.hpp"
#include "tools/common/failure.hpp"
#if MOTE_CAN_RENDER
#include "tools/pictures/image.hpp"
#include "tools/render/storyboard.hpp"
#endif

namespace mote::test::tool_limits_tests {
namespace {

class ToolLimits : public ProgramTest {
 protected:
  ToolLimits() { folder.write("a.xml", emitter("")); }
};

TEST_F(ToolLimits, AFileIsReadUpTo64MiB) {
  const std::filesystem::path path = folder.write("big.mote", "");
  std::filesystem::resize_file(path, 64 << 20);
  EXPECT_EQ(mote("check big.mote"), 1);
  EXPECT_EQ(err.find("cannot read"), std::string::npos) << err;
  std::filesystem::resize_file(path, (64 << 20) + 1);
  EXPECT_EQ(mote("check big.mote"), 1);
  EXPECT_HAS(err, "larger than 64 MiB");
  EXPECT_EQ(mote("check /dev/zero"), 1);
  EXPECT_HAS(err, "not a regular file");
}

TEST_F(ToolLimits, Simulation) {
  for (const auto& [within, past] : {std::pair("--fps 1e6", "--fps 1000001"),
                                     {"--fps 0.001", "--fps 0.0009"},
                                     {"--threads 64", "--threads 65"}}) {
    EXPECT_EQ(mote(fmt::format("sim a.xml --time 0 --memory 1M {}", within)), 0) << err;
    EXPECT_EQ(mote(fmt::format("sim a.xml --time 0 --memory 1M {}", past)), 2);
  }
  // Options are checked first, so a file that is missing shows that they passed.
  EXPECT_EQ(mote("sim none.xml --fps 1000 --time 1000000"), 1);
  EXPECT_EQ(mote("sim none.xml --fps 1000 --time 1000001"), 2);
}

TEST_F(ToolLimits, Scene) {
  // The triangles are counted before the parser finds that their vertices are missing.
  const std::string fan = "f" + repeated(" 0", 130) + "\n";
  folder.write("a.obj", repeated(fan, 16384));
  EXPECT_EQ(mote("sim a.xml --scene a.obj"), 1);
  EXPECT_EQ(err.find("triangles"), std::string::npos) << err;
  folder.write("a.obj", repeated(fan, 16384) + "f 0 0 0");
  EXPECT_EQ(mote("sim a.xml --scene a.obj"), 1);
  EXPECT_HAS(err, "more than 2097152 triangles");
}

#if MOTE_CAN_RENDER
TEST_F(ToolLimits, Textures) {
  // A grey TGA in runs of 128 pixels, of which only the first `share` are there.
  const auto read = [&](int width, int height, double share = 1) -> std::string {
    std::string header(18, '\0');
    header[2] = 11;
    header.replace(12, 5,
                   {static_cast<char>(width), static_cast<char>(width >> 8),
                    static_cast<char>(height), static_cast<char>(height >> 8), 8});
    const auto runs = static_cast<std::size_t>(share * (width / 128.0 * height + 1));
    try {
      const tools::Image image =
          tools::TextureReader().read(folder.write("a.tga", header + repeated("\xFF\x7F", runs)));
      return fmt::format("{}x{}", image.width, image.height);
    } catch (const tools::BadInput& fault) {
      return fault.what();
    }
  };
  EXPECT_EQ(read(16384, 1), "16384x1");
  EXPECT_HAS(read(16385, 1), "it is 16385x1; a side can be from 1 to 16384");
  EXPECT_HAS(read(65535, 65535, 0), "it is 65535x65535;");
  EXPECT_HAS(read(8192, 8193, 0), "the area that of 8192x8192");
  EXPECT_HAS(read(8192, 8192, 0), "far too short for the 8192x8192 pixels");
}

TEST_F(ToolLimits, AnEffectsTexturesShareAnArea) {
  tools::TextureReader reader(20);
  const auto read = [&](int side) -> std::string {
    std::ostringstream png;
    tools::write_png(tools::paint_image(side, side, [](int, int) { return tools::Pixel(9); }), png);
    try {
      return std::to_string(reader.read(folder.write("a.png", png.str())).width);
    } catch (const tools::BadInput& fault) {
      return fault.what();
    }
  };
  EXPECT_EQ(read(4), "4");
  EXPECT_HAS(read(3), "an effect's textures may have 20 pixels in all");
  EXPECT_EQ(read(2), "2");
  EXPECT_HAS(read(1), "20 pixels in all");
}

// Each scan goes over the whole picture, though it takes only ten bytes.
TEST_F(ToolLimits, ATextureIsRefusedBeforeItsExcessDataIsDecoded) {
  using namespace std::string_literals;
  const std::string tables =
      "\xFF\xDB\0\x43\0"s + std::string(64, '\1') + "\xFF\xC4\0\x14\0\1"s + std::string(16, '\0');
  const std::string frame = "\xFF\xD8" + tables + "\xFF\xC2\0\x0B\x08\0\x08\0\x08\x01\x01\x11\0"s;
  const std::string scan = "\xFF\xDA\0\x08\x01\x01\0\0\0\0"s;
  try {
    tools::TextureReader().read(folder.write("a.jpg", frame + repeated(scan, 65) + "\xFF\xD9"));
    ADD_FAILURE() << "it was read";
  } catch (const tools::BadInput& fault) {
    EXPECT_HAS(std::string(fault.what()), "it is a JPEG of more than 64 scans");
  }
}

TEST_F(ToolLimits, Pictures) {
  const auto plans = [](const char* output, const char* size, const char* sheet = "",
                        int supersample = 1, double seconds = 1) {
    tools::PictureOptions options;
    options.output = output;
    options.size = size;
    options.sheet = sheet;
    options.supersample = supersample;
    try {
      return tools::plan_storyboard(options, tools::choose_format(options), seconds).fps > 0;
    } catch (const tools::BadUsage&) {
      return false;
    }
  };
  EXPECT_TRUE(plans("a.png", "16384x16384"));
  EXPECT_FALSE(plans("a.png", "1x16385"));
  EXPECT_TRUE(plans("a.webp", "16383x1"));
  EXPECT_FALSE(plans("a.webp", "16384x1"));
  EXPECT_TRUE(plans("a.png", "2048x1", "", 8));
  EXPECT_FALSE(plans("a.png", "2049x1", "", 8));
  EXPECT_TRUE(plans("a.png", "256x256", "4096"));
  EXPECT_FALSE(plans("a.png", "257x256", "4096"));
  EXPECT_FALSE(plans("a.png", "1x1", "4097"));
  EXPECT_TRUE(plans("a.gif", "1024x1024", "", 1, 256 / 30.0));
  EXPECT_FALSE(plans("a.gif", "1024x1024", "", 1, 257 / 30.0));
}

TEST_F(ToolLimits, AColourOutOf255IsRefused) {
  EXPECT_EQ(mote("render a.xml -o a.png --background 255,128,0"), 2);
  EXPECT_HAS(err, "looks like 0 to 255");
}
#endif

}  // namespace
}  // namespace mote::test::tool_limits_tests
