// The floats of a pixel program that follow each vertex of a strip.

#include <gtest/gtest.h>

#include <cstring>
#include <numbers>

#include "tests/support/strips.hpp"

namespace mote::test::strip_values_tests {
namespace {

// The program's values are `along` and then the particle's `mark`.
std::string marked(int count, const std::string& ops, const std::string& op,
                   const std::string& attributes) {
  return burst(count, "<Attribute name='mark' value='7 + id'/>" + ops + "<" + op +
                          " blend='additive' " + attributes +
                          "><Pixel alpha='sin(along) * cos(mark * uv.y)'/></" + op + ">");
}

struct Values {
  float along;
  float mark;
  friend bool operator==(Values, Values) = default;
};

Values values_of(const Drawn& drawn, const Joint& joint) {
  EXPECT_EQ(drawn.strip_block.values, 2U);
  std::array<Values, 2> both{};
  for (std::uint32_t edge = 0; edge < 2; ++edge)
    std::memcpy(&both[edge], &drawn.strip_vertex(joint.index + edge) + 1, sizeof(Values));
  EXPECT_EQ(both[0], both[1]);
  return both[0];
}

// At twice the size, so that the instance's metres are not the world's.
Drawn drawn_after(double seconds, const std::string& xml) {
  return Drawn(Playback(xml, kWholeSteps, {.scale = 2}).run(seconds).world);
}

TEST(StripValues, OfARibbonAreEachJointsOwnAndBlendOverItsPieces) {
  for (const auto& [strands, smooth] : {std::pair(1, 1), {3, 1}, {3, 2}}) {
    const Drawn drawn =
        drawn_after(0.1, marked(3000, "<Init name='position.x' value='id / 256'/>", "Ribbon",
                                "strand='mod(id, " + std::to_string(strands) + ")' smooth='" +
                                    std::to_string(smooth) + "'"));
    ASSERT_EQ(drawn.strips().size(), strands);
    for (const Strip& strip : drawn.strips()) {
      for (const Joint& joint : strip) {
        ASSERT_NEAR(values_of(drawn, joint).along, (strip.back().center.x - joint.center.x) / 2,
                    1e-4);
        ASSERT_NEAR(values_of(drawn, joint).mark, 7 + 128 * joint.center.x, 1e-2);
      }
    }
  }
}

TEST(StripValues, OfATrailAreItsParticlesAndMeasureFromThat) {
  const Drawn drawn =
      drawn_after(1, marked(20, "<InitVelocity velocity='vec3(1 + id / 2, 0, 0)'/>", "Trail", ""));
  const std::vector<Strip> strips = drawn.strips();
  ASSERT_EQ(strips.size(), 20U);
  for (int id = 0; id < 20; ++id) {
    for (const Joint& joint : strips[id]) {
      EXPECT_NEAR(values_of(drawn, joint).along, std::max(1 + id / 2.0 - joint.center.x / 2, 0.0),
                  1e-4);
      EXPECT_EQ(values_of(drawn, joint).mark, 7 + id);
    }
  }
}

TEST(StripValues, OfABeamMeasureFromItsStartAndOnAlongEachFork) {
  const Drawn drawn =
      drawn_after(0.1, marked(2, "", "Beam", "to='9 0 0' segments='200' forks='1'"));
  const std::vector<Strip> strips = drawn.strips();
  ASSERT_EQ(strips.size(), 4U);
  for (int index = 0; index < 4; ++index) {
    const glm::dvec3 root = strips[index][0].center;
    for (const Joint& joint : strips[index]) {
      EXPECT_NEAR(values_of(drawn, joint).along, (root.x + distance(root, joint.center)) / 2, 1e-3);
      EXPECT_EQ(values_of(drawn, joint).mark, index < 2 ? 7 : 8);
    }
  }
}

TEST(StripValues, OfARingMeasureRoundItsOuterCircle) {
  const Drawn drawn = drawn_after(0.1, marked(2, "<InitSize size='4'/>", "Ring", "arc='180'"));
  const Strip strip = drawn.strips().at(1);
  for (int i = 0; i <= 32; ++i) {
    EXPECT_NEAR(values_of(drawn, strip.at(i)).along, 2 * std::numbers::pi * i / 32, 1e-5);
    EXPECT_EQ(values_of(drawn, strip[i]).mark, 8);
  }
}

}  // namespace
}  // namespace mote::test::strip_values_tests
