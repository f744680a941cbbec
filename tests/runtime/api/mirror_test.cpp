// A mirrored instance, against the mirror image of one that is not.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::mirror_tests {
namespace {

using glm::dvec3;

dvec3 flipped(const dvec3& vector) { return {-vector.x, vector.y, vector.z}; }
glm::quat flipped(const glm::quat& turn) { return {turn.w, turn.x, -turn.y, -turn.z}; }

const glm::quat kTurn = glm::angleAxis(0.7F, glm::normalize(glm::vec3(1, 2, 3)));

// An instance that travels and turns, and its mirror image in the plane x = 0.
struct Twins {
  explicit Twins(const std::string& xml, const WorldSettings& settings = kWholeSteps)
      : plain(xml, settings, {.position = {1, 2, 3}, .rotation = kTurn, .scale = 2}),
        mirrored(
            xml, settings,
            {.position = {-1, 2, 3}, .rotation = flipped(kTurn), .scale = 2, .mirrored = true}) {
    for (int step = 1; step <= 30; ++step) {
      const dvec3 place(1 + 0.05 * step, 2, 3);
      const glm::quat turn =
          kTurn * glm::angleAxis(0.02F * static_cast<float>(step), glm::vec3(0, 0, 1));
      plain.world.move(plain.instance, place, turn);
      mirrored.world.move(mirrored.instance, flipped(place), flipped(turn));
      plain.world.update(0.02);
      mirrored.world.update(0.02);
    }
  }

