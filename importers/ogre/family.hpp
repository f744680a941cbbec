// Which of a system's emitters run, which carries which, and each one's share of the quotas.
#pragma once

#include <span>

#include "importers/ogre/emitter.hpp"

namespace mote::importer::ogre {

// An emitter that runs. It becomes the Mote emitter that holds the particles which it gives birth
// to.
struct Member {
  Emitter emitter;
  std::string name;         // in the effect, where no two are the same
  bool is_carried = false;  // by another's particles, so that it has no births of its own
  std::optional<std::size_t> carries;  // another member, which makes its particles invisible
  bool closes_cycle = false;
  double capacity = 0;
};

// Throws SourceError if none runs.
std::vector<Member> arrange_family(Properties& system, std::span<const Emitter> emitters);

}  // namespace mote::importer::ogre
