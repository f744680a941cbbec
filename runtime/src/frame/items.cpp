#include "runtime/src/frame/items.hpp"

#include <bit>
#include <cmath>
#include <new>
#include <tuple>

#include "runtime/src/frame/depth_sort.hpp"
#include "runtime/src/frame/lights.hpp"
#include "runtime/src/frame/shortage.hpp"
#include "runtime/src/storage/poses.hpp"
#include "runtime/src/time/sleep.hpp"

namespace mote {
namespace {

glm::vec3 vector_of(const std::array<float, 3>& parts) { return {parts[0], parts[1], parts[2]}; }

// glm's has a branch for each part.
glm::vec3 sizes_of(const glm::vec3& parts) {
  return {std::abs(parts.x), std::abs(parts.y), std::abs(parts.z)};
}

// The screen has 8 by 8 cells.
constexpr int kCellSteps = kScreenSteps / 8;

ScreenBox cells_of(const ScreenBox& box) {
  return std::bit_cast<ScreenBox>(std::bit_cast<std::uint32_t>(box) / kCellSteps & 0x07070707);
}

bool may_overlap(const Extent& a, const Extent& b) {
  return a.in_view() && b.in_view() && cells_of(a.screen).touches(cells_of(b.screen)) &&
         a.depths.nearest <= b.depths.farthest && b.depths.nearest <= a.depths.farthest;
}

// The depths at which each cell of the screen has sorted items.
class SortedDepths {
 public:
  SortedDepths() { cells_.fill({kEndless, -kEndless}); }

  void add(const Extent& extent) {
    any_cell(extent, [&](int cell) {
      cells_[cell] = hull(cells_[cell], extent.depths);
      return false;
    });
  }

  [[nodiscard]] bool meet(const Extent& extent) const {
    return any_cell(extent, [&](int cell) {
      return extent.depths.nearest <= cells_[cell].farthest &&
             cells_[cell].nearest <= extent.depths.farthest;
    });
  }

 private:
  // Calls `visit(cell)` for those that the extent covers, until it returns true. Returns whether it
  // did.
  template <class Visit>
  static bool any_cell(const Extent& extent, Visit visit) {
    const ScreenBox cells = cells_of(extent.screen);
    for (int row = cells.bottom; row <= cells.top; ++row) {
      for (int column = cells.left; column <= cells.right; ++column) {
        if (visit(8 * row + column)) return true;
      }
    }
    return false;
  }

  std::array<DepthRange, 64> cells_;
};

class Collector {
 public:
  Collector(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
            FrameWriter& writer, const BuildOptions& options)
      : storage_(world.storage),
        workers_(world.workers),
        volume_(volume),
        outlook_(outlook),
        writer_(writer),
        options_(options),
        rooms_(room_set(options.rooms)),
        is_flat_(world.settings.flat),
        tints_(world, outlook),
        lights_(world.storage.pools, world.workers, volume, writer, options.cull) {
    fit_room();
  }

  void add(Instance& instance) {
    const std::optional<TintSource> tint = tint_if_shown(instance);
    if (!tint) return;
    Effect& effect = storage_.effect_of(instance);
    for (std::size_t index = 0; index < instance.emitter_count; ++index) {
      if (instance.is_quiet(index) || effect.plans[index].hidden) continue;
      EmitterState& emitter = storage_.emitter_of(effect, instance, index);
      for (const Cohort* cohort = &emitter.cohort; cohort != nullptr;
           cohort = storage_.next(*cohort)) {
        if (cohort->pages.live != 0) add(effect, index, instance, emitter, *cohort, *tint);
      }
    }
  }

  void add(Afterimage& flashes) {
    const Effect& effect = storage_.effect_of(flashes.instance());
    EmitterState& emitter = flashes.emitter();
    if (effect.plans[emitter.index].hidden || (flashes.lasts && flashes.instance().asleep)) return;
    const Instance* const living = tints_.instance_of(flashes);
    if (!in_layers(living != nullptr ? *living : flashes.instance())) return;
    const std::optional<TintSource> tint = unless_clear(tints_.of(flashes), TintSource::Afterimage);
    if (!tint) return;
    if (!flashes.lasts)
      return add(effect, emitter.index, flashes.instance(), emitter, emitter.cohort, *tint,
                 flashes.rows());
    // Any emitter's draw stream can take kTickLanes at once.
    for (std::uint32_t done = 0; done < emitter.cohort.pages.live; done += vm::kTickLanes) {
      add(effect, emitter.index, flashes.instance(), emitter, emitter.cohort, *tint,
          flashes.rows().from(done), std::min(emitter.cohort.pages.live - done, vm::kTickLanes));
    }
  }

