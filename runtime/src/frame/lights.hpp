// Runs the Light ops of what a view sees, and keeps the strongest lights for its frame.
#pragma once

#include "runtime/src/frame/arena.hpp"

namespace mote {

class FrameWriter;

class LightGatherer : private vm::LightSink {
 public:
  LightGatherer(const vm::Pools& pools, const Workers& workers, const ViewVolume& volume,
                FrameWriter& writer, bool cull);
  LightGatherer(const LightGatherer&) = delete;
  LightGatherer& operator=(const LightGatherer&) = delete;
  ~LightGatherer() = default;

  // Those of one emitter that come one after another are run together.
  void add(const Effect& effect, std::size_t emitter, const DrawnParticles& particles,
           const glm::vec4& own_tint);
  // Lists them in the frame.
  void finish();

 private:
  // A kernel may read a vector's length past the last lane.
  using TintRows = std::array<std::array<float, vm::kMaxPageLanes + vm::kRowAlign>, 4>;

  void run_lights();
  void spread_tints(TintRows& rows);
  void keep(const PointLight& light, float strength);
  void fit();

  const vm::Pools& pools_;
  const Workers& workers_;
  FrameWriter& writer_;
  std::array<glm::vec4, 5> sides_;
  const Effect* effect_ = nullptr;
  std::uint16_t emitter_ = 0;
  DrawLanes lanes_;
  std::array<DrawnParticles, vm::kMaxMembers> waiting_;
  std::array<glm::vec4, vm::kMaxMembers> waiting_tints_;
  bool mixes_tints_ = false;
  std::size_t waiting_count_ = 0;
  Growing<LightArrays>& room_;
  std::size_t kept_ = 0;
};

}  // namespace mote
