// The tints that a frame shows, and the copies of its materials that carry them.
#pragma once

#include <glm/vec4.hpp>

#include "runtime/src/frame/draw_stream.hpp"

namespace mote {

struct Afterimage;
struct WorldState;

class ShownTints {
 public:
  ShownTints(const WorldState& world, const Outlook& outlook);

  [[nodiscard]] glm::vec4 of(const Instance& instance) const;
  // Its instance's while that lives.
  [[nodiscard]] glm::vec4 of(Afterimage& afterimage) const;
  [[nodiscard]] glm::vec4 of(const DrawnParticles& particles) const;

  // Null if it has ended.
  [[nodiscard]] const Instance* instance_of(Afterimage& afterimage) const;

 private:
  const WorldState& world_;
  double lag_;  // the world's seconds
};

// Finds the copies that a frame has made, by a hash of their tints.
class TintedMaterials {
 public:
  void clear() { is_empty_ = true; }

  // The place in `listed` of copies of `plain` that have this tint, or 0. `links` is as long as
  // that list may be.
  [[nodiscard]] std::uint16_t find(std::span<const Material> listed,
                                   std::span<const std::uint16_t> links,
                                   std::span<const Material> plain, const glm::vec4& tint) const;
  // Copies `plain` to `place` in `listed`, and on.
  void add(std::span<Material> listed, std::span<std::uint16_t> links, std::uint16_t place,
           std::span<const Material> plain, const glm::vec4& tint);

 private:
  static constexpr int kHashBits = 12;
  static std::size_t hash(std::size_t plain_place, const glm::vec4& tint);

  // The latest copy with each hash, which links to the one before. No copy is at 0, since its plain
  // material comes first. They are set by the first `add`.
  std::array<std::uint16_t, 1 << kHashBits> latest_;
  bool is_empty_ = true;
};

}  // namespace mote