  ItemList finish() {
    add_items();
    if (!options_.casters_only) storage_.effects.for_each([&](Effect& each) { add_lights(each); });
    lights_.finish();
    if (depths_) writer_.set_depths(*depths_);
    fit_room();
    if (short_of_materials_ || (any_tinted_ && !list_tints())) choose_materials();
    several_looks_ = several_looks_ || any_tinted_quad_;
    const ItemList list = {room_.first(count_), keys_.first(count_), last_key_,
                           first_band_ < last_band_ && !options_.casters_only, any_tinted_};
    list.several_bands ? settle_bands(list) : settle(list.items);
    return list;
  }

 private:
  static constexpr std::uint32_t kLastKey = 0x7FFFFFFF;

  // A cohort whose box waits to be measured.
  struct Seen {
    DrawnParticles particles;
    const EmitterPlan* plan;
    const Cohort* cohort;
  };

  [[nodiscard]] bool in_layers(const Instance& instance) const {
    return (instance.layers & options_.layers) != 0;
  }

  static std::optional<TintSource> unless_clear(const glm::vec4& tint, TintSource source) {
    if (!(tint.a > 0)) return std::nullopt;
    return tint == glm::vec4(1) ? TintSource::None : source;
  }

  [[nodiscard]] std::optional<TintSource> tint_if_shown(const Instance& instance) const {
    if (!in_layers(instance)) return std::nullopt;
    if (instance.parcels == vm::Block::None) return TintSource::None;
    return unless_clear(tints_.of(instance), TintSource::Instance);
  }

  [[nodiscard]] glm::vec4 tint_of(const DrawnParticles& particles) const {
    return particles.tint == TintSource::None ? glm::vec4(1) : tints_.of(particles);
  }

  [[nodiscard]] bool is_shown(Instance& instance, const vm::Emitter& code,
                              const Cohort& cohort) const {
    return cohort.awake && (cohort.place.room == kNoRoom ||
                            is_seen(storage_.scenery.rooms, rooms_, instance, code, cohort));
  }

  // The particles are in the cohort's pages, unless `rows` is set. Those may be so many `remains`.
  HWY_INLINE void add(const Effect& effect, std::size_t index, Instance& instance,
                      EmitterState& emitter, const Cohort& cohort, TintSource tint,
                      vm::Rows rows = {}, std::uint32_t remains = 0) {
    const EmitterPlan& plan = effect.plans[index];
    const vm::Emitter& code = effect.program.emitters[index];
    if (!is_shown(instance, code, cohort)) return;
    Seen& seen = seen_[boxes_.count];
    seen.particles.set(storage_.pools, code, instance, emitter, cohort, outlook_, tint);
    if (seen.particles.count == 0) return;
    seen.particles.placement.remains = remains != 0;
    if (remains != 0) seen.particles.count = remains;
    if (rows.first != nullptr) {
      seen.particles.rows = rows.first;
      seen.particles.stride_or_page = rows.stride;
    }
    if (plan.lights != 0 && !cohort.shares() && remains == 0 && !options_.casters_only)
      lights_.add(effect, index, seen.particles, tint_of(seen.particles));
    if (plan.drawings.empty()) return;
    seen.plan = &plan;
    seen.cohort = &cohort;
    add_box(instance, code, cohort, seen.particles.placement);
    if (boxes_.count == Boxes::kMost) add_items();
  }

  // Those in shared pages go page by page.
  void add_lights(const Effect& effect) {
    for (std::size_t index = 0; index < effect.plans.size(); ++index) {
      const EmitterPlan& plan = effect.plans[index];
      if (plan.lights == 0 || plan.hidden) continue;
      plan.crowd.for_each_page(storage_.pools, [&](const SharedPage& page, vm::Block) {
        for (const vm::Block tenant : page.tenants()) {
          EmitterState& emitter = storage_.emitter(tenant);
          Instance& instance = storage_.instance_of(emitter);
          const std::optional<TintSource> tint = tint_if_shown(instance);
          if (instance.asleep || !tint ||
              !is_shown(instance, effect.program.emitters[index], emitter.cohort))
            continue;
          DrawnParticles particles;
          particles.set(storage_.pools, effect.program.emitters[index], instance, emitter,
                        emitter.cohort, outlook_, *tint);
          if (particles.count != 0) lights_.add(effect, index, particles, tint_of(particles));
        }
      });
    }
  }

