// The parts of a snapshot that `restore` and `resume` read alike. Each reads them twice: in a
// rehearsal that checks everything and changes nothing, and then in earnest.
#pragma once

#include "runtime/src/snapshot/reader.hpp"
#include "runtime/src/storage/parcels.hpp"

namespace mote::snapshot {

// Returns the version.
Result<std::uint32_t> check_header(const WorldState& world, std::span<const std::byte> bytes);

// Where a block's contents are read to, if they are not to be kept.
struct alignas(vm::kCacheLine) AnyBlock {
  std::array<std::byte, vm::kSlabBytes> bytes;
};

// In earnest it also forgets the world's particles and counts, but leaves its pools and handles.
// `longest_tick` bounds the seconds in hand.
void read_progress(Reader& in, WorldState& world, double longest_tick, bool in_earnest);
void read_views(Reader& in, WorldState& world, bool in_earnest);
// Returns why the world cannot take them, or null. It must be able to, in earnest.
const char* read_colliders(Reader& in, WorldState& world, bool in_earnest);
void read_air(Reader& in, WorldState& world, bool in_earnest);

// Gives an instance that has just been read the numbers of its parts.
void fit_to_program(Instance& instance, const vm::Program& program);

// It borrows from the snapshot. Its slab follows it there.
struct SavedParcel {
  Parcel header;
  vm::Grade grade = vm::Grade::Tiny;
  std::span<const std::byte> contents;

  // Returns the parcel in that block.
  Parcel& copy_to(const vm::Pools& pools, vm::Block block) const;
};

// `earlier` is the one before it, or one that is default-made.
SavedParcel read_parcel(Reader& in, const vm::Program& program, const Instance& instance,
                        const SavedParcel& earlier);

}  // namespace mote::snapshot
