// Runs the Light ops of what a view sees, and keeps the strongest lights for its frame.
#pragma once

#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/view_volume.hpp"

namespace mote {

class FrameWriter;

struct LightCandidate {
  PointLight light;
  std::uint64_t rank;  // the least is the strongest at the camera, or of equals, came first
};

class LightGatherer : private vm::LightSink {
 public:
  LightGatherer(const vm::Pools& pools, Worker& worker, const ViewVolume& volume,
                FrameWriter& writer, bool cull);
  LightGatherer(const LightGatherer&) = delete;
  LightGatherer& operator=(const LightGatherer&) = delete;
  ~LightGatherer() = default;

  // Those of one emitter that come one after another are run together.
  void add(const Effect& effect, std::size_t emitter, const DrawnParticles& particles);
  // Lists them in the frame.
  void finish();

 private:
  void run_lights();
  void keep(const PointLight& light, float strength);
  void keep_strongest();

  const vm::Pools& pools_;
  Worker& worker_;
  FrameWriter& writer_;
  std::array<glm::vec4, 5> sides_;
  const Effect* effect_ = nullptr;
  std::uint16_t emitter_ = 0;
  DrawLanes lanes_;
  std::array<DrawnParticles, vm::kMaxMembers> waiting_;
  std::size_t waiting_count_ = 0;
  std::span<LightCandidate> room_;  // for twice as many as the frame has
  std::size_t kept_ = 0;
  std::uint32_t arrivals_ = 0;
};

}  // namespace mote
