// The names by which a compiled effect asks the runtime for what its game has given.
#pragma once

#include <cstddef>
#include <string_view>

namespace mote::vm {

// Params that the runtime sets, which follow the file's own.
inline constexpr char kGivenMark = '@';
inline constexpr std::string_view kQualityParam = "@quality";
// These have two floats: the clock at a firing, and what that float lacks.
inline constexpr std::string_view kStartParam = "@start";   // unless it has been stopped since
inline constexpr std::string_view kFiredParam = "@fired.";  // and then the trigger's name

// Inherited floats that the runtime fills in. Any other Inlet is an Attribute's.
inline constexpr std::string_view kPositionInlet = "@position";
inline constexpr std::string_view kVelocityInlet = "@velocity";
inline constexpr std::string_view kAnchoredInlet = "@anchored";  // 1 if a position is given
inline constexpr std::string_view kReceivedInlet = "@received";  // 1 if the game gave the birth

inline constexpr std::string_view kStopTrigger = "stop";

// A Field's table starts with its cells along X, Y and Z. Their vectors follow, X changing fastest.
inline constexpr std::size_t kFieldHeaderFloats = 3;

}  // namespace mote::vm
