// What one view draws: a list of header blocks, each describing a range of mapped memory.
// A renderer for any graphics API needs only this and the headers that it includes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "mote/allocator.hpp"
#include "mote/camera.hpp"
#include "mote/handles.hpp"
#include "mote/material.hpp"
#include "mote/records.hpp"
#include "mote/result.hpp"

namespace mote {

// A texture's name, hashed (64-bit FNV-1a), so that a renderer need not compare strings.
enum class TextureId : std::uint64_t {};

constexpr TextureId texture_id(std::string_view name) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return TextureId{hash};
}

struct FrameTexture {
  TextureId id{};
  std::string_view name;  // for messages; of a long one, the last 128 bytes
};

// Where a frame is built. Both are written in runs of whole records and never read, so they may be
// mapped GPU memory. They must start on a 4-byte boundary; one that does not is left unused. Only
// ribbons, trails and beams need indices.
struct FrameMemory {
  std::span<std::byte> vertices;
  std::span<std::byte> indices;
};

inline constexpr std::size_t kMaxBlockTextures = 8;

// One draw call. Blocks are drawn in order, with the depth test on and depth writes off.
struct HeaderBlock {
  const HeaderBlock* next = nullptr;
  RecordKind kind = RecordKind::Billboard;
  std::size_t offset = 0;  // bytes to the first record: in the indices for Strip, else the vertices
  std::size_t count = 0;   // records
  BlendFunction blend;
  // Those that its records' materials use, by their place in the frame's list.
  std::array<std::uint16_t, kMaxBlockTextures> textures{};
  std::uint8_t texture_count = 0;

  std::uint16_t material = 0;       // Billboard: that of every record
  std::size_t mesh_offset = 0;      // Mesh: bytes to the first MeshVertex in the vertices
  std::uint32_t mesh_vertices = 0;  // Mesh
  bool two_sided = true;            // if not, triangles that face away are left out
};

// How well a frame fitted its memory. It counts records: quads, meshes and segments of strips.
struct FrameReport {
  std::uint64_t drawn = 0;
  std::uint64_t culled = 0;    // out of view
  std::uint64_t skipped = 0;   // left out for lack of memory or room in the frame; farthest first
  std::uint64_t unsorted = 0;  // drawn oldest first, for lack of `sort_bytes`
  std::uint64_t lights_skipped = 0;  // the weakest, beyond `max_lights`
  std::size_t blocks = 0;
  std::size_t vertex_bytes = 0;  // used
  std::size_t index_bytes = 0;
  // What everything in view would take.
  std::uint64_t vertex_bytes_needed = 0;
  std::uint64_t index_bytes_needed = 0;
  std::uint64_t sort_bytes_needed = 0;
  std::uint64_t layers_needed = 0;
};

struct FrameSettings {
  std::size_t max_blocks = 4096;
  std::size_t max_layers = 16384;    // in view; a layer is one drawing op of one playing emitter
  std::size_t max_materials = 1024;  // at most 65,536
  std::size_t max_lights = 256;
  std::size_t sort_bytes = 8 << 20;  // a sorted record takes its own size and 12 more
  Allocator allocator;
};

struct BuildOptions {
  bool cull = true;           // leaves out emitters and lights that are beside or behind the view
  bool casters_only = false;  // for a shadow map: only what casts a shadow, in no order
  std::optional<std::span<const RoomId>> rooms;  // those that the view sees; by default all
  // With a fixed tick: how far from the last step but one to the last, from 0 to 1. By default the
  // share of a tick that `update` has in hand.
  std::optional<float> blend;
};

// In world units, along the camera's forward axis.
struct DepthRange {
  float nearest = -3e38F;
  float farthest = 3e38F;
};

// Owns all that it lists, which lasts until it is built again. It holds no reference to the world,
// so one thread can draw it while another updates, or builds another Frame.
class Frame {
 public:
  // Allocates the arena. If that fails, every record is reported as skipped.
  explicit Frame(const FrameSettings& settings = {});
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  // Fails if the allocator refused the arena, or has only one of its functions.
  [[nodiscard]] Status status() const;

  // The blocks in the order of drawing, as a linked list or as an array.
  [[nodiscard]] const HeaderBlock* first() const { return first_; }
  [[nodiscard]] std::span<const HeaderBlock> blocks() const { return {first_, report_.blocks}; }
  [[nodiscard]] std::span<const Material> materials() const { return materials_; }
  [[nodiscard]] std::span<const FrameTexture> textures() const { return textures_; }
  // Those that reach into the view, strongest at the camera first. Positions are from the camera,
  // in the world's axes.
  [[nodiscard]] std::span<const PointLight> lights() const { return lights_; }
  [[nodiscard]] const Camera& camera() const { return camera_; }
  // Turns the records' vectors, which are right-handed with Y up, into the world's axes.
  [[nodiscard]] const glm::mat3& axes() const { return axes_; }
  // Holds all that is in view.
  [[nodiscard]] DepthRange depths() const { return depths_; }
  [[nodiscard]] const FrameReport& report() const { return report_; }

 private:
  friend class FrameWriter;

  struct FrameArena* arena_ = nullptr;
  Allocator allocator_;
  const HeaderBlock* first_ = nullptr;
  std::span<Material> materials_;
  std::span<FrameTexture> textures_;
  std::span<PointLight> lights_;
  Camera camera_;
  glm::mat3 axes_{1};
  DepthRange depths_;
  FrameReport report_;
};

}  // namespace mote
