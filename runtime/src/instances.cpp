#include "runtime/src/instances.hpp"

#include <algorithm>
#include <memory>
#include <new>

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

InstanceId Instances::take_slot(vm::Block block) {
  std::uint32_t index = free_slot_;
  if (index == kNoSlot) {
    index = slots_touched_++;
    slots_[index].generation = 0;
  } else {
    free_slot_ = slots_[index].block_or_next_free;
  }
  slots_[index].block_or_next_free = static_cast<std::uint32_t>(block);
  return {index, ++slots_[index].generation};
}

void Instances::release_blocks(vm::Block block) {
  for (const vm::Block emitter : at(block)->emitters()) pools_.release(emitter);
  pools_.release(block);
}

Instance* Instances::create(const Effect& effect, std::uint32_t effect_index, std::uint32_t key,
                            const glm::dvec3& position) {
  const vm::Program& program = effect.program;
  const auto emitters = static_cast<std::uint16_t>(program.emitters.size());
  const vm::Block block =
      pools_.allocate(vm::grade_for(vm::instance_bytes(emitters, program.param_floats)));
  if (block == vm::Block::None) return nullptr;
  Instance& instance =
      *new (at(block)) Instance{.key = key,
                                .effect = effect_index,
                                .param_floats = static_cast<std::uint16_t>(program.param_floats),
                                .start = position,
                                .position = position,
                                .destination = position};

  for (std::uint16_t index = 0; index < emitters; ++index) {
    const vm::Emitter& code = program.emitters[index];
    const vm::Block emitter_block =
        pools_.allocate(vm::grade_for(vm::emitter_bytes(code.counters, code.uniforms)));
    if (emitter_block == vm::Block::None) {
      release_blocks(block);
      return nullptr;
    }
    EmitterState& emitter = *new (pools_.get<EmitterState>(emitter_block))
                                EmitterState{.segment = {.anchor = position},
                                             .instance = block,
                                             .key = vm::derive_key(key, effect.plans[index].key),
                                             .index = index};
    std::uninitialized_value_construct_n(emitter.counters(), code.counters);
    std::fill_n(emitter.uniforms(code), code.uniforms, 0.0F);
    ++instance.emitter_count;
    instance.emitters()[index] = emitter_block;
  }
  for (const vm::Param& param : program.params) {
    std::copy_n(param.value.begin(), param.width, &instance.next_params()[param.first]);
  }

  instance.id = take_slot(block);
  instance.previous = last_;
  (last_ == vm::Block::None ? first_ : at(last_)->next) = block;
  last_ = block;
  ++count_;
  return &instance;
}

void Instances::destroy(Instance& instance, Effect& effect) {
  for (const vm::Block block : instance.emitters()) {
    EmitterState& emitter = *pools_.get<EmitterState>(block);
    ParticleCounts& counts = effect.counts[emitter.index];
    counts.live -= emitter.segment.pages.live;
    counts.died += emitter.segment.pages.live;
    vm::release_pages(pools_, emitter.segment.pages);
  }
  (instance.previous == vm::Block::None ? first_ : at(instance.previous)->next) = instance.next;
  (instance.next == vm::Block::None ? last_ : at(instance.next)->previous) = instance.previous;
  --count_;

  Slot& slot = slots_[instance.id.index];
  const auto block = static_cast<vm::Block>(slot.block_or_next_free);
  slot = {slot.generation + 1, free_slot_};
  free_slot_ = instance.id.index;
  release_blocks(block);
}

Instance* Instances::find(InstanceId id) const {
  if (id.index >= slots_touched_ || id.generation % 2 == 0) return nullptr;
  const Slot& slot = slots_[id.index];
  return slot.generation == id.generation ? at(vm::Block{slot.block_or_next_free}) : nullptr;
}

}  // namespace mote
