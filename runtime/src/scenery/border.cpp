#include "runtime/src/scenery/border.hpp"

#include <bit>
#include <cstring>

namespace mote {
namespace {

void log_migrant(vm::Machine& machine, const vm::Member& member, std::uint32_t lane, Place place,
                 const vm::Bounds& page) {
  const std::size_t floats =
      machine.binding.program->emitters[machine.binding.emitter].channel_count();
  vm::Batch* logged =
      machine.binding.log->append({.source = std::bit_cast<std::uint32_t>(place),
                                   .target = machine.binding.emitter,
                                   .inherited = static_cast<std::uint16_t>(kBoundsFloats + floats),
                                   .kind = vm::BatchKind::Migrant},
                                  member);
  if (logged == nullptr)
    return vm::count_evicted(machine.binding.counts[machine.binding.emitter], DropCause::BirthLog,
                             1);
  std::memcpy(logged->first_values(), &page, sizeof page);
  for (std::size_t channel = 0; channel < floats; ++channel)
    logged->first_values()[kBoundsFloats + channel] = machine.channels().row(channel)[lane];
}

}  // namespace

void inspect_border(const void* all_rooms, vm::Machine& machine, const vm::Member& member,
                    const vm::Bounds& page) {
  const auto* rooms = static_cast<const Rooms*>(all_rooms);
  const auto place = std::bit_cast<Place>(member.place);
  const vm::Space& space = *member.space;
  const double reach = double{page.reach} * space.scale;
  const auto point = [&](vm::Rows rows, std::uint32_t lane) {
    return space.world_point({rows.row(0)[lane], rows.row(1)[lane], rows.row(2)[lane]});
  };
  const auto is_clear = [&](const vm::Box& box) {
    return place.door == kNoDoor && rooms->holds(place.room, box) &&
           rooms->door_at(place.room, box.grown(reach)) == kNoDoor;
  };
  // The bounds hold where the particles were too, so none can have passed a portal.
  if (is_clear(space.world_box(vm::stored_box(page)))) return;

  const vm::Rows rows = machine.channels();
  for (std::uint32_t lane = member.first, end = lane + member.count; lane < end; ++lane) {
    if (vm::has_lane(machine.dead.lanes, lane)) continue;
    const glm::dvec3 before = point(machine.contact.previous, lane);
    const glm::dvec3 now = point(rows, lane);
    if (is_clear(vm::box_between(before, now))) continue;
    Place found = {rooms->find(place.room, before, now)};
    if (found.room == kNoRoom) {
      vm::count_deaths(machine.binding.counts[machine.binding.emitter], 1);
      ++machine.binding.counts[machine.binding.emitter].roomless;
    } else {
      found.door = rooms->door_at(found.room, vm::Box{now, now}.grown(reach));
      if (found == place) continue;
      log_migrant(machine, member, lane, found, page);
    }
    vm::add_lane(machine.dead.lanes, lane);
    machine.dead.any = true;
  }
}

}  // namespace mote
