#include "runtime/src/scenery/colliders.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <utility>

#include "runtime/src/base/errors.hpp"
#include "runtime/src/base/fingerprint.hpp"

namespace mote {
namespace {

constexpr Error kStaleCollider = {ErrorCode::StaleHandle, "the collider was removed"};
constexpr Error kBadTransform =
    invalid("the collider's transform is not finite, or its rotation is zero");
constexpr vm::Box kEverywhere = {glm::dvec3(-vm::Bounds::kFar), glm::dvec3(vm::Bounds::kFar)};

constexpr std::uint32_t kFirstCapacity = 64;
constexpr std::uint32_t kMostColliders = 1 << 30;

// Room for every collider to come or go and then move, and for the game's own calls. Further boxes
// are joined to the last, which wakes more particles than it need. It does not depend on how far
// the lists have grown, which a snapshot does not hold.
constexpr std::uint32_t most_disturbances(std::uint32_t slots) { return 256 + 2 * slots; }

vm::Box box_of(const Colliders::Slot& slot) {
  if (slot.mesh != nullptr)
    return {slot.mesh->tree.box().low + slot.at.position,
            slot.mesh->tree.box().high + slot.at.position};
  if (slot.shape.plane) return kEverywhere;
  const glm::mat3 axes = glm::mat3_cast(slot.at.rotation);
  const glm::vec3 half = slot.shape.half;
  const glm::dvec3 reach = (glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y +
                            glm::abs(axes[2]) * half.z + slot.shape.rounding) *
                           1.0001F;
  return {slot.at.position - reach, slot.at.position + reach};
}

}  // namespace

Colliders::Colliders(std::uint32_t limit, const Coordinates& coordinates,
                     const Allocator& allocator)
    : coordinates_(coordinates),
      allocator_(allocator),
      limit_(limit != 0 ? limit : kMostColliders) {
  if (limit_ <= kMostColliders) reserve(limit != 0 ? limit : kFirstCapacity);
}

Colliders::~Colliders() {
  for (const Slot& slot : slots()) release(slot.mesh);
}

void Colliders::release(Mesh* mesh) {
  if (mesh == nullptr) return;
  mesh->~Mesh();
  vm::release(allocator_, mesh, sizeof(Mesh));
}

bool Colliders::reserve(std::uint32_t capacity) {
  Lists grown = {vm::Region(allocator_)};
  vm::Region& storage = grown.storage;
  grown.slots = storage.reserve<Slot>(capacity);
  grown.solids = storage.reserve<vm::SceneSolid>(capacity);
  grown.meshes = storage.reserve<vm::SceneMesh>(capacity);
  grown.changed = storage.reserve<std::uint32_t>(capacity);
  grown.is_changed = storage.reserve<bool>(capacity);
  grown.disturbed = storage.reserve<vm::Box>(most_disturbances(capacity));
  const vm::BoxTree solid_boxes(capacity, storage);
  const vm::BoxTree mesh_boxes(capacity, storage);
  const vm::BoxTree disturbed_boxes(most_disturbances(capacity), storage);
  if (storage.failed()) return false;

  std::uninitialized_copy_n(lists_.slots.begin(), touched_, grown.slots.begin());
  std::uninitialized_copy_n(lists_.disturbed.begin(), disturbed_count_, grown.disturbed.begin());
  lists_ = std::move(grown);
  scene_.solids = lists_.solids;
  scene_.meshes = lists_.meshes;
  scene_.solid_boxes = solid_boxes;
  scene_.mesh_boxes = mesh_boxes;
  scene_.disturbed = disturbed_boxes;
  stale_ = true;
  return true;
}

bool Colliders::make_room(std::uint32_t slots) {
  return slots <= lists_.slots.size() || reserve(std::bit_ceil(slots));
}

void Colliders::resize(std::uint32_t slots) {
  for (; touched_ < slots; ++touched_) new (&lists_.slots[touched_]) Slot;
  touched_ = slots;
  first_free_ = 0;
  stale_ = true;
}

void Colliders::mark_changed(std::uint32_t index) {
  stale_ = stale_ || index >= scene_.solid_boxes.size();
  if (!stale_ && !std::exchange(lists_.is_changed[index], true))
    lists_.changed[changed_count_++] = index;
}

Colliders::Slot* Colliders::find(ColliderId id) const {
  if (id.index >= touched_) return nullptr;
  Slot& slot = lists_.slots[id.index];
  return slot.in_use() && slot.generation == id.generation ? &slot : nullptr;
}

Result<ColliderId> Colliders::take_slot(const Slot& contents) {
  while (first_free_ < touched_ && lists_.slots[first_free_].in_use()) ++first_free_;
  const std::uint32_t index = first_free_;
  if (index == limit_ || !make_room(index + 1)) {
    release(contents.mesh);
    return Error{ErrorCode::OutOfMemory, index == limit_
                                             ? "no room for another collider; raise max_colliders"
                                             : "the allocator refused the collider's memory"};
  }
  if (index == touched_) new (&lists_.slots[touched_++]) Slot;
  Slot& slot = lists_.slots[index];
  slot = {slot.generation + 1, contents.mesh, contents.shape, contents.at, contents.at};
  mark_changed(index);
  disturb(box_of(slot));
  return ColliderId{index, slot.generation};
}

Result<ColliderId> Colliders::add(const Collider& collider) {
  if (!is_usable(collider.transform)) return kBadTransform;
  if (!is_usable(collider.size + collider.radius + collider.length) ||
      std::min({collider.size.x, collider.size.y, collider.size.z, collider.radius,
                collider.length}) < 0)
    return invalid("the collider's size, radius or length is negative or not finite");
  vm::Solid shape = {.plane = collider.shape == ColliderShape::Plane, .tag = collider.tag};
  if (collider.shape == ColliderShape::Box) {
    shape.half = glm::abs(coordinates_.own_vector(collider.size)) / 2.0;
  } else {
    shape.rounding = coordinates_.own_length(collider.radius);
  }
  if (collider.shape == ColliderShape::Capsule)
    shape.half.y = coordinates_.own_length(collider.length) / 2;
  return take_slot({.shape = shape, .at = coordinates_.own_transform(collider.transform)});
}

Result<ColliderId> Colliders::add(const MeshCollider& mesh) {
  const std::size_t corners = mesh.indices.empty() ? mesh.vertices.size() : mesh.indices.size();

  if (corners == 0 || corners % 3 != 0 || corners / 3 > 0x7FFFFFFF)
    return invalid("the mesh is not one or more whole triangles");
  if (!is_usable(mesh.position)) return kBadTransform;
  if (!std::ranges::all_of(mesh.vertices,
                           [](const glm::vec3& vertex) { return is_usable(vertex); }))
    return invalid("a vertex of the mesh is not finite");
  if (!mesh.indices.empty() && std::ranges::max(mesh.indices) >= mesh.vertices.size())
    return invalid("an index of the mesh is past its last vertex");

  Mesh built = {vm::Region(allocator_)};
  const std::span<vm::Triangle> triangles = built.storage.make<vm::Triangle>(corners / 3);
  Fingerprint fingerprint;
  for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
    const glm::vec3 vertex = coordinates_.own_vector(
        mesh.vertices[mesh.indices.empty() ? corner : mesh.indices[corner]]);
    triangles[corner / 3].corners[corner % 3] = vertex;
    triangles[corner / 3].index = static_cast<std::uint32_t>(corner / 3);
    fingerprint.add(vertex);
  }
  built.tree = vm::TriangleTree(triangles, built.storage);
  built.fingerprint = fingerprint.value();
  void* block = built.storage.failed() ? nullptr : vm::allocate(allocator_, sizeof(Mesh));
  if (block == nullptr)
    return Error{ErrorCode::OutOfMemory, "the allocator refused the mesh's memory"};
  return take_slot({.mesh = new (block) Mesh(std::move(built)),
                    .shape = {.tag = mesh.tag},
                    .at = {coordinates_.own_point(mesh.position)}});
}

