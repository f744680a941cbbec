#include "runtime/src/frame/layers.hpp"

#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/src/frame/draw_stream.hpp"
#include "runtime/src/frame/writer.hpp"
#include "runtime/src/poses.hpp"
#include "runtime/src/sleep.hpp"
#include "runtime/src/world_state.hpp"

namespace mote {
namespace {

class Collector {
 public:
  Collector(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
            FrameWriter& writer, const BuildOptions& options)
      : world_(world),
        volume_(volume),
        outlook_(outlook),
        writer_(writer),
        options_(options),
        rooms_(room_set(options.rooms)),
        room_(writer.arena().layers) {}

  void add(Instance& instance, EmitterState& emitter, const Segment& segment) {
    const Effect& effect = world_.effect_of(instance);
    const vm::Emitter& code = effect.program.emitters[emitter.index];
    if (segment.pages.live == 0 || !segment.awake ||
        !is_seen(world_, rooms_, instance, code, segment))
      return;
    const EmitterPlan& plan = effect.plans[emitter.index];
    if (plan.hidden) return;
    const float lag = lag_of(instance, outlook_);
    const DrawnParticles particles = {&instance, &emitter, segment.pages.first,
                                      born_by(world_.pools, code, segment, lag)};
    if (!options_.casters_only) {
      for (const vm::Instruction* light : plan.lights) add_lights(*light, particles);
    }
    if (plan.drawings.empty() || particles.count == 0) return;
    const Reach reach = world_reach(instance, code, segment, lag);
    const Extent extent = volume_.measure(reach.box, reach.margin, outlook_.units);
    for (DrawPlan& drawing : plan.drawings) {
      if (options_.casters_only && !drawing.look->casts_shadow) continue;
      add_layer({particles, &drawing, extent, drawing.kind});
    }
  }

  [[nodiscard]] std::span<Layer> layers() const { return room_.first(count_); }

 private:
  void add_lights(const vm::Instruction& op, const DrawnParticles& particles) {
    vm::DrawTarget target = {
        .op = &op,
        .light = [](void* user,
                    const PointLight& light) { static_cast<Collector*>(user)->add_light(light); },
        .user = this};
    run_draw_stream(world_, world_.workers.first(), particles, outlook_, target);
  }

  void add_light(const PointLight& light) {
    const glm::vec3 position = glm::make_vec3(light.position.data());
    if (!options_.cull || volume_.measure(position, {}, light.radius).cells != 0)
      writer_.add_light(light);
  }

  void add_layer(Layer layer) {
    FrameReport& report = writer_.report();
    if (layer.extent.cells == 0 && options_.cull) {
      report.culled += layer.records();
      return;
    }
    ++report.layers_needed;
    if (layer.plan->build != world_.builds) {
      layer.plan->build = world_.builds;
      layer.plan->mesh_counted = layer.plan->mesh_granted = false;
      layer.plan->listed = writer_.list_materials(*layer.plan);
    }
    if (count_ == room_.size() || !layer.plan->listed) {
      report.skipped += layer.records();
      return;
    }
    if (layer.extent.cells != 0) writer_.add_depths(layer.extent.depths);
    keep_written_order(layer);
    room_[count_++] = layer;
  }

  // The centres of two layers of one effect that overlap would change places from frame to frame.
  // If neither is sorted, the later takes the earlier's depth, and so follows it.
  void keep_written_order(Layer& layer) const {
    const auto is_sorted = [](const Layer& each) {
      return each.plan->look->order == vm::Order::FarthestFirst;
    };
    for (std::size_t i = count_;
         i-- > 0 && room_[i].particles.instance == layer.particles.instance;) {
      const Layer& earlier = room_[i];
      if (is_sorted(layer) || is_sorted(earlier) || swappable(*earlier.plan, *layer.plan)) continue;
      if (!earlier.extent.overlaps(layer.extent)) continue;
      layer.extent.middle = earlier.extent.middle;
      return;
    }
  }

  WorldState& world_;
  const ViewVolume& volume_;
  const Outlook& outlook_;
  FrameWriter& writer_;
  const BuildOptions& options_;
  RoomSet rooms_;
  std::span<Layer> room_;
  std::size_t count_ = 0;
};

// A layer whose own order does not show must still be sorted where it meets one whose order does.
void choose_mingling(std::span<Layer> layers) {
  std::array<DepthRange, std::size_t{kScreenCells} * kScreenCells> sorted;
  std::uint64_t sorted_cells = 0;
  for (Layer& layer : layers) {
    layer.mingles = layer.plan->look->order == vm::Order::FarthestFirst;
    for (std::uint64_t cells = layer.mingles ? layer.extent.cells : 0; cells != 0;
         cells &= cells - 1) {
      const int cell = std::countr_zero(cells);
      sorted[cell] = (sorted_cells >> cell & 1) != 0 ? hull(sorted[cell], layer.extent.depths)
                                                     : layer.extent.depths;
      sorted_cells |= std::uint64_t{1} << cell;
    }
  }
  for (Layer& layer : layers) {
    if (layer.plan->look->order != vm::Order::Any) continue;
    for (std::uint64_t cells = layer.extent.cells & sorted_cells; cells != 0 && !layer.mingles;
         cells &= cells - 1) {
      layer.mingles = layer.extent.overlaps({sorted[std::countr_zero(cells)], 0, cells});
    }
  }
}

// The small record has no material of its own, so a change of material costs a draw call. That is
// worth it only for many particles.
void choose_kinds(std::span<Layer> layers) {
  constexpr std::uint64_t kWorthACall = 4096;
  const DrawPlan* first = nullptr;
  bool all_alike = true;
  for (const Layer& layer : layers) {
    if (layer.kind != RecordKind::Billboard && layer.kind != RecordKind::Quad) continue;
    if (first == nullptr) first = layer.plan;
    all_alike =
        all_alike && layer.kind == RecordKind::Billboard && layer.plan->material == first->material;
  }
  for (Layer& layer : layers) {
    const bool small = all_alike || (!layer.mingles && layer.particles.count >= kWorthACall);
    if (layer.kind == RecordKind::Billboard && !small) layer.kind = RecordKind::Quad;
  }
}

}  // namespace

std::span<Layer> collect_layers(WorldState& world, const ViewVolume& volume, const Outlook& outlook,
                                FrameWriter& writer, const BuildOptions& options) {
  ++world.builds;
  Collector collector(world, volume, outlook, writer, options);
  world.for_each_instance([&](Instance& instance) {
    if (instance.asleep) return;
    if (Instance* next = world.instances.next(instance)) {
      vm::prefetch_far(&world.emitter(next->emitters()[0]), 1);
      if (const Instance* after = world.instances.next(*next))
        vm::prefetch_far(after, vm::grade_bytes(vm::Grade::Small));
    }
    world.for_each_segment(instance, [&](EmitterState& emitter, const Segment& segment) {
      collector.add(instance, emitter, segment);
    });
  });
  writer.finish_lights();
  if (!options.casters_only) choose_mingling(collector.layers());
  choose_kinds(collector.layers());
  return collector.layers();
}

}  // namespace mote
