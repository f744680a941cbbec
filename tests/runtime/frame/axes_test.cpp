// Drawing ops in a particle's own axes. What is drawn with them must be what is drawn without, put
// through the matrix that they stand for.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::axes_tests {
namespace {

const glm::dmat4 kStill(1);

glm::dmat4 turn(double degrees, const glm::dvec3& axis) {
  return glm::rotate(kStill, glm::radians(degrees), axis);
}

// Each corner, in an order that does not depend on the view.
std::vector<glm::dvec3> corners_of(const Drawn& drawn) {
  std::vector<glm::dvec3> corners;
  for (const QuadRecord& quad : drawn.quads) {
    for (const auto& side : {quad.right, quad.up})
      corners.push_back(point(quad.center) + point(side));
  }
  for (const MeshRecord& mesh : drawn.meshes) {
    for (std::size_t x = 0; x < 9; x += 3)
      corners.push_back(point(mesh.position) +
                        glm::dvec3(mesh.axes[x], mesh.axes[x + 1], mesh.axes[x + 2]));
  }
  for (const Strip& strip : drawn.strips()) {
    for (const Joint& joint : strip)
      corners.insert(corners.end(), {point(joint.top.position), point(joint.bottom.position)});
  }
  return corners;
}

// The particle follows a parent that has these Axes.
std::string under(const std::string& axes, const std::string& ops, const std::string& up) {
  return fmt::format(
      "<Effect up='{}'><Emitter name='a' visible='false'><Burst count='1'/>{}<Emit on='birth' "
      "emitter='b'/></Emitter>"
      "<Emitter name='b' space='parent'><InitSize size='2'/>{}</Emitter></Effect>",
      up, axes, ops);
}

std::string own(const std::string& axes, const std::string& ops, const std::string& up) {
  return fmt::format(
      "<Effect up='{}'><Emitter><Burst count='1'/><InitSize size='2'/>{}{}</Emitter></Effect>", up,
      axes, ops);
}

void expect_through(const std::string& axes, const glm::dmat4& matrix, const std::string& ops) {
  for (const std::string up : {"y", "z"}) {
    const glm::dmat4 file = up == "z" ? turn(-90, {1, 0, 0}) : kStill;
    const std::vector<glm::dvec3> plain = corners_of(Drawn(own("", ops, up)));
    ASSERT_FALSE(plain.empty());
    for (const std::string& xml : {own(axes, ops, up), under(axes, ops, up)}) {
      SCOPED_TRACE(xml);
      Playback playback(xml);
      const Drawn drawn(playback.start().world);
      const std::vector<glm::dvec3> corners = corners_of(drawn);
      ASSERT_EQ(corners.size(), plain.size());
      for (std::size_t i = 0; i < plain.size(); ++i)
        EXPECT_WITHIN(corners[i],
                      glm::dvec3(file * matrix * glm::inverse(file) * glm::dvec4(plain[i], 1)),
                      1e-4);
      const WorldBox box = playback.world.bounds(playback.instance)->value_or(WorldBox());
      for (const glm::dvec3& corner : drawn.corners)
        EXPECT_WITHIN(corner, glm::clamp(corner, box.low, box.high), 1e-4);
    }
  }
}

const glm::dmat4 kTurn = turn(30, {0, 0, 1}) * turn(20, {0, 1, 0}) * turn(10, {1, 0, 0});

TEST(Axes, TurnAndScaleWhatLiesInThem) {
  for (const std::string ops :
       {"<Sprite aspect='2' pivot='0.5 0.2'/>",
        "<InitRotation rotation='25'/><Sprite normal='1 2 3' up='0 1 1' aspect='0.5'/>",
        "<InitRotation rotation='25'/><Ring segments='5' height='0.3' outerHeight='-1' arc='200'/>",
        R"(<InitRotation rotation='25'/><Mesh mesh='builtin:cube' scale='1 2 3' orientation='5 6 7'
            axis='1 0 1' direction='3 1 2'/>)",
        "<Mesh mesh='builtin:cube' direction='3 1 2' up='0'/>"})
    expect_through("<Axes scale='3' rotation='10 20 30'/>",
                   kTurn * glm::scale(kStill, glm::dvec3(3)), ops);
}

TEST(Axes, StretchAndMirrorWhatLiesInThem) {
  for (const std::string ops :
       {"<Sprite aspect='2' pivot='0.5 0.2'/>",
        "<InitRotation rotation='90'/><Sprite normal='1 0 0' pivot='0.5 0.2'/>",
        "<Ring segments='5' height='0.3' outerHeight='-1' arc='200'/>",
        "<InitRotation rotation='25'/><Mesh mesh='builtin:cube' scale='1 2 3' orientation='5 6 "
        "7'/>"})
    expect_through("<Axes scale='-2 3 0.5' rotation='10 20 30'/>",
                   kTurn * glm::scale(kStill, {-2, 3, 0.5}), ops);
}

TEST(Axes, ABillboardTakesTheirLengthsAlone) {
  const Drawn drawn(own("<Axes scale='-2 3 9' rotation='10 20 30'/>", "<Billboard/>", "y"));
  ASSERT_EQ(drawn.quads.size(), 1U);
  EXPECT_WITHIN(point(drawn.quads[0].right), glm::dvec3(2, 0, 0), 1e-5);
  EXPECT_WITHIN(point(drawn.quads[0].up), glm::dvec3(0, 3, 0), 1e-5);
}

TEST(Axes, ASheetLiesBetweenTwoPointsOfEachParticle) {
  const Drawn drawn(burst(2,
                          "<Init name='position' value='vec3(0, 5 * id, 0)'/><Axes "
                          "rotation='vec3(0, 90 * id, 0)' scale='2'/>"
                          "<Ribbon from='0 0 0' to='1 0 0'/>"));
  const Strip strip = drawn.strips().at(0);
  ASSERT_EQ(strip.size(), 2U);
  const bool oldest_first = strip[0].center.y < 1;
  EXPECT_WITHIN(point(strip[oldest_first ? 0 : 1].top.position), glm::dvec3(2, 0, 0), 1e-5);
  EXPECT_WITHIN(point(strip[oldest_first ? 1 : 0].top.position), glm::dvec3(0, 5, -2), 1e-5);
}

TEST(Axes, KeepTheirDirectionOnceItVanishes) {
  Playback playback(burst(1,
                          "<InitVelocity velocity='1 0 0'/><Set name='velocity' value='age < 0.5 ? "
                          "velocity : vec3(0)'/>"
                          "<Axes direction='velocity'/><Set name='color' value='axisY'/>"));
  const Particle stopped = playback.run(1).only();
  EXPECT_WITHIN(glm::dvec3(stopped.color[0], stopped.color[1], stopped.color[2]),
                glm::dvec3(1, 0, 0), 1e-5);
}

TEST(Axes, AnOffsetShiftsAFreeParticleWithoutBuildingUp) {
  Playback playback(burst(1, "<InitVelocity velocity='1 0 0'/><Axes offset='vec3(0, age, 0)'/>"));
  playback.start().instance_velocity = {0, 0, 300};
  EXPECT_WITHIN(position(playback.run(2).only()), glm::dvec3(2, 2, 0), 1e-3);
}

}  // namespace
}  // namespace mote::test::axes_tests