  void add_box(Instance& instance, const vm::Emitter& code, const Cohort& cohort,
               const vm::Placement& placement) {
    if (code.whole && placement.lag > 0) {
      const Reach reach = world_reach(instance, code, cohort, placement.lag);
      return volume_.add(boxes_, reach.box, reach.margin, outlook_.units);
    }
    const glm::vec3 low = vector_of(cohort.bounds.low);
    const glm::vec3 high = vector_of(cohort.bounds.high);
    glm::vec3 center = instance.space.world_direction(low + high) * (placement.scale / 2);
    glm::vec3 half = sizes_of(instance.space.world_direction(high - low)) * (placement.scale / 2);
    if (code.local) {
      const glm::mat3 axes = step_axes(instance, code.pose);
      center = axes * center;
      half = glm::mat3(sizes_of(axes[0]), sizes_of(axes[1]), sizes_of(axes[2])) * half;
    }
    boxes_.add(center + vector_of(placement.offset), half, cohort.bounds.reach * placement.scale);
  }

  // In a flat world the order goes by the instance's depth, even for a ring or a beam that leaves
  // its plane. What is in view keeps its true depths.
  void flatten_extents() {
    for (std::size_t index = 0; index < boxes_.count; ++index) {
      Extent& extent = extents_[index];
      if (extent.in_view()) depths_ = depths_ ? hull(*depths_, extent.depths) : extent.depths;
      const glm::dvec3 place = seen_[index].particles.instance->poses()[0].at.position;
      const double depth =
          glm::dot((place - outlook_.origin) * outlook_.units, glm::dvec3(volume_.view().forward));
      extent.middle = std::abs(depth) < 1e38 ? static_cast<float>(depth) : 0;
      extent.depths = {extent.middle, extent.middle};
    }
  }

  void add_items() {
    volume_.measure(boxes_, extents_.data());
    if (is_flat_) flatten_extents();
    for (std::size_t index = 0; index < boxes_.count; ++index) {
      for (DrawPlan& drawing : seen_[index].plan->drawings) {
        if (seen_[index].particles.placement.remains && !drawing.lingers) continue;
        if (has_layer_range_ && (drawing.look->layer < options_.lowest_layer ||
                                 drawing.look->layer > options_.highest_layer))
          continue;
        if (!options_.casters_only || drawing.look->casts_shadow)
          add_item(seen_[index], drawing, extents_[index]);
      }
    }
    boxes_.count = 0;
  }

  void fit_room() {
    count_ = fit_items(writer_, count_);
    room_ = writer_.arena().items.list;
    keys_ = writer_.arena().items.array(ItemArray::FillKeys);
  }

  // After all the plain materials, so that the search among those stays short.
  bool list_tints() {
    return std::ranges::all_of(room_.first(count_), [&](DrawItem& item) {
      return item.particles.tint == TintSource::None ||
             writer_.list_tint(item, tints_.of(item.particles));
    });
  }

  // They were listed in order of play, and those of nearer items may have found no room.
  void choose_materials() {
    count_ = fit_materials(workers_, writer_, count_, ++storage_.builds, tints_);
    small_material_.reset();
    several_looks_ = false;
    for (const DrawItem& item : room_.first(count_)) note_look(*item.plan);
  }

  void note_look(const DrawPlan& plan) {
    if (plan.kind == RecordKind::Billboard && !small_material_) small_material_ = plan.material;
    several_looks_ = several_looks_ || plan.kind == RecordKind::Quad ||
                     (plan.kind == RecordKind::Billboard && plan.material != small_material_);
  }

  // The depth test orders what is opaque, unless the view has none, or all is at one depth.
  void order_solid(DrawPlan& plan) const {
    const bool sorts = options_.sort_opaque || is_flat_;
    const vm::Order stated = plan.look->order;
    plan.order = sorts && stated == vm::Order::Any ? vm::Order::FarthestFirst : stated;
    plan.commutes = !sorts;
    plan.mingles = sorts && plan.order == vm::Order::FarthestFirst;
    plan.band = plan.band / 3 * 3 + (sorts ? 2 : 0);
  }

