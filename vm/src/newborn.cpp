// The interpreter's part in births.
//
// A crowd of small instances has a birth or two each in a step, and dispatch would be their whole
// cost. So their newborn are run together, with a row for each instance value in which they differ.
#include <algorithm>
#include <bit>
#include <cmath>

#include "vm/src/interpreter.hpp"

namespace mote::vm {
namespace {

// The instance's time `left` seconds before the step's end.
float clock_before(const Litter& litter, double left) {
  const double duration = litter.binding.program->duration;
  double time = litter.clock - left;
  if (litter.wraps && time < 0) time -= std::floor(time / duration) * duration;
  return static_cast<float>(std::max(time, 0.0));
}

constexpr std::array kInstanceBanks = {Bank::Param, Bank::Uniform, Bank::Step};

const float* instance_bank(const Binding& binding, Bank bank) {
  return bank == Bank::Param     ? binding.params
         : bank == Bank::Uniform ? binding.uniforms
                                 : binding.step;
}

void widen(Bounds& bounds, std::size_t axis, float value) {
  bounds.low[axis] = value < bounds.low[axis] ? value : bounds.low[axis];
  bounds.high[axis] = value > bounds.high[axis] ? value : bounds.high[axis];
}

}  // namespace

// Fills the input rows from `first_lane` on.
void Interpreter::stage_births(const Litter& litter, std::uint32_t first_lane) {
  const Machine::BankView& inputs = machine_.bank(Bank::Input);
  const auto row = [&](Input input) {
    return inputs.first + static_cast<std::size_t>(input) * inputs.stride + first_lane;
  };
  auto id = static_cast<double>(litter.first_id);
  for (const auto [logged, first, count] : litter.runs) {
    const Batch batch = *logged;
    float* const dts = row(Input::Dt);
    float* const times = row(Input::Time);
    float* const sources = row(Input::Source);
    float* const ordinals = row(Input::Ordinal);
    float* const ids = row(Input::Id);
    const auto births = static_cast<std::int32_t>(count);
    for (std::int32_t i = 0; i < births; ++i) {
      dts[i] = std::max(static_cast<float>(batch.left - batch.delay_from(first, i)), 0.0F);
      times[i] = batch.clock + static_cast<float>(batch.delay_from(first, i));
      sources[i] = std::bit_cast<float>(batch.source);
      ordinals[i] = std::bit_cast<float>(batch.ordinal + first + static_cast<std::uint32_t>(i));
      ids[i] = static_cast<float>(id + i);
    }
    for (std::int32_t i = 0; batch.clock < 0 && i < births; ++i)
      times[i] = clock_before(litter, dts[i]);
    for (std::size_t value = 0; value < emitter_->inherited; ++value) {
      float* const inherited = row(Input::Inherited) + value * inputs.stride;
      const float start = batch.inherited == 0 ? 0 : logged->first_values()[value];
      if (!batch.sloped) {
        std::fill_n(inherited, births, start);
        continue;
      }
      const float slope = logged->first_values()[batch.inherited + value];
      for (std::int32_t i = 0; i < births; ++i)
        inherited[i] =
            start + slope * (batch.elapsed + static_cast<float>(batch.delay_from(first, i)));
    }
    first_lane += count;
    id += count;
  }
}

// Points the instance banks at rows that hold each lane's own values.
void Interpreter::bind_mixed(std::span<const Litter> litters) {
  std::size_t first = 0;
  for (const Bank bank : kInstanceBanks) {
    machine_.bank(bank) = {&mixed_rows_[first * kMixedLanes], kMixedLanes, 1, &mixed_flags_[first]};
    first += bank == Bank::Param ? machine_.program->param_floats : emitter_->uniforms;
  }
  for (const Bank bank : kInstanceBanks) {
    std::array<const float*, kMixedLanes> owners;  // of each lane
    auto* next = owners.data();
    for (const Litter& litter : litters)
      next = std::fill_n(next, litter.count, instance_bank(litter.binding, bank));
    for (const Operand operand :
         std::span(emitter_->instance_operands).first(emitter_->instance_operand_count)) {
      if (operand.bank != bank) continue;
      float* const row = machine_.address(operand);
      const auto shared = std::bit_cast<std::uint32_t>(owners[0][operand.index]);
      std::uint32_t differences = 0;
      for (std::uint32_t lane = 0; lane < machine_.count; ++lane) {
        row[lane] = owners[lane][operand.index];
        differences |= std::bit_cast<std::uint32_t>(row[lane]) ^ shared;
      }
      machine_.flag(operand) = differences != 0 ? 1 : 0;
    }
  }
}

// Hands each litter its survivors and bounds, and undoes `bind_mixed`.
void Interpreter::deliver_mixed(const Pools& pools, std::span<Litter> litters) {
  const Instruction& measure = emitter_->stream(Stream::Update).back();
  const Lanes reaches = machine_.read(measure.operands[0]);
  const std::uint32_t channels = emitter_->channel_count();
  std::uint32_t lane = 0;
  for (Litter& litter : litters) {
    Page& page = *pools.get<Page>(litter.page);
    const Rows rows = page_rows(pools, page);
    for (const std::uint32_t end = lane + litter.count; lane < end; ++lane) {
      litter.bounds.reach = std::max(litter.bounds.reach, reaches[lane]);
      for (std::size_t x = 1; x < measure.input_count; x += 3) {
        for (std::size_t axis = 0; axis < 3; ++axis)
          widen(litter.bounds, axis, machine_.read(measure.operands[x + axis])[lane]);
      }
      for (std::size_t axis = 0; axis < 3 && machine_.previous.first != nullptr; ++axis)
        widen(litter.bounds, axis, machine_.previous.row(axis)[lane]);
      if (has_lane(machine_.dead, lane)) continue;
      for (std::uint32_t channel = 0; channel < channels; ++channel)
        rows.row(channel)[page.count] = staging_.row(channel)[lane];
      ++page.count;
      ++litter.survivors;
    }
  }
  Bounds of_all;  // of no use, but the machine's must be emptied
  take_bounds(of_all);
  for (const Bank bank : kInstanceBanks) machine_.bank(bank) = {.varies = &shared_flag_};
}

void Interpreter::give_birth(const Pools& pools, std::span<Litter> litters,
                             const Surroundings& around) {
  bind(litters[0].binding);
  machine_.surroundings = &around;
  std::uint32_t count = 0;
  for (const Litter& litter : litters) {
    stage_births(litter, count);
    count += litter.count;
  }
  std::fill_n(machine_.bank(Bank::Input).varies, emitter_->input_rows(), 1);
  machine_.bind_rows(staging_, count);
  if (litters.size() > 1) bind_mixed(litters);
  run(Stream::Init);
  const std::uint32_t survivors = run_update();
  if (litters.size() > 1) return deliver_mixed(pools, litters);

  Page& page = *pools.get<Page>(litters[0].page);
  move_survivors(page_rows(pools, page), page.count);
  page.count += survivors;
  litters[0].survivors = survivors;
  take_bounds(litters[0].bounds);
}

}  // namespace mote::vm
