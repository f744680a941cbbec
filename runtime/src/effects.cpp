#include "runtime/src/effects.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "vm/src/counting.hpp"
#include "vm/src/random.hpp"

namespace mote {
namespace {

constexpr Error kNoRoomForEffect = {ErrorCode::OutOfMemory,
                                    "the allocator refused the effect's memory"};

EmitterPlan make_plan(vm::Program& program, const vm::Emitter& emitter) {
  const std::span<const vm::Instruction> stream = emitter.stream(vm::Stream::Draw);
  const auto lights =
      static_cast<std::size_t>(std::ranges::count(stream, vm::Op::Light, &vm::Instruction::op));
  const auto all =
      static_cast<std::size_t>(std::ranges::count(stream, true, &vm::Instruction::draws));
  const EmitterPlan plan = {vm::derive_key(0, emitter.name),
                            program.storage.make<DrawPlan>(all - lights),
                            program.storage.make<const vm::Instruction*>(lights)};
  if (program.storage.failed()) return {};
  auto drawing = plan.drawings.begin();
  auto light = plan.lights.begin();
  for (const vm::Instruction& instruction : stream) {
    if (instruction.op == vm::Op::Light) {
      *light++ = &instruction;
    } else if (instruction.draws) {
      const vm::Drawing shape = vm::describe_drawing(program, instruction);
      *drawing++ = {shape, texture_id(shape.look->texture),
                    vm::commutes(shape.look->materials[0].blend, shape.look->function)};
    }
  }
  return plan;
}

// One thread's `live` may have wrapped below 0.
void add(ParticleCounts& total, const ParticleCounts& more) {
  total.live += more.live;
  for (const auto count :
       {&ParticleCounts::born, &ParticleCounts::died, &ParticleCounts::dropped,
        &ParticleCounts::non_finite, &ParticleCounts::evicted, &ParticleCounts::roomless})
    vm::add_saturating(total.*count, more.*count);
  for (std::size_t cause = 0; cause < total.by_cause.size(); ++cause)
    vm::add_saturating(total.by_cause[cause], more.by_cause[cause]);
}

}  // namespace

ParticleCounts Effect::total(std::size_t emitter) const {
  ParticleCounts sum;
  for (std::size_t at = emitter; at < counts.size(); at += program.emitters.size() + 1)
    add(sum, counts[at]);
  return sum;
}

void add_counts(ParticleCounts& total, const Effect& effect) {
  for (const ParticleCounts& counts : effect.counts) add(total, counts);
}

Effects::~Effects() {
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index].effect != nullptr) remove({index, slots_[index].generation});
  }
}

bool Effects::grow() {
  vm::Region storage(allocator_);
  const std::span<Slot> slots = storage.make<Slot>(std::max<std::size_t>(16, 2 * slots_.size()));
  if (storage.failed()) return false;
  std::ranges::copy(slots_, slots.begin());
  slot_storage_ = std::move(storage);
  slots_ = slots;
  return true;
}

Result<Effect> make_effect(vm::Program program, std::size_t threads) {
  const auto plans = program.storage.make<EmitterPlan>(program.emitters.size());
  const auto counts = program.storage.make<ParticleCounts>((program.emitters.size() + 1) * threads);
  for (std::size_t i = 0; i < plans.size(); ++i) plans[i] = make_plan(program, program.emitters[i]);
  if (program.storage.failed()) return kNoRoomForEffect;
  return Effect{std::move(program), plans, counts};
}

void Effects::replace(std::uint32_t index, Effect effect) {
  add_counts(unloaded_, at(index));
  at(index) = std::move(effect);
}

Result<EffectId> Effects::add(Effect effect) {
  const auto index = static_cast<std::uint32_t>(std::ranges::find(slots_, nullptr, &Slot::effect) -
                                                slots_.begin());
  void* block =
      index < slots_.size() || grow() ? vm::allocate(allocator_, sizeof(Effect)) : nullptr;
  if (block == nullptr) return kNoRoomForEffect;
  Slot& slot = slots_[index];
  slot.effect = new (block) Effect(std::move(effect));
  slot.generation = std::max(slot.generation + 1, 1U);
  return EffectId{index, slot.generation};
}

void Effects::remove(EffectId id) {
  Effect* effect = std::exchange(slots_[id.index].effect, nullptr);
  add_counts(unloaded_, *effect);
  effect->~Effect();
  vm::release(allocator_, effect, sizeof(Effect));
}

ParticleCounts Effects::total_counts() const {
  ParticleCounts total = unloaded_;
  for (const Slot& slot : slots_) {
    if (slot.effect != nullptr) add_counts(total, *slot.effect);
  }
  return total;
}

}  // namespace mote
