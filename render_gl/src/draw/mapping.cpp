#include "render_gl/src/draw/mapping.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace mote::gl {
namespace {

constexpr Error kUnmappable = {ErrorCode::Graphics, "GL could not map a buffer"};

std::size_t most_bytes(std::optional<std::size_t> stated, const GlSettings& settings) {
  constexpr std::size_t kLargestBuffer = 0x7FFFFFFF;  // a GLsizeiptr may have 32 bits
  return stated.value_or(std::min(settings.frame.growth_limit, kLargestBuffer));
}

bool starts(std::span<std::byte> whole, std::span<std::byte> part) {
  return part.empty() || (part.data() == whole.data() && part.size() <= whole.size());
}

}  // namespace

Mapping::Mapping(Ring& ring, PackedImages& images, const GlSettings& settings)
    : ring_(ring),
      images_(images),
      vertices_{&Slot::vertices, most_bytes(settings.vertex_bytes, settings)},
      indices_{&Slot::indices, most_bytes(settings.index_bytes, settings)} {}

Result<FrameMemory> Mapping::open() {
  frame_ = nullptr;
  images_.begin_view();
  open_ = ring_.acquire() && ring_.slot().vertices.map() && ring_.slot().indices.map();
  if (!open_) return kUnmappable;
  return FrameMemory{ring_.slot().vertices.mapped(), ring_.slot().indices.mapped(), this};
}

bool Mapping::begin(const Frame& frame, const FrameMemory& memory) {
  if (!open_ || !starts(ring_.slot().vertices.mapped(), memory.vertices) ||
      !starts(ring_.slot().indices.mapped(), memory.indices)) {
    if (frame_ == &frame) frame_ = nullptr;
    return false;
  }
  frame_ = &frame;
  vertices_.spilled.reset();
  indices_.spilled.reset();
  return true;
}

std::span<std::byte> Mapping::spill(Part& part, std::uint64_t bytes) {
  part.spilled_bytes = static_cast<std::size_t>(std::min<std::uint64_t>(bytes, part.most));
  if (part.spilled_bytes <= (ring_.slot().*part.buffer).size()) return {};
  part.spilled.reset(new (std::nothrow) std::byte[part.spilled_bytes]);
  return {part.spilled.get(), part.spilled != nullptr ? part.spilled_bytes : 0};
}

Status Mapping::check(const Frame& frame) const {
  const auto refusal = [](const char* cause) { return Error{ErrorCode::InvalidArgument, cause}; };
  if (frame.host() == nullptr) return refusal("the frame was not built into the memory from map");
  if (frame.host() != this) return refusal("the frame was built for another renderer");
  if (&frame == frame_) return {};
  return refusal(frame_ == nullptr
                     ? "the frame was not built between the latest map and its first submit"
                     : "another frame was built into the latest map's memory");
}

Status Mapping::hand_over(Part& part, std::size_t written) {
  StreamBuffer& buffer = ring_.slot().*part.buffer;
  if (const auto spilled = std::move(part.spilled)) {
    const std::size_t needed = part.spilled_bytes;
    if (!ring_.grow(part.buffer, std::min(needed + needed / 2, part.most)) &&
        !ring_.grow(part.buffer, needed)) {
      part.most = std::max(needed / 2, buffer.size());  // so that later frames show what fits
      buffer.unmap(0);
      return Error{ErrorCode::OutOfMemory, "GL refused a larger buffer"};
    }
    if (!buffer.map()) return kUnmappable;
    std::memcpy(buffer.mapped().data(), spilled.get(), written);
  }
  if (!buffer.unmap(written)) return Error{ErrorCode::Graphics, "GL lost a buffer's contents"};
  return {};
}

Status Mapping::close(const FrameReport& report) {
  open_ = false;
  const Status vertices = hand_over(vertices_, report.vertex_bytes);
  const Status indices = hand_over(indices_, report.index_bytes);
  if (!vertices || !indices) frame_ = nullptr;
  return vertices ? indices : vertices;
}

}  // namespace mote::gl
