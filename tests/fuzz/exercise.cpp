#include "tests/fuzz/exercise.hpp"

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace mote::test {
namespace {

void check_counts(World& world) {
  const ParticleCounts counts = world.stats().particles;
  std::uint64_t live = 0;
  world.for_each_particle([&](InstanceId, std::uint32_t, const Particle&) { ++live; });
  require(counts.live == live, "the live are counted");
}

void build_and_check(World& world, const BuildOptions& options) {
  // On the heap and no larger than they are said to be, so that the sanitizer sees any overrun.
  static std::vector<std::byte> vertices(96 << 10);
  static std::vector<std::byte> indices(24 << 10);
  static Frame frame({.max_blocks = 32,
                      .max_layers = 64,
                      .max_materials = 96,
                      .max_lights = 4,
                      .sort_bytes = 32 << 10});
  world.build(Camera::look_at({0, 2, 9}, {}, {}), {vertices, indices}, frame, options);

  for (const HeaderBlock& block : frame.blocks()) {
    const bool is_strip = block.kind == RecordKind::Strip;
    require(block.offset + block.count * block.record_stride() <=
                (is_strip ? indices : vertices).size(),
            "a block lies in its memory");
    require(block.mesh_offset + block.mesh_vertices * sizeof(MeshVertex) <= vertices.size(),
            "a mesh lies in its memory");
    require(block.program == kNoProgram
                ? block.values == 0
                : block.program < frame.programs().size() &&
                      frame.programs()[block.program].values == block.values,
            "a block has its program's values");
    const auto* corners =
        reinterpret_cast<const std::uint32_t*>(indices.data() + (is_strip ? block.offset : 0));
    for (const std::uint32_t index : std::span(corners, is_strip ? 6 * block.count : 0))
      require(index < frame.report().vertex_bytes / block.vertex_stride(),
              "an index names a vertex");
  }
}

void add_scenery(World& world, bool has_rooms) {
  static_cast<void>(world.add_collider({.transform = {{0, -1, 0}}}));
  static_cast<void>(world.add_mesh(
      {.vertices = std::array<glm::vec3, 3>{{{-3, 0.3F, 3}, {3, 0.3F, 3}, {0, 0.3F, -3}}}}));
  if (!has_rooms) return;
  const std::array<glm::dvec3, 4> door = {{{0.1, -9, -9}, {0.1, 9, -9}, {0.1, 9, 9}, {0.1, -9, 9}}};
  world.set_rooms(std::array<Room, 2>{{{{-9, -9, -9}, {0.1, 9, 9}}, {{0.1, -9, -9}, {9, 9, 9}}}},
                  std::array<Portal, 1>{{{0, 1, door}}});
}

void give_what_it_takes(World& world, EffectId effect, InstanceId instance) {
  world.set_wind({1, 0, 0});
  static_cast<void>(world.add_force({.radius = 2, .outward = 3, .wind = {0, 1, 0}}));
  const EffectInfo info = *world.effect_info(effect);
  for (const std::string_view name : info.triggers) world.trigger(instance, name, glm::dvec3(1));
  for (const std::string_view name : info.shapes)
    world.set_shape(instance, name, {std::array<glm::vec3, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}});
  for (std::uint32_t emitter = 0; emitter < info.emitters; ++emitter)
    world.emit(instance, world.emitter_info(effect, emitter)->name, std::array<Birth, 2>());
}

}  // namespace

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "A promise is broken: %s\n", promise);
  std::abort();
}

void exercise_world(World& world) {
  for (const double dt : {0.03, 0.0, 0.2}) require(bool{world.update(dt)}, "an update succeeds");
  build_and_check(world, {});
  build_and_check(world, {.cull = false, .casters_only = true});
  check_counts(world);

  std::vector<std::byte> snapshot(world.snapshot_bytes());
  require(bool{world.save(snapshot)}, "a world can be saved");
  world.update(0.05);
  const std::uint64_t hash = world.state_hash();
  const Status restored = world.restore(snapshot);
  require(bool{restored}, restored.error().message);
  world.update(0.05);
  require(world.state_hash() == hash, "a restored world runs on as the first did");
}

bool exercise_effect(std::span<const std::byte> bytecode) {
  std::size_t choices = bytecode.size();
  for (const std::byte byte : bytecode) choices += std::to_integer<std::size_t>(byte);
  World world({.memory_limit = 128 << 10,
               .grow_on_demand = true,
               .birth_log_bytes = 16 << 10,
               .log = kNoLog,
               .tick = choices % 2 == 0 ? 0.0 : 0.07,
               .max_particles = 600,
               .max_colliders = 2,
               .max_events = 8});
  const Result<EffectId> effect = world.load(bytecode);
  if (!effect) return false;

  add_scenery(world, choices % 3 == 0);
  const InstanceId moving = world.play(*effect, {.prewarm = 0.05F, .report_hits = true});
  world.play(*effect, {.scale = 2, .prewarm = 0, .priority = 1});
  world.update(0.08);
  world.move(moving, {1, 0, 0}, {1, 0, 1, 0});
  give_what_it_takes(world, *effect, moving);
  exercise_world(world);
  world.unload(*effect);
  require(world.stats().memory_used == 0, "every block goes back to its pool");
  return true;
}

}  // namespace mote::test
