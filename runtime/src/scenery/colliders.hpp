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

  Colliders(std::uint32_t capacity, const Coordinates& coordinates, const Allocator& allocator);
  Colliders(const Colliders&) = delete;
  Colliders& operator=(const Colliders&) = delete;
  ~Colliders();

  [[nodiscard]] bool ready() const { return !storage_.failed(); }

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
  [[nodiscard]] std::span<Slot> slots() const { return slots_.first(touched_); }
  [[nodiscard]] std::size_t capacity() const { return slots_.size(); }
  [[nodiscard]] std::span<const vm::Box> disturbed() const {
    return {disturbed_.data(), disturbed_count_};
  }
  void resize(std::uint32_t slots);

 private:
  Result<ColliderId> take_slot(const Slot& contents);
  [[nodiscard]] Slot* find(ColliderId id) const;
  void release(Mesh* mesh);
  void ask_game(std::span<const Sweep> sweeps, std::span<SweepHit> hits) const;

  const Coordinates& coordinates_;
  Allocator allocator_;
  vm::Region storage_;
  std::span<Slot> slots_;
  std::uint32_t touched_ = 0;
  std::span<vm::SceneSolid> solids_;
  std::span<vm::SceneMesh> meshes_;
  std::array<vm::Box, vm::kMaxDisturbances> disturbed_;
  std::size_t disturbed_count_ = 0;
  SweepCallback callback_;
  vm::CollisionScene scene_;
  bool stale_ = false;  // the scene's lists must be made again
};

}  // namespace mote
