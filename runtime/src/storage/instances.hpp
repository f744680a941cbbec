// A world's instances, in order of play, and their handles.
#pragma once

#include "runtime/src/storage/instance.hpp"

namespace mote {

class Instances {
 public:
  // An odd generation marks a slot in use; a free slot holds the index of the next free one.
  struct Slot {
    std::uint32_t generation;
    std::uint32_t block_or_next_free;
  };
  static_assert(sizeof(Slot) == vm::kHandleBytes);
  static constexpr std::uint32_t kNoSlot = 0xFFFFFFFF;

  Instances(vm::Pools& pools, const Allocator& allocator);

  [[nodiscard]] bool ready() const { return !storage_.failed(); }

  // At the origin, with the effect's own settings. Null if the pools are full.
  Instance* create(Effect& effect, std::uint32_t effect_index, std::uint32_t key);
  // It must have no particles, and one cohort for each emitter.
  void destroy(Effect& effect, Instance& instance);

  // Null for a stale handle.
  [[nodiscard]] Instance* find(InstanceId id) const;
  [[nodiscard]] Instance* at(vm::Block block) const {
    return block == vm::Block::None ? nullptr : pools_.get<Instance>(block);
  }
  [[nodiscard]] vm::Block block_of(const Instance& instance) const {
    return vm::Block{slots_[instance.id.index].block_or_next_free};
  }

  // Null past the end.
  [[nodiscard]] Instance* first() const { return at(first_); }
  [[nodiscard]] vm::Block first_block() const { return first_; }
  [[nodiscard]] Instance* next(const Instance& instance) const { return at(instance.next); }
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] std::size_t capacity() const { return slots_.size(); }

  // For a reload. The blocks of an instance that has no handle and is in no list, or None.
  vm::Block make_blocks(const Effect& effect, std::uint32_t effect_index, std::uint32_t key,
                        bool in_crowd);
  void release_blocks(vm::Block block);
  // Only its world points and parcels.
  void release_attachments(Instance& instance);
  // Gives such blocks the handle and place of `instance`, and frees it as `destroy` would.
  void replace(Instance& instance, vm::Block block);

  // For snapshots.
  [[nodiscard]] std::span<Slot> slots() const { return slots_.first(slots_touched_); }
  [[nodiscard]] std::uint32_t first_free_slot() const { return free_slot_; }
  // Forgets every instance. Each of the slots must then be freed, or given to `append`.
  void reset(std::uint32_t slots);
  // The free slots are used in the order in which they are given.
  void free_slot_after(std::optional<std::uint32_t> earlier, InstanceId slot);
  void append(vm::Block block);

 private:
  void free_slot(std::uint32_t index, std::uint32_t generation);

  vm::Pools& pools_;
  vm::Region storage_;
  std::span<Slot> slots_;
  std::uint32_t slots_touched_ = 0;
  std::uint32_t free_slot_ = kNoSlot;
  std::uint32_t count_ = 0;
  vm::Block first_ = vm::Block::None;
  vm::Block last_ = vm::Block::None;
};

}  // namespace mote
