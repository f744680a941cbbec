// Sorts the particles of one ribbon into its strands, and measures those, in memory of a fixed
// size.
//
// The particles are read in passes, always oldest first. A survey counts and measures up to kMost
// strands. Each pass after it gives places to as many of those as have kMostJoints between them, or
// to one alone, of any length. Any strands that are left over get a survey of their own.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>

#include "vm/src/program/footprint.hpp"

namespace mote::vm {

// The particles of one page, lane by lane.
struct StrandLanes {
  template <class T>
  using Row = std::array<T, kMaxPageLanes + 2 * kRowAlign>;
  static constexpr std::int32_t kNoPlace = -1;

  // Those that agree in the bits of these two are one strand.
  Row<float> strand, teleports;
  bool measured;  // or else the next two are unset, and every length is 0
  bool counted;   // they are unset too, and every step is 1
  std::array<Row<float>, 3> point;
  Row<float> step;  // metres from the point of the lane before

  // What a pass that places them adds.
  Row<std::int32_t> place;  // among the joints that wait
  Row<float> starts;        // 1 for a strand's oldest, and else 0
  Row<float> along;         // metres from its strand's newest
  Row<float> length;        // of its strand
};

class Strands {
 public:
  static constexpr std::uint32_t kMost = 2048;
  static constexpr std::uint32_t kMostJoints = 4096;

  // What a pass has done with some lanes.
  struct Placed {
    std::uint32_t ready = 0;  // further joints that now wait, with no gap among them
    std::uint32_t links = 0;  // lanes that follow another of their strand
  };

  // Starts the survey of another ribbon.
  void begin();
  // Ends a pass, and starts the next. False if there is none.
  bool next_pass();
  [[nodiscard]] bool surveys() const { return batch_end_ == 0; }

  // Passes over the next `count` particles and returns true, if this pass has no use for them.
  bool skip(std::uint32_t count);
  // Each takes the next `count` particles from lane `first` on. `waiting` joints have places.
  void survey(std::uint32_t first, std::uint32_t count);
  Placed place(std::uint32_t first, std::uint32_t count, std::uint32_t waiting);

  StrandLanes lanes;

 private:
  struct Strand {
    std::uint64_t key;
    std::uint32_t oldest;  // the places of its ends among the ribbon's particles
    std::uint32_t newest;
    std::uint32_t count;
    std::uint32_t taken;  // in this pass
    std::uint32_t place;  // of its oldest, in its batch
    float length;
    float covered;  // in this pass
    glm::vec3 last;
    std::uint16_t slot;
  };

  [[nodiscard]] std::uint64_t key_of(std::uint32_t lane) const;
  [[nodiscard]] std::uint32_t end_of_run(std::uint32_t lane, std::uint32_t end) const;
  [[nodiscard]] std::uint16_t slot_of(std::uint64_t key) const;
  Strand* find_or_add(std::uint64_t key);
  void walk(Strand& strand, std::uint32_t first, std::uint32_t end);
  void forget_strands();
  void keep_lower_half();
  void choose_batch();

  std::array<Strand, kMost> strands_;
  std::array<std::uint16_t, std::size_t{2} * kMost> slots_{};  // 0, or 1 more than an index
  std::uint32_t count_ = 0;
  std::uint64_t least_key_ = 0;  // of this survey
  std::uint64_t most_key_ = 0;
  std::uint32_t passed_ = 0;  // particles, in this pass
  std::uint32_t batch_first_ = 0;
  std::uint32_t batch_end_ = 0;
  std::uint32_t batch_joints_ = 0;
  std::uint32_t batch_placed_ = 0;
  std::uint32_t batch_oldest_ = 0;
  std::uint32_t batch_newest_ = 0;
};

}  // namespace mote::vm
