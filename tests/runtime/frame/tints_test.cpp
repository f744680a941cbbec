// Tints and fades, as a frame's materials and lights carry them.

#include <gtest/gtest.h>

#include <glm/gtc/type_ptr.hpp>

#include "tests/support/drawn.hpp"
#include "tests/support/heap.hpp"

namespace mote::test::tints_tests {
namespace {

glm::vec4 tint_of(const Frame& frame, const Paint& paint) {
  return glm::make_vec4(frame.materials()[paint.material].tint.data());
}

// Every third has none.
glm::vec4 tint_at(int index) { return {index % 3 == 0 ? 1 : index, 1, 1, 1}; }

TEST(Tints, EachRecordOfEveryKindHasItsOwnInstancesOnEveryInstructionSet) {
  const std::string xml =
      "<Effect><Emitter><Spawn rate='40'/><InitVelocity velocity='0 1 0'/><InitSize size='0.1'/>"
      "<Variant softness='1'/><Variant softness='2'/><Billboard/><Mesh mesh='builtin:cube'/>"
      "<Decal/><Trail/><Ribbon/><Ring segments='3'/></Emitter>"
      "<Emitter><Burst count='2'/><Beam from='0 0 0' to='0 1 0' width='0.1'/></Emitter></Effect>";
  for (const Isa isa : available_isas()) {
    Playback playback(xml, {.isa = isa}, {.layers = 0});
    for (int index = 0; index < 20; ++index)
      playback.world.play(playback.effect, {.position = {index, 0, 0}, .tint = tint_at(index)});
    const Drawn drawn(playback.wait(0.15).world);
    const auto check = [&](const std::array<float, 3>& place, const Paint& paint) {
      ASSERT_EQ(tint_of(drawn.frame(), paint), tint_at(static_cast<int>(std::lround(place[0]))));
    };
    for (const QuadRecord& each : drawn.quads) check(each.center, each.paint);
    for (const MeshRecord& each : drawn.meshes) check(each.position, each.paint);
    for (const DecalRecord& each : drawn.decals) check(each.center, each.paint);
    for (const StripRecord& each : drawn.segments)
      check(drawn.strip_vertex(each.indices[5]).position,
            drawn.strip_vertex(each.indices[5]).paint);
    EXPECT_GE(std::min({drawn.quads.size(), drawn.meshes.size(), drawn.decals.size()}), 100U);
    EXPECT_GE(drawn.segments.size(), 500U);
  }
}

TEST(Tints, EqualOnesShareAMaterialAndAllShareACall) {
  Playback playback(burst(2, "<Billboard/>"));
  for (int index = 0; index < 200; ++index)
    playback.world.play(playback.effect, {.tint = {index % 4, 0, 0, 1}});
  const Drawn drawn(playback.start().world);
  EXPECT_EQ(drawn.frame().materials().size(), 1U + 4);
  EXPECT_EQ(drawn.frame().blocks().size(), 1U);
}

TEST(Tints, ALargeEmitterKeepsItsSmallRecords) {
  Playback playback(burst(5000, "<Billboard blend='additive'/>"));
  playback.world.play(playback.effect, {.tint = {1, 0, 0, 1}});
  const Drawn drawn(playback.start().world);
  EXPECT_EQ(drawn.frame().report().vertex_bytes, 10000 * sizeof(BillboardRecord));
  EXPECT_EQ(tint_of(drawn.frame(), drawn.quads.front().paint), glm::vec4(1));
  EXPECT_EQ(tint_of(drawn.frame(), drawn.quads.back().paint), glm::vec4(1, 0, 0, 1));
}

// Each instance has its own tint, which tells how near it is. The nearest must be those drawn.
void expect_the_nearest(int variants, int instances, const FrameSettings& settings, int fit) {
  std::string ops = "<Billboard/>";
  for (int variant = 1; variant <= variants; ++variant)
    ops += "<Variant softness='" + std::to_string(variant) + "'/>";
  Playback playback(burst(1, ops), kWholeSteps, {.layers = 0});
  for (int index = 0; index < instances; ++index)
    playback.world.play(playback.effect,
                        {.position = {0, 0, index / 64.0}, .tint = {index, 0, 0, 1}});
  Frame frame(settings);
  std::vector<QuadRecord> quads(static_cast<std::size_t>(instances));
  const FrameMemory memory = {std::as_writable_bytes(std::span(quads))};
  const FrameReport report = playback.start().world.build(flat_view(), memory, frame);
  ASSERT_EQ(report.drawn, static_cast<std::uint64_t>(fit));
  EXPECT_EQ(report.skipped, static_cast<std::uint64_t>(instances - fit));
  EXPECT_TRUE(
      report.ran_out_of(settings.max_materials ? FrameLimit::Materials : FrameLimit::Growth));
  for (int index = instances - fit; const QuadRecord& quad : std::span(quads).first(report.drawn))
    ASSERT_EQ(tint_of(frame, quad.paint), glm::vec4(index++, 0, 0, 1));

  const std::size_t before = heap_allocations();
  playback.world.build(flat_view(), memory, frame);
  EXPECT_EQ(heap_allocations(), before);
}

TEST(Tints, PastTheStatedMaterialsTheFarthestAreLeftOut) {
  expect_the_nearest(2, 10, {.max_materials = 9}, (9 - 2) / 2);
}

TEST(Tints, AndSoPastTheMostThatAFrameCanHave) { expect_the_nearest(64, 1030, {}, 65536 / 64 - 1); }

TEST(Tints, LightsTakeThemAndAreRankedByThem) {
  Playback playback(burst(1, "<Light color='1 0.5 1' intensity='8' radius='4'/>"), kWholeSteps,
                    {.tint = {0.5, 1, 0, 0.25}});
  for (int index = 1; index <= 12; ++index)  // enough to share pages
    playback.world.play(playback.effect, {.tint = {1, 1, 1, (4.0 + index) / 16}});
  const Drawn drawn(playback.start().world);
  const std::span<const PointLight> lights = drawn.frame().lights();
  ASSERT_EQ(lights.size(), 13U);
  for (std::size_t index = 0; index < 12; ++index)
    EXPECT_EQ(lights[index].intensity, 8 - 0.5 * static_cast<double>(index));
  EXPECT_EQ(lights[12].intensity, 2);
  EXPECT_EQ(point(lights[12].color), glm::dvec3(0.5, 0.5, 0));
}

TEST(Tints, AFadeGoesOnBetweenTicks) {
  Playback playback(burst(1, "<Billboard/>"), {.tick = 0.125}, {.tint = {1, 0, 0, 0.5}});
  playback.world.update(0.125);
  ASSERT_TRUE(playback.world.fade_out(playback.instance, 1));
  playback.wait(0.5, 8);
  for (const float blend : {0.0F, 0.5F, 1.0F}) {
    const Drawn drawn(playback.world, flat_view(), {.blend = blend});
    EXPECT_FLOAT_EQ(tint_of(drawn.frame(), drawn.quads.at(0).paint).a,
                    0.5F * (1 - (3 + blend) / 8));
  }
}

TEST(Tints, AClearInstanceTakesNoRecords) {
  Playback playback(burst(1, "<Billboard/><Light/>"), kWholeSteps, {.tint = {1, 1, 1, 0}});
  const Drawn drawn(playback.start().world);
  EXPECT_TRUE(drawn.quads.empty() && drawn.frame().lights().empty());
}

TEST(Tints, ADeadTrailFollowsItsLivingInstanceAtOnce) {
  Playback playback(
      "<Effect><Emitter><Burst count='1'/><InitVelocity velocity='9 0 0'/><KillAge age='0.2'/>"
      "<Trail duration='1'/></Emitter>"
      "<Emitter visible='false'><Burst count='1'/><KillAge age='9'/></Emitter></Effect>");
  World& world = playback.wait(0.3).world;
  ASSERT_EQ(playback.counts().live, 0U);
  ASSERT_TRUE(world.set_tint(playback.instance, {0, 1, 0, 0.5}));
  const Drawn drawn(world);
  EXPECT_EQ(tint_of(drawn.frame(), drawn.segment_paints.at(0)), glm::vec4(0, 1, 0, 0.5));
  ASSERT_TRUE(world.set_layers(playback.instance, 0));
  EXPECT_TRUE(Drawn(world).segments.empty());
}

TEST(Tints, AFlashKeepsThoseOfAnInstanceThatHasEnded) {
  Playback playback(emitter("<Burst count='1'/><KillAge age='0.001'/><Billboard/>"), kWholeSteps,
                    {.tint = {0, 0, 1, 1}, .layers = 2});
  World& world = playback.wait(1.0 / 60).world;
  ASSERT_FALSE(world.set_layers(playback.instance, 1));
  const Drawn drawn(world);
  EXPECT_EQ(tint_of(drawn.frame(), drawn.quads.at(0).paint), glm::vec4(0, 0, 1, 1));
  EXPECT_TRUE(Drawn(world, flat_view(), {.layers = 1}).quads.empty());
}

}  // namespace
}  // namespace mote::test::tints_tests
