// `mote view` in a real window: files are saved and keys are pressed, and the screen is read.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "tests/support/desktop.hpp"

namespace mote::test::viewer_tests {
namespace {

using tools::Image;
using tools::Pixel;

const Pixel kRed = {255, 0, 0, 255};
const Pixel kGreen = {0, 255, 0, 255};
const Pixel kBlue = {0, 0, 255, 255};
const Pixel kBlack = {0, 0, 0, 255};
const Pixel kErrorPanel = {128, 13, 13, 255};

// The picture is 400 pixels square, beside a side panel of 286 and above a timeline of 35. The
// camera is 10 m from the origin, and its field of view is 50 degrees.
const glm::ivec2 kWindow = {686, 435};
constexpr double kPixelsInAMeter = 200 / (10 * 0.46630766);
glm::ivec2 pixel_of(double x, double y = 2) {
  return {486 + x * kPixelsInAMeter, 200 - (y - 2) * kPixelsInAMeter};
}

// A square metre that starts at x = -3 and goes right at 1 m/s.
std::string square(const std::string& paint, const std::string& declarations = "",
                   const std::string& texture = "builtin:square") {
  return emitter(fmt::format(R"xml(<Burst count="1"/><InitSize size="1"/><KillAge age="100"/>
      <Set name="position" value="vec3(age - 3, 2, 0)"/><InitColor color="{}"/><Billboard texture="{}"/>)xml",
                             paint, texture),
                 declarations);
}

class Viewer : public testing::Test {
 protected:
  void open(const std::string& xml, const std::string& options = "--paused --time 2") {
    folder.write("a.xml", xml);
    program.emplace(desktop.on_display(fmt::format(
        "'{}' view '{}/a.xml' --size {}x{} --background 0 --eye 0,2,10 --look 0,2,0 {} 2>'{}/err'",
        MOTE_PROGRAM, folder.path.string(), kWindow.x, kWindow.y, options, folder.path.string())));
    desktop.act("mousemove 600 350");
  }

  [[nodiscard]] bool shows(glm::ivec2 at, const Pixel& color) const {
    return desktop.shows([&](const Image& screen) {
      return glm::all(glm::lessThanEqual(
          glm::abs(glm::ivec4(screen.at(at.x, at.y)) - glm::ivec4(color)), glm::ivec4(1)));
    });
  }
  [[nodiscard]] bool shows_somewhere(const Pixel& color) const {
    return desktop.shows([&](const Image& screen) {
      bool found = false;
      for (int y = 0; y < 400; ++y) {
        for (int x = 286; x < kWindow.x; ++x) found = found || screen.at(x, y) == color;
      }
      return found;
    });
  }
  // The button stays down until `shown` holds, since a slow frame could miss where a click was.
  [[nodiscard]] bool press(int x, int y, const std::function<bool()>& shown) const {
    desktop.act(fmt::format("mousemove {} {} sleep 0.3 mousedown 1", x, y));
    const bool passed = shown();
    desktop.act("mouseup 1");
    return passed;
  }
  void click(int x, int y) const {
    desktop.act(fmt::format("mousemove {} {} sleep 0.3 click 1", x, y));
  }

  void write_picture(const Pixel& color) const {
    std::ofstream file(folder.path / "paint.png", std::ios::binary);
    tools::write_png(tools::paint_image(2, 2, [&](int, int) { return color; }), file);
  }

