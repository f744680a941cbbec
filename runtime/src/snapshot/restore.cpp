// Reads a snapshot twice: a rehearsal that checks everything and changes nothing, and then in
// earnest.
#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/src/snapshot/saved_effects.hpp"
#include "runtime/src/storage/cohorts.hpp"
#include "vm/src/base/float_mode.hpp"

namespace mote {
namespace {

constexpr double kLatestTime = 1e12;  // seconds

// Calls take no position beyond 1e18, but units, shifts of the origin and attach points can carry
// one much further, and a world must be able to restore whatever it saves.
bool is_reachable(const glm::dvec3& point) {
  return std::abs(point.x) + std::abs(point.y) + std::abs(point.z) < 1e100;
}

// A rotation of another length would stretch attach points without bound.
bool is_reachable(const Transform& transform) {
  return is_reachable(transform.position) &&
         std::abs(glm::dot(transform.rotation, transform.rotation) - 1) < 0.01F;
}

bool is_time(double seconds) { return seconds >= 0 && seconds <= kLatestTime; }

bool is_behind(double time, const Instance& instance) {
  return is_time(time) && time <= instance.now;
}

bool is_sound(const Instance& i) {
  return is_time(i.now) && is_time(i.clock) && is_time(i.stepped_to) &&
         is_behind(i.source_time, i) && i.stop_time >= 0 && is_time(i.next_doze) &&
         is_time(i.gathered_at) && is_scale(i.space.scale) && is_scale(i.next_scale) &&
         is_time_scale(i.time_scale) && i.prewarm >= 0 && i.prewarm <= vm::kMaxPrewarm &&
         i.view_distance >= 0 && i.behind <= Behind::Rewound &&
         (i.behind == Behind::No || i.asleep) && i.travelled_for >= 0 && is_time(i.travelled_for) &&
         is_reachable(i.space.anchor) && is_reachable(i.start);
}

class Restorer {
 public:
  Restorer(WorldState& world, std::span<const std::byte> body, std::uint32_t version,
           bool in_earnest)
      : world_(world), pools_(world.storage.pools), in_(body, version), in_earnest_(in_earnest) {}

  Status restore() {
    match_settings();
    match(in_.next<std::uint64_t>() == world_.scenery.rooms.fingerprint(),
          "the snapshot is of a world with other rooms");
    restore_progress();
    restore_effects();
    restore_views();
    restore_colliders();
    restore_instances();
    while (in_.version() >= 2 && in_.more()) restore_shared_page();
    if (in_earnest_) pools_.end_restore();
    while (in_.more()) {
      const auto slab = in_.next<std::uint32_t>();
      if (in_earnest_) pools_.prefer(slab);
    }
    if (in_earnest_ && refused_tenants_) {
      storage_.effects.for_each([&](Effect& effect) {
        for (EmitterPlan& plan : effect.plans) plan.crowd.shrink(pools_);
      });
    }
    in_.require(in_.at_end(), "the snapshot has bytes after its end");
    return in_.status();
  }

 private:
  bool match(bool condition, const char* cause) {
    return in_.require(condition, cause, ErrorCode::Mismatch);
  }

  void match_settings() {
    if (in_.version() == 1) {
      match(in_.next<std::uint64_t>() == snapshot::settings_fingerprint(world_.settings),
            "the snapshot is of a world with other settings");
      return;
    }
    for (const snapshot::Setting& setting : snapshot::settings_of(world_.settings))
      match(in_.next<std::uint64_t>() == setting.bits, setting.if_it_differs);
  }

  // Of the effect that was saved in this slot; one with no effect if there is none.
  [[nodiscard]] std::uint32_t effect_index(std::uint32_t saved_slot) const {
    return snapshot::loaded_index(storage_.effects, saved_slot)
        .value_or(storage_.effects.slot_count());
  }

  // None in the rehearsal.
  vm::Block claim(vm::Grade grade) { return claim(vm::grade_bytes(grade)); }
  vm::Block claim(std::uint32_t bytes) {
    const auto slab = in_.next<std::uint32_t>();
    if (in_earnest_) return pools_.claim(slab, bytes);
    in_.require(pools_.rehearse_claim(slab, bytes), "the snapshot's blocks do not fit the pools");
    return vm::Block::None;
  }

  // Where a block's contents are read to.
  template <class T>
  T& place(vm::Block block, void* rehearsal, const T& contents) {
    return *new (in_earnest_ ? pools_.get<T>(block) : rehearsal) T(contents);
  }

