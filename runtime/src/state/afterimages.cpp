#include "runtime/src/state/afterimages.hpp"

#include <cstring>
#include <new>

#include "runtime/src/storage/poses.hpp"

namespace mote {
namespace {

constexpr std::size_t kFirstLines = 1024;

// Seconds. A world that has not been drawn for longer keeps only those of its latest update.
constexpr double kLongestWait = 0.25;

std::uint32_t lines_for(std::size_t bytes) {
  return static_cast<std::uint32_t>((bytes + vm::kCacheLine - 1) / vm::kCacheLine);
}

}  // namespace

Afterimages::Afterimages(std::uint64_t most_bytes, const Allocator& allocator)
    : allocator_(allocator), most_lines_(most_bytes / vm::kCacheLine) {
  reserve(kFirstLines);
}

bool Afterimages::reserve(std::size_t lines) {
  vm::Region storage(allocator_);
  const std::span<Afterimage> room = storage.reserve<Afterimage>(lines);
  if (room.empty()) return false;
  if (used_ != 0) std::memcpy(room.data(), room_.data(), used_ * sizeof(Afterimage));
  storage_ = std::move(storage);
  room_ = room;
  return true;
}

Afterimage* Afterimages::add(const Effect& effect, const Instance& instance,
                             const EmitterState& emitter, std::uint32_t count) {
  const vm::Emitter& code = effect.program.emitters[emitter.index];
  const std::size_t instance_bytes = effect.params_offset + sizeof(float) * instance.param_floats;
  const std::size_t emitter_bytes = EmitterState::kBytes + sizeof(vm::Counter) * code.counters +
                                    sizeof(float) * code.kept_uniforms;
  const std::uint32_t stride = vm::pad_row(count);
  const std::size_t floats = std::size_t{stride} * code.channel_count() + vm::kRowAlign;
  const std::uint32_t emitter_line = 1 + lines_for(instance_bytes);
  const std::uint32_t rows_line = emitter_line + lines_for(emitter_bytes);
  const std::uint32_t lines = rows_line + lines_for(sizeof(float) * floats);
  if (const std::size_t needed = used_ + lines; needed > room_.size()) {
    const std::uint64_t larger = std::min<std::uint64_t>(2 * needed, most_lines_);
    if (larger < needed || !reserve(static_cast<std::size_t>(larger))) return nullptr;
  }

  auto* const added = new (&room_[used_]) Afterimage{lines, emitter_line, rows_line, stride};
  used_ += lines;
  std::memcpy(static_cast<void*>(&added->instance()), &instance, instance_bytes);
  std::memcpy(static_cast<void*>(&added->emitter()), &emitter, emitter_bytes);
  std::fill_n(added->rows().first, floats, 0.0F);
  set_step_value(added->instance(), vm::StepValue::Dt, 0);  // so that it is drawn as it stands
  added->emitter().cohort = {};
  return added;
}

void Afterimages::forget(InstanceId instance) {
  for_each([&](Afterimage& each) {
    if (each.instance().id == instance) each.emitter().cohort.pages.live = 0;
  });
}

void Afterimages::forget_effect(std::uint32_t index) {
  for_each([&](Afterimage& each) {
    if (each.instance().effect == index) each.emitter().cohort.pages.live = 0;
  });
}

void Afterimages::note_frame(double lag) {
  shown_ = true;
  since_frame_ = 0;
  unseen_ = lag;
}

void Afterimages::begin_update() {
  if (since_frame_ > kLongestWait) unseen_ = 0;
  if (std::exchange(shown_, false) || since_frame_ > kLongestWait) clear();
}

void Afterimages::end_step(double dt) {
  since_frame_ += dt;
  unseen_ += dt;
}

}  // namespace mote