Status Colliders::move(ColliderId id, const Transform& transform) {
  Slot* slot = find(id);
  if (slot == nullptr) return kStaleCollider;
  if (slot->mesh != nullptr) return invalid("a mesh is static; remove it and add it again");
  if (!is_usable(transform)) return kBadTransform;
  slot->destination = coordinates_.own_transform(transform);
  mark_changed(id.index);
  return {};
}

Status Colliders::remove(ColliderId id) {
  Slot* slot = find(id);
  if (slot == nullptr) return kStaleCollider;
  disturb(box_of(*slot));
  release(std::exchange(slot->mesh, nullptr));
  ++slot->generation;
  first_free_ = std::min(first_free_, id.index);
  mark_changed(id.index);
  return {};
}

void Colliders::set_callback(const SweepCallback& callback) {
  if (callback.sweep == callback_.sweep && callback.user == callback_.user) return;
  callback_ = callback;
  const auto ask = [](void* user, std::span<const Sweep> sweeps, std::span<SweepHit> hits) {
    static_cast<const Colliders*>(user)->ask_game(sweeps, hits);
  };
  scene_.callback = callback.sweep != nullptr ? SweepCallback{ask, this} : SweepCallback{};
  disturb(kEverywhere);
}

void Colliders::ask_game(std::span<const Sweep> sweeps, std::span<SweepHit> hits) const {
  std::array<Sweep, vm::kSweepBatch> converted;
  std::ranges::transform(sweeps, converted.begin(), [&](const Sweep& sweep) {
    return Sweep{coordinates_.game_point(sweep.from), coordinates_.game_point(sweep.to),
                 static_cast<float>(sweep.radius * coordinates_.units)};
  });
  callback_.sweep(callback_.user, {converted.data(), sweeps.size()}, hits);
  for (SweepHit& hit : hits) {
    hit.normal = coordinates_.own_direction(hit.normal);
    hit.velocity = coordinates_.own_vector(hit.velocity);
    hit.depth = coordinates_.own_length(hit.depth);
  }
}

