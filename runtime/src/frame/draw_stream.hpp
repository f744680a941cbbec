// Runs an emitter's draw stream for some of its cohorts, at the end of the latest step or part of
// the way through it.
#pragma once

#include "runtime/src/base/workers.hpp"
#include "runtime/src/storage/poses.hpp"

namespace mote {

// Where and when a view looks from.
struct Outlook {
  glm::dvec3 origin{0};  // what is drawn is relative to this
  double units = 1;      // in a metre
  float lateness = 0;    // the share of the latest step that has yet to be shown
};

// Those of the cohort that were born in the last `lag` seconds of its step.
std::uint32_t count_unborn(const vm::Pools& pools, const vm::Emitter& code, const Cohort& cohort,
                           float lag);

// What has the tint of some particles, unless that is white and opaque.
enum class TintSource : std::uint8_t { None, Instance, Afterimage };

// Consecutive particles of one cohort, and where they are drawn.
struct DrawnParticles {
  EmitterState* emitter;
  Instance* instance;
  // They are in `rows` if that is set, and else go on from the start of `page`.
  float* rows;
  std::uint32_t stride_or_page;
  std::uint32_t count;
  vm::Placement placement;
  float reach;  // of the largest, from its position; in the view's units
  TintSource tint;
  std::uint16_t tinted_material;  // in the frame's list, once one of their ops has its copies

  [[nodiscard]] vm::Block page() const { return vm::Block{stride_or_page}; }

  // To those that had been born by the moment that is shown.
  void set(const vm::Pools& pools, const vm::Emitter& code, Instance& own_instance,
           EmitterState& own_emitter, const Cohort& cohort, const Outlook& outlook,
           TintSource own_tint = TintSource::None) {
    tint = own_tint;
    tinted_material = 0;
    emitter = &own_emitter;
    instance = &own_instance;
    const float lag = placement.lag =
        outlook.lateness > 0
            ? outlook.lateness * step_value(instance->step_values(0), vm::StepValue::Dt)
            : 0;
    const glm::dvec3 offset = (drawn_origin(*instance, code, lag) - outlook.origin) * outlook.units;
    for (glm::length_t axis = 0; axis < 3; ++axis)
      placement.offset[axis] = static_cast<float>(offset[axis]);
    placement.scale = static_cast<float>(instance->space.scale * outlook.units);
    reach = cohort.bounds.reach * placement.scale;
    count = cohort.pages.live;
    if (lag > 0 && code.saved_channels != 0) count -= count_unborn(pools, code, cohort, lag);
    vm::Rows found = {nullptr, static_cast<std::uint32_t>(cohort.pages.first)};
    if (cohort.shares()) {
      found = shared_rows(pools, cohort);
    } else if (cohort.pages.first == cohort.pages.last && cohort.has_memory()) {
      found = vm::page_rows(pools, *pools.get<vm::Page>(cohort.pages.first));
    }
    rows = found.first;
    stride_or_page = found.stride;
  }
};

// The lanes of one run of a draw stream so far.
class DrawLanes {
 public:
  [[nodiscard]] bool empty() const { return members_ == 0; }
  [[nodiscard]] std::uint32_t lanes() const { return lanes_; }

  // Whether they can run with those before. A long stretch of one page is best read where it is.
  [[nodiscard]] bool takes(const vm::Emitter& code, const DrawnParticles& more) const {
    return empty() || (code.joins && more.rows != nullptr && end_ != nullptr &&
                       members_ < vm::kMaxMembers && lanes_ + more.count <= code.lanes + kSpare &&
                       (more.rows == end_ || !unbroken_ || 2 * lanes_ < code.lanes) &&
                       lanes_ + more.count <= vm::kMaxPageLanes);
  }
  void add(const DrawnParticles& more) {
    unbroken_ = empty() || (unbroken_ && more.rows == end_);
    end_ = more.rows != nullptr ? more.rows + more.count : nullptr;
    lanes_ += more.count;
    ++members_;
  }

 private:
  static constexpr std::uint32_t kSpare = vm::kRowAlign - 1;  // that a shared page may have more

  const float* end_ = nullptr;
  std::uint32_t members_ = 0;
  std::uint32_t lanes_ = 0;
  bool unbroken_ = true;
};

// One run, for particles that a DrawLanes takes. It uses the worker's scratch.
class DrawRun {
 public:
  DrawRun(const vm::Pools& pools, Worker& worker, const Effect& effect, std::uint16_t emitter)
      : pools_(pools), worker_(worker), effect_(effect), emitter_(emitter) {}

  void add(const DrawnParticles& particles) {
    set_member(worker_.members[count_], effect_, emitter_, *particles.instance, *particles.emitter);
    instances_[count_] = particles.instance;
    vm::Shown& shown = worker_.shown[count_++];
    shown.placement = particles.placement;
    shown.rows.first = particles.rows;
    shown.rows.stride = particles.stride_or_page;
    shown.count = particles.count;
    shown.segments = 0;
    first_page_ = particles.rows == nullptr ? particles.page() : vm::Block::None;
    looks_back_ = looks_back_ || particles.placement.lag > 0;
  }

  // Returns the members' results, and is then empty. `upcoming` is to prefetch.
  std::span<const vm::Shown> draw(const vm::DrawTarget& target,
                                  std::span<const std::byte> upcoming = {});

 private:
  void look_back();

  const vm::Pools& pools_;
  Worker& worker_;
  const Effect& effect_;
  std::uint16_t emitter_;
  std::array<const Instance*, vm::kMaxMembers> instances_;
  std::size_t count_ = 0;
  vm::Block first_page_ = vm::Block::None;
  bool looks_back_ = false;
};

}  // namespace mote