  // For its first item in the frame. Its own pages take one key, and each shared lane another.
  void begin_plan(DrawPlan& plan, const Crowd& crowd) {
    plan.build = storage_.builds;
    plan.mesh_holder = nullptr;
    plan.mesh_placed = plan.mesh_granted = false;
    plan.mingled = 0;
    if (plan.pass == Pass::Opaque && plan.kind != RecordKind::Decal) order_solid(plan);
    plan.listed = writer_.list_materials(plan);
    short_of_materials_ = short_of_materials_ || !plan.listed;
    note_look(plan);
    first_band_ = std::min(first_band_, plan.band);
    last_band_ = std::max(last_band_, plan.band);
    std::uint64_t lanes = 1;
    crowd.for_each_page(storage_.pools, [&](SharedPage& page, vm::Block) {
      page.first_key = static_cast<std::uint32_t>(std::exchange(lanes, lanes + page.used));
    });
    plan.key_count = static_cast<std::uint32_t>(std::min<std::uint64_t>(lanes, kLastKey));
    plan.first_key = take_keys(plan);
    plan.first_mirrored_key = 0;
  }

  std::uint32_t take_keys(const DrawPlan& plan) {
    return std::exchange(last_key_, std::min(last_key_ + plan.key_count, kLastKey)) + 1;
  }

  // Mirrored items cannot run with the others, nor take the small record.
  std::uint32_t first_mirrored_key(DrawPlan& plan) {
    if (plan.first_mirrored_key == 0) plan.first_mirrored_key = take_keys(plan);
    any_mirrored_ = true;
    return plan.first_mirrored_key;
  }

  void add_item(const Seen& seen, DrawPlan& plan, const Extent& extent) {
    FrameReport& report = writer_.report();
    const std::uint64_t records = std::uint64_t{seen.particles.count} * plan.records_each;
    if (!extent.in_view() && options_.cull) {
      report.culled += records;
      return;
    }
    ++report.layers_needed;
    if (plan.build != storage_.builds) begin_plan(plan, seen.plan->crowd);
    if (count_ == room_.size()) [[unlikely]] {
      if (room_.empty()) {  // the frame has no arena
        writer_.note(FrameLimit::Growth);
        report.skipped += records;
        return;
      }
      fit_room();
    }
    if (extent.in_view()) depths_ = depths_ ? hull(*depths_, extent.depths) : extent.depths;
    if (seen.particles.tint != TintSource::None) [[unlikely]] {
      any_tinted_ = true;
      any_tinted_quad_ = any_tinted_quad_ || plan.kind == RecordKind::Billboard;
    }
    const bool mirrored = seen.particles.instance->space.mirrored;
    std::uint32_t key = mirrored ? first_mirrored_key(plan) : plan.first_key;
    if (const Cohort& cohort = *seen.cohort; cohort.shares())
      key += storage_.pools.get<SharedPage>(cohort.shared_page)->first_key + cohort.first_lane;
    keys_[count_] = std::min(key, last_key_);
    const bool mingles = plan.mingles && !options_.casters_only;
    if (mingles) sorted_.add(extent);
    any_sorted_ = any_sorted_ || mingles;
    const vm::Order order = options_.casters_only ? vm::Order::Any : plan.order;
    keep_written_order(*new (&room_[count_]) DrawItem{.plan = &plan,
                                                      .extent = extent,
                                                      .kind = plan.kind,
                                                      .order = order,
                                                      .mirrored = mirrored,
                                                      .mingles = mingles,
                                                      .particles = seen.particles});
    ++count_;
  }

  // Moves the items, and keeps the order of those in each band.
  void sort_by_band() {
    const ItemArrays& arrays = writer_.arena().items;
    const std::span<std::uint32_t> bands = arrays.array(ItemArray::DepthKeys).first(count_);
    const std::span<std::uint32_t> source = arrays.array(ItemArray::DepthOrder);
    for (std::size_t index = 0; index < count_; ++index) bands[index] = room_[index].plan->band;
    sort_by_key(workers_, {bands, first_band_, last_band_, source.data(),
                           arrays.array(ItemArray::Spare).data()});
    for (std::uint32_t start = 0; start < count_; ++start) {
      if (source[start] == start) continue;
      const std::pair held(room_[start], keys_[start]);
      std::uint32_t place = start;
      for (; source[place] != start; place = std::exchange(source[place], place)) {
        room_[place] = room_[source[place]];
        keys_[place] = keys_[source[place]];
      }
      std::tie(room_[place], keys_[place]) = held;
      source[place] = place;
    }
  }

  void settle_bands(ItemList list) {
    sort_by_band();
    while (!list.items.empty()) {
      const std::span<DrawItem> band = list.take_band().items;
      sorted_ = {};
      any_sorted_ = false;
      for (const DrawItem& item : band) {
        if (item.mingles) sorted_.add(item.extent);
        any_sorted_ = any_sorted_ || item.mingles;
      }
      settle(band);
    }
  }

