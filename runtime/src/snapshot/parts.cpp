#include "runtime/src/snapshot/parts.hpp"

#include <new>

#include "runtime/src/snapshot/checks.hpp"
#include "runtime/src/storage/firings.hpp"
#include "runtime/src/storage/inbox.hpp"
#include "runtime/src/storage/shapes.hpp"
#include "runtime/src/storage/tint.hpp"

namespace mote::snapshot {
namespace {

// From bytes that may start anywhere. There must be enough of them.
template <class T>
T item_at(std::span<const std::byte> bytes, std::size_t index = 0) {
  T item;
  std::memcpy(static_cast<void*>(&item), bytes.data() + index * sizeof(T), sizeof(T));
  return item;
}

bool is_sound_tint(std::span<const std::byte> contents) {
  if (contents.size() != sizeof(Tinting)) return false;
  const auto tinting = item_at<Tinting>(contents);
  return check_tint(tinting.color) && !std::isnan(tinting.fade_left) && tinting.fade_length > 0;
}

bool are_sound_firings(std::span<const std::byte> contents, const Instance& instance) {
  const std::size_t count = contents.size() / sizeof(vm::Firing);
  if (contents.size() % sizeof(vm::Firing) != 0 || count > kMaxFirings) return false;
  for (std::size_t index = 0; index < count; ++index) {
    const auto firing = item_at<vm::Firing>(contents, index);
    if (!(firing.time >= 0 && firing.time <= std::max<double>(instance.now, instance.prewarm)) ||
        firing.trigger > vm::Firing::kStart || !is_reachable(firing.position))
      return false;
  }
  return true;
}

bool are_sound_births(std::span<const std::byte> contents, const vm::Emitter& code) {
  if (!code.receives || contents.size() < sizeof(BirthsHead)) return false;
  const auto head = item_at<BirthsHead>(contents);
  return head.count != 0 && head.count <= head.capacity && is_reachable(head.anchor) &&
         is_scale(head.scale) && contents.size() == sizeof head + head.capacity * birth_bytes(code);
}

bool is_sound_shape(std::span<const std::byte> contents) {
  if (contents.size() != sizeof(ShapeHead)) return false;
  const auto head = item_at<ShapeHead>(contents);
  return is_time(head.arrival) && is_time(head.travel);
}

bool is_sound_parcel(const SavedParcel& parcel, const vm::Program& program,
                     const Instance& instance) {
  const std::uint8_t index = parcel.header.index;
  switch (parcel.header.kind) {
    case ParcelKind::Tint: return index == 0 && is_sound_tint(parcel.contents);
    case ParcelKind::Firings: return index == 0 && are_sound_firings(parcel.contents, instance);
    case ParcelKind::Births:
      return index < program.emitters.size() &&
             are_sound_births(parcel.contents, program.emitters[index]);
    case ParcelKind::Shape: return index < program.shapes.size() && is_sound_shape(parcel.contents);
    // What reads a shape's lists holds them to their sizes.
    default: return index < program.shapes.size() && parcel.header.kind <= ParcelKind::Velocities;
  }
}

}  // namespace

Result<std::uint32_t> check_header(const WorldState& world, std::span<const std::byte> bytes) {
  const auto bad = [](const char* cause) { return Error{ErrorCode::BadSnapshot, cause}; };
  Header header;
  if (bytes.size() < sizeof header) return bad("the snapshot is truncated inside its header");
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.magic != kMagic || header.version == 0) return bad("not a Mote snapshot");
  if (header.version > kVersion)
    return Error{ErrorCode::NewerVersion, "the snapshot is from a newer version of Mote"};
  if (bytes.size() < header.bytes)
    return bad("the snapshot is truncated: its header gives a greater size");
  if (bytes.size() > header.bytes)
    return bad(
        "the snapshot is longer than its header says; give just the bytes that `save` wrote");
  if (header.checksum != checksum(world, bytes.subspan(sizeof header)))
    return bad("the snapshot is damaged: its checksum does not match");
  return header.version;
}

void read_progress(Reader& in, WorldState& world, double longest_tick, bool in_earnest) {
  const auto progress = in.next<Progress>();
  in.require(is_reachable(progress.origin) && progress.pending >= 0 &&
                 progress.pending <= longest_tick && progress.elapsed >= 0 &&
                 progress.quality <= kBestQuality,
             "the snapshot's origin, time or quality is out of range");
  if (!in_earnest) return;
  Storage& storage = world.storage;
  world.scenery.coordinates.origin = progress.origin;
  world.pending = std::min(progress.pending, world.settings.tick);
  world.elapsed = progress.elapsed;
  storage.quality = progress.quality;
  storage.plays = progress.plays;
  world.reports.stats = progress.stats;
  storage.effects.unloaded_counts() = progress.unloaded;
  world.catch_up_left = std::min(progress.catch_up_left, world.settings.catch_up_budget);
  world.has_paused = world.has_fading = world.has_births = true;
  world.reports.finished.clear();
  world.reports.hits.clear();
  world.reports.events.take_back_to(progress.elapsed);
  world.afterimages.clear();
  storage.live = 0;
  for (std::size_t room = 0; room < world.scenery.rooms.count(); ++room)
    world.scenery.rooms.live(static_cast<RoomId>(room)) = 0;
  // Effects that have been loaded since stay loaded.
  storage.effects.for_each([](Effect& effect) {
    std::ranges::fill(effect.counts, ParticleCounts());
    effect.playing = 0;
    for (EmitterPlan& plan : effect.plans) plan.crowd.clear();
  });
}

