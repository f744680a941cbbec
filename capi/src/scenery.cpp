// The functions of <mote/c/scenery.h>.
#include <cstddef>

#include "capi/src/objects.hpp"

namespace mote::c {
namespace {

static_assert(MOTE_SHAPE_BOX == static_cast<int>(ColliderShape::Box));
static_assert(sizeof(mote_sweep) == sizeof(Sweep) &&
              offsetof(mote_sweep, radius) == offsetof(Sweep, radius));
static_assert(sizeof(mote_sweep_hit) == sizeof(SweepHit) &&
              offsetof(mote_sweep_hit, tag) == offsetof(SweepHit, tag));

Result<Room> convert(const mote_room& given) {
  if (lacks(given.planes, given.plane_count)) return kNullList;
  Room room = {glm::make_vec3(given.low), glm::make_vec3(given.high),
               vectors_from<glm::dvec4>(given.planes, given.plane_count)};
  take_unless_zero(room.max_particles, given.max_particles);
  return room;
}

Result<Portal> convert(const mote_portal& given) {
  if (lacks(given.corners, given.corner_count)) return kNullList;
  return Portal{given.first, given.second,
                vectors_from<glm::dvec3>(given.corners, given.corner_count)};
}

Result<View> convert(const mote_view& given) { return from_c(given); }

template <class Given, class Own>
Status convert_all(const Given* items, std::span<Own> converted) {
  if (lacks(items, converted.size())) return kNullList;
  for (std::size_t index = 0; index < converted.size(); ++index) {
    const Result<Given> given = read(items, index);
    const Result<Own> own = given ? convert(*given) : given.error();
    if (!own) return own.error();
    converted[index] = *own;
  }
  return {};
}

Result<ForceVolume> force_from(const mote_force_volume* volume) {
  const Result<mote_force_volume> given = read(volume);
  if (!given) return given.error();
  ForceVolume own = {.transform = from_c(given->transform),
                     .radius = given->radius,
                     .size = glm::make_vec3(given->size),
                     .push = glm::make_vec3(given->push),
                     .outward = given->outward,
                     .swirl = given->swirl,
                     .wind = glm::make_vec3(given->wind)};
  if ((given->flags & MOTE_FORCE_NO_FALLOFF) != 0) {
    if (given->falloff != 0)
      return Error{ErrorCode::InvalidArgument, "a force cannot have both a falloff and none"};
    own.falloff = 0;
  }
  take_unless_zero(own.falloff, given->falloff);
  take_unless_zero(own.duration, given->duration);
  return own;
}

void forward_sweeps(void* user, std::span<const Sweep> sweeps, std::span<SweepHit> hits) {
  const mote_world& world = *static_cast<mote_world*>(user);
  world.sweep(world.sweep_user, reinterpret_cast<const mote_sweep*>(sweeps.data()),
              reinterpret_cast<mote_sweep_hit*>(hits.data()), sweeps.size());
}

}  // namespace

}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

mote_code mote_add_collider(mote_world* world, const mote_shape* shape, mote_collider* collider) {
  if (any_null(world, shape)) return null_pointer();
  const Result<mote_shape> given = read(shape);
  if (!given) return code_of(given);
  if (given->kind > MOTE_SHAPE_BOX) return invalid("there is no such shape");
  return give(world->world.add_collider({static_cast<ColliderShape>(given->kind),
                                         from_c(given->transform), given->radius, given->length,
                                         glm::make_vec3(given->size), given->tag}),
              collider);
}

mote_code mote_add_mesh(mote_world* world, const mote_mesh* mesh, mote_collider* collider) {
  if (any_null(world, mesh)) return null_pointer();
  const Result<mote_mesh> given = read(mesh);
  if (!given) return code_of(given);
  if (lacks(given->vertices, given->vertex_count) || lacks(given->indices, given->index_count))
    return code_of(kNullList);
  return give(world->world.add_mesh({vectors_from<glm::vec3>(given->vertices, given->vertex_count),
                                     {given->indices, given->index_count},
                                     glm::make_vec3(given->position),
                                     given->tag}),
              collider);
}

mote_code mote_move_collider(mote_world* world, mote_collider collider,
                             const mote_transform* transform) {
  if (any_null(world, transform)) return null_pointer();
  return code_of(world->world.move(handle_from<ColliderId>(collider), from_c(*transform)));
}

mote_code mote_remove_collider(mote_world* world, mote_collider collider) {
  if (world == nullptr) return null_pointer();
  return code_of(world->world.remove(handle_from<ColliderId>(collider)));
}

mote_code mote_set_sweep_callback(mote_world* world, mote_sweep_callback callback, void* user) {
  if (world == nullptr) return null_pointer();
  world->sweep = callback;
  world->sweep_user = user;
  return code_of(
      world->world.set_sweep_callback({callback != nullptr ? forward_sweeps : nullptr, world}));
}

mote_code mote_disturb(mote_world* world, const double* low, const double* high) {
  if (any_null(world, low, high)) return null_pointer();
  return code_of(world->world.disturb(glm::make_vec3(low), glm::make_vec3(high)));
}

mote_code mote_set_wind(mote_world* world, const float* velocity) {
  if (any_null(world, velocity)) return null_pointer();
  return code_of(world->world.set_wind(glm::make_vec3(velocity)));
}

mote_code mote_get_wind(const mote_world* world, float* velocity) {
  if (any_null(world, velocity)) return null_pointer();
  const glm::vec3 wind = world->world.wind();
  std::memcpy(velocity, &wind, sizeof wind);
  return MOTE_OK;
}

mote_code mote_add_force(mote_world* world, const mote_force_volume* volume, mote_force* force) {
  if (any_null(world, volume)) return null_pointer();
  const Result<ForceVolume> own = force_from(volume);
  return give(own ? world->world.add_force(*own) : own.error(), force);
}

mote_code mote_set_force(mote_world* world, mote_force force, const mote_force_volume* volume) {
  if (any_null(world, volume)) return null_pointer();
  const Result<ForceVolume> own = force_from(volume);
  return own ? code_of(world->world.set_force(handle_from<ForceId>(force), *own)) : code_of(own);
}

mote_code mote_remove_force(mote_world* world, mote_force force) {
  if (world == nullptr) return null_pointer();
  return code_of(world->world.remove(handle_from<ForceId>(force)));
}

mote_code mote_set_rooms(mote_world* world, const mote_room* rooms, size_t room_count,
                         const mote_portal* portals, size_t portal_count) {
  if (world == nullptr) return null_pointer();
  if (room_count > kMaxRooms || portal_count > kMaxPortals)
    return invalid("a world takes at most 4,096 rooms and 65,535 portals");
  vm::Region storage(world->allocator);
  const std::span<Room> own_rooms = storage.make<Room>(room_count);
  const std::span<Portal> own_portals = storage.make<Portal>(portal_count);
  if (storage.failed()) return out_of_memory();
  Status status = convert_all(rooms, own_rooms);
  if (status) status = convert_all(portals, own_portals);
  return code_of(status ? world->world.set_rooms(own_rooms, own_portals) : status);
}

mote_code mote_set_views(mote_world* world, const mote_view* views, size_t count) {
  if (world == nullptr) return null_pointer();
  std::array<View, World::kMaxViews> storage;
  if (count > storage.size()) return invalid("a world takes at most 8 views");
  const std::span<View> own(storage.data(), count);
  const Status status = convert_all(views, own);
  return code_of(status ? world->world.set_views(std::span<const View>(own)) : status);
}
