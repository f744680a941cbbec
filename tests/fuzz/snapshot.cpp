// Fuzzes the snapshot readers, past the checksum, and runs what they accept.
#include <vector>

#include "tests/compatibility/version_1_scene.hpp"
#include "tests/compatibility/version_2_scene.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/support/sealing.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using mote::test::Scene;
  static std::array worlds = {version_1_world(Scene::Plain), version_1_world(Scene::Rooms),
                              mote::test::version_2_signals_world()};
  const std::span given = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(given.begin(), given.end());
  mote::test::seal_snapshot(bytes);
  for (mote::World& world : worlds) {
    if (world.restore(bytes)) mote::test::exercise_world(world);
    if (world.resume(bytes)) mote::test::exercise_world(world);
  }
  return 0;
}
