// Things that simulate and fill the same fountain.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "mote/isa.hpp"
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
  // Returns the records that it wrote, one for each live particle.
  virtual std::span<const BillboardRecord> fill() = 0;
  [[nodiscard]] virtual std::size_t particle_bytes() const = 0;
};

// The fountain holds 1.5 × `rate` particles.
std::unique_ptr<Contender> make_fused(Isa isa, float rate);
// `workload` is a file in workloads/. Throws std::runtime_error.
std::unique_ptr<Contender> make_interpreted(Isa isa, float rate, const std::string& workload);

}  // namespace mote::bench