  void restore_progress() {
    const auto progress = in_.next<snapshot::Progress>();
    in_.require(is_reachable(progress.origin) && progress.pending >= 0 &&
                    progress.pending <= world_.settings.tick,
                "the snapshot's origin or time is out of range");
    if (!in_earnest_) return;
    world_.scenery.coordinates.origin = progress.origin;
    world_.pending = progress.pending;
    storage_.plays = progress.plays;
    world_.reports.stats = progress.stats;
    storage_.effects.unloaded_counts() = progress.unloaded;
    world_.catch_up_left = std::min(progress.catch_up_left, world_.settings.catch_up_budget);
    world_.has_paused = true;
    world_.reports.finished.clear();
    world_.reports.hits.clear();
    world_.afterimages.clear();
    storage_.live = 0;
    for (std::size_t room = 0; room < world_.scenery.rooms.count(); ++room)
      world_.scenery.rooms.live(static_cast<RoomId>(room)) = 0;
  }

  // Effects that have been loaded since stay loaded.
  void restore_effects() {
    storage_.effects.for_each([&](Effect& effect) {
      if (!in_earnest_) return;
      std::ranges::fill(effect.counts, ParticleCounts());
      effect.playing = 0;
      for (EmitterPlan& plan : effect.plans) plan.crowd.clear();
    });
    snapshot::read_effects(in_, world_, in_earnest_);
  }

  void restore_views() {
    Views views;
    in_(views.count, views.revision, views.seen.words);
    if (!in_.require(views.count <= views.stated.size(), "the snapshot has too many views")) return;
    for (StatedView& view : std::span(views.stated).first(views.count)) {
      in_(view);
      in_.require(is_reachable(view.position), "a view in the snapshot is not finite");
    }
    if (in_earnest_) world_.scenery.views = views;
  }

  void restore_colliders() {
    constexpr const char* kOtherMeshes =
        "the snapshot needs the same meshes, added in the same order";
    Colliders& colliders = world_.scenery.colliders;
    const auto count = in_.next<std::uint32_t>();
    if (!in_.require(count <= colliders.limit(), "the snapshot has too many colliders")) return;
    const std::span<const Colliders::Slot> present = colliders.slots();
    match(std::ranges::none_of(present.subspan(std::min<std::size_t>(count, present.size())),
                               &Colliders::Slot::mesh),
          kOtherMeshes);
    if (in_earnest_) {
      colliders.resize(count);
      colliders.end_step();
    }
    for (std::uint32_t index = 0; index < count && in_.status(); ++index) {
      auto slot = in_.next<Colliders::Slot>();
      slot.mesh = index < present.size() ? present[index].mesh : nullptr;
      match(in_.next<std::uint64_t>() == (slot.mesh != nullptr ? slot.mesh->fingerprint : 0),
            kOtherMeshes);
      in_.require(is_reachable(slot.at) && is_reachable(slot.destination) &&
                      (slot.mesh == nullptr || slot.in_use()),
                  "a collider in the snapshot is out of range");
      if (in_earnest_) colliders.slots()[index] = slot;
    }
    // In the rehearsal, once the count is known to be true.
    in_.require(!in_.status() || colliders.make_room(count),
                "the allocator refused the snapshot's memory", ErrorCode::OutOfMemory);
    while (in_.more()) {
      const auto box = in_.next<vm::Box>();
      if (in_earnest_) colliders.disturb(box);
    }
  }

  // Each handle's slot must be named exactly once. The ranking's memory is idle, and marks each
  // with its effect's index.
  static constexpr std::uint32_t kFreeSlot = 0xFFFFFFFE;
  void take_slot(InstanceId id, std::uint32_t effect) {
    const bool in_use = effect != kFreeSlot;
    if (!in_.require(id.index < slots_ && id.generation % 2 == (in_use ? 1 : 0) &&
                         world_.scratch.ranking[id.index] == vm::Block::None,
                     "the snapshot's handles contradict each other"))
      return;
    world_.scratch.ranking[id.index] = vm::Block{std::min(effect, kFreeSlot)};
    ++slots_taken_;
  }

  void restore_instances() {
    Instances& instances = storage_.instances;
    const auto slabs = in_.next<std::uint32_t>();
    in_(slots_);
    if (!in_.require(slots_ <= instances.capacity() && slabs <= pools_.slab_limit(),
                     "the snapshot is larger than its world"))
      return;
    std::fill_n(world_.scratch.ranking.begin(), slots_, vm::Block::None);
    if (in_earnest_) {
      pools_.begin_restore();
      instances.reset(slots_);
    } else {
      in_.require(pools_.begin_rehearsal(slabs), "the allocator refused the snapshot's memory",
                  ErrorCode::OutOfMemory);
    }
    for (std::optional<std::uint32_t> earlier; in_.more();) {
      InstanceId slot;
      in_(slot.index, slot.generation);
      take_slot(slot, kFreeSlot);
      if (in_earnest_) instances.free_slot_after(std::exchange(earlier, slot.index), slot);
    }
    while (in_.more()) restore_instance();
    in_.require(slots_taken_ == slots_, "the snapshot's handles contradict each other");
  }

