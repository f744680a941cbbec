// The functions of <mote/c/queries.h>.
#include "capi/src/objects.hpp"

namespace mote::c {
namespace {

mote_code write_counts(const ParticleCounts& own, mote_counts* counts) {
  return write({.live = own.live,
                .born = own.born,
                .died = own.died,
                .dropped = own.dropped,
                .non_finite = own.non_finite,
                .evicted = own.evicted,
                .roomless = own.roomless,
                .lost_to_memory = own.lost_to(DropCause::Memory),
                .lost_to_birth_log = own.lost_to(DropCause::BirthLog),
                .lost_to_capacity = own.lost_to(DropCause::Capacity),
                .lost_to_budget = own.lost_to(DropCause::Budget),
                .lost_to_room_cap = own.lost_to(DropCause::RoomCap)},
               counts);
}

template <class T>
mote_code write_value(const Result<T>& own, T* wanted) {
  if (own) *wanted = *own;
  return code_of(own);
}

mote_code write_bounds(const Result<std::optional<WorldBox>>& own, double* low, double* high) {
  if (!own) return code_of(own);
  const WorldBox box = own->value_or(WorldBox{glm::dvec3(kEndless), glm::dvec3(-kEndless)});
  std::memcpy(low, &box.low, sizeof box.low);
  std::memcpy(high, &box.high, sizeof box.high);
  return MOTE_OK;
}

mote_code write_name(const mote_world* world, mote_effect effect,
                     std::span<const std::string_view> EffectInfo::*list, std::uint32_t index,
                     mote_text* name) {
  if (any_null(world, name)) return null_pointer();
  const Result<EffectInfo> own = world->world.effect_info(effect_from(effect));
  if (!own) return code_of(own);
  const std::span<const std::string_view> names = (*own).*list;
  if (index >= names.size()) return no_such_index();
  *name = to_c(names[index]);
  return MOTE_OK;
}

// What World::for_each_particle takes.
auto forwarding_to(void (*visit)(void* user, const mote_particle* particle), void* user) {
  return [visit, user](InstanceId instance, std::uint32_t emitter, const Particle& own) {
    mote_particle given = {.struct_size = sizeof given,
                           .emitter = emitter,
                           .instance = to_c(instance),
                           .age = own.age,
                           .size = own.size};
    copy_to(given.position, own.position);
    copy_to(given.velocity, own.velocity);
    copy_to(given.color, own.color);
    visit(user, &given);
  };
}

}  // namespace

}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

mote_code mote_get_stats(const mote_world* world, mote_stats* stats) {
  if (world == nullptr) return null_pointer();
  const WorldStats own = world->world.stats();
  return write({.isa = static_cast<std::uint32_t>(world->world.isa()),
                .instances = own.instances,
                .asleep = own.asleep,
                .finished = static_cast<std::uint32_t>(world->world.finished().size()),
                .hits = static_cast<std::uint32_t>(world->world.hits().size()),
                .memory_used = own.memory_used,
                .memory_peak = own.memory_peak,
                .plays_refused = own.plays_refused,
                .hits_dropped = own.hits_dropped,
                .time_dropped = own.time_dropped,
                .finished_dropped = own.finished_dropped,
                .catching_up = own.catching_up,
                .events = world->world.events().size(),
                .events_dropped = own.events_dropped},
               stats);
}

mote_code mote_get_counts(const mote_world* world, mote_counts* counts) {
  return world != nullptr ? write_counts(world->world.stats().particles, counts) : null_pointer();
}

mote_code mote_get_effect_counts(const mote_world* world, mote_effect effect, mote_counts* counts) {
  if (world == nullptr) return null_pointer();
  const Result<EffectInfo> own = world->world.effect_info(effect_from(effect));
  return own ? write_counts(own->counts, counts) : code_of(own);
}

mote_code mote_get_emitter_counts(const mote_world* world, mote_effect effect, uint32_t index,
                                  mote_counts* counts) {
  if (world == nullptr) return null_pointer();
  const Result<EmitterInfo> own = world->world.emitter_info(effect_from(effect), index);
  return own ? write_counts(own->counts, counts) : code_of(own);
}

mote_code mote_get_particles_in(const mote_world* world, uint16_t room, uint64_t* live) {
  if (any_null(world, live)) return null_pointer();
  return write_value(world->world.particles_in(room), live);
}

mote_code mote_get_finished(const mote_world* world, uint32_t index, mote_instance* instance) {
  if (any_null(world, instance)) return null_pointer();
  if (index >= world->world.finished().size()) return no_such_index();
  *instance = to_c(world->world.finished()[index]);
  return MOTE_OK;
}

mote_code mote_get_hit(const mote_world* world, uint32_t index, mote_hit* hit) {
  if (world == nullptr) return null_pointer();
  if (index >= world->world.hits().size()) return no_such_index();
  const Hit& own = world->world.hits()[index];
  mote_hit given = {.emitter = own.emitter,
                    .instance = to_c(own.instance),
                    .speed = own.speed,
                    .ago = own.ago,
                    .tag = own.tag};
  copy_to(given.position, own.position);
  copy_to(given.normal, own.normal);
  return write(given, hit);
}

