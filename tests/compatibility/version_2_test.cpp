// What version 2 of the snapshot format wrote must open, and give the same particles, in every
// release.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "tests/compatibility/version_1_crowds.hpp"
#include "tests/compatibility/version_1_scene.hpp"
#include "tests/compatibility/version_2_scene.hpp"
#include "tests/support/playback.hpp"

namespace mote::test::version_2_tests {
namespace {

struct Pins {
  std::uint64_t at_once;
  std::uint64_t after_a_second;
};

void expect_pins(World& world, Pins pins) {
  EXPECT_EQ(world.state_hash(), pins.at_once);
  world.set_views(std::span<const View>());
  for (int step = 0; step < 64; ++step) world.update(1.0 / 64);
  EXPECT_EQ(world.state_hash(), pins.after_a_second);
}

void expect_to_open(World world, const std::string& name, Pins pins) {
  const std::string file = version_1_file("../version_2/" + name);
  EXPECT_EQ(file.substr(0, 5), "MSNP\2");
  const Status status = world.restore(std::as_bytes(std::span(file)));
  ASSERT_TRUE(status) << status.error().message;
  expect_pins(world, pins);
}

TEST(Version2, ASmallCrowdRestoresAndRunsOnAsTheWorldThatWroteItDoes) {
  // Those of the same calls in the release that wrote version 1.
  constexpr Pins kPins = {0xa006acd9070bf368, 0xd722e05516e23fdd};
  expect_to_open(version_1_world(Scene::Plain), "huddle.snapshot", kPins);
  World original = version_1_world(Scene::Plain);
  play_version_2_huddle(original);
  expect_pins(original, kPins);
}

TEST(Version2, WhatAGameHasGivenRestoresAndRunsOnAsTheWorldThatWroteItDoes) {
  constexpr Pins kPins = {0x9c2593986e173b20, 0x17d1c652e2bd0804};
  expect_to_open(version_2_signals_world(), "signals.snapshot", kPins);
  World original = version_2_signals_world();
  play_version_2_signals(original);
  expect_pins(original, kPins);
}

TEST(Version2, ACrowdWithRoomsAndSleepersOpensWhole) {
  World world = version_1_crowd_world(CrowdScene::Sleepers);
  const std::string file = version_1_file("../version_2/sleepers.snapshot");
  const Status status = world.restore(std::as_bytes(std::span(file)));
  ASSERT_TRUE(status) << status.error().message;
  EXPECT_EQ(world.stats().instances, 37);
  EXPECT_GT(world.stats().asleep, 0);
  EXPECT_EQ(world.state_hash(), 0x16ab5beaab3b84be);
}

TEST(Version2, EffectsWithItsNewOpsGiveTheirHashesOnEveryInstructionSet) {
  const std::map<std::string, std::uint64_t> hashes = {{"lasting.mote", 0x85f10890560dd75e},
                                                       {"following.mote", 0xfa44bfdf8e8e2214}};
  for (const Isa isa : available_isas()) {
    for (const auto& [name, hash] : hashes) {
      World world({.isa = isa});
      world.play(*world.load(version_1_file("../version_2/" + name)));
      for (int step = 0; step < 30; ++step) world.update(0.1);
      EXPECT_EQ(world.state_hash(), hash) << name << " on " << isa_name(isa);
    }
  }
}

TEST(Version2, APackedEffectOpensWithItsPixels) {
  World world;
  const Result<EffectId> effect = world.load(version_1_file("../version_2/packed.mote"));
  ASSERT_TRUE(effect) << effect.error().message;
  EXPECT_TRUE(world.texture_info(*effect, 0)->pixels.empty());
  const TextureInfo packed = *world.texture_info(*effect, 1);
  EXPECT_EQ(std::tie(packed.name, packed.width, packed.height), std::tuple("packed.png", 3U, 2U));
  const std::vector<std::uint8_t> pixels = {255, 0,   0, 255, 0,  255, 0,  255, 0,   0,   255, 255,
                                            255, 255, 0, 255, 10, 20,  30, 128, 255, 255, 255, 0};
  EXPECT_TRUE(std::ranges::equal(packed.pixels, pixels));
  world.play(*effect);
  world.update(0.1);
  EXPECT_EQ(world.stats().particles.live, 1U);
}

}  // namespace
}  // namespace mote::test::version_2_tests