  void restore_instance() {
    auto header = in_.next<Instance>();
    header.effect = effect_index(header.effect);
    take_slot(header.id, header.effect);
    Effect* effect = storage_.effects.in_slot(header.effect);
    if (!in_.require(
            effect != nullptr && is_sound(header) && world_.scenery.rooms.has({header.room}),
            "an instance in the snapshot is out of range"))
      return;
    const vm::Program& program = effect->program;
    header.emitter_count = static_cast<std::uint16_t>(program.emitters.size());
    header.param_floats = static_cast<std::uint16_t>(program.param_floats);
    header.pose_count = static_cast<std::uint8_t>(1 + program.attach_points.size());
    header.space.z_up = program.z_up;
    const std::uint32_t packed_bytes = in_.version() >= 2 ? in_.next<std::uint16_t>() : 0;
    header.packed = packed_bytes != 0;
    if (!in_.require(!header.packed || packed_bytes == effect->packed_bytes,
                     "an instance in the snapshot has the wrong size"))
      return;
    const vm::Block block = header.packed ? claim(packed_bytes) : claim(instance_grade(program));
    Instance& instance = place(block, &instance_rehearsal_, header);
    snapshot::instance_data(in_, instance);
    for (const Pose& pose : instance.poses())
      in_.require(is_reachable(pose.at) && is_reachable(pose.destination),
                  "an instance in the snapshot is not finite");
    if (in_earnest_) {
      storage_.instances.append(block);
      ++effect->playing;
    }

    restore_world_points(instance, program);
    for (std::uint16_t index = 0; index < instance.emitter_count; ++index)
      restore_emitter(*effect, instance,
                      {.instance = block, .index = static_cast<std::uint8_t>(index)});
  }

  void restore_world_points(Instance& instance, const vm::Program& program) {
    WorldPoint rehearsed;
    for (vm::Block* link = &instance.world_points; in_.more();) {
      const vm::Block block = *link = claim(vm::Grade::Tiny);
      WorldPoint& point = place(block, &rehearsed, in_.next<WorldPoint>());
      in_.require(point.param < program.params.size() && program.params[point.param].width == 3 &&
                      is_reachable(point.position),
                  "a point in the snapshot is not one of its effect's");
      link = &point.next;
    }
  }

  void restore_emitter(Effect& effect, Instance& instance, const EmitterState& header) {
    const vm::Emitter& code = effect.program.emitters[header.index];
    const vm::Block block = instance.emitters()[header.index] =
        instance.packed
            ? vm::Pools::within(header.instance, effect.plans[header.index].packed_offset)
            : claim(emitter_grade(code));
    EmitterState& emitter = place(block, &emitter_rehearsal_, header);
    snapshot::emitter_data(in_, emitter, effect.program);
    Cohort rehearsed;
    for (Cohort* cohort = &emitter.cohort;;) {
      restore_cohort(instance, *cohort, code.channel_count());
      if (in_earnest_) effect.counts[header.index].live += cohort->pages.live;
      if (!in_.more()) break;
      cohort->next = claim(vm::Grade::Tiny);
      cohort = &place(cohort->next, &rehearsed, Cohort());
    }
  }

  void restore_cohort(const Instance& instance, Cohort& cohort, std::uint32_t channels) {
    in_(cohort);
    if (!in_.require(world_.scenery.rooms.has(cohort.place) && is_time(cohort.time) &&
                         cohort.time <= instance.now,
                     "a cohort in the snapshot is out of range"))
      return;
    const Tally tally(storage_, cohort);
    while (in_.more()) {
      const auto grade = static_cast<vm::Grade>(in_.next<std::uint8_t>());
      const auto count = in_.next<std::uint32_t>();
      const std::uint32_t capacity =
          grade <= vm::Grade::Large ? vm::page_capacity(grade, channels) : 0;
      if (!in_.require(capacity != 0 && count <= capacity &&
                           (count == 0 || is_behind(cohort.time, instance)),
                       "a page in the snapshot is out of range"))
        return;
      const vm::Block header = claim(vm::Grade::Tiny);
      const vm::Block data = claim(grade);
      if (!in_earnest_) {
        in_.take(sizeof(float) * count * channels);
        continue;
      }
      const vm::Rows rows =
          vm::page_rows(pools_, *new (pools_.get<vm::Page>(header))
                                    vm::Page{.data = data, .count = count, .capacity = capacity});
      for (std::uint32_t channel = 0; channel < channels; ++channel) {
        in_.floats({rows.row(channel), count});
        std::fill(rows.row(channel) + count, rows.row(channel + 1), 0.0F);
      }
      vm::link_page(pools_, cohort.pages, header);
    }
  }

