// Building frames: the records, the header blocks and their limits.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/gtc/packing.hpp>
#include <numbers>

#include "tests/support/playback.hpp"

namespace mote::test {
namespace {

struct Built {
  Built(World& world, std::size_t bytes, const Camera& camera = {}, std::size_t max_blocks = 16)
      : frame({.max_blocks = max_blocks}), memory(bytes + 256, kUntouched) {
    world.build(camera, std::span(memory).first(bytes), frame);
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

glm::dvec3 point(const std::array<float, 3>& floats) { return {floats[0], floats[1], floats[2]}; }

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
    ASSERT_EQ(built.frame.first()->kind, RecordKind::FullBillboard);
    EXPECT_TRUE(built.untouched_after_its_bytes());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto record = built.record<FullBillboardRecord>(i);
      EXPECT_NEAR(record.rotation, std::numbers::pi / 2, 1e-6);
      for (std::size_t c = 0; c < 4; ++c) {
        EXPECT_NEAR(glm::unpackHalf1x16(record.color[c]), particles[i].color[c],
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

const std::string kFour = R"(<Effect>
    <Emitter><Burst count="3"/></Emitter><Emitter><Burst count="4"/></Emitter>
    <Emitter visible="false"><Burst count="9"/></Emitter>
    <Emitter><Burst count="5"/><Billboard texture="builtin:spark" blend="additive"/></Emitter></Effect>)";

TEST(Frame, NeighboursThatDrawAlikeShareAHeaderBlock) {
  Playback playback(kFour);
  const Built built(playback.start().world, 4096);
  const HeaderBlock& first = *built.frame.first();
  EXPECT_EQ(first.count, 7U);
  EXPECT_EQ(first.texture, texture_id("builtin:soft"));
  EXPECT_EQ(first.blend, Blend::Alpha);
  ASSERT_NE(first.next, nullptr);
  EXPECT_EQ(first.next->offset, 7 * sizeof(BillboardRecord));
  EXPECT_EQ(first.next->count, 5U);
  EXPECT_EQ(first.next->texture, texture_id("builtin:spark"));
  EXPECT_EQ(first.next->blend, Blend::Additive);
  EXPECT_EQ(first.next->next, nullptr);
}

TEST(Frame, AFullArenaIsReported) {
  Playback playback(kFour);
  const Built built(playback.start().world, 4096, {}, 1);
  EXPECT_EQ(built.frame.report().drawn, 7U);
  EXPECT_EQ(built.frame.report().skipped, 5U);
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
    EXPECT_EQ(report.bytes_needed, 100'000U);
    EXPECT_TRUE(built.untouched_after_its_bytes()) << bytes;
  }
  EXPECT_EQ(playback.world.state_hash(), hash) << "building never simulates";
}

TEST(Frame, ABeamsPiecesJoinUpWithinItsJitterAndStrayAnewAtItsRate) {
  Playback playback(emitter(
      "<Burst count='1'/><Beam to='8 0 0' width='0.2' segments='8' jitter='0.5' jitterRate='4'/>"));
  const auto middle_joint = [&] { return Built(playback.world, 4096).record<BeamRecord>(4).from; };
  const Built built(playback.run(0.1).world, 4096);
  ASSERT_EQ(built.frame.first()->count, 8U);
  std::array<float, 3> joint{};
  for (std::size_t i = 0; i < 8; ++i) {
    const auto piece = built.record<BeamRecord>(i);
    EXPECT_EQ(piece.from, joint);
    EXPECT_EQ(piece.width, 0.2F);
    joint = piece.to;
    EXPECT_WITHIN(point(joint), glm::dvec3(i + 1, 0, 0), i == 7 ? 0 : 0.5);
  }
  const std::array<float, 3> early = middle_joint();
  playback.run(0.1);
  EXPECT_EQ(middle_joint(), early);
  playback.run(0.1);
  EXPECT_NE(middle_joint(), early);
}

}  // namespace
}  // namespace mote::test
