// Something that the benchmark times, a frame at a time.
#pragma once

#include <cstddef>
#include <span>

#include "mote/records.hpp"

namespace mote::bench {

inline constexpr float kFrameSeconds = 1.0F / 60;

class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  virtual void update() = 0;
  virtual void fill() {}

  [[nodiscard]] virtual std::size_t live() const = 0;
  // Those of the latest fill, if it is a fountain's.
  [[nodiscard]] virtual std::span<const BillboardRecord> records() const { return {}; }
  // The most that it has used; 0 if that is not known.
  [[nodiscard]] virtual std::size_t memory_bytes() const { return 0; }
  // 0 unless it is a scene.
  [[nodiscard]] virtual std::size_t instances() const { return 0; }
};

}  // namespace mote::bench