  void restore_shared_page() {
    const std::uint32_t index = effect_index(in_.next<std::uint32_t>());
    const auto emitter = in_.next<std::uint8_t>();
    const std::uint32_t bytes = in_.next<std::uint16_t>();
    Effect* effect = storage_.effects.in_slot(index);
    if (!in_.require(effect != nullptr && emitter < effect->plans.size() &&
                         bytes >= Crowd::kSmallestPageBytes && bytes <= vm::kSlabBytes &&
                         bytes == vm::block_bytes_for(bytes),
                     kBadSharedPage))
      return;
    Crowd& crowd = effect->plans[emitter].crowd;
    const std::uint32_t channels = effect->program.emitters[emitter].channel_count();
    const vm::Block header = claim(SharedPage::kGrade);
    const vm::Block data = claim(bytes);
    if (in_earnest_) {
      std::memset(pools_.get<float>(data), 0, bytes);
      crowd.add_page(pools_, header, data);
    }
    std::uint32_t tenants = 0;
    for (std::uint32_t used = 0; in_.more(); ++tenants) {
      const auto slot = in_.next<std::uint32_t>();
      const std::uint32_t first = in_.next<std::uint16_t>();
      const std::uint32_t held = in_.next<std::uint8_t>();
      const std::uint32_t live = in_.next<std::uint8_t>();
      const std::span<const std::byte> floats = in_.take(sizeof(float) * live * channels);
      if (!in_.require(slot < slots_ && world_.scratch.ranking[slot] == vm::Block{index} &&
                           tenants < vm::kMaxMembers && live <= held &&
                           held <= crowd.most_lanes() && first >= used &&
                           first + held <= vm::shared_page_capacity(bytes, channels),
                       kBadSharedPage))
        return;
      used = first + held;
      if (!in_earnest_) continue;
      Instance& instance =
          *storage_.instances.at(vm::Block{storage_.instances.slots()[slot].block_or_next_free});
      Cohort& cohort = storage_.emitter(instance.emitters()[emitter]).cohort;
      // Only a forged snapshot has these, and the rehearsal has no memory to find them with.
      if (cohort.has_memory() || (live != 0 && !is_behind(cohort.time, instance))) {
        refused_tenants_ = true;
        continue;
      }
      const Tally tally(storage_, cohort);
      Crowd::add_tenant(pools_, header, instance.emitters()[emitter], first, held);
      cohort.pages.live = live;
      effect->counts[emitter].live += live;
      for (std::size_t channel = 0, row = live * sizeof(float); channel < channels; ++channel)
        std::memcpy(shared_rows(pools_, cohort).row(channel), floats.data() + channel * row, row);
    }
    in_.require(tenants != 0, kBadSharedPage);
  }

  static constexpr const char* kBadSharedPage = "a shared page in the snapshot is out of range";

  struct alignas(vm::kCacheLine) AnyBlock {
    std::array<std::byte, vm::kSlabBytes> bytes;
  };

  WorldState& world_;
  Storage& storage_ = world_.storage;
  vm::Pools& pools_;
  snapshot::Reader in_;
  bool in_earnest_;
  bool refused_tenants_ = false;
  std::uint32_t slots_ = 0;
  std::uint32_t slots_taken_ = 0;
  AnyBlock instance_rehearsal_;
  AnyBlock emitter_rehearsal_;
};

// Returns the version.
Result<std::uint32_t> check_header(const WorldState& world, std::span<const std::byte> bytes) {
  const auto bad = [](const char* cause) { return Error{ErrorCode::BadSnapshot, cause}; };
  snapshot::Header header;
  if (bytes.size() < sizeof header) return bad("the snapshot is truncated inside its header");
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.magic != snapshot::kMagic || header.version == 0) return bad("not a Mote snapshot");
  if (header.version > snapshot::kVersion)
    return Error{ErrorCode::NewerVersion, "the snapshot is from a newer version of Mote"};
  if (bytes.size() < header.bytes)
    return bad("the snapshot is truncated: its header gives a greater size");
  if (bytes.size() > header.bytes)
    return bad(
        "the snapshot is longer than its header says; give just the bytes that `save` wrote");
  if (header.checksum != snapshot::checksum(world, bytes.subspan(sizeof header)))
    return bad("the snapshot is damaged: its checksum does not match");
  return header.version;
}

}  // namespace

Status World::restore(std::span<const std::byte> snapshot) {
  if (state_ == nullptr) return status_;
  const vm::IeeeMode mode;
  const Result<std::uint32_t> version = check_header(*state_, snapshot);
  Status status = version.error();
  state_->scratch.forget_ranking();
  for (const bool in_earnest : {false, true}) {
    if (status)
      status = Restorer(*state_, snapshot.subspan(snapshot::kHeaderBytes), *version, in_earnest)
                   .restore();
  }
  return reported(state_, __func__, status);
}

}  // namespace mote
