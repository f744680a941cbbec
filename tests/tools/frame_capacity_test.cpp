// Frames that grow to hold what an effect draws.

#include "tests/support/drawn.hpp"
#include "tests/support/program_test.hpp"
#include "tools/common/failure.hpp"
#if MOTE_CAN_RENDER
#include "tools/gl/canvas.hpp"
#include "tools/gl/growing_renderer.hpp"
#endif

namespace mote::test::frame_capacity_tests {
namespace {

using tools::Excess;

// Each segment has at least two vertices of 40 bytes, so these take over 2 GB.
const std::string kBolts = burst(100'000, "<Beam to='1 0 0' segments='256'/>");

TEST(FrameCapacity, AnExcessIsRefusedOrLeftOut) {
  Playback playback(kBolts);
  Frame frame;
  playback.start().world.build(flat_view(), {}, frame);
  tools::FrameCapacity strict = {Excess::Refused};
  EXPECT_THROW(strict.grow_to_fit(frame), tools::BadInput);

  tools::FrameCapacity lenient = {Excess::LeftOut};
  EXPECT_TRUE(lenient.grow_to_fit(frame));
  EXPECT_EQ(lenient.vertex_bytes, 256U << 20);
  EXPECT_FALSE(lenient.grow_to_fit(frame));
}

#if MOTE_CAN_RENDER
using TooMuchToDraw = ProgramTest;

TEST_F(TooMuchToDraw, IsRefusedByName) {
  folder.write("a.xml", kBolts);
  EXPECT_EQ(mote("render a.xml -o a.png --time 0.02"), 1);
  EXPECT_HAS(err, "and the limit is 1024 MiB");
}

// The default lists hold 1,024 materials and 16,384 layers.
TEST(GrowingRenderer, GrowsItsListsOfMaterialsAndLayers) {
  constexpr int kEmitters = 20;
  constexpr int kInstances = 1000;
  std::string xml = "<Effect>";
  for (int emitter = 0; emitter < kEmitters; ++emitter) {
    xml += "<Emitter><Burst count='1'/>";
    for (int variant = 1; variant <= 64; ++variant)
      xml += fmt::format("<Variant uv='0 0 {} {}'/>", variant / 64.0, (emitter + 1) / 32.0);
    xml += "<Billboard/></Emitter>";
  }
  Playback playback(xml + "</Effect>");
  for (int more = 1; more < kInstances; ++more) playback.world.play(playback.effect);

  const tools::Canvas canvas(4, 4);
  tools::GrowingRenderer renderer(tools::Canvas::get_proc_address, 1, Excess::LeftOut);
  ASSERT_TRUE(renderer.build(playback.start().world, flat_view(), flat_view()));
  EXPECT_EQ(renderer.frame().materials().size(), kEmitters * 64U);
  EXPECT_EQ(renderer.frame().report().drawn, std::uint64_t{kEmitters} * kInstances);
  EXPECT_TRUE(renderer.submit({}));
}
#endif

}  // namespace
}  // namespace mote::test::frame_capacity_tests
