#include "runtime/src/instances.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "vm/src/random.hpp"

namespace mote {

// An instance and its first emitter take a Small block each, or more, so the handles never run out
// before the pools do.
static_assert(vm::grade_for(vm::kInstanceHeaderBytes) == vm::Grade::Small &&
              vm::grade_for(vm::kEmitterHeaderBytes) == vm::Grade::Small &&
              2 * vm::grade_bytes(vm::Grade::Small) * vm::kHandlesPerSlab >= vm::kSlabBytes);

Instances::Instances(vm::Pools& pools, const Allocator& allocator)
    : pools_(pools),
      storage_(allocator),
      slots_(storage_.reserve<Slot>(std::size_t{pools.slab_limit()} * vm::kHandlesPerSlab)) {}

std::uint32_t emitter_key(const Effect& effect, const Instance& instance, std::size_t index) {
  return vm::derive_key(instance.key, effect.plans[index].key);
}

void Instances::reset(std::uint32_t slots) {
  slots_touched_ = slots;
  free_slot_ = kNoSlot;
  count_ = 0;
  first_ = last_ = vm::Block::None;
}

void Instances::free_slot(std::uint32_t index, std::uint32_t generation) {
  slots_[index] = {generation, free_slot_};
  free_slot_ = index;
}

void Instances::free_slot_after(std::optional<std::uint32_t> earlier, InstanceId slot) {
  slots_[slot.index] = {slot.generation, kNoSlot};
  (earlier ? slots_[*earlier].block_or_next_free : free_slot_) = slot.index;
}

void Instances::append(vm::Block block) {
  Instance& instance = *at(block);
  slots_[instance.id.index] = {instance.id.generation, static_cast<std::uint32_t>(block)};
  instance.previous = last_;
  (last_ == vm::Block::None ? first_ : at(last_)->next) = block;
  last_ = block;
  ++count_;
}

void Instances::release_blocks(vm::Block block) {
  for (vm::Block point = at(block)->world_points; point != vm::Block::None;) {
    pools_.release(std::exchange(point, pools_.get<WorldPoint>(point)->next));
  }
  for (const vm::Block emitter : at(block)->emitters()) pools_.release(emitter);
  pools_.release(block);
}

vm::Block Instances::make_blocks(const Effect& effect, std::uint32_t effect_index,
                                 std::uint32_t key) {
  const vm::Program& program = effect.program;
  const vm::Block block = pools_.allocate(instance_grade(program));
  if (block == vm::Block::None) return block;
  Instance& instance = *new (at(block)) Instance{
      .effect = effect_index,
      .param_floats = static_cast<std::uint16_t>(program.param_floats),
      .pose_count = static_cast<std::uint8_t>(1 + program.attach_points.size()),
      .looping = program.loop,
      .space = {.z_up = program.z_up},
      .key = key,
      .prewarm = program.prewarm};
  std::uninitialized_value_construct_n(instance.poses().data(), instance.pose_count);
  std::fill(instance.step_values(0).data(), instance.step_values(instance.pose_count).data(), 0.0F);

  for (const vm::Emitter& code : program.emitters) {
    const vm::Block emitter_block = pools_.allocate(emitter_grade(code));
    if (emitter_block == vm::Block::None) {
      release_blocks(block);
      return vm::Block::None;
    }
    const std::uint16_t index = instance.emitter_count++;
    EmitterState& emitter = *new (pools_.get<EmitterState>(emitter_block)) EmitterState{
        .instance = block, .key = emitter_key(effect, instance, index), .index = index};
    std::uninitialized_value_construct_n(emitter.counters(), code.counters);
    std::fill_n(emitter.uniforms(code), code.uniforms, 0.0F);
    instance.emitters()[index] = emitter_block;
  }
  for (const vm::Param& param : program.params) {
    std::copy_n(param.value.begin(), param.width, &instance.params()[param.first]);
    std::copy_n(param.value.begin(), param.width, &instance.next_params()[param.first]);
  }
  return block;
}

Instance* Instances::create(const Effect& effect, std::uint32_t effect_index, std::uint32_t key) {
  const vm::Block block = make_blocks(effect, effect_index, key);
  if (block == vm::Block::None) return nullptr;
  Instance& instance = *at(block);
  if (free_slot_ == kNoSlot) free_slot(slots_touched_++, 0);
  instance.id = {free_slot_, slots_[free_slot_].generation + 1};
  free_slot_ = slots_[free_slot_].block_or_next_free;
  append(block);
  return &instance;
}

void Instances::replace(Instance& instance, vm::Block block) {
  Instance& successor = *at(block);
  successor.id = instance.id;
  successor.previous = instance.previous;
  successor.next = instance.next;
  (instance.previous == vm::Block::None ? first_ : at(instance.previous)->next) = block;
  (instance.next == vm::Block::None ? last_ : at(instance.next)->previous) = block;
  const vm::Block old = block_of(instance);
  slots_[instance.id.index].block_or_next_free = static_cast<std::uint32_t>(block);
  release_blocks(old);
}

void Instances::destroy(Instance& instance) {
  (instance.previous == vm::Block::None ? first_ : at(instance.previous)->next) = instance.next;
  (instance.next == vm::Block::None ? last_ : at(instance.next)->previous) = instance.previous;
  --count_;
  const vm::Block block = block_of(instance);
  free_slot(instance.id.index, instance.id.generation + 1);
  release_blocks(block);
}

Instance* Instances::find(InstanceId id) const {
  if (id.index >= slots_touched_ || id.generation % 2 == 0) return nullptr;
  const Slot& slot = slots_[id.index];
  return slot.generation == id.generation ? at(vm::Block{slot.block_or_next_free}) : nullptr;
}

}  // namespace mote