  TempFolder folder;
  Desktop desktop{kWindow};
  std::optional<Process> program;
};

TEST_F(Viewer, ASaveShowsAtTheSameMomentInPlaceOrByRename) {
  open(square("#f00"));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  folder.write("a.xml", square("#0f0"));
  ASSERT_TRUE(shows(pixel_of(-1), kGreen));
  std::filesystem::rename(folder.write("a.xml~new", square("#00f")), folder.path / "a.xml");
  ASSERT_TRUE(shows(pixel_of(-1), kBlue));

  std::filesystem::rename(folder.path / "a.xml", folder.path / "a.xml~");
  folder.write("a.xml", square("#f00"));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  EXPECT_TRUE(shows(pixel_of(-3), kBlack));
}

TEST_F(Viewer, IncludesAndTexturesAreWatchedEvenBeforeTheyExist) {
  open(square("paint", R"(<Include file="lib.xml"/>)", "paint.png"));
  ASSERT_TRUE(shows({400, 3}, kErrorPanel));
  folder.write("lib.xml", R"(<Library><Let name="paint" value="#fff"/></Library>)");
  write_picture({255, 255, 0, 255});
  ASSERT_TRUE(shows(pixel_of(-1), {255, 255, 0, 255}));
  folder.write("lib.xml", R"(<Library><Let name="paint" value="#0ff"/></Library>)");
  ASSERT_TRUE(shows(pixel_of(-1), kGreen));
  write_picture(kBlue);
  EXPECT_TRUE(shows(pixel_of(-1), kBlue));
}

TEST_F(Viewer, ABrokenFileShowsItsErrorWhileTheLastGoodEffectPlaysOn) {
  open(square("#f00"));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  folder.write("a.xml", "<Effect>\n  <Emiter/>\n</Effect>");
  ASSERT_TRUE(shows({400, 3}, kErrorPanel));
  EXPECT_NE(read_text(folder.path / "err").find("a.xml:2:4: error"), std::string::npos);
  desktop.act("type " + std::string(60, '.'));
  ASSERT_TRUE(shows(pixel_of(0.4), kRed));

  folder.write("a.xml", square("#0f0"));
  EXPECT_TRUE(shows(pixel_of(0.4), kGreen));
  EXPECT_TRUE(shows({400, 3}, kBlack));
}

TEST_F(Viewer, TheTimelineScrubsBothWaysAndPlays) {
  // Its slider runs from x = 430 to 587, over 10 seconds.
  open(square("#f00"));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  EXPECT_TRUE(press(523, 417, [&] { return shows(pixel_of(3), kRed); }));
  EXPECT_TRUE(press(432, 417, [&] { return shows(pixel_of(-3), kRed); }));
  desktop.act("mousemove 600 350 key space");
  EXPECT_TRUE(shows(pixel_of(-3), kBlack));
}

TEST_F(Viewer, AParamsSliderSurvivesASaveAndMuteHidesTheEmitter) {
  const std::string param = R"(<Param name="green" value="0" min="0" max="1"/>)";
  open(square("vec4(1, green, 0, 1)", param));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  ASSERT_TRUE(press(262, 57, [&] { return shows(pixel_of(-1), {255, 255, 0, 255}); }));
  folder.write("a.xml", square("vec4(0, green, 0, 1)", param));
  ASSERT_TRUE(shows(pixel_of(-1), kGreen));
  click(53, 122);
  EXPECT_TRUE(shows(pixel_of(-1), kBlack));
}

TEST_F(Viewer, ItStandsInForAGameAlsoAfterASave) {
  const auto on_hit = [](const std::string& paint) {
    return emitter(
        fmt::format(R"xml(<Burst on="hit" count="1"/><InitSize size="1"/><KillAge age="100"/>
        <InitVelocity velocity="wind"/><InitColor color="{}"/><Billboard texture="builtin:square"/>)xml",
                    paint),
        R"(<Trigger name="hit"/>)");
  };
  open(on_hit("#fff"),
       "--paused --time 2 --trigger hit@0.5@-3,2,0 --wind 2,0,0 --tint 1,1,0 --exposure 0.8 --fog "
       "end=20");
  ASSERT_TRUE(shows(pixel_of(0), {102, 102, 0, 255}));
  folder.write("a.xml", on_hit("#0ff"));
  EXPECT_TRUE(shows(pixel_of(0), {0, 102, 0, 255}));
}

TEST_F(Viewer, TheCameraGoesRound) {
  open(square("#f00"), "--paused --time 0");
  ASSERT_TRUE(shows(pixel_of(-3), kRed));
  // A radian for each third of the picture's height, so this is half a turn.
  desktop.act("mousemove 680 300 sleep 0.3 mousedown 1 sleep 1 mousemove 261 300");
  EXPECT_TRUE(shows(pixel_of(3), kRed));
}

TEST_F(Viewer, KeysTurnOnHdrBoundsAndOverdraw) {
  open(emitter(
      R"(<Burst count="5"/><InitSize size="1"/><KillAge age="100"/><Set name="position" value="0 2 0"/>
      <InitColor color="0.1 0 0 1"/><Billboard texture="builtin:square" blend="additive"/>)"));
  ASSERT_TRUE(shows(pixel_of(0), {129, 0, 0, 255}));
  desktop.act("key h");
  EXPECT_TRUE(shows(pixel_of(0), {63, 0, 0, 255}));  // five times sRGB's 0.1, added as light
  desktop.act("key o");
  EXPECT_TRUE(shows(pixel_of(0), {26, 179, 115, 255}));  // from 4 to 7 fragments
  desktop.act("key b");
  EXPECT_TRUE(shows_somewhere({0, 255, 128, 255}));
}

TEST_F(Viewer, KeysStageAnEffect) {
  // It is 5 m behind the origin, so in perspective it is a third nearer to the middle.
  open(emitter(R"(<Burst count="1"/><InitSize size="0.5"/><KillAge age="100"/>
      <Set name="position" value="1.8 2 -5"/><InitColor color="#f00"/><Billboard texture="builtin:square"/>)"));
  ASSERT_TRUE(shows(pixel_of(1.2), kRed));
  desktop.act("key 2");
  ASSERT_TRUE(shows(pixel_of(1.8), kRed));
  // The studio's ambient light and sun on a grey face: 0.5 × (0.45 × 0.8 + 0.7 × 0.451).
  const Pixel grey = {86, 86, 86, 255};
  desktop.act("key k");
  ASSERT_TRUE(shows(pixel_of(1.8, 2.15), grey));
  desktop.act("key k");
  ASSERT_TRUE(shows(pixel_of(-1.5, 1.3), kBlack));
  desktop.act("key m");
  const auto has = [&](glm::ivec2 at, int part, int least) {
    return desktop.shows([&](const Image& screen) { return screen.at(at.x, at.y)[part] > least; });
  };
  EXPECT_TRUE(has(pixel_of(-1.5, 1.3), 1, 60));
  desktop.act("key l");
  EXPECT_TRUE(has(pixel_of(2.5, 5.5), 2, 200));
}

TEST_F(Viewer, TheCameraFollowsAMovingInstance) {
  open(
      R"(<Effect><Emitter space="local"><Burst count="1"/><InitSize size="0.5"/><KillAge age="100"/>
      <Init name="position" value="0 2 0"/>
      <Set name="color" value="age < 2.4 ? #f00 : #0f0"/><Billboard texture="builtin:square"/></Emitter></Effect>)",
      "--paused --time 2 --velocity 2,0,0 --follow");
  ASSERT_TRUE(shows(pixel_of(0), kRed));
  desktop.act("type " + std::string(30, '.'));
  ASSERT_TRUE(shows(pixel_of(0), kGreen));
  desktop.act("type c" + std::string(30, ','));
  EXPECT_TRUE(shows(pixel_of(-1), kRed));
}

TEST_F(Viewer, TheGamePanelMovesAnAttachPoint) {
  open(emitter(
      R"xml(<Burst count="1"/><InitSize size="1"/><KillAge age="100"/><InitColor color="#f00"/>
      <Set name="position" value="vec3(min(tip.x, 1), 2, 0)"/><Billboard texture="builtin:square"/>)xml",
      R"(<AttachPoint name="tip" position="-1 0 0"/>)"));
  ASSERT_TRUE(shows(pixel_of(-1), kRed));
  desktop.act("mousemove 35 164 sleep 0.3 mousedown 1 sleep 0.3 mousemove 260 164");
  EXPECT_TRUE(shows(pixel_of(1), kRed));
}

TEST_F(Viewer, ADraftOfAHeavyEffectGivesWayToTheWholePicture) {
  // Every 250th of 50,000 is a square that adds one level, and the rest are tiny.
  const auto crowd = [](const std::string& paint) {
    return emitter(fmt::format(R"xml(<Burst count="50000"/><KillAge age="100"/>
        <InitSize size="id % 250 == 0 ? 1 : 0.001"/><InitColor color="{} / 255"/>
        <Init name="position" value="vec3(id % 250 == 0 ? 0 : 2, 2, 0)"/>
        <Billboard texture="builtin:square" blend="additive"/>)xml",
                               paint));
  };
  open(crowd("vec3(1, 0, 0)"));
  ASSERT_TRUE(shows(pixel_of(0), {200, 0, 0, 255}));
  folder.write("a.xml", crowd("vec3(0, 1, 0)"));
  EXPECT_TRUE(shows(pixel_of(0), {0, 200, 0, 255}));
}

TEST(ViewerWithNoDisplay, SaysSoAndPointsToRender) {
  const TempFolder folder;
  const std::string file = folder.write("a.xml", square("#f00")).string();
  const int status =
      std::system(fmt::format("env -u DISPLAY -u WAYLAND_DISPLAY '{0}' view '{1}' 2>'{1}.err'",
                              MOTE_PROGRAM, file)
                      .c_str());
  EXPECT_EQ(WEXITSTATUS(status), 1);
  const std::string said = read_text(file + ".err");
  EXPECT_NE(said.find("there is no display"), std::string::npos) << said;
  EXPECT_NE(said.find("mote render"), std::string::npos) << said;
}

}  // namespace
}  // namespace mote::test::viewer_tests