  // An item whose own order does not show must still be sorted where it meets one whose order does.
  // The small record has no material of its own, so a change of material costs a draw call. That is
  // worth it only for many particles.
  void settle(std::span<DrawItem> band) const {
    constexpr std::uint64_t kWorthACall = 4096;
    const bool widens = several_looks_ || any_mirrored_;
    for (DrawItem& item : band.first(any_sorted_ || widens ? band.size() : 0)) {
      if (any_sorted_ && item.order == vm::Order::Any && item.kind != RecordKind::Decal)
        item.mingles = sorted_.meet(item.extent);
      if (widens && item.kind == RecordKind::Billboard &&
          (item.mingles || item.mirrored || item.particles.count < kWorthACall))
        item.kind = RecordKind::Quad;
    }
  }

  // The centres of two items of one effect that overlap would change places from frame to frame.
  // If neither is sorted, the later takes the earlier's depth, and so follows it.
  void keep_written_order(DrawItem& item) const {
    if (item.plan->mingles) return;
    for (std::size_t i = count_;
         i-- > 0 && room_[i].particles.instance == item.particles.instance;) {
      const DrawItem& earlier = room_[i];
      if (earlier.plan->mingles || swappable(*earlier.plan, *item.plan)) continue;
      if (earlier.plan->band != item.plan->band || !may_overlap(earlier.extent, item.extent))
        continue;
      item.extent.middle = earlier.extent.middle;
      return;
    }
  }

  Storage& storage_;
  const Workers& workers_;
  const ViewVolume& volume_;
  const Outlook& outlook_;
  FrameWriter& writer_;
  const BuildOptions& options_;
  RoomSet rooms_;
  bool has_layer_range_ = options_.lowest_layer != BuildOptions().lowest_layer ||
                          options_.highest_layer != BuildOptions().highest_layer;
  bool is_flat_;
  ShownTints tints_;
  LightGatherer lights_;
  Boxes boxes_;
  std::array<Seen, Boxes::kMost> seen_;
  std::array<Extent, Boxes::kMost> extents_;
  std::span<DrawItem> room_;
  std::span<std::uint32_t> keys_;
  std::size_t count_ = 0;
  std::uint32_t last_key_ = 0;
  std::uint32_t first_band_ = 0xFFFFFFFF;
  std::uint32_t last_band_ = 0;
  std::optional<DepthRange> depths_;
  SortedDepths sorted_;
  bool any_sorted_ = false;
  bool any_mirrored_ = false;
  bool any_tinted_ = false;
  bool any_tinted_quad_ = false;  // that could be small
  bool short_of_materials_ = false;
  std::optional<std::uint16_t> small_material_;  // of the first billboard that could be small
  bool several_looks_ = false;                   // among the billboards and other quads
};

}  // namespace

ItemList ItemList::take_band() {
  const auto in_first = [&](const DrawItem& item) {
    return item.plan->band == items[0].plan->band;
  };
  const std::size_t count =
      several_bands
          ? static_cast<std::size_t>(std::ranges::partition_point(items, in_first) - items.begin())
          : items.size();
  return {std::exchange(items, items.subspan(count)).first(count),
          std::exchange(fill_keys, fill_keys.subspan(count)).first(count), last_key};
}

ItemList collect_items(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
                       FrameWriter& writer, const BuildOptions& options) {
  ++world.storage.builds;
  Collector collector(world, volume, outlook, writer, options);
  std::size_t turn = 0;
  // A scout goes ahead, and fetches the emitters of instances whose headers have come.
  constexpr std::size_t kAhead = 6;
  Instance* scout = world.storage.instances.first();
  const auto send_scout = [&] {
    if (scout == nullptr) return;
    if (!scout->asleep) {
      world.scratch.prefetch_instance(world.storage.pools, turn++, 3 * vm::kCacheLine);
      world.storage.prefetch_emitters(*scout, sizeof(Cohort) + vm::kUnitBytes);
    }
    scout = world.storage.instances.next(*scout);
  };
  for (std::size_t lead = 0; lead < kAhead; ++lead) send_scout();
  world.storage.for_each_instance([&](Instance& instance) {
    send_scout();
    if (!instance.asleep) collector.add(instance);
  });
  world.afterimages.for_each([&](Afterimage& flashes) { collector.add(flashes); });
  world.afterimages.note_frame(outlook.lateness * world.settings.tick);
  return collector.finish();
}

}  // namespace mote
