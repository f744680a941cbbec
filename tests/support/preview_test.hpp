// A fixture that runs `mote render` and reads its picture back.
#pragma once

#include <algorithm>
#include <glm/common.hpp>

#include "tests/support/program_test.hpp"
#include "tools/pictures/image.hpp"

namespace mote::test {

// From 1 m with a view of 90°, a picture is 2 m high.
inline const std::string kHeadOn = " --eye 0,0,1 --look 0,0,0 --fov 90 ";

class PreviewTest : public ProgramTest {
 protected:
  // One square of this size and colour, for 100 s.
  static std::string square(double size, const std::string& color,
                            const std::string& attributes = "") {
    return emitter(fmt::format(
        "<Burst count='1'/><KillAge age='100'/><InitSize size='{}'/><InitColor color='{}'/>"
        "<Billboard texture='builtin:square' {}/>",
        size, color, attributes));
  }

  // Throws if there is no picture.
  tools::Image render(const std::string& xml, const std::string& options) {
    folder.write("fx.xml", xml);
    std::filesystem::remove(folder.path / "out.png");
    EXPECT_EQ(mote("render fx.xml -o out.png --progress never " + options), 0) << err;
    return tools::TextureReader().read(folder.path / "out.png");
  }

  // Within two levels. `expected` is from 0 to 1.
  static testing::AssertionResult shows(const tools::Pixel& pixel, const glm::dvec4& expected) {
    const glm::dvec4 gap = glm::abs(glm::dvec4(pixel) - 255.0 * expected);
    if (std::max({gap.r, gap.g, gap.b, gap.a}) <= 2) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format(
               "it is {} {} {} {}, not {:.0f} {:.0f} {:.0f} {:.0f}", pixel.r, pixel.g, pixel.b,
               pixel.a, 255 * expected.r, 255 * expected.g, 255 * expected.b, 255 * expected.a);
  }
};

}  // namespace mote::test
