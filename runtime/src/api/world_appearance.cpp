// The calls that tint, fade and hide instances: they check their arguments and hand on.
#include <new>

#include "runtime/src/api/parcel_room.hpp"
#include "runtime/src/storage/tint.hpp"
#include "runtime/src/time/quality.hpp"

namespace mote {
namespace {

// Null if the pools are full.
Tinting* tinting_for(WorldState& world, Instance& instance) {
  if (Tinting* const present = find_tinting(world.storage.pools, instance)) return present;
  Parcel* const parcel = with_room(world, instance, 1, [&] {
    return Parcels(world.storage.pools, instance.parcels).add(ParcelKind::Tint, 0, sizeof(Tinting));
  });
  return parcel != nullptr ? new (parcel->items<Tinting>().data()) Tinting() : nullptr;
}

}  // namespace

Status give_tint(WorldState& world, Instance& instance, const glm::vec4& tint) {
  if (const Status status = check_tint(tint); !status) return status;
  if (tint == glm::vec4(1) && find_tinting(world.storage.pools, instance) == nullptr) return {};
  Tinting* const tinting = tinting_for(world, instance);
  if (tinting == nullptr) return kPoolsFull;
  tinting->color = tint;
  return {};
}

Status World::set_tint(InstanceId instance, const glm::vec4& tint) {
  return with_instance(state_, __func__, instance,
                       [&](Instance& playing) { return give_tint(*state_, playing, tint); });
}

Status World::fade_out(InstanceId instance, double seconds) {
  return with_instance(state_, __func__, instance, [&](Instance& playing) -> Status {
    constexpr double kLongestFade = 1e6;
    if (!(seconds >= 0 && seconds <= kLongestFade))
      return invalid("a fade must take from 0 to 1,000,000 seconds");
    Tinting* const tinting = tinting_for(*state_, playing);
    if (tinting == nullptr) return kPoolsFull;
    if (!(seconds < tinting->fade_left)) return {};
    // It goes on from the strength that it has. One of no length has none from now on.
    constexpr double kInstant = 1e-9;
    tinting->fade_length = std::max(seconds, kInstant) / std::max(tinting->strength(), kInstant);
    tinting->fade_left = seconds;
    state_->has_fading = true;
    return {};
  });
}

Status World::set_quality(std::uint32_t tier) {
  return with_world<Status>(state_, status_, __func__, [&](WorldState& world) -> Status {
    if (tier > kBestQuality) return invalid("the quality must be from 0 to 3");
    change_quality(world, tier);
    return {};
  });
}

std::uint32_t World::quality() const { return state_ != nullptr ? state_->storage.quality : 0; }

Status World::set_layers(InstanceId instance, std::uint32_t layers) {
  return with_instance(state_, __func__, instance, [&](Instance& playing) {
    playing.layers = layers;
    return Status();
  });
}

}  // namespace mote
