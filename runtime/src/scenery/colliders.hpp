// The game's colliders, and the CollisionScene that they make for each step.
#pragma once

#include "mote/result.hpp"
#include "mote/scenery.hpp"
#include "runtime/src/base/coordinates.hpp"
#include "vm/src/collision/scene.hpp"

namespace mote {

class Colliders {
 public:
  struct Mesh {
    vm::Region storage;
    vm::TriangleTree tree;
    std::uint64_t fingerprint = 0;
  };

  struct Slot {
    std::uint32_t generation = 0;  // odd while it is in use
    Mesh* mesh = nullptr;
    vm::Solid shape;  // if it has no mesh; the tag serves both
    Transform at;     // at the end of the latest step
    Transform destination;

    [[nodiscard]] bool in_use() const { return generation % 2 != 0; }
  };

  // With a `limit` of 0 it takes more memory as colliders are added.
  Colliders(std::uint32_t limit, const Coordinates& coordinates, const Allocator& allocator);
  Colliders(const Colliders&) = delete;
  Colliders& operator=(const Colliders&) = delete;
  ~Colliders();

  [[nodiscard]] bool ready() const { return !lists_.slots.empty(); }

  // These take the game's coordinates, and check them.
  Result<ColliderId> add(const Collider& collider);
  Result<ColliderId> add(const MeshCollider& mesh);
  Status move(ColliderId id, const Transform& transform);
  Status remove(ColliderId id);
  void set_callback(const SweepCallback& callback);

  void disturb(const vm::Box& box);

  // Takes each collider `share` of the way to its destination.
  void begin_step(double share);
  void end_step() { disturbed_count_ = 0; }
  // Makes the scene agree with the slots, for a step in which nothing moves.
  void hold_still() { begin_step(0); }
  [[nodiscard]] const vm::CollisionScene& scene() const { return scene_; }

  // For snapshots.
  [[nodiscard]] std::span<Slot> slots() const { return lists_.slots.first(touched_); }
  [[nodiscard]] std::uint32_t limit() const { return limit_; }
  [[nodiscard]] std::span<const vm::Box> disturbed() const {
    return lists_.disturbed.first(disturbed_count_);
  }
  // For so many slots, up to the limit. False if the allocator refuses, which changes nothing.
  [[nodiscard]] bool make_room(std::uint32_t slots);
  // There must be room. The caller may then change any slot.
  void resize(std::uint32_t slots);

 private:
  // All but the last have an element for each slot.
  struct Lists {
    vm::Region storage;
    std::span<Slot> slots;
    std::span<vm::SceneSolid> solids;
    std::span<vm::SceneMesh> meshes;
    std::span<std::uint32_t> changed;  // the slots that the next step must look at
    std::span<bool> is_changed;
    std::span<vm::Box> disturbed;
  };

  bool reserve(std::uint32_t capacity);
  void mark_changed(std::uint32_t index);
  bool advance(std::uint32_t index, double share);
  Result<ColliderId> take_slot(const Slot& contents);
  [[nodiscard]] Slot* find(ColliderId id) const;
  void release(Mesh* mesh);
  void ask_game(std::span<const Sweep> sweeps, std::span<SweepHit> hits) const;

  const Coordinates& coordinates_;
  Allocator allocator_;
  std::uint32_t limit_;
  Lists lists_;
  std::uint32_t touched_ = 0;     // slots that have ever been in use
  std::uint32_t first_free_ = 0;  // no slot before it is free
  std::uint32_t changed_count_ = 0;
  std::uint32_t disturbed_count_ = 0;
  SweepCallback callback_;
  vm::CollisionScene scene_;
  bool stale_ = false;  // the scene must be made again from all the slots
};

}  // namespace mote
