// Runs the draw streams of a frame's layers, sharing them among the world's threads.
#pragma once

#include "runtime/src/frame/layers.hpp"

namespace mote {

// Where a layer's records and keys go.
struct FillRange {
  std::span<std::byte> records;
  std::uint32_t* keys = nullptr;  // null unless they are to be sorted
  DepthRange depths;              // of the keys
};

class Filler {
 public:
  Filler(const WorldState& world, const vm::View& view, const Outlook& outlook)
      : world_(world), view_(view), outlook_(outlook) {}

  // `strip_vertices` has room for those of every layer.
  void begin(std::span<std::byte> strip_vertices, std::uint64_t frame_bytes);

  // Returns the number of the layer's records, which are there once `finish` has been called.
  std::size_t fill(const Layer& layer, const FillRange& range);
  void finish();

 private:
  struct Part {
    const Layer* layer;
    DrawnParticles particles;
    FillRange range;
  };

  // Returns the number of records, if they are a strip's.
  std::size_t run(Worker& worker, const Part& part, std::span<std::byte> strip_vertices) const;
  void prefetch(std::span<const Part> coming) const;

  const WorldState& world_;
  vm::View view_;
  const Outlook& outlook_;
  bool streams_ = false;
  std::span<std::byte> strip_vertices_;
  std::size_t strip_vertices_used_ = 0;
  std::array<Part, 256> parts_;
  std::size_t part_count_ = 0;
};

}  // namespace mote
