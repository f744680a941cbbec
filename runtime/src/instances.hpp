// Playing effects. An instance and each of its emitters is one block of the pools;
// vm/src/footprint.hpp gives their layout.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/src/effects.hpp"
#include "vm/src/interpreter.hpp"

namespace mote {

// Particles that share a clock and an anchor, which their float positions are relative to.
struct Segment {
  vm::PageList pages;
  glm::dvec3 anchor{0};
  vm::Bounds bounds;
};

struct EmitterState {
  Segment segment;
  std::uint64_t births = 0;  // so far; the next particle's `id`
  vm::BirthQueue queue;      // empty between steps
  vm::Block instance = vm::Block::None;
  vm::Block next_waiting = vm::Block::None;  // among the emitters that have queued births
  std::uint32_t key = 0;
  std::uint16_t index = 0;

  vm::Counter* counters() {
    return reinterpret_cast<vm::Counter*>(reinterpret_cast<std::byte*>(this) +
                                          vm::kEmitterHeaderBytes);
  }
  float* uniforms(const vm::Emitter& code) {
    return reinterpret_cast<float*>(counters() + code.counters);
  }
};
static_assert(sizeof(EmitterState) <= vm::kEmitterHeaderBytes);

struct Instance {
  std::array<float, vm::kStepValues> step{};
  std::uint32_t key = 0;
  vm::Block previous = vm::Block::None;  // in order of play
  vm::Block next = vm::Block::None;
  InstanceId id;
  std::uint32_t effect = 0;  // its index in Effects
  std::uint32_t steps = 0;   // taken so far; wraps
  std::uint32_t round = 0;   // times that the loop has come round
  std::uint16_t emitter_count = 0;
  std::uint16_t param_floats = 0;
  double clock = 0;           // seconds into the round
  glm::dvec3 start{0};        // where it was played
  glm::dvec3 position{0};     // at the end of the latest step
  glm::dvec3 destination{0};  // for the end of the next
  bool started = false;
  bool stopped = false;
  bool births_to_come = true;
  bool params_changed = true;

  std::span<vm::Block> emitters() {
    return {
        reinterpret_cast<vm::Block*>(reinterpret_cast<std::byte*>(this) + vm::kInstanceHeaderBytes),
        emitter_count};
  }
  // As the latest step saw them, so that drawing agrees with that step.
  std::span<float> params() {
    return {reinterpret_cast<float*>(emitters().data() + emitter_count), param_floats};
  }
  std::span<float> next_params() { return {params().data() + param_floats, param_floats}; }
};
static_assert(sizeof(Instance) <= vm::kInstanceHeaderBytes);

class Instances {
 public:
  Instances(vm::Pools& pools, const Allocator& allocator);
  [[nodiscard]] bool ready() const { return !storage_.failed(); }

  // Null if the pools are full.
  Instance* create(const Effect& effect, std::uint32_t effect_index, std::uint32_t key,
                   const glm::dvec3& position);
  // Its live particles count as having died.
  void destroy(Instance& instance, Effect& effect);

  // Null for a stale handle.
  [[nodiscard]] Instance* find(InstanceId id) const;

  // In order of play; null past the end.
  [[nodiscard]] Instance* first() const { return at(first_); }
  [[nodiscard]] Instance* next(const Instance& instance) const { return at(instance.next); }
  [[nodiscard]] Instance* last() const { return at(last_); }
  [[nodiscard]] Instance* previous(const Instance& instance) const { return at(instance.previous); }
  [[nodiscard]] std::uint32_t count() const { return count_; }

 private:
  // An odd generation marks a slot in use; a free slot holds the index of the next free one.
  struct Slot {
    std::uint32_t generation;
    std::uint32_t block_or_next_free;
  };
  static_assert(sizeof(Slot) == vm::kHandleBytes);
  static constexpr std::uint32_t kNoSlot = 0xFFFFFFFF;

  [[nodiscard]] Instance* at(vm::Block block) const {
    return block == vm::Block::None ? nullptr : pools_.get<Instance>(block);
  }
  InstanceId take_slot(vm::Block block);
  void release_blocks(vm::Block block);

  vm::Pools& pools_;
  vm::Region storage_;
  std::span<Slot> slots_;
  std::uint32_t slots_touched_ = 0;
  std::uint32_t free_slot_ = kNoSlot;
  std::uint32_t count_ = 0;
  vm::Block first_ = vm::Block::None;
  vm::Block last_ = vm::Block::None;
};

// What the interpreter needs to run one of an instance's emitters.
inline vm::Binding binding(Effect& effect, Instance& instance, EmitterState& emitter) {
  return {.program = &effect.program,
          .emitter = emitter.index,
          .key = emitter.key,
          .params = instance.params().data(),
          .step = instance.step.data(),
          .uniforms = emitter.uniforms(effect.program.emitters[emitter.index]),
          .counters = emitter.counters(),
          .bounds = &emitter.segment.bounds,
          .counts = effect.counts.data()};
}

}  // namespace mote
