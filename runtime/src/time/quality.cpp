#include "runtime/src/time/quality.hpp"

#include "runtime/src/storage/cohorts.hpp"

namespace mote {
namespace {

constexpr float kLongLinger = 10;  // seconds

static_assert(kBestQuality == vm::kMaxQuality);

// Those with a single cycle. Any other has more to come, or is part of a sequence that has passed.
void rearm_bursts(const vm::Program& program, EmitterState& emitter) {
  const vm::OpInfo& info = vm::op_info(vm::Op::Burst);
  for (const vm::Instruction& op : program.emitters[emitter.index].stream(vm::Stream::Tick)) {
    if (op.op != vm::Op::Burst) continue;
    const vm::Operand cycles = op.operands[vm::input_offset(info, "cycles")];
    if (cycles.bank == vm::Bank::Constant && program.constants[cycles.index] == 1)
      emitter.counters()[op.operands[vm::input_offset(info, "counter")].index].fired = 0;
  }
}

}  // namespace

void change_quality(WorldState& world, std::uint32_t tier) {
  Storage& storage = world.storage;
  const std::uint32_t before = std::exchange(storage.quality, tier);
  if (before == tier) return;
  world.scratch.forget_ranking();
  storage.for_each_instance([&](Instance& instance) {
    const Effect& effect = storage.effect_of(instance);
    if (effect.quality_param) instance.params_changed = true;
    for (const vm::Block block : instance.emitters()) {
      EmitterState& emitter = storage.emitter(block);
      const vm::Emitter& code = effect.program.emitters[emitter.index];
      if (code.linger <= kLongLinger || (code.min_quality <= before) == (code.min_quality <= tier))
        continue;
      instance.params_changed = true;
      if (code.min_quality <= tier) {
        rearm_bursts(effect.program, emitter);
        continue;
      }
      for (Cohort* cohort = &emitter.cohort; cohort != nullptr; cohort = storage.next(*cohort))
        clear_cohort(storage, emitter, *cohort);
      tidy_cohorts(storage, emitter);
    }
  });
}

}  // namespace mote
