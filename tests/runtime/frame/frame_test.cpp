// Building frames: the records, the header blocks and their limits.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/gtc/packing.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::frame_tests {
namespace {

struct Built {
  Built(World& world, std::size_t bytes, const Camera& camera = {}, std::size_t max_blocks = 16)
      : frame({.max_blocks = max_blocks}), memory(bytes + 256, kUntouched) {
    world.build(camera, {std::span(memory).first(bytes)}, frame, {.cull = false});
  }

  template <class Record>
  [[nodiscard]] Record record(std::size_t index) const {
    Record copy{};
    std::memcpy(&copy, &memory[frame.first()->offset + index * sizeof(Record)], sizeof(Record));
    return copy;
  }

  [[nodiscard]] bool untouched_after_its_bytes() const {
    return std::ranges::all_of(std::span(memory).subspan(frame.report().vertex_bytes),
                               [](std::byte each) { return each == kUntouched; });
  }

  static constexpr std::byte kUntouched{0xAB};
  Frame frame;
  std::vector<std::byte> memory;
};

TEST(Frame, RecordsAreTheParticlesRelativeToTheCameraOnEveryInstructionSet) {
  for (const Isa isa : available_isas()) {
    Playback playback(project_effect("bench/workloads/fountain.xml"), {.isa = isa});
    playback.world.set(playback.instance, "rate", 2001.0F);
    const std::vector<Particle> particles = playback.run(1.7).particles();
    const Built built(playback.world, 1 << 20, {.position = {5, 6, 7}});
    ASSERT_EQ(built.frame.first()->kind, RecordKind::Billboard);
    ASSERT_EQ(built.frame.first()->count, particles.size());
    EXPECT_TRUE(built.untouched_after_its_bytes());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto record = built.record<BillboardRecord>(i);
      ASSERT_LT(distance(point(record.position), position(particles[i]) - glm::dvec3(5, 6, 7)),
                2e-6);
      ASSERT_EQ(record.size, particles[i].size);
      for (std::size_t c = 0; c < 4; ++c)
        ASSERT_NEAR(record.color[c], particles[i].color[c] * 255, 0.5001);
    }
  }
}

TEST(Frame, HdrOrTurningParticlesGetTheFullRecord) {
  for (const Isa isa : available_isas()) {
    Playback playback(emitter("<Burst count='37'/><InitColor color='0 0 0 0 .. 900 1 0.01 "
                              "1'/><InitRotation rotation='450'/>"),
                      {.isa = isa});
    const std::vector<Particle> particles = playback.start().particles();
    const Built built(playback.world, 4096);
    ASSERT_EQ(built.frame.first()->kind, RecordKind::Quad);
    EXPECT_TRUE(built.untouched_after_its_bytes());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto record = built.record<QuadRecord>(i);
      EXPECT_WITHIN(point(record.right), glm::dvec3(0, 0.05, 0), 1e-7);
      for (std::size_t c = 0; c < 4; ++c) {
        EXPECT_NEAR(glm::unpackHalf1x16(record.paint.color[c]), particles[i].color[c],
                    particles[i].color[c] / 2048 + 6.2e-5);
      }
    }
  }
}

TEST(Frame, AFarAwayEffectKeepsItsPrecisionNearTheCamera) {
  Playback playback(emitter("<Burst count='1'/><InitOBB center='0.001 0 0' size='0'/>"));
  playback.world.kill(playback.instance);
  playback.world.play(playback.effect, {.position = {1e8 + 0.25, 0, 0}});
  const Built built(playback.start().world, 64, {.position = {1e8, 0, 0}});
  EXPECT_NEAR(built.record<BillboardRecord>(0).position[0], 0.251, 1e-7);
}

const std::string kFive = R"(<Effect>
    <Emitter><Burst count="3"/></Emitter><Emitter><Burst count="4"/></Emitter>
    <Emitter visible="false"><Burst count="9"/></Emitter>
    <Emitter><Burst count="5"/><Billboard texture="builtin:spark" blend="additive"/></Emitter>
    <Emitter><Burst count="6"/><Billboard blend="multiply"/></Emitter></Effect>)";

TEST(Frame, AlphaAndAdditiveWithTheirOwnTexturesShareAHeaderBlock) {
  Playback playback(kFive);
  const Built built(playback.start().world, 4096);
  const HeaderBlock& first = *built.frame.first();
  EXPECT_EQ(first.count, 12U);
  EXPECT_EQ(first.blend, (BlendFunction{BlendFactor::One, BlendFactor::OneMinusSrcAlpha}));
  ASSERT_EQ(first.texture_count, 2U);
  EXPECT_EQ(built.frame.textures()[first.textures[0]].id,
            TextureId{0x1211441C4AEB9F8A});  // FNV-1a of "builtin:soft"
  EXPECT_EQ(built.frame.textures()[first.textures[1]].name, "builtin:spark");
  ASSERT_NE(first.next, nullptr);
  EXPECT_EQ(first.next->offset, 12U * 52);
  EXPECT_EQ(first.next->count, 6U);
  EXPECT_EQ(first.next->blend, (BlendFunction{BlendFactor::DstColor, BlendFactor::Zero}));
  EXPECT_EQ(first.next->next, nullptr);
}

TEST(Frame, AFullArenaIsReported) {
  Playback playback(kFive);
  const Built built(playback.start().world, 4096, {}, 1);
  EXPECT_EQ(built.frame.report().drawn, 12U);
  EXPECT_EQ(built.frame.report().skipped, 6U);
}

TEST(Frame, AFullVertexBufferIsReportedAndNotOverrun) {
  Playback playback(emitter("<Burst count='5000'/>"));
  const std::uint64_t hash = playback.start().world.state_hash();
  for (const std::size_t bytes : {0, 19, 20, 21, 4000, 50'001, 99'999, 100'000}) {
    const Built built(playback.world, bytes);
    const FrameReport& report = built.frame.report();
    EXPECT_EQ(report.drawn, bytes / 20);
    EXPECT_EQ(report.skipped, 5000 - bytes / 20);
    EXPECT_EQ(report.vertex_bytes, bytes / 20 * 20);
    EXPECT_EQ(report.vertex_bytes_needed, 100'000U);
    EXPECT_TRUE(built.untouched_after_its_bytes()) << bytes;
  }
  EXPECT_EQ(playback.world.state_hash(), hash) << "building never simulates";
}

}  // namespace
}  // namespace mote::test::frame_tests
