// The pixel programs of a nested file.

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "tests/support/studio.hpp"

namespace mote::test::nested_pixels_tests {
namespace {

using NestedPixels = Studio;
MOTE_TEST_ON_GL_AND_ES(NestedPixels);

TEST_P(NestedPixels, AreThoseOfAnInstanceWithThatPlaceAndTint) {
  const std::string place =
      "position='4 -3 0' rotation='0 0 30' scale='2.5' tint='0.5 1 0.25 0.75'";
  const PlayOptions options = {.position = {4, -3, 0},
                               .rotation = glm::quat(glm::radians(glm::vec3(0, 0, 30))),
                               .scale = 2.5F,
                               .tint = {0.5F, 1, 0.25F, 0.75F}};
  const std::string square =
      "<InitSize size='12'/><InitColor color='0.9 0.5 0.2 0.6'/><Billboard "
      "texture='builtin:square' ";
  for (const std::string& ops :
       {square + "><Pixel color='vec3(0.5 + 0.05 * surfacePosition.xy, 1)'/><Vertex offset='9 0 0' "
                 "limit='2'/></Billboard>",
        square + "blend='premultiplied'><Pixel color='0.6 0.3 0.1'/></Billboard>",
        square + "blend='multiply'><Pixel alpha='uv.x'/></Billboard>",
        square + "blend='subtractive'/>",
        std::string("<Beam from='-8 0 0' to='8 0 0' width='4' texture='builtin:square'><Pixel "
                    "color='along / 16'/></Beam>")}) {
    const TempFolder folder;
    folder.write("part.xml", burst(1, ops));
    draw(Playback(burst(1, ops), kWholeSteps, options).start().world);
    const Picture alone = picture;
    ASSERT_GT(covered(), 300);
    for (const char* use : {"<Play effect='part.xml' {}/>",
                            "<Emitter visible='false'><Burst count='1'/><Emit on='birth' "
                            "effect='part.xml' {}/></Emitter>"}) {
      const std::string xml = "<Effect>" + fmt::format(fmt::runtime(use), place) + "</Effect>";
      draw(Playback(bytecode(xml, {}, folder.path / "whole.xml")).start().world);
      EXPECT_LE(greatest_difference(picture, alone), kTolerance) << ops << use;
    }
  }
}

}  // namespace
}  // namespace mote::test::nested_pixels_tests
