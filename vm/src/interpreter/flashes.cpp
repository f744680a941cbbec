// The interpreter's part in showing a particle that is born and dies between two frames.
//
// Such a flash is logged as it was before its last step. Afterwards it takes a shorter step from
// there, which it survives, and the runtime draws the result once.
#include <algorithm>
#include <functional>

#include "vm/src/interpreter/interpreter.hpp"
#include "vm/src/interpreter/page_walk.hpp"

namespace mote::vm {

// Before a step. Returns whether any lane is `unseen_`, and if so fills `starts_`. The newborn have
// been marked already.
bool Interpreter::note_unseen(bool newborn) {
  const std::optional<float> steps = machine_.contact.surroundings->unseen_steps;
  if (!steps || (!newborn && *steps == 0)) return false;
  const Rows rows = machine_.channels();
  const Lanes dts = machine_.read(kDtInput);
  if (!newborn) {
    unseen_ = {};
    const float* const ages = rows.row(emitter_->known.age);
    for (const Member& member : machine_.binding.members) {
      const float oldest = *steps * dts[member.first] / kFullLife;
      const std::uint32_t end = member.first + member.count;
      std::uint32_t first = end;
      while (first != member.first && ages[first - 1] <= oldest) --first;
      add_lanes(unseen_, first, end - first);
    }
  }
  if (count_lanes(unseen_, 0, machine_.count) == 0) return false;
  const LaneCopy all = {rows, 0, machine_.count};
  kernels_.stage({&all, 1}, {0, static_cast<std::uint8_t>(emitter_->channel_count())}, starts_);
  float* const lengths = starts_.row(emitter_->channel_count());
  dts.varies ? std::copy_n(dts.data, machine_.count, lengths)
             : std::fill_n(lengths, machine_.count, dts[0]);
  return true;
}

// A batch for each member holds its rows of `starts_`, and a vector's room after them.
void Interpreter::log_flashes() {
  std::ranges::transform(unseen_, machine_.dead.lanes, unseen_.begin(), std::bit_and());
  const std::uint32_t rows = emitter_->channel_count() + 1;
  for (const Member& member : machine_.binding.members) {
    const std::uint32_t count = count_lanes(unseen_, member.first, member.count);
    if (count == 0) continue;
    Batch* const logged =
        flashes_->append({.count = count,
                          .source = member.place,
                          .target = machine_.binding.emitter,
                          .inherited = static_cast<std::uint16_t>(count * rows + kRowAlign)},
                         member);
    if (logged == nullptr) return;
    float* next = logged->first_values();
    for (std::uint32_t row = 0; row < rows; ++row) {
      for (std::uint32_t lane = member.first; lane < member.first + member.count; ++lane) {
        if (has_lane(unseen_, lane)) *next++ = starts_.row(row)[lane];
      }
    }
    std::fill_n(next, kRowAlign, 0.0F);
  }
}

// Afterwards the staging rows hold the result, and the machine's `dead` are those that it killed.
void Interpreter::try_flashes(Rows start, const float* dts) {
  const LaneCopy all = {start, 0, machine_.count};
  kernels_.stage({&all, 1}, {0, static_cast<std::uint8_t>(emitter_->channel_count())}, staging_);
  std::copy_n(dts, pad_row(machine_.count), machine_.write_row(kDtInput));
  machine_.dead = {.any = true};
  machine_.dead.silent.fill(0xFFFF);
  machine_.contact.previous = {};
  Bounds earlier;
  take_lone_bounds(earlier);
  run_substeps(1);
}

std::pair<Rows, std::uint32_t> Interpreter::recall_flashes(Member& member, Batch& logged,
                                                           const Surroundings& around,
                                                           Bounds& bounds) {
  constexpr int kMostHalvings = 10;
  const auto count = static_cast<std::uint32_t>(logged.count);
  const Rows start = {logged.first_values(), count};
  const float* const whole = start.row(emitter_->channel_count());
  float* const dts = starts_.row(0);
  seat({&member, 1}, staging_, count);
  machine_.contact.surroundings = &around;

  // A step of no length finds those that the effect never meant to show.
  std::fill_n(dts, pad_row(count), 0.0F);
  try_flashes(start, dts);
  const std::uint32_t stillborn = dead_among(0, count);
  if (stillborn != count) {
    for (std::uint32_t lane = 0; lane < count; ++lane)
      dts[lane] = has_lane(machine_.dead.lanes, lane) ? 0 : whole[lane] / 2;
    for (int halvings = 1; halvings <= kMostHalvings; ++halvings) {
      try_flashes(start, dts);
      if (dead_among(0, count) == stillborn) break;
      for (std::uint32_t lane = 0; lane < count; ++lane) {
        if (has_lane(machine_.dead.lanes, lane)) dts[lane] *= halvings < kMostHalvings ? 0.5F : 0;
      }
    }
    // What it has just survived may be all but its whole life, by when it has faded.
    for (float& dt : std::span(dts, count)) dt /= 2;
    try_flashes(start, dts);
  }
  take_lone_bounds(bounds);
  const std::uint32_t survivors = count - dead_among(0, count);
  move_survivors(staging_, 0);
  return {staging_, survivors};
}

}  // namespace mote::vm
