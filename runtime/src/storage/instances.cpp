#include "runtime/src/storage/instances.hpp"

#include "runtime/src/storage/parcels.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

namespace mote {

// A lone instance and its first emitter take a Small block each, or more, so only packed ones can
// use up the handles before the pools.
static_assert(vm::grade_for(vm::kInstanceHeaderBytes) == vm::Grade::Small &&
              vm::grade_for(vm::kEmitterHeaderBytes) == vm::Grade::Small &&
              2 * vm::grade_bytes(vm::Grade::Small) * vm::kHandlesPerSlab >= vm::kSlabBytes);

Instances::Instances(vm::Pools& pools, const Allocator& allocator)
    : pools_(pools),
      storage_(allocator),
      slots_(storage_.reserve<Slot>(std::size_t{pools.slab_limit()} * vm::kHandlesPerSlab)) {}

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

void Instances::release_attachments(Instance& instance) {
  for (vm::Block& point = instance.world_points; point != vm::Block::None;)
    pools_.release(std::exchange(point, pools_.get<WorldPoint>(point)->next));
  Parcels(pools_, instance.parcels).clear();
}

void Instances::release_blocks(vm::Block block) {
  release_attachments(*at(block));
  if (!at(block)->packed) {
    for (const vm::Block emitter : at(block)->emitters()) pools_.release(emitter);
  }
  pools_.release(block);
}

vm::Block Instances::make_blocks(const Effect& effect, std::uint32_t effect_index,
                                 std::uint32_t key, bool in_crowd) {
  const vm::Program& program = effect.program;
  vm::Block block =
      in_crowd && effect.packed_bytes != 0 ? pools_.allocate(effect.packed_bytes) : vm::Block::None;
  const bool packed = block != vm::Block::None;
  if (!packed) block = pools_.allocate(instance_grade(program));
  if (block == vm::Block::None) return block;
  Instance& instance = *new (at(block)) Instance{
      .effect = effect_index,
      .param_floats = static_cast<std::uint16_t>(program.param_floats),
      .pose_count = static_cast<std::uint8_t>(1 + program.attach_points.size()),
      .looping = program.loop,
      .packed = packed,
      .space = {.z_up = program.z_up},
      .key = key,
      .prewarm = program.prewarm};
  std::uninitialized_value_construct_n(instance.poses().data(), instance.pose_count);
  std::fill(instance.step_values(0).data(), instance.step_values(instance.pose_count).data(), 0.0F);

  for (const vm::Emitter& code : program.emitters) {
    const vm::Block emitter_block =
        packed ? vm::Pools::within(block, effect.plans[instance.emitter_count].packed_offset)
               : pools_.allocate(emitter_grade(code));
    if (emitter_block == vm::Block::None) {
      release_blocks(block);
      return vm::Block::None;
    }
    const auto index = static_cast<std::uint8_t>(instance.emitter_count++);
    EmitterState& emitter = *new (pools_.get<EmitterState>(emitter_block))
                                EmitterState{.instance = block, .index = index};
    std::uninitialized_value_construct_n(emitter.counters(), code.counters);
    std::fill_n(emitter.uniforms(code), code.kept_uniforms, 0.0F);
    instance.emitters()[index] = emitter_block;
  }
  for (const vm::Param& param : program.all_params) {
    std::copy_n(param.value.begin(), param.width, &instance.params()[param.first]);
    std::copy_n(param.value.begin(), param.width, &instance.next_params()[param.first]);
  }
  return block;
}

Instance* Instances::create(Effect& effect, std::uint32_t effect_index, std::uint32_t key) {
  if (count_ == slots_.size()) return nullptr;
  const vm::Block block =
      make_blocks(effect, effect_index, key, effect.playing + 1 >= kSmallestCrowd);
  if (block == vm::Block::None) return nullptr;
  ++effect.playing;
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

void Instances::destroy(Effect& effect, Instance& instance) {
  --effect.playing;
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
