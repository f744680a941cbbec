// The interpreter's part in births. The newborn take their first step in the staging rows, and
// those that survive it go on to their pages.
#include <algorithm>
#include <bit>
#include <cmath>

#include "vm/src/interpreter/flatten.hpp"
#include "vm/src/interpreter/interpreter.hpp"

namespace mote::vm {
namespace {

// The instance's time `left` seconds before the step's end.
float clock_before(const PageBirths& births, const Program& program, double left) {
  const double duration = program.duration;
  double time = births.clock - left;
  if (births.wraps && time < 0) time -= std::floor(time / duration) * duration;
  return static_cast<float>(std::max(time, 0.0));
}

}  // namespace

// Fills the input rows from `first_lane` on.
void Interpreter::stage_births(const PageBirths& births, std::uint32_t first_lane) {
  const Machine::BankView& inputs = machine_.bank(Bank::Input);
  const auto row = [&](Input input) {
    return inputs.first + static_cast<std::size_t>(input) * inputs.stride + first_lane;
  };
  auto id = static_cast<double>(births.first_id);
  for (const auto [logged, first, count] : births.runs) {
    const Batch batch = *logged;  // a copy, which the stores below cannot alias
    float* const dts = row(Input::Dt);
    float* const times = row(Input::Time);
    float* const sources = row(Input::Source);
    float* const ordinals = row(Input::Ordinal);
    float* const ids = row(Input::Id);
    const auto born = static_cast<std::int32_t>(count);
    for (std::int32_t i = 0; i < born; ++i) {
      dts[i] = std::max(static_cast<float>(batch.left - batch.delay_from(first, i)), 0.0F);
      times[i] = batch.clock + static_cast<float>(batch.delay_from(first, i));
      sources[i] = std::bit_cast<float>(batch.source);
      ordinals[i] = std::bit_cast<float>(batch.ordinal + first + static_cast<std::uint32_t>(i));
      ids[i] = static_cast<float>(id + i);
    }
    for (std::int32_t i = 0; emitter_->reads_id_low && i < born; ++i)
      row(Input::IdLow)[i] = static_cast<float>(id + i - ids[i]);
    if (emitter_->flashes && batch.spacing == 0) add_lanes(unseen_, first_lane, count);
    for (std::int32_t i = 0; batch.clock < 0 && i < born; ++i)
      times[i] = clock_before(births, *machine_.binding.program, dts[i]);
    for (std::size_t value = 0; value < emitter_->inherited; ++value) {
      float* const inherited = row(Input::Inherited) + value * inputs.stride;
      if (batch.bequest == Bequest::Listed) {
        std::copy_n(logged->first_values() + value * batch.count + first, born, inherited);
        continue;
      }
      const float start = batch.inherited == 0 ? 0 : logged->first_values()[value];
      if (batch.bequest == Bequest::Alike) {
        std::fill_n(inherited, born, start);
        continue;
      }
      const float slope = logged->first_values()[batch.inherited + value];
      for (std::int32_t i = 0; i < born; ++i)
        inherited[i] =
            start + slope * (batch.elapsed + static_cast<float>(batch.delay_from(first, i)));
    }
    first_lane += count;
    id += count;
  }
}

void Interpreter::give_birth(std::span<Member> members, PageBirths* births,
                             const Surroundings& around) {
  std::uint32_t lanes = 0;
  if (emitter_->flashes) unseen_ = {};
  for (std::size_t index = 0; index < members.size(); ++index) {
    members[index].first = static_cast<std::uint16_t>(lanes);
    members[index].count = static_cast<std::uint16_t>(births[index].count);
    stage_births(births[index], lanes);
    lanes += births[index].count;
  }
  std::fill_n(machine_.bank(Bank::Input).varies, emitter_->input_rows(), 1);
  seat(members, staging_, lanes);
  machine_.contact.surroundings = &around;
  run(Stream::Init);
  if (is_flat_) flatten(machine_, true);
  run_update(machine_.step_value(StepValue::Dt), true);

  const bool goes_direct = machine_.alone() && !births->shared;
  if (goes_direct) {
    move_survivors(births->rows, births->lane);
  } else if (machine_.dead.any) {
    move_survivors(staging_, 0);
  }
  for (std::uint32_t index = 0, lane = 0; index < members.size(); ++index) {
    PageBirths& own = births[index];
    own.survivors = own.count - dead_among(members[index].first, own.count);
    take_bounds(index, *own.bounds);
    if (goes_direct) return;
    kernels_.copy_lanes(staging_.from(lane), own.rows.from(own.lane), own.survivors,
                        emitter_->channel_count());
    lane += own.survivors;
  }
}

}  // namespace mote::vm
