// What one view draws: a list of header blocks, each describing a range of vertex memory.
// A renderer for any graphics API needs only this and <mote/records.hpp>.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "mote/allocator.hpp"
#include "mote/camera.hpp"
#include "mote/records.hpp"

namespace mote {

// A texture's name, hashed (64-bit FNV-1a), so that a renderer need not compare strings.
enum class TextureId : std::uint64_t {};

constexpr TextureId texture_id(std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return TextureId{hash};
}

// One draw call.
struct HeaderBlock {
  const HeaderBlock* next = nullptr;  // to be drawn after this one
  RecordKind kind = RecordKind::Billboard;
  std::size_t offset = 0;  // bytes from the start of the vertex memory to the first record
  std::size_t count = 0;   // records
  TextureId texture{};
  Blend blend = Blend::Alpha;
};

// How well a frame fitted its memory.
struct FrameReport {
  std::uint64_t drawn = 0;         // particles
  std::uint64_t skipped = 0;       // particles left out for lack of vertex memory or header blocks
  std::size_t vertex_bytes = 0;    // written
  std::uint64_t bytes_needed = 0;  // what all the particles would have taken
  std::size_t blocks = 0;
};

struct FrameSettings {
  std::size_t max_blocks = 4096;
  Allocator allocator;
};

// Owns its header blocks, which last until it is built again. It holds no reference to the world,
// so one thread can draw it while another updates.
class Frame {
 public:
  // Allocates the arena. If the allocator refuses, every particle is reported as skipped.
  explicit Frame(const FrameSettings& settings = {});
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  [[nodiscard]] const HeaderBlock* first() const { return report_.blocks == 0 ? nullptr : blocks_; }
  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] const FrameReport& report() const { return report_; }

 private:
  friend class FrameBuilder;

  FrameSettings settings_;
  HeaderBlock* blocks_ = nullptr;
  Camera camera_;
  FrameReport report_;
};

}  // namespace mote
