// The benchmark's entries, and the tables that it prints of them.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "bench/contenders.hpp"

namespace mote::bench {

// How the name of an entry starts that plays a file from the command line.
inline constexpr const char* kFileEntry = "file/";

struct Entry {
  std::string name;
  std::function<Made()> make;
  std::string like = {};  // an entry that it must match in live count and, if both fill, in looks
  int frames_in_run = 20;

  Made contender = nullptr;  // made at its first run
  double live = 0;           // after the warm-up
  // The mean of each field of its records then: height, size and colour.
  std::array<double, 6> looks{};
  std::vector<double> update_ns = {};  // of each timed frame
  std::vector<double> fill_ns = {};
  std::vector<double> counts = {};
};

// Of those that have run. Returns whether each was like what it should be.
bool print_report(const std::vector<Entry>& entries);

}  // namespace mote::bench
