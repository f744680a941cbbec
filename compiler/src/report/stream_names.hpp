// The streams, as reports name them.
#pragma once

#include <array>
#include <string_view>

#include "vm/src/op_table.hpp"

namespace mote::compiler {

inline std::string_view stream_name(vm::Stream stream) {
  constexpr std::array<std::string_view, vm::kStreams.size()> kNames = {"setup", "tick", "init",
                                                                        "update", "draw"};
  return kNames[static_cast<std::size_t>(stream)];
}

}  // namespace mote::compiler
