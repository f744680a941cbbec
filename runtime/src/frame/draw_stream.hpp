// Runs an emitter's draw stream for some of its segments, at the end of the latest step or part of
// the way through it.
#pragma once

#include "runtime/src/world_state.hpp"

namespace mote {

// Where and when a view looks from.
struct Outlook {
  glm::dvec3 origin{0};  // what is drawn is relative to this
  double units = 1;      // in a metre
  float lateness = 0;    // the share of the latest step that has yet to be shown
};

// Consecutive particles of one segment, and where they are drawn.
struct DrawnParticles {
  EmitterState* emitter = nullptr;
  Instance* instance = nullptr;
  vm::Placement placement;
  // They are in `rows` if that is set, and else go on from the start of `page`.
  float* rows = nullptr;
  std::uint32_t stride_or_page = 0;
  std::uint32_t count = 0;

  [[nodiscard]] vm::Block page() const { return vm::Block{stride_or_page}; }
};

// The segment's particles that had been born by the moment that is shown.
DrawnParticles drawn_particles(const WorldState& world, Instance& instance, EmitterState& emitter,
                               const Segment& segment, const Outlook& outlook);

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
  DrawRun(const WorldState& world, Worker& worker, const Effect& effect, std::uint16_t emitter)
      : world_(world), worker_(worker), effect_(effect), emitter_(emitter) {}

  void add(const DrawnParticles& particles) {
    worker_.members[count_] = member_of(effect_, *particles.instance, *particles.emitter);
    worker_.shown[count_++] = {
        particles.placement, {particles.rows, particles.stride_or_page}, particles.count};
    first_page_ = particles.rows == nullptr ? particles.page() : vm::Block::None;
    looks_back_ = looks_back_ || particles.placement.lag > 0;
  }

  // Returns the members' results, and is then empty. `upcoming` is to prefetch.
  std::span<const vm::Shown> draw(const vm::DrawTarget& target,
                                  std::span<const std::byte> upcoming = {});

 private:
  void look_back();

  const WorldState& world_;
  Worker& worker_;
  const Effect& effect_;
  std::uint16_t emitter_;
  std::size_t count_ = 0;
  vm::Block first_page_ = vm::Block::None;
  bool looks_back_ = false;
};

}  // namespace mote