  Playback plain;
  Playback mirrored;
};

void expect_mirror_images(const std::vector<Particle>& mirrored,
                          const std::vector<Particle>& plain) {
  ASSERT_EQ(mirrored.size(), plain.size());
  ASSERT_GE(plain.size(), 5U);
  for (std::size_t i = 0; i < plain.size(); ++i) {
    ASSERT_LE(distance(position(mirrored[i]), flipped(position(plain[i]))), 1e-4) << i;
    ASSERT_LE(distance(velocity(mirrored[i]), flipped(velocity(plain[i]))), 1e-3) << i;
  }
}

const std::string kSpray =
    "<Spawn rate='40'/><InitCone center='1 0 0' rotation='10 20 30'/><KillAge age='9'/>"
    "<InitVelocity speed='2 .. 3' spread='20' inherit='0.5'/>";

TEST(Mirror, EveryOpGivesTheMirrorImageInEitherSpaceAndWithEitherAxisUp) {
  for (const std::string ops :
       {"<ForceField force='0 -9 0'/><ForceField force='3 1 2' local='true'/>",
        "<Vortex point='0.5 0 0' axis='1 2 0' magnitude='9' pull='2'/>",
        "<AttractPoint point='hand' magnitude='5'/>",
        "<Set name='velocity' value='cross(position, vec3(1, 2, 3))'/>",
        "<Set name='position.x' value='1 + age'/>",
        "<CollideBox center='1 1 0.5' size='2 1 1' rotation='10 20 30' bounce='0.5'/>",
        "<CollidePlane normal='-1 -1 -1' point='1 1 1'/><CollideSphere center='hand'/>"}) {
    for (const std::string where : {"", "space='local'", "attach='hand'"}) {
      for (const std::string up : {"y", "z"}) {
        const std::string xml = fmt::format(
            "<Effect up='{}'><AttachPoint name='hand' position='2 1 0.5'/>"
            "<Emitter {}>{}{}</Emitter></Effect>",
            up, where, kSpray, ops);
        SCOPED_TRACE(xml);
        Twins twins(xml);
        expect_mirror_images(twins.mirrored.particles(), twins.plain.particles());
      }
    }
  }
}

// The corners are listed by their places in the image or the mesh, so those must be mirrored too.
void expect_mirror_images(Twins& twins) {
  const Drawn plain(twins.plain.world, Camera::look_at({7, 9, 40}, {}, {}));
  const Drawn mirrored(twins.mirrored.world, Camera::look_at({-7, 9, 40}, {}, {}));
  ASSERT_EQ(mirrored.corners.size(), plain.corners.size());
  ASSERT_EQ(mirrored.decals.size(), plain.decals.size());
  ASSERT_GE(plain.corners.size() + plain.decals.size(), 20U);
  for (std::size_t i = 0; i < plain.corners.size(); ++i)
    ASSERT_LE(distance(mirrored.corners[i], flipped(plain.corners[i])), 1e-3) << i;
  for (std::size_t i = 0; i < plain.decals.size(); ++i) {
    EXPECT_WITHIN(point(mirrored.decals[i].center), flipped(point(plain.decals[i].center)), 1e-3);
    for (std::size_t part = 0; part < 9; ++part)
      EXPECT_NEAR(mirrored.decals[i].axes[part],
                  (part % 3 == 0 ? -1.0F : 1.0F) * plain.decals[i].axes[part], 1e-3);
  }
}

TEST(Mirror, EveryDrawingOpGivesTheMirrorImage) {
  const std::string spin = "<InitRotation rotation='0 .. 360' spin='90'/>";
  const std::vector<std::string> drawings = {
      "<Billboard/>",
      spin + "<Billboard aspect='2' pivot='0.3 0.2'/>",
      "<InitRotation rotation='30'/><Billboard upright='true' aspect='-2'/>",
      spin + "<Sprite normal='1 2 3' pivot='0.3 0.2'/>",
      spin + "<Sprite up='1 2 3'/>",
      "<Streak pivot='0.3 0'/>",
      spin + "<Decal normal='1 2 3' pivot='0.3 0.2'/>",
      spin + "<Mesh mesh='builtin:rock' orientation='10 20 30' axis='1 2 3' scale='1 -2 3'/>",
      spin + "<Mesh mesh='builtin:rock' orientation='10 20 30' axis='1 2 3' direction='velocity'/>",
  };
  for (const std::string& drawing : drawings) {
    for (const std::string where : {"", "space='local'"}) {
      SCOPED_TRACE(drawing + where);
      Twins twins(
          fmt::format("<Effect><Emitter {}>{}{}</Emitter></Effect>", where, kSpray, drawing),
          {.tick = 0.035});
      expect_mirror_images(twins);
    }
  }
}

std::vector<StripVertex> strip_vertices(const Drawn& drawn) {
  std::vector<StripVertex> all;
  for (const StripRecord& segment : drawn.segments) {
    for (const std::uint32_t index : segment.indices) all.push_back(drawn.strip_vertex(index));
  }
  return all;
}

TEST(Mirror, EveryStripHasEachPlaceInItsImageAtTheMirroredPoint) {
  for (const std::string drawing :
       {"<Ribbon/>", "<Ribbon smooth='3' normal='1 2 3'/>", "<Ribbon from='0 0 0' to='1 2 0'/>",
        "<Trail segments='3'/>", "<Trail segments='3' normal='1 2 3'/>",
        "<Beam to='3 1 2' segments='9' jitter='0.5' forks='1'/>",
        "<Beam to='1 9 2' segments='9' jitter='0.5'/>",
        "<InitRotation rotation='30'/><Ring segments='5' arc='100' height='1' normal='1 2 3'/>"}) {
    SCOPED_TRACE(drawing);
    Twins twins(drawing.starts_with("<Beam") ? burst(3, drawing) : emitter(kSpray + drawing));
    const auto plain =
        strip_vertices(Drawn(twins.plain.world, Camera::look_at({7, 9, 40}, {}, {})));
    const auto mirrored =
        strip_vertices(Drawn(twins.mirrored.world, Camera::look_at({-7, 9, 40}, {}, {})));
    ASSERT_EQ(mirrored.size(), plain.size());
    ASSERT_GE(plain.size(), 100U);
    for (const StripVertex& vertex : plain) {
      ASSERT_TRUE(std::ranges::any_of(mirrored, [&](const StripVertex& twin) {
        return distance(point(twin.position), flipped(point(vertex.position))) < 2e-3 &&
               std::abs(twin.uv[0] - vertex.uv[0]) < 1e-3 && twin.uv[1] == vertex.uv[1];
      })) << show(point(vertex.position));
    }
  }
}

TEST(Mirror, InstancesOfBothHandsShareACrowdAndKeepTheirBits) {
  const std::vector<std::byte> bytes =
      bytecode(emitter(kSpray + "<Vortex axis='1 2 0' magnitude='9'/><Billboard/>"));
  for (const Isa isa : available_isas()) {
    Playback alone(bytes, {.isa = isa}, {.seed = 1});
    Playback crowd(bytes, {.isa = isa}, {.seed = 1});
    for (int i = 1; i < 20; ++i)
      crowd.world.play(crowd.effect, {.seed = 1, .mirrored = i % 2 == 1});
    const std::vector<Particle> one = alone.run(0.5).particles();
    const std::vector<Particle> all = crowd.run(0.5).particles();
    ASSERT_EQ(all.size(), 20 * one.size());
    const Drawn drawn(crowd.world);
    EXPECT_EQ(std::ranges::count_if(drawn.quads,
                                    [](const QuadRecord& quad) { return quad.right[0] < 0; }),
              10 * std::ssize(one));
    for (std::size_t i = 0; i < all.size(); ++i) {
      const dvec3 plain = position(one[i % one.size()]);
      ASSERT_EQ(position(all[i]), i / one.size() % 2 == 1 ? flipped(plain) : plain) << i;
    }
  }
}

TEST(Mirror, TheWorldsForcesCollidersAndPointsStayTheWorlds) {
  Playback blown(burst(1, "<Init name='position.x' value='1'/><ForceField force='4 0 0'/>"),
                 kWholeSteps, {.mirrored = true});
  EXPECT_WITHIN(position(blown.run(1).only()), dvec3(-1 + 2, 0, 0), 1e-4);

  Playback thrown(
      burst(1, "<InitVelocity velocity='2 0 0'/><CollideWorld bounce='1' friction='0'/>"),
      kWholeSteps, {.mirrored = true});
  const glm::quat facing_x = glm::angleAxis(glm::radians(-90.0F), glm::vec3(0, 0, 1));
  ASSERT_TRUE(thrown.world.add_collider({.transform = {{-1, 0, 0}, facing_x}}));
  EXPECT_WITHIN(position(thrown.run(1.5).only()), dvec3(1, 0, 0), 1e-2);

  Playback aimed(burst(1, "<Set name='position' value='aim + hand'/>",
                       "<Param name='aim' value='0 0 0'/><AttachPoint name='hand'/>"),
                 kWholeSteps, {.mirrored = true});
  aimed.world.set_point(aimed.instance, "aim", {3, 0, 0});
  aimed.world.attach(aimed.instance, "hand", {{2, 1, 0}});
  EXPECT_WITHIN(position(aimed.run(0.1).only()), dvec3(5, 1, 0), 1e-5);
}

TEST(Mirror, AFlipLeavesTheLivingAndMovesNothingOnTheWay) {
  Playback playback(R"(<Effect><AttachPoint name="hand" position="2 0 0"/>
      <Emitter attach="hand"><Spawn rate="600"/><InitVelocity inherit="1"/><KillAge age="9"/></Emitter>
      <Emitter space="local"><Burst count="1"/><Init name="position.x" value="3"/><KillAge age="9"/></Emitter></Effect>)");
  const std::size_t before = playback.run(0.1).particles().size();
  ASSERT_TRUE(playback.world.set_mirrored(playback.instance, true));
  const std::vector<Particle> all = playback.run(0.1).particles();
  ASSERT_GT(all.size(), before);
  for (std::size_t i = 0; i < all.size(); ++i)
    EXPECT_EQ(position(all[i]), dvec3(i < before ? 2 : -2, 0, 0)) << i;
  EXPECT_EQ(position(playback.only(1)), dvec3(-3, 0, 0));
  const WorldBox box = **playback.world.bounds(playback.instance, 1);
  EXPECT_NEAR((box.low.x + box.high.x) / 2, -3, 1e-5);
}

TEST(Mirror, AMatrixOfAnyHandPlacesIt) {
  const std::string xml = burst(1, "<Set name='position' value='1 2 3'/>");
  const glm::dmat4 placed =
      glm::translate(glm::dmat4(1), {5, 6, 7}) * glm::dmat4(glm::mat4_cast(kTurn));
  for (const dvec3 scale :
       {dvec3(2), dvec3(-2, 2, 2), dvec3(2, -2, 2), dvec3(2, 2, -2), dvec3(-2)}) {
    const glm::dmat4 matrix = glm::scale(placed, scale);
    const dvec3 expected = matrix * glm::dvec4(1, 2, 3, 1);
    EXPECT_WITHIN(
        position(Playback(xml, kWholeSteps, PlayOptions::from_matrix(matrix)).wait(0.1).only()),
        expected, 1e-4);
    Playback later(xml);
    ASSERT_TRUE(later.world.set_matrix(later.instance, matrix));
    EXPECT_WITHIN(position(later.wait(0.1).only()), expected, 1e-4);
  }
  const PlayOptions left = PlayOptions::from_matrix(glm::scale(glm::dmat4(1), {-32, 32, 0}));
  EXPECT_TRUE(left.mirrored && left.scale == 32 && left.rotation == glm::identity<glm::quat>());

  Playback playback(xml);
  for (const dvec3 scale : {dvec3(0), dvec3(1, 0, 1), dvec3(NAN, 1, 1), dvec3(1, 1, HUGE_VAL)}) {
    const glm::dmat4 matrix = glm::scale(placed, scale);
    EXPECT_STREQ(playback.world.set_matrix(playback.instance, matrix).error().message,
                 "the matrix is not finite, or its axes lie in one plane");
    EXPECT_FALSE(playback.world.play(playback.effect, PlayOptions::from_matrix(matrix)));
  }
  EXPECT_WITHIN(position(playback.wait(0.1).only()), dvec3(1, 2, 3), 1e-6);
}

TEST(Mirror, TheHashASnapshotAndAReloadHoldIt) {
  const std::string still = burst(1, "");
  EXPECT_NE(Playback(still).start().world.state_hash(),
            Playback(still, kWholeSteps, {.mirrored = true}).start().world.state_hash());

  const std::string xml = emitter(kSpray + "<Vortex magnitude='9'/>");
  for (const bool flips_back : {false, true}) {
    Playback first(xml, kWholeSteps, {.mirrored = true});
    first.run(0.3).world.set_mirrored(first.instance, !flips_back);
    std::vector<std::byte> saved(first.world.snapshot_bytes());
    ASSERT_TRUE(first.world.save(saved));
    Playback second(xml);
    ASSERT_TRUE(second.world.restore(saved));
    EXPECT_EQ(second.world.state_hash(), first.world.state_hash());
    EXPECT_EQ(second.wait(0.3).world.state_hash(), first.wait(0.3).world.state_hash());
  }

  Playback plain(xml);
  Playback mirrored(xml, kWholeSteps, {.mirrored = true});
  for (Playback* each : {&plain, &mirrored})
    ASSERT_TRUE(each->run(0.3).world.reload(each->effect, bytecode(xml)));
  expect_mirror_images(mirrored.run(0.1).particles(), plain.run(0.1).particles());
}

}  // namespace
}  // namespace mote::test::mirror_tests