mote_code mote_get_event(const mote_world* world, uint32_t index, mote_event* event) {
  if (world == nullptr) return null_pointer();
  if (index >= world->world.events().size()) return no_such_index();
  const Event& own = world->world.events()[index];
  mote_event given = {.emitter = own.emitter,
                      .instance = to_c(own.instance),
                      .particle = own.particle,
                      .value = own.value,
                      .ago = own.ago,
                      .repeat = truth(own.repeat),
                      .name = to_c(own.name)};
  copy_to(given.position, own.position);
  copy_to(given.velocity, own.velocity);
  copy_to(given.normal, own.normal);
  return write(given, event);
}

mote_code mote_get_effect_info(const mote_world* world, mote_effect effect,
                               mote_effect_info* info) {
  if (world == nullptr) return null_pointer();
  const Result<EffectInfo> own = world->world.effect_info(effect_from(effect));
  if (!own) return code_of(own);
  return write({.emitters = own->emitters,
                .params = own->params,
                .textures = own->textures,
                .duration = own->duration,
                .loop = truth(own->loop),
                .name = to_c(own->name),
                .triggers = static_cast<std::uint32_t>(own->triggers.size()),
                .shapes = static_cast<std::uint32_t>(own->shapes.size()),
                .events = static_cast<std::uint32_t>(own->events.size())},
               info);
}

mote_code mote_get_emitter_info(const mote_world* world, mote_effect effect, uint32_t index,
                                mote_emitter_info* info) {
  if (world == nullptr) return null_pointer();
  const Result<EmitterInfo> own = world->world.emitter_info(effect_from(effect), index);
  if (!own) return code_of(own);
  return write({.particle_bytes = own->particle_bytes,
                .hidden = truth(own->hidden),
                .name = to_c(own->name),
                .receives = truth(own->receives),
                .min_quality = own->min_quality},
               info);
}

mote_code mote_get_param_info(const mote_world* world, mote_effect effect, uint32_t index,
                              mote_param_info* info) {
  if (world == nullptr) return null_pointer();
  const Result<ParamInfo> own = world->world.param_info(effect_from(effect), index);
  if (!own) return code_of(own);
  mote_param_info given = {
      .width = own->width, .boolean = truth(own->boolean), .name = to_c(own->name)};
  copy_to(given.value, own->value);
  copy_to(given.min, own->min);
  copy_to(given.max, own->max);
  return write(given, info);
}

mote_code mote_get_texture_name(const mote_world* world, mote_effect effect, uint32_t index,
                                mote_text* name) {
  if (any_null(world, name)) return null_pointer();
  const Result<std::string_view> own = world->world.texture_name(effect_from(effect), index);
  if (own) *name = to_c(*own);
  return code_of(own);
}

mote_code mote_get_trigger_name(const mote_world* world, mote_effect effect, uint32_t index,
                                mote_text* name) {
  return write_name(world, effect, &EffectInfo::triggers, index, name);
}

mote_code mote_get_shape_name(const mote_world* world, mote_effect effect, uint32_t index,
                              mote_text* name) {
  return write_name(world, effect, &EffectInfo::shapes, index, name);
}

mote_code mote_get_event_name(const mote_world* world, mote_effect effect, uint32_t index,
                              mote_text* name) {
  return write_name(world, effect, &EffectInfo::events, index, name);
}

mote_code mote_get_time(const mote_world* world, mote_instance instance, double* seconds) {
  if (any_null(world, seconds)) return null_pointer();
  return write_value(world->world.time(instance_from(instance)), seconds);
}

mote_code mote_get_bounds(const mote_world* world, mote_instance instance, uint32_t emitter,
                          double* low, double* high) {
  if (any_null(world, low, high)) return null_pointer();
  return write_bounds(world->world.bounds(instance_from(instance), emitter), low, high);
}

mote_code mote_get_instance_bounds(const mote_world* world, mote_instance instance, double* low,
                                   double* high) {
  if (any_null(world, low, high)) return null_pointer();
  return write_bounds(world->world.bounds(instance_from(instance)), low, high);
}

mote_code mote_get_visibility(const mote_world* world, mote_instance instance,
                              const mote_view* view, uint32_t* visible, mote_text* reason) {
  return mote_get_visibility_on_layers(world, instance, view, kAllLayers, visible, reason);
}

mote_code mote_get_visibility_on_layers(const mote_world* world, mote_instance instance,
                                        const mote_view* view, uint32_t layers, uint32_t* visible,
                                        mote_text* reason) {
  if (any_null(world, view, visible)) return null_pointer();
  const Result<mote_view> given = read(view);
  if (!given) return code_of(given);
  const Visibility own = world->world.visibility(instance_from(instance), from_c(*given),
                                                 layers != 0 ? layers : kAllLayers);
  *visible = truth(own == Visibility::Visible);
  if (reason != nullptr) *reason = to_c(describe(own));
  return MOTE_OK;
}

mote_code mote_for_each_particle(mote_world* world,
                                 void (*visit)(void* user, const mote_particle* particle),
                                 void* user) {
  if (any_null(world, visit)) return null_pointer();
  world->world.for_each_particle(forwarding_to(visit, user));
  return MOTE_OK;
}

mote_code mote_for_each_particle_of(mote_world* world, mote_instance instance,
                                    void (*visit)(void* user, const mote_particle* particle),
                                    void* user) {
  if (any_null(world, visit)) return null_pointer();
  return code_of(
      world->world.for_each_particle(instance_from(instance), forwarding_to(visit, user)));
}

mote_code mote_get_state_hash(mote_world* world, uint64_t* hash) {
  if (any_null(world, hash)) return null_pointer();
  *hash = world->world.state_hash();
  return MOTE_OK;
}
