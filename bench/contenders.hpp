// Mote's own contenders, and the fused loop. Each may throw std::runtime_error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "bench/contender.hpp"
#include "mote/isa.hpp"

namespace mote::bench {

using Made = std::unique_ptr<Contender>;

struct Setup {
  Isa isa = Isa::Best;
  unsigned threads = 1;
};

// A fountain holds 1.5 × `rate` particles.
inline constexpr float kRateFor100k = 66667;

Made make_fused(Isa isa, float rate);
// `workload` is a file in workloads/.
Made make_fountains(const std::string& workload, float rate, int instances, const Setup& setup);
// `file` is a `.scene` in workloads/, all of whose numbers are multiplied by `times`.
Made make_scene(const std::string& file, int times, const Setup& setup);
// Instances of any effect file that loop out of step. It only updates, and counts the particles of
// emitters that draw.
Made make_staggered(const std::filesystem::path& file, int instances);
Made make_fireworks(const Setup& setup);
// On hills of 10,000 triangles. With no bounce it comes to rest.
Made make_hail(float bounce);
// The same hail on a plane, with `count` small obstacles: in a ring round it, or in a grid under
// it.
enum class Obstacles : std::uint8_t { FarBoxes, FarMovingBoxes, FarMeshes, NearBoxes };
Made make_obstacles(Obstacles kind, int count, float bounce);
// Fifty rooms in a row, each with a fountain of 2,000 particles.
Made make_rooms(int seen);
// Its update gives the births, and then steps.
Made make_given_impacts(std::size_t each_frame);
// Its update hands over 5,000 triangles, which it counts as live, and its fill steps.
Made make_given_sheet();
// Its update saves a fountain of 100,000, and its fill copies as many bytes as the particles have.
Made make_saver();
// Its update plays and kills as many instances as it counts as live.
Made make_player();

// The same fountain in other libraries, as nearly as they allow. They only update.
Made make_ogre(float rate);
Made make_osg(float rate);

}  // namespace mote::bench