void read_views(Reader& in, WorldState& world, bool in_earnest) {
  Views views;
  in(views.count, views.revision, views.seen.words);
  if (!in.require(views.count <= views.stated.size(), "the snapshot has too many views")) return;
  for (StatedView& view : std::span(views.stated).first(views.count)) {
    in(view);
    in.require(is_reachable(view.position), "a view in the snapshot is not finite");
  }
  if (in_earnest) world.scenery.views = views;
}

const char* read_colliders(Reader& in, WorldState& world, bool in_earnest) {
  Colliders& colliders = world.scenery.colliders;
  const auto count = in.next<std::uint32_t>();
  const std::span<const Colliders::Slot> present = colliders.slots();
  bool same_meshes = std::ranges::none_of(
      present.subspan(std::min<std::size_t>(count, present.size())), &Colliders::Slot::mesh);
  if (in_earnest) {
    colliders.resize(count);
    colliders.end_step();
  }
  for (std::uint32_t index = 0; index < count && in.status(); ++index) {
    auto slot = in.next<Colliders::Slot>();
    const auto mesh = in.next<std::uint64_t>();
    slot.mesh = index < present.size() ? present[index].mesh : nullptr;
    same_meshes = same_meshes && mesh == (slot.mesh != nullptr ? slot.mesh->fingerprint : 0);
    in.require(
        is_reachable(slot.at) && is_reachable(slot.destination) && (mesh == 0 || slot.in_use()),
        "a collider in the snapshot is out of range");
    if (in_earnest) colliders.slots()[index] = slot;
  }
  const bool fit = count <= colliders.limit();
  // In the rehearsal, once the count is known to be true.
  in.require(!in.status() || !fit || !same_meshes || colliders.make_room(count),
             "the allocator refused the snapshot's memory", ErrorCode::OutOfMemory);
  while (in.more()) {
    const auto box = in.next<vm::Box>();
    if (in_earnest) colliders.disturb(box);
  }
  if (!fit) return "the snapshot has too many colliders";
  return same_meshes ? nullptr : "the snapshot needs the same meshes, added in the same order";
}

void read_air(Reader& in, WorldState& world, bool in_earnest) {
  Winds& winds = world.scenery.winds;
  if (in_earnest) winds.clear();
  if (in.version() < 2) return;
  const auto wind = in.next<glm::vec3>();
  const auto count = in.next<std::uint16_t>();
  if (!in.require(is_usable(wind) && count <= kMaxForces,
                  "the snapshot's wind or number of forces is out of range"))
    return;
  if (in_earnest) winds.air().wind = wind;
  for (std::size_t index = 0; index < count; ++index) {
    const auto slot = in.next<Winds::Slot>();
    in.require(is_reachable(slot.volume.transform) && check_force(slot.volume) &&
                   (slot.left > 0 || !slot.in_use()),
               "a force in the snapshot is out of range");
    if (in_earnest) winds.append(slot);
  }
}

void fit_to_program(Instance& instance, const vm::Program& program) {
  instance.emitter_count = static_cast<std::uint16_t>(program.emitters.size());
  instance.param_floats = static_cast<std::uint16_t>(program.param_floats);
  instance.pose_count = static_cast<std::uint8_t>(1 + program.attach_points.size());
  instance.space.z_up = program.z_up;
}

Parcel& SavedParcel::copy_to(const vm::Pools& pools, vm::Block block) const {
  Parcel& parcel = *new (pools.get<Parcel>(block)) Parcel(header);
  std::ranges::copy(contents, parcel.items<std::byte>().begin());
  return parcel;
}

SavedParcel read_parcel(Reader& in, const vm::Program& program, const Instance& instance,
                        const SavedParcel& earlier) {
  SavedParcel parcel;
  parcel.header.kind = ParcelKind{in.next<std::uint8_t>()};
  in(parcel.header.index);
  parcel.grade = vm::Grade{in.next<std::uint8_t>()};
  in(parcel.header.bytes);
  parcel.contents = in.take(parcel.header.bytes);
  const bool is_good = in.status() && parcel.grade <= vm::Grade::Large &&
                       sizeof(Parcel) + parcel.header.bytes <= vm::grade_bytes(parcel.grade) &&
                       earlier.header.order() <= parcel.header.order() &&
                       is_sound_parcel(parcel, program, instance);
  return in.require(is_good,
                    "something that the game gave an instance in the snapshot is out of range")
             ? parcel
             : SavedParcel();
}

}  // namespace mote::snapshot
