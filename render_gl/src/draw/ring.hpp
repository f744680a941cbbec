// The GL memory of the views in flight. Each view fills the next slot while the GPU reads the
// others, and a fence on each slot says when the GPU is done with it. WebGL needs none.
#pragma once

#include <memory>
#include <vector>

#include "render_gl/src/draw/material_table.hpp"
#include "render_gl/src/draw/stream_buffer.hpp"

namespace mote::gl {

struct Slot {
  Slot(const Api& api, bool may_persist, Staging* for_vertices, Staging* for_indices)
      : gl(api),
        vertices(api, may_persist, for_vertices),
        indices(api, may_persist, for_indices),
        materials(api) {}
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;
  ~Slot() {
    if (fence != nullptr) gl.DeleteSync(fence);
  }

  const Api& gl;
  StreamBuffer vertices;
  StreamBuffer indices;
  MaterialTable materials;
  GLsync fence = nullptr;
};

// Every call but the accessors may bind as a StreamBuffer does.
class Ring {
 public:
  // The settings must have been checked.
  Ring(const Api& gl, const GlSettings& settings);

  [[nodiscard]] bool ready() const { return ready_; }
  [[nodiscard]] Slot& slot() const { return *slots_.front(); }
  [[nodiscard]] std::size_t size() const { return slots_.size(); }
  [[nodiscard]] bool persistent() const;
  [[nodiscard]] std::uint64_t waits() const { return waits_; }

  // Moves on if the slot has been drawn from. If the GPU still reads the next, it adds one or
  // waits. False if GL fails.
  bool acquire();
  // After draws that read the slot.
  void fence();
  // Waits for those draws, so that the next view can take the same slot.
  void settle();

  // These grow every slot, so that the frames that follow find room. False if GL refuses this
  // one's.
  bool grow(StreamBuffer Slot::*buffer, std::size_t bytes);
  // Needs the neutral state.
  void fit_materials(std::size_t count);

 private:
  bool add_slot(std::size_t vertex_bytes, std::size_t index_bytes);
  [[nodiscard]] std::size_t most_slots(std::uint64_t bytes_each) const;

  const Api& gl_;
  bool may_persist_;
  std::optional<std::uint32_t> stated_;
  std::unique_ptr<Staging> vertex_staging_, index_staging_;  // null unless it is WebGL
  std::vector<std::unique_ptr<Slot>> slots_;  // this one, then the rest from the longest idle
  std::uint64_t waits_ = 0;
  bool drawn_from_ = false;
  bool ready_ = true;
};

}  // namespace mote::gl
