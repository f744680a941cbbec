// The vertices of a Ring.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/strips.hpp"

namespace mote::test::rings_tests {
namespace {

using glm::dvec3;

std::string ring(const std::string& attributes, const std::string& ops = "") {
  return burst(1, "<InitSize size='4'/>" + ops + "<Ring " + attributes + "/>");
}

Strip drawn_ring(const std::string& attributes, const std::string& ops = "") {
  return Drawn(ring(attributes, ops)).strips().at(0);
}

// So many degrees anticlockwise from +Y, as seen from +Z.
dvec3 from_top(double degrees) {
  return {-std::sin(glm::radians(degrees)), std::cos(glm::radians(degrees)), 0};
}

TEST(Ring, LiesFlatByDefaultAndClosesExactly) {
  const Strip strip = drawn_ring("");
  ASSERT_EQ(strip.size(), 33U);
  for (int i = 0; i <= 32; ++i) {
    const dvec3 out(from_top(i * 11.25).x, 0, -from_top(i * 11.25).y);
    EXPECT_WITHIN(point(strip[i].top.position), out, 1e-5);
    EXPECT_WITHIN(point(strip[i].bottom.position), 2.0 * out, 1e-5);
    EXPECT_EQ(normal_of(strip[i].top), dvec3(0, 1, 0));
    EXPECT_EQ(strip[i].top.uv, (std::array{0.5F, 0.0F})) << "a built-in image's middle column";
  }
  EXPECT_EQ(strip.front().bottom.position, strip.back().bottom.position);
}

TEST(Ring, AnArcStartsAtUpAndTurnsWithTheParticle) {
  const std::string turned = "<InitRotation rotation='30'/>";
  const std::string common = "normal='0 0 1' segments='3' repeat='2' scroll='1' ";
  const Strip left = drawn_ring(common + "arc='90'", turned);
  const Strip right = drawn_ring(common + "arc='-90'", turned);
  for (int i = 0; i <= 3; ++i) {
    EXPECT_WITHIN(point(left.at(i).top.position), from_top(30 + 30 * i), 1e-5);
    EXPECT_NEAR(left[i].top.uv[0], 1 + 2.0 * i / 3, 1e-6);
    EXPECT_WITHIN(point(right.at(3 - i).top.position), from_top(30 - 30 * i), 1e-5);
    EXPECT_NEAR(right[3 - i].top.uv[0], 1 + 2.0 * i / 3, 1e-6);
    EXPECT_EQ(normal_of(right[i].top), dvec3(0, 0, 1));
  }
  EXPECT_TRUE(Drawn(ring("arc='0'")).segments.empty());
}

TEST(Ring, ConesAndCylindersHaveOutwardNormalsAndTheirTrianglesAgree) {
  for (const double inner : {0, 2, 5}) {
    const Drawn drawn(ring("normal='0 0 1' height='3' outerHeight='-1' innerRadius='" +
                           std::to_string(inner) + "'"));
    const Strip strip = drawn.strips().at(0);
    for (int i = 0; i <= 32; ++i) {
      const dvec3 out = from_top(i * 11.25);
      EXPECT_WITHIN(point(strip[i].top.position), inner * out + dvec3(0, 0, 3), 1e-5);
      EXPECT_WITHIN(point(strip[i].bottom.position), 2.0 * out + dvec3(0, 0, -1), 1e-5);
      EXPECT_WITHIN(normal_of(strip[i].top), glm::normalize(4.0 * out + dvec3(0, 0, 2 - inner)),
                    0.007);
    }
    for (const StripRecord& segment : drawn.segments) {
      const auto corner = [&](int i) {
        return point(drawn.strip_vertex(segment.indices[i]).position);
      };
      const dvec3 front = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
      EXPECT_GT(glm::dot(front, normal_of(drawn.strip_vertex(segment.indices[1]))), 0.98);
    }
  }
}

TEST(Ring, TakesItsShapeFromEachParticleAndItsScaleFromTheInstance) {
  Playback playback(burst(40,
                          "<InitSize size='2 + id'/><Ring segments='4' innerRadius='id / 4' "
                          "height='id / 8' aspect='2' normal='0 0 1' blend='additive'/>"),
                    kWholeSteps, {.scale = 0.5F});
  const std::vector<Strip> strips = Drawn(playback.start().world).strips();
  ASSERT_EQ(strips.size(), 40U);
  for (int id = 0; id < 40; ++id) {
    EXPECT_WITHIN(point(strips[id][0].top.position), dvec3(0, id / 16.0, id / 16.0), 1e-5);
    EXPECT_WITHIN(point(strips[id][1].bottom.position), dvec3(-(2 + id) / 4.0, 0, 0), 1e-5);
  }
}

TEST(Ring, FacesTheCameraWhollyOrAboutUp) {
  const Camera camera = Camera::look_at({12, 9, 0}, {}, {});
  EXPECT_WITHIN(normal_of(Drawn(ring("faceCamera='true'"), camera).strips().at(0)[5].top),
                dvec3(0.8, 0.6, 0), 0.007);
  EXPECT_EQ(normal_of(Drawn(ring("up='0 1 0'"), camera).strips().at(0)[5].top), dvec3(1, 0, 0));
}

TEST(Ring, ThatFollowsTheVelocityKeepsItsAxisOnStopping) {
  Playback playback(ring("normal='velocity'",
                         "<InitVelocity velocity='3 0 0'/><Set name='velocity' "
                         "value='age > 0.5 ? vec3(0) : velocity'/>"));
  EXPECT_EQ(normal_of(Drawn(playback.run(1).world).strips().at(0)[5].top), dvec3(1, 0, 0));
}

// The outer edge is twice the inner, so the diagonal's middle is two thirds of the way round.
TEST(Ring, HasAStraightImage) {
  const Strip strip = drawn_ring("segments='4' repeat='4'");
  const glm::dvec2 uv = uv_between(strip[0].top, strip[1].bottom);
  EXPECT_NEAR(uv.x, 2.0 / 3, 1e-3);
  EXPECT_NEAR(uv.y, 0.5, 1e-3);
}

TEST(Ring, TintsEachEdgeAndFadesAtItsEndsAsItsBlendNeeds) {
  const std::string common =
      "segments='8' arc='160' arcFade='40 80' innerColor='1 0 1 0.5' outerColor='0.5 1 1 1' ";
  const std::string tint = "<InitColor color='1 1 0.5 1'/>";
  const Strip strip = drawn_ring(common, tint);
  const std::array strengths = {0.0, 0.5, 1.0, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0};
  for (int i = 0; i <= 8; ++i) {
    EXPECT_EQ(color_of(strip.at(i).top.paint), glm::dvec4(1, 0, 0.5, strengths[i] / 2));
    EXPECT_EQ(color_of(strip[i].bottom.paint), glm::dvec4(0.5, 1, 0.5, strengths[i]));
  }
  EXPECT_EQ(color_of(drawn_ring(common + "blend='premultiplied'", tint)[1].bottom.paint),
            glm::dvec4(0.25, 0.5, 0.25, 0.5));
  EXPECT_EQ(color_of(drawn_ring(common + "blend='multiply'", tint)[1].bottom.paint),
            glm::dvec4(0.75, 1, 0.75, 0.5));
}

TEST(Ring, ItsFarSideIsDrawnFirst) {
  const Drawn drawn(ring("innerRadius='2' height='1'"));
  std::vector<double> depths;
  for (const StripRecord& segment : drawn.segments) {
    depths.push_back(std::round(1000 * (drawn.strip_vertex(segment.indices[0]).position[2] +
                                        drawn.strip_vertex(segment.indices[2]).position[2])));
  }
  EXPECT_EQ(depths.size(), 32U);
  EXPECT_TRUE(std::ranges::is_sorted(depths));
}

TEST(Ring, StaysInItsBounds) {
  for (const std::string shape : {"innerRadius='9'", "height='-7' outerHeight='5' normal='1 1 1'",
                                  "aspect='-0.2' faceCamera='true'"}) {
    EXPECT_EQ(outside_bounds(Playback(ring(shape)).start().world), 0) << shape;
  }
}

}  // namespace
}  // namespace mote::test::rings_tests
