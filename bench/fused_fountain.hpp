// workloads/fountain.xml written by hand: the yardstick for the interpreter.
//
// It does the same work, keeps birth order and writes the same records. It is free of the same-bits
// promise, so it uses fused multiply-adds and approximate reciprocals, and it checks for nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mote/isa.hpp"
#include "mote/records.hpp"

namespace mote::bench {

// The living are a window that slides up one long array: births go on the end, and survivors close
// ranks towards it. The young, who cannot die yet, therefore never move.
struct FusedFountain {
  FusedFountain(Isa isa, double births_a_second);

  void update(float dt);
  // `records` starts on a cache line, and needs room for 256 more than the living.
  void fill(BillboardRecord* records) const;
  [[nodiscard]] std::size_t live() const { return end - begin; }

  enum Channel : std::uint8_t { X, Y, Z, SpeedX, SpeedY, SpeedZ, Age, Life, Channels };

  Isa instruction_set;
  double rate;
  double owed = 0;  // a fraction of a birth
  std::uint32_t births = 0;
  std::size_t begin;
  std::size_t end;
  std::size_t stride;  // floats from one channel to the next
  std::vector<float> storage;
  float* first = nullptr;  // the first cache line of `storage`
};

}  // namespace mote::bench