void Colliders::disturb(const vm::Box& box) {
  if (disturbed_count_ < most_disturbances(touched_))
    new (&lists_.disturbed[disturbed_count_++]) vm::Box;
  vm::Box& last = lists_.disturbed[disturbed_count_ - 1];
  last = last.with(box);
}

// Returns whether the next step must look at the slot again.
bool Colliders::advance(std::uint32_t index, double share) {
  Slot& slot = lists_.slots[index];
  vm::Box solid_box;
  vm::Box mesh_box;
  bool on_its_way = false;
  if (slot.mesh != nullptr) {
    lists_.meshes[index] = {&slot.mesh->tree, slot.at.position, slot.shape.tag};
    mesh_box = vm::search_box(lists_.meshes[index]);
  } else if (slot.in_use()) {
    const vm::Box before = box_of(slot);
    const Transform start = std::exchange(slot.at, toward(slot.at, slot.destination, share));
    const vm::Box after = box_of(slot);
    vm::SceneSolid& solid = lists_.solids[index] = {
        slot.shape, slot.at.position, slot.at.position - start.position, before.with(after)};
    solid.shape.axes = glm::mat3_cast(slot.at.rotation);
    solid_box = vm::search_box(solid, after);
    if (start != slot.at) disturb(solid.box);
    on_its_way = start != slot.destination;
  }
  scene_.solid_boxes.set(index, solid_box);
  scene_.mesh_boxes.set(index, mesh_box);
  return on_its_way;
}

void Colliders::begin_step(double share) {
  if (std::exchange(stale_, false)) {
    // The trees have room to spare, so that adding one more seldom leads here.
    const auto room = static_cast<std::uint32_t>(
        std::min<std::size_t>(std::bit_ceil(touched_), lists_.slots.size()));
    scene_.solid_boxes.reset(room);
    scene_.mesh_boxes.reset(room);
    std::fill_n(lists_.is_changed.begin(), room, false);
    changed_count_ = 0;
    for (std::uint32_t index = 0; index < touched_; ++index) mark_changed(index);
  }
  const std::span<std::uint32_t> changed = lists_.changed.first(std::exchange(changed_count_, 0));
  std::ranges::sort(changed);  // as after a restore
  for (const std::uint32_t index : changed) {
    lists_.is_changed[index] = advance(index, share);
    if (lists_.is_changed[index]) lists_.changed[changed_count_++] = index;
  }
  scene_.solid_boxes.settle();
  scene_.mesh_boxes.settle();

  scene_.disturbed.reset(disturbed_count_);
  for (std::uint32_t index = 0; index < disturbed_count_; ++index)
    scene_.disturbed.set(index, lists_.disturbed[index]);
  scene_.disturbed.settle();
}

}  // namespace mote
