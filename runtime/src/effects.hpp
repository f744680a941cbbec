// The effects that a world has loaded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "mote/frame.hpp"
#include "mote/handles.hpp"
#include "mote/particle.hpp"
#include "mote/result.hpp"
#include "runtime/src/warnings.hpp"
#include "vm/src/drawing.hpp"

namespace mote {

// What the runtime works out once about a drawing op.
struct DrawPlan : vm::Drawing {
  TextureId texture_id{};
  bool commutes = false;  // its blend gives the same picture in any order

  // Its place in the frame that was built last.
  std::uint64_t build = 0;
  std::uint16_t material = 0;
  std::uint16_t texture = 0;
  bool listed = false;  // false if the frame had no room for its materials
  bool mesh_counted = false;
  bool mesh_granted = false;
  std::size_t mesh_offset = 0;
};

// The same about an emitter.
struct EmitterPlan {
  std::uint32_t key = 0;  // from its name, so that adding an emitter reshuffles no other
  std::span<DrawPlan> drawings;
  std::span<const vm::Instruction*> lights;
  bool hidden = false;
};

struct Effect {
  vm::Program program;  // its storage holds the two spans below as well
  std::span<EmitterPlan> plans;
  // Each thread counts by itself: one for each emitter, and one more to keep the threads apart.
  std::span<ParticleCounts> counts;
  Warned warned;

  [[nodiscard]] ParticleCounts* counts_of(std::size_t thread) const {
    return &counts[thread * (program.emitters.size() + 1)];
  }
  [[nodiscard]] ParticleCounts total(std::size_t emitter) const;
};

// The place among an effect's Params, attach points or emitters of the one that has this name.
template <class Named>
std::optional<std::uint32_t> index_of(std::span<Named> items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  if (found == items.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - items.begin());
}

void add_counts(ParticleCounts& total, const Effect& effect);

Result<Effect> make_effect(vm::Program program, std::size_t threads);

class Effects {
 public:
  explicit Effects(const Allocator& allocator) : allocator_(allocator) {}
  Effects(const Effects&) = delete;
  Effects& operator=(const Effects&) = delete;
  ~Effects();

  Result<EffectId> add(Effect effect);
  // Puts `effect` in the place of the one at `index`, which must have no particles.
  void replace(std::uint32_t index, Effect effect);
  // The effect must have no instances.
  void remove(EffectId id);

  // Null for a stale handle.
  [[nodiscard]] Effect* find(EffectId id) const {
    const bool current = id.index < slots_.size() && slots_[id.index].generation == id.generation;
    return current ? slots_[id.index].effect : nullptr;
  }
  [[nodiscard]] Effect& at(std::uint32_t index) const { return *slots_[index].effect; }

  // For snapshots: an index may have no effect.
  [[nodiscard]] std::uint32_t slot_count() const {
    return static_cast<std::uint32_t>(slots_.size());
  }
  [[nodiscard]] Effect* in_slot(std::uint32_t index) const {
    return index < slots_.size() ? slots_[index].effect : nullptr;
  }
  ParticleCounts& unloaded_counts() { return unloaded_; }

  // Over every effect that has ever been loaded.
  [[nodiscard]] ParticleCounts total_counts() const;

 private:
  struct Slot {
    Effect* effect = nullptr;
    std::uint32_t generation = 0;
  };
  bool grow();

  Allocator allocator_;
  vm::Region slot_storage_;
  std::span<Slot> slots_;
  ParticleCounts unloaded_;
};

}  // namespace mote
