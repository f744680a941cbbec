// The errors that several parts of the runtime give.
#pragma once

#include "mote/allocator.hpp"
#include "mote/result.hpp"

namespace mote {

// `cause` is a literal.
constexpr Error invalid(const char* cause) { return {ErrorCode::InvalidArgument, cause}; }

inline constexpr Error kStaleEffect = {ErrorCode::StaleHandle, "the effect is not loaded"};
inline constexpr Error kStaleInstance = {ErrorCode::StaleHandle, "the instance has ended"};
inline constexpr Error kBadPosition = invalid("the position is not finite");
inline constexpr Error kPoolsFull = {ErrorCode::OutOfMemory,
                                     "the pools are full; raise the memory limit"};
inline constexpr Error kHalfAnAllocator = invalid("an allocator needs both of its functions");

inline bool is_whole(const Allocator& allocator) {
  return (allocator.allocate == nullptr) == (allocator.release == nullptr);
}

}  // namespace mote
