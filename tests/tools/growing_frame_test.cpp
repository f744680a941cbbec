// What the tools do with more than a frame may grow to hold.

#include "tests/support/drawn.hpp"
#include "tests/support/program_test.hpp"
#include "tools/common/failure.hpp"

namespace mote::test::growing_frame_tests {
namespace {

// Each segment has at least two vertices of 40 bytes, so these take over 2 GB.
const std::string kBolts = burst(100'000, "<Beam to='1 0 0' segments='256'/>");

TEST(GrowingFrame, AnExcessIsRefusedOrLeftOut) {
  Playback playback(kBolts);
  World& world = playback.start().world;
  EXPECT_THROW(tools::GrowingFrame(tools::Excess::Refused).build(world, flat_view()),
               tools::BadInput);

  tools::GrowingFrame lenient(tools::Excess::LeftOut);
  lenient.build(world, flat_view());
  constexpr std::uint64_t kBoltsThatFit = (256 << 20) / (2 * 257 * sizeof(StripVertex));
  EXPECT_EQ(lenient.frame().report().skipped, (100'000 - kBoltsThatFit) * 256);
}

#if MOTE_CAN_RENDER
using TooMuchToDraw = ProgramTest;

TEST_F(TooMuchToDraw, IsRefusedByName) {
  folder.write("a.xml", kBolts);
  EXPECT_EQ(mote("render a.xml -o a.png --time 0.02"), 1);
  EXPECT_HAS(err, "and the limit is 1024 MiB");
}
#endif

}  // namespace
}  // namespace mote::test::growing_frame_tests
