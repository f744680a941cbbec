#include "runtime/src/scenery/colliders.hpp"

#include <algorithm>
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

Colliders::Colliders(std::uint32_t capacity, const Coordinates& coordinates,
                     const Allocator& allocator)
    : coordinates_(coordinates),
      allocator_(allocator),
      storage_(allocator),
      slots_(storage_.reserve<Slot>(capacity)),
      solids_(storage_.reserve<vm::SceneSolid>(capacity)),
      meshes_(storage_.reserve<vm::SceneMesh>(capacity)) {}

Colliders::~Colliders() {
  for (const Slot& slot : slots()) release(slot.mesh);
}

void Colliders::release(Mesh* mesh) {
  if (mesh == nullptr) return;
  mesh->~Mesh();
  vm::release(allocator_, mesh, sizeof(Mesh));
}

void Colliders::resize(std::uint32_t slots) {
  for (; touched_ < slots; ++touched_) new (&slots_[touched_]) Slot;
  touched_ = slots;
  stale_ = true;
}

Colliders::Slot* Colliders::find(ColliderId id) const {
  return id.index < touched_ && slots_[id.index].in_use() &&
                 slots_[id.index].generation == id.generation
             ? &slots_[id.index]
             : nullptr;
}

Result<ColliderId> Colliders::take_slot(const Slot& contents) {
  const auto index = static_cast<std::uint32_t>(std::ranges::find(slots(), false, &Slot::in_use) -
                                                slots().begin());
  if (index == slots_.size()) {
    release(contents.mesh);
    return Error{ErrorCode::OutOfMemory, "no room for another collider; raise max_colliders"};
  }
  resize(std::max(touched_, index + 1));
  Slot& slot = slots_[index];
  slot = {slot.generation + 1, contents.mesh, contents.shape, contents.at, contents.at};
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
  stale_ = true;
  return {};
}

Status Colliders::remove(ColliderId id) {
  Slot* slot = find(id);
  if (slot == nullptr) return kStaleCollider;
  disturb(box_of(*slot));
  release(std::exchange(slot->mesh, nullptr));
  ++slot->generation;
  stale_ = true;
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
  if (disturbed_count_ < disturbed_.size()) disturbed_[disturbed_count_++] = {};
  disturbed_[disturbed_count_ - 1] = disturbed_[disturbed_count_ - 1].with(box);
}

void Colliders::begin_step(double share) {
  if (std::exchange(stale_, false)) {
    std::size_t solids = 0;
    std::size_t meshes = 0;
    for (Slot& slot : slots()) {
      if (slot.mesh != nullptr)
        meshes_[meshes++] = {&slot.mesh->tree, slot.at.position, slot.shape.tag};
      if (slot.mesh != nullptr || !slot.in_use()) continue;
      const vm::Box before = box_of(slot);
      const Transform start = std::exchange(slot.at, toward(slot.at, slot.destination, share));
      vm::SceneSolid& solid =
          solids_[solids++] = {slot.shape, slot.at.position, slot.at.position - start.position,
                               before.with(box_of(slot))};
      solid.shape.axes = glm::mat3_cast(slot.at.rotation);
      if (start != slot.at) disturb(solid.box);
      stale_ = stale_ || start != slot.destination;
    }
    scene_.solids = solids_.first(solids);
    scene_.meshes = meshes_.first(meshes);
  }
  scene_.disturbed = disturbed();
}

}  // namespace mote
