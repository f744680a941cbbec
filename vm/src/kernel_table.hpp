// The kernels for one instruction set. Each world holds its own table.
#pragma once

#include <array>
#include <cstdint>

#include "mote/isa.hpp"
#include "vm/src/machine.hpp"

namespace mote::vm {

using Kernel = void (*)(Machine& machine, const Instruction& instruction);

// Runs the `first->fused` instructions from `first` on. Returns false, having done nothing, if the
// operands are not of the forms that it is written for.
using FusedKernel = bool (*)(Machine& machine, const Instruction* first);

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

// Word i of the bytes, padded with zeros, goes to sum i modulo 64. Each step is one to one.
inline constexpr std::size_t kDigestWords = 64;
using Digest = std::array<std::uint32_t, kDigestWords>;

struct KernelTable {
  std::array<Kernel, kOpCount> ops{};
  std::array<FusedKernel, kFusions> fused{};
  Kernel plain_billboards = nullptr;  // stands in for Billboard where the target takes that kind
  // Adds Machine::spread to `box`, and empties it.
  void (*take_bounds)(Machine& machine, Bounds& box) = nullptr;
  void (*compact)(const Compaction& job) = nullptr;
  // Adds the points in three rows to Machine::spread.
  void (*measure)(Machine& machine, Rows points) = nullptr;
  // Writes the page as it was `lag` seconds before the end of a step of `dt`.
  void (*look_back)(const Emitter& emitter, Rows page, std::uint32_t count, float lag, float dt,
                    Rows to) = nullptr;
  Digest (*digest)(std::span<const std::byte> bytes) = nullptr;

  Kernel& operator[](Op op) { return ops[static_cast<std::size_t>(op)]; }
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
void add_digest_kernel(Isa isa, KernelTable& table);
// These handle single events, and are the same for every instruction set.
void add_spawn_kernels(KernelTable& table);
void add_emit_kernel(KernelTable& table);
void add_observe_kernel(KernelTable& table);
void add_beam_kernel(KernelTable& table);
void add_light_kernel(KernelTable& table);
void add_mesh_kernel(KernelTable& table);
void add_ribbon_kernels(KernelTable& table);
void add_surface_kernels(KernelTable& table);

}  // namespace mote::vm
