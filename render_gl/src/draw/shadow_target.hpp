// The framebuffer that shadows are drawn into.
#pragma once

#include "render_gl/src/gl/gl_api.hpp"

namespace mote::gl {

class ShadowTarget {
 public:
  // Needs the neutral state, as does `begin`. Both bind its framebuffer. A size of 0 makes none.
  ShadowTarget(const Api& gl, std::uint32_t size);
  ShadowTarget(const ShadowTarget&) = delete;
  ShadowTarget& operator=(const ShadowTarget&) = delete;
  ~ShadowTarget();

  [[nodiscard]] bool ready() const { return map_.texture != 0; }
  // For drawing, with its whole viewport.
  void bind() const;
  // Lets all the light through, and fits the map to the frame.
  void begin(const Frame& casters);
  [[nodiscard]] const ShadowMap& map() const { return map_; }

 private:
  void clear() const;

  const Api& gl_;
  GLsizei size_;
  GLuint framebuffer_ = 0;
  ShadowMap map_;
};

}  // namespace mote::gl
