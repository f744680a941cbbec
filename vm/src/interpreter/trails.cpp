// The interpreter's part in the two ends of a trail's life that its kernels cannot see to: the tail
// that is drawn between two ticks, and what remains once its particle has died.
#include <algorithm>
#include <cmath>

#include "vm/src/interpreter/interpreter.hpp"
#include "vm/src/interpreter/logged_remains.hpp"
#include "vm/src/interpreter/page_walk.hpp"

namespace mote::vm {

// A frame may show the start of the step, when a tail was beyond the oldest sample that is left.
// The Trail kernel draws it on the line through the two oldest, so the bounds must hold that.
void Interpreter::measure_tails(std::uint32_t substeps) {
  const KnownChannels& known = emitter_->known;
  const TrailFacts& trail = emitter_->trail;
  const Rows rows = machine_.channels();
  const Lanes dts = machine_.read(kDtInput);
  const auto segments = static_cast<float>(trail.slots - 1);
  const float interval = trail.duration / segments;
  for (std::uint32_t lane = 0; lane < machine_.count; ++lane) {
    const float age = rows.row(known.age)[lane];
    const float number = age / interval;
    const float oldest = number > segments ? std::floor(std::min(number, 0x1p23F)) - segments : 0;
    const float start = (age - dts[lane] * static_cast<float>(substeps)) / interval - segments;
    const float lost = oldest - (start > 0 ? std::min(start, oldest) : 0);
    const std::uint32_t slot = static_cast<std::uint32_t>(oldest) % trail.slots;
    const std::uint32_t next = slot + 1 == trail.slots ? 0 : slot + 1;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const float last = rows.row(known.first_trail + 3 * slot + axis)[lane];
      const float later = rows.row(known.first_trail + 3 * next + axis)[lane];
      previous_.row(axis)[lane] = last + (last - later) * lost;
    }
  }
  kernels_.measure(machine_, previous_);
}

// Of all that the member has had updated so far in this step. It leaves them to be taken.
Bounds Interpreter::peek_bounds(std::size_t member) const {
  Bounds bounds;
  if (!machine_.alone()) {
    extremes_[member].write(bounds);
    return bounds;
  }
  const auto& spread = machine_.bounds.spread;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = std::ranges::min(spread.low[axis]);
    bounds.high[axis] = std::ranges::max(spread.high[axis]);
  }
  bounds.reach = std::max(std::ranges::max(spread.high[RunningBounds::kReachAxis]), 0.0F);
  return bounds;
}

// Of those that have died in the latest substep, after which the step has `substeps_left`.
void Interpreter::log_remains(std::uint32_t substeps_left) {
  LaneMask dying;
  std::ranges::transform(machine_.dead.lanes, machine_.dead.silent, dying.begin(),
                         [](std::uint16_t dead, std::uint16_t silent) {
                           return static_cast<std::uint16_t>(dead & ~silent);
                         });
  const Rows rows = machine_.channels();
  const Lanes dts = machine_.read(kDtInput);
  const std::uint32_t channels = emitter_->channel_count();
  for (std::size_t index = 0; index < machine_.binding.members.size(); ++index) {
    const Member& member = machine_.binding.members[index];
    const std::uint32_t count = count_lanes(dying, member.first, member.count);
    if (count == 0) continue;
    Batch* const logged = flashes_->append(
        {.count = count,
         .source = member.place,
         .target = machine_.binding.emitter,
         .inherited = static_cast<std::uint16_t>(LoggedRemains::floats(count, channels)),
         .kind = BatchKind::Remains},
        member);
    if (logged == nullptr) return;
    const LoggedRemains remains(*logged);
    remains.set_bounds(peek_bounds(index));
    std::uint32_t kept = 0;
    for (std::uint32_t lane = member.first; lane < member.first + member.count; ++lane) {
      if (!has_lane(dying, lane)) continue;
      for (std::uint32_t row = 0; row < channels; ++row)
        remains.rows().row(row)[kept] = rows.row(row)[lane];
      remains.rows().row(channels)[kept++] = dts[lane] * static_cast<float>(substeps_left);
    }
  }
}

// Fills the rows that tell the Trail kernel of the dead. One that died after the moment that is
// shown is taken back to that moment, as the living are.
void Interpreter::place_remains(const Shown* shown) {
  float* const gone = machine_.write_row(kGoneInput);
  float* const lags = machine_.write_row(kLagInput);
  float* const dts = machine_.write_row(kDtInput);
  for (const Member& member : machine_.binding.members) {
    const Placement& placement = shown->placement;
    const float dt = member.step[static_cast<std::size_t>(StepValue::Dt)];
    for (std::uint32_t own = 0, lane = member.first; own < member.count; ++own, ++lane) {
      const float since = placement.remains ? shown->rows.row(emitter_->channel_count())[own] : 0;
      gone[lane] = std::max(since - placement.lag, 0.0F);
      lags[lane] = std::max(placement.lag - since, 0.0F);
      dts[lane] = std::max(dt - since, 0.0F);
    }
    ++shown;
  }
}

}  // namespace mote::vm
