#include "render_gl/src/draw/ring.hpp"

#include <algorithm>
#include <utility>

namespace mote::gl {
namespace {

// What the settings do not state starts at these.
constexpr std::uint32_t kFirstSlots = 3;
constexpr std::size_t kFirstVertexBytes = 4 << 20;
constexpr std::size_t kFirstIndexBytes = 1 << 20;
constexpr std::size_t kFirstMaterials = 1024;

// A program that outruns its GPU has to wait somewhere. These are three frames of eight views that
// each have a shadow map.
constexpr std::uint64_t kMostSlots = 48;
constexpr std::uint64_t kMostRingBytes = 1 << 30;

constexpr GLuint64 kPatience = 60'000'000'000;  // ns; a software renderer can be that slow

}  // namespace

Ring::Ring(const Api& gl, const GlSettings& settings)
    : gl_(gl), may_persist_(settings.allow_persistent_mapping), stated_(settings.buffers) {
  if (gl.web) {
    vertex_staging_ = std::make_unique<Staging>(gl, GL_ARRAY_BUFFER);
    index_staging_ = std::make_unique<Staging>(gl, GL_ELEMENT_ARRAY_BUFFER);
  }
  const std::size_t limit = settings.frame.growth_limit;
  while (ready_ && slots_.size() < stated_.value_or(kFirstSlots)) {
    ready_ = add_slot(settings.vertex_bytes.value_or(std::min(kFirstVertexBytes, limit)),
                      settings.index_bytes.value_or(std::min(kFirstIndexBytes, limit)));
  }
  for (const auto& each : slots_)
    each->materials.grow(settings.frame.max_materials.value_or(kFirstMaterials));
}

bool Ring::persistent() const {
  return std::ranges::all_of(slots_, [](const auto& each) { return each->vertices.persistent(); });
}

bool Ring::add_slot(std::size_t vertex_bytes, std::size_t index_bytes) {
  auto fresh =
      std::make_unique<Slot>(gl_, may_persist_, vertex_staging_.get(), index_staging_.get());
  if (!fresh->vertices.grow(vertex_bytes) || !fresh->indices.grow(index_bytes)) return false;
  slots_.insert(slots_.begin(), std::move(fresh));
  return true;
}

std::size_t Ring::most_slots(std::uint64_t bytes_each) const {
  return stated_.value_or(static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(kMostRingBytes / (bytes_each + 1), kFirstSlots, kMostSlots)));
}

bool Ring::acquire() {
  if (std::exchange(drawn_from_, false))
    std::rotate(slots_.begin(), slots_.begin() + 1, slots_.end());
  Slot& next = slot();
  if (next.fence == nullptr) return true;
  // A fence that is never flushed may never be passed.
  GLenum state = gl_.ClientWaitSync(next.fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
  if (state == GL_TIMEOUT_EXPIRED) {
    if (size() < most_slots(std::uint64_t{next.vertices.size()} + next.indices.size()) &&
        add_slot(next.vertices.size(), next.indices.size()))
      return true;
    ++waits_;
    state = gl_.ClientWaitSync(next.fence, GL_SYNC_FLUSH_COMMANDS_BIT, kPatience);
  }
  if (state == GL_TIMEOUT_EXPIRED) return false;
  gl_.DeleteSync(std::exchange(next.fence, nullptr));
  return state != GL_WAIT_FAILED;
}

void Ring::fence() {
  drawn_from_ = true;
  if (gl_.web) return;
  gl_.DeleteSync(std::exchange(slot().fence, gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
}

void Ring::settle() {
  if (gl_.web ||
      gl_.ClientWaitSync(slot().fence, GL_SYNC_FLUSH_COMMANDS_BIT, kPatience) == GL_TIMEOUT_EXPIRED)
    return;
  gl_.DeleteSync(std::exchange(slot().fence, nullptr));
  drawn_from_ = false;
}

bool Ring::grow(StreamBuffer Slot::*buffer, std::size_t bytes) {
  if (!(slot().*buffer).grow(bytes)) return false;
  slots_.resize(
      std::min(size(), most_slots(std::uint64_t{slot().vertices.size()} + slot().indices.size())));
  for (const auto& each : slots_) ((*each).*buffer).grow(bytes);
  return true;
}

void Ring::fit_materials(std::size_t count) {
  // A slot that was added has none yet.
  if (count <= slot().materials.capacity()) return;
  for (const auto& each : slots_)
    each->materials.grow(std::max(count + count / 2, kFirstMaterials));
}

}  // namespace mote::gl
