#include "bench/contenders.hpp"

#include <vector>

#include "bench/fused_fountain.hpp"
#include "mote/world.hpp"
#include "tools/failure.hpp"
#include "tools/files.hpp"

namespace mote::bench {
namespace {

// Starts on a cache line, as mapped GL memory does.
class VertexMemory {
 public:
  explicit VertexMemory(float rate)
      : lines_(static_cast<std::size_t>(rate * 2 + 1024) * sizeof(BillboardRecord) / 64) {}

  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(lines_)); }
  BillboardRecord* records() { return reinterpret_cast<BillboardRecord*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };
  std::vector<Line> lines_;
};

class Fused : public Contender {
 public:
  Fused(Isa isa, float rate) : fountain_(isa, rate), vertices_(rate) {}

  void update() override { fountain_.update(kFrameSeconds); }
  std::span<const BillboardRecord> fill() override {
    fountain_.fill(vertices_.records());
    return {vertices_.records(), fountain_.live()};
  }
  [[nodiscard]] std::size_t particle_bytes() const override {
    return 4 * std::size_t{FusedFountain::Channels};
  }

 private:
  FusedFountain fountain_;
  VertexMemory vertices_;
};

class Interpreted : public Contender {
 public:
  Interpreted(Isa isa, float rate, const std::string& workload)
      : world_({.memory_limit = 256 << 20, .isa = isa}),
        effect_(
            tools::required(world_.load(tools::read_effect(MOTE_WORKLOADS "/" + workload, {})))),
        vertices_(rate),
        frame_({.sort_bytes = 2 * vertices_.bytes().size()}) {
    tools::require(world_.set(world_.play(effect_), "rate", rate));
  }

  void update() override { world_.update(kFrameSeconds); }
  std::span<const BillboardRecord> fill() override {
    return {vertices_.records(),
            world_.build(camera_, {vertices_.bytes()}, frame_, {.cull = false}).drawn};
  }
  [[nodiscard]] std::size_t particle_bytes() const override {
    return world_.emitter_info(effect_, 0)->particle_bytes;
  }

 private:
  World world_;
  EffectId effect_;
  VertexMemory vertices_;
  Frame frame_;
  Camera camera_ = Camera::look_at({6, 0, 14}, {0, 1, 0}, {});  // level with the fused loop's
};

}  // namespace

std::unique_ptr<Contender> make_fused(Isa isa, float rate) {
  return std::make_unique<Fused>(isa, rate);
}

std::unique_ptr<Contender> make_interpreted(Isa isa, float rate, const std::string& workload) {
  return std::make_unique<Interpreted>(isa, rate, workload);
}

}  // namespace mote::bench
