// The particle world that a game holds.
//
//     mote::World world({.memory_limit = 16 << 20});
//     auto sparks = world.load(bytes);
//     auto fx = world.play(*sparks, {.position = muzzle});
//     world.update(dt);
//
// Units are metres and seconds, in right-handed axes with Y up. One thread at a time may use a
// world; two worlds share nothing. Only the constructor and `load` allocate, unless the world was
// made with `grow_on_demand`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <span>
#include <string_view>

#include "mote/allocator.hpp"
#include "mote/frame.hpp"
#include "mote/isa.hpp"
#include "mote/particle.hpp"
#include "mote/result.hpp"

namespace mote {

// Names something that may have gone. A stale or default-made handle is refused, never misread.
template <class Tag>
struct Handle {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;  // 0 in a null handle

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(Handle, Handle) = default;
};
using EffectId = Handle<struct EffectTag>;
using InstanceId = Handle<struct InstanceTag>;

struct WorldSettings {
  // Bytes for instances, emitters and particles, with their bookkeeping. Never exceeded: a birth
  // that does not fit is dropped and counted. Loaded effects and scratch are apart from it.
  std::uint64_t memory_limit = 64 << 20;
  // Takes that memory as it is needed, so `play` and `update` may allocate. It is kept until the
  // world is destroyed.
  bool grow_on_demand = false;
  // Scratch bytes for one step's births before they are made: 64 for each Spawn or Burst that
  // fires, and about 80 to 200 for each particle that emits. Births beyond it are dropped and
  // counted. 0 means a quarter of `memory_limit`, and 256 KiB at least.
  std::size_t birth_log_bytes = 0;
  std::uint64_t seed = 0;
  Isa isa = Isa::Best;
  Allocator allocator;
};

struct PlayOptions {
  glm::dvec3 position{0};
  // Makes the instance's randomness depend on this alone. By default it comes from the world's
  // seed and the number of earlier plays.
  std::optional<std::uint64_t> seed;
};

struct WorldStats {
  ParticleCounts particles;  // since the world was made
  std::uint32_t instances = 0;
  std::uint64_t plays_refused = 0;
  std::uint64_t memory_used = 0;  // bytes of `memory_limit`
  std::uint64_t memory_peak = 0;
};

// Names are borrowed from the effect, and last until it is unloaded.
struct EmitterInfo {
  std::string_view name;
  std::string_view texture;  // of its first drawing op; empty if it draws nothing
  std::uint32_t particle_bytes = 0;
  ParticleCounts counts;  // over all the effect's instances, since it was loaded
};

struct ParamInfo {
  std::string_view name;
  std::uint32_t width = 1;  // floats
  glm::vec4 value{0};       // the default
  glm::vec4 min{0};
  glm::vec4 max{0};
};

struct EffectInfo {
  std::string_view name;
  std::uint32_t emitters = 0;
  std::uint32_t params = 0;
  std::uint32_t textures = 0;  // one for each way that it draws, so a name may come twice
  float duration = 0;          // seconds; infinite if it states none
  bool loop = false;
};

class World {
 public:
  explicit World(const WorldSettings& settings = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  // Fails if the allocator refused the world's memory or `isa` is not available. Every other call
  // on such a world fails too, or returns nothing.
  [[nodiscard]] Status status() const { return status_; }

  // Verifies and copies a compiled effect.
  Result<EffectId> load(std::span<const std::byte> bytes);
  // Kills its instances.
  Status unload(EffectId effect);

  // Starts an instance, whose time runs from the start of the next `update`. It ends by itself when
  // it has no births to come and no live particles. Returns a null handle on failure.
  InstanceId play(EffectId effect, const PlayOptions& options = {});
  // Why the latest `play` that failed did so.
  [[nodiscard]] Error last_play_error() const;

  // Ends the instance's own births, and lets the living and their children finish.
  Status stop(InstanceId instance);
  // Ends the instance and its particles at once.
  Status kill(InstanceId instance);
  [[nodiscard]] bool alive(InstanceId instance) const;

  // The instance travels to `position` in a straight line over the next `update`.
  Status move(InstanceId instance, const glm::dvec3& position);

  // Sets a Param from the next `update` on, held within its min and max. Give one float for each
  // component, or one for them all. Fails on an unknown name or a value that is not finite.
  Status set(InstanceId instance, std::string_view name, std::span<const float> value);
  Status set(InstanceId instance, std::string_view name, float value) {
    return set(instance, name, std::span(&value, 1));
  }
  template <glm::length_t Width, class T, glm::qualifier Q>
  Status set(InstanceId instance, std::string_view name, const glm::vec<Width, T, Q>& value) {
    const glm::vec<Width, float, Q> floats(value);
    return set(instance, name, std::span<const float>(&floats.x, Width));
  }

  // States the views that `Spawn per="screenArea"` measures against, until the next call. With
  // none, it gives its full rate. Fails on more than kMaxViews.
  static constexpr std::size_t kMaxViews = 8;
  Status set_views(std::span<const Camera> views);

  // Advances every instance by `dt` seconds. Refuses a dt that is negative, NaN or over an hour.
  Status update(double dt);

  // Culls and sorts for one view, writes the records into `memory`, and lists the ranges in
  // `frame`. What does not fit is left out and reported. It never simulates, so call it once for
  // each view.
  const FrameReport& build(const Camera& camera, const FrameMemory& memory, Frame& frame,
                           const BuildOptions& options = {});

  // Calls `visit(instance, emitter index, particle)` for each live particle: by instance in order
  // of play, then by emitter, then in order of birth. `visit` must not call the world.
  template <class Visit>
  void for_each_particle(Visit visit) {
    visit_particles(&visit, [](void* user, InstanceId instance, std::uint32_t emitter,
                               const Particle& particle) {
      (*static_cast<Visit*>(user))(instance, emitter, particle);
    });
  }

  // A hash of what `for_each_particle` gives. The same effects, seed and calls give the same hash
  // on every instruction set.
  std::uint64_t state_hash();

  [[nodiscard]] WorldStats stats() const;
  [[nodiscard]] Isa isa() const;  // the one in use; never Best in a working world
  Result<EffectInfo> effect_info(EffectId effect) const;
  Result<EmitterInfo> emitter_info(EffectId effect, std::uint32_t index) const;
  Result<ParamInfo> param_info(EffectId effect, std::uint32_t index) const;
  Result<std::string_view> texture_name(EffectId effect, std::uint32_t index) const;

 private:
  using ParticleVisitor = void (*)(void*, InstanceId, std::uint32_t, const Particle&);
  void visit_particles(void* user, ParticleVisitor visit);

  struct WorldState* state_ = nullptr;  // null unless `status_` is success
  Status status_;
};

}  // namespace mote
