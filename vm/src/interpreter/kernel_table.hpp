// The kernels for one instruction set. Each world holds its own table.
#pragma once

#include <array>
#include <cstdint>

#include "mote/isa.hpp"
#include "vm/src/interpreter/machine.hpp"

namespace mote::vm {

using Kernel = void (*)(Machine& machine, const Instruction& instruction);

// Runs up to `first->fused` instructions from `first` on, and returns how many: none if the
// operands are not of the forms that it is written for.
using FusedKernel = std::size_t (*)(Machine& machine, const Instruction* first);

// Moves the lanes of `from` that are not `dead` to `to`, in order, starting at lane `to_lane`.
// Those for which `to` has no room close up at the start of `from`. `to` may be `from`, with
// `to_lane` 0. Lanes past the last survivor may be overwritten.
struct Compaction {
  Rows from;
  Rows to;
  std::uint32_t to_lane;
  std::uint32_t count;
  std::uint32_t channels;
  const LaneMask* dead;
};

// Consecutive lanes of any page, and the lane of the scratch that they go to.
struct LaneCopy {
  Rows from;
  std::uint32_t to;
  std::uint32_t count;
};

// Consecutive lanes of the scratch, and the lane of a page from which their survivors go.
struct LaneMove {
  std::uint16_t from;
  std::uint16_t to;
  std::uint16_t count;
};

// Word i of the bytes, padded with zeros, goes to sum i modulo 64. Each step is one to one.
inline constexpr std::size_t kDigestWords = 64;
using Digest = std::array<std::uint32_t, kDigestWords>;

struct KernelTable {
  std::array<Kernel, kOpCount> ops{};  // filled by kernels/simd/checked.hpp
  std::array<FusedKernel, kFusions> fused{};
  Kernel plain_billboards = nullptr;  // stands in for Billboard where the target takes that kind
  // Adds RunningBounds::spread to `box`, and empties it.
  void (*take_bounds)(Machine& machine, Bounds& box) = nullptr;
  void (*compact)(const Compaction& job) = nullptr;
  // Adds the points in three rows to the members' bounds.
  void (*measure)(Machine& machine, Rows points) = nullptr;
  // Writes the bound rows as they were kLagInput seconds before the end of steps of kDtInput. `to`
  // may be those rows.
  void (*look_back)(Machine& machine, Rows to) = nullptr;
  // Writes the joints that wait. True if the same pages must be drawn once more.
  bool (*finish_strips)(const DrawTarget& target) = nullptr;

  // Gives each lane its member's index, and then that member's entry of `values`. All three arrays
  // have a vector's room to spare.
  void (*index_members)(const Machine& machine, std::int32_t* indices) = nullptr;
  void (*spread)(const float* values, const std::int32_t* indices, std::uint32_t lanes,
                 float* row) = nullptr;
  // These two go in order of `to`, and may overwrite any lane past the last one that they fill.
  void (*stage)(std::span<const LaneCopy> copies, ChannelRun channels, Rows to) = nullptr;
  void (*pack)(std::span<const LaneMove> moves, const LaneMask& dead, std::uint32_t channels,
               Rows from, Rows to) = nullptr;
  // Writes nothing but those lanes, since another thread may have their neighbours.
  void (*copy_lanes)(Rows from, Rows to, std::uint32_t count, std::uint32_t channels) = nullptr;

  Digest (*digest)(std::span<const std::byte> bytes) = nullptr;

  FusedKernel& operator[](Fusion run) { return fused[static_cast<std::size_t>(run)]; }
  Kernel operator[](Op op) const { return ops[static_cast<std::size_t>(op)]; }
};

// `isa` must be available, and not Best.
KernelTable make_kernel_table(Isa isa);

// For a kernel that has found that some operand of a KillNonFinite may not be finite.
void kill_non_finite_lanes(Machine& machine, const Instruction& instruction);

// Each file in kernels/ has one of these.
void add_arithmetic_kernels(Isa isa, KernelTable& table);
void add_appearance_kernels(Isa isa, KernelTable& table);
void add_death_kernels(Isa isa, KernelTable& table);
void add_billboard_kernels(Isa isa, KernelTable& table);
void add_extent_kernels(Isa isa, KernelTable& table);
void add_quad_kernels(Isa isa, KernelTable& table);
void add_motion_kernels(Isa isa, KernelTable& table);
void add_noise_kernels(Isa isa, KernelTable& table);
void add_shape_kernels(Isa isa, KernelTable& table);
void add_collision_kernels(Isa isa, KernelTable& table);
void add_placement_kernels(Isa isa, KernelTable& table);
void add_axes_kernels(Isa isa, KernelTable& table);
void add_parent_kernels(Isa isa, KernelTable& table);
void add_air_kernels(Isa isa, KernelTable& table);
void add_digest_kernel(Isa isa, KernelTable& table);
void add_member_kernels(Isa isa, KernelTable& table);
void add_strip_kernels(Isa isa, KernelTable& table);
void add_ring_kernel(Isa isa, KernelTable& table);
void add_ribbon_kernels(Isa isa, KernelTable& table);
void add_beam_kernel(Isa isa, KernelTable& table);
void add_trail_kernel(Isa isa, KernelTable& table);
void add_light_kernel(Isa isa, KernelTable& table);
// These handle single events, and are the same for every instruction set.
void add_spawn_kernels(KernelTable& table);
void add_emit_kernel(KernelTable& table);
void add_game_kernels(KernelTable& table);
void add_remainder_kernel(KernelTable& table);
void add_observe_kernel(KernelTable& table);
void add_to_camera_kernel(KernelTable& table);
void add_mesh_kernel(KernelTable& table);
void add_surface_kernels(KernelTable& table);

}  // namespace mote::vm
