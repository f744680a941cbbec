// Random calls, good and bad, against a model of what a world should accept. MOTE_SOAK_CALLS sets
// how many in all, and MOTE_SOAK_SEED the first seed; `./dev soak` makes a million.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include <random>
#include <set>

#include "mote/thread_pool.hpp"
#include "tests/support/heap.hpp"
#include "tests/support/playback.hpp"

namespace mote::test::soak_tests {
namespace {

const std::vector<std::vector<std::byte>>& versions() {
  static const std::vector<std::vector<std::byte>> all = [] {
    std::vector<std::vector<std::byte>> files = {
        bytecode(emitter(R"(<Spawn rate="1e30 * gain"/><KillAge age="0.05"/>)",
                         R"(<Param name="gain" value="0"/>)")),
        bytecode(emitter(
            R"xml(<Spawn rate="40" per="meter"/><Set name="position" value="aim / gain + position"/><KillAge age="0.4"/><Ribbon/>)xml",
            R"(<Param name="aim" value="0 0 0"/><Param name="gain" value="1"/><AttachPoint name="hand"/>)")),
        bytecode(emitter(
            R"(<Burst count="30"/><InitVelocity speed="2"/><CollideWorld/><KillIf test="position.y > 1"/>)"))};
    for (const char* name :
         {"tests/compatibility/version_1/sampler", "tests/compatibility/version_2/signals",
          "effects/lightning", "effects/grenade"})
      files.push_back(project_effect(std::string(name) + ".xml"));
    return files;
  }();
  return all;
}

class Soak {
 public:
  explicit Soak(std::uint32_t seed)
      : random_(seed), settings_(random_settings()), world_(settings_) {}

  void make_call() {
    using Call = void (Soak::*)();
    static constexpr auto kCalls = std::to_array<std::pair<int, Call>>({{2, &Soak::change_effects},
                                                                        {12, &Soak::play},
                                                                        {6, &Soak::end},
                                                                        {46, &Soak::steer},
                                                                        {2, &Soak::change_air},
                                                                        {14, &Soak::update},
                                                                        {6, &Soak::change_scenery},
                                                                        {3, &Soak::roll_back},
                                                                        {3, &Soak::build},
                                                                        {4, &Soak::ask},
                                                                        {2, &Soak::starve}});
    auto lot = static_cast<int>(below(100));
    for (const auto& [weight, call] : kCalls) {
      if ((lot -= weight) >= 0) continue;
      (this->*call)();
      break;
    }

    const WorldStats stats = world_.stats();
    ASSERT_EQ(stats.particles.born, stats.particles.live + stats.particles.died);
    ASSERT_LE(stats.memory_peak, settings_.memory_limit);
    ASSERT_LE(stats.particles.live, settings_.max_particles);
    ASSERT_EQ(stats.instances, model_.instances.size());
  }

  ParticleCounts finish() {
    for (const EffectId effect : effects_) EXPECT_TRUE(world_.unload(effect));
    const WorldStats stats = world_.stats();
    EXPECT_EQ(stats.particles.live, 0);
    EXPECT_EQ(stats.memory_used, 0);
    for (const PoolStats& pool : stats.pools) EXPECT_EQ(pool.blocks, 0) << pool.block_bytes;
    world_ = World({.memory_limit = 0});
    EXPECT_EQ(ledger_.bytes, 0);
    return stats.particles;
  }

 private:
  struct Playing {
    InstanceId id;
    EffectId effect;  // null once a resume has chosen it
  };
  // What a snapshot takes back.
  struct Model {
    std::vector<Playing> instances;
    std::vector<InstanceId> ended;
    std::vector<ColliderId> colliders;
    std::vector<ForceId> forces;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class T>
  T any_of(const std::vector<T>& items) {
    return items.empty() ? T() : items[below(items.size())];
  }

  // Mostly an everyday number up to `reach`; sometimes extreme; and sometimes not finite, which it
  // notes.
  double number(double reach) {
    constexpr double kInfinity = kEndless;
    if (one_in(40)) {
      all_finite_ = false;
      return any_of<double>({kInfinity, -kInfinity, kInfinity - kInfinity});
    }
    return one_in(30) ? any_of<double>({0, -0.0, 1e-40, -1, 1e9, -1e17, 3e38})
                      : reach * static_cast<double>(below(1001)) / 1000;
  }
  float real(double reach) { return static_cast<float>(number(reach)); }
  glm::dvec3 point() { return glm::dvec3{number(8), number(8), number(8)} - 4.0; }
  glm::quat rotation() { return {real(1), real(1), real(1), real(1)}; }
  Transform transform() { return {point(), rotation()}; }

  WorldSettings random_settings() {
    return {.memory_limit = any_of<std::uint64_t>({20 << 10, 70 << 10, 200 << 10, 600 << 10}),
            .grow_on_demand = one_in(2),
            .birth_log_bytes = any_of<std::size_t>({256, 4 << 10, 64 << 10}),
            .isa = any_of(available_isas()),
            .allocator = ledger_.allocator(),
            .axes = {any_of<UpAxis>({UpAxis::Y, UpAxis::Z, UpAxis::NegativeY})},
            .jobs = one_in(4) ? pool_.jobs() : JobSystem(),
            .tick = one_in(3) ? 0.03 : 0,
            .max_particles = one_in(2) ? 300 : kNoLimit,
            .sleep = {one_in(2)},
            .max_colliders = 4,
            .max_events = any_of<std::uint32_t>({1, 64}),
            .flat = one_in(6)};
  }

  template <class Test>
  void forget_instances(Test has_ended) {
    std::erase_if(model_.instances, [&](const Playing& each) {
      if (has_ended(each)) model_.ended.push_back(each.id);
      return has_ended(each);
    });
  }

  // A good handle, or now and then a stale one.
  std::pair<InstanceId, bool> any_instance() {
    all_finite_ = true;
    return model_.instances.empty() || one_in(10) ? std::pair(any_of(model_.ended), false)
                                                  : std::pair(any_of(model_.instances).id, true);
  }

  void change_effects() {
    std::vector<std::byte> bytes = any_of(versions());
    const bool damaged = one_in(8);
    if (damaged) bytes[below(bytes.size())] ^= std::byte{0x10};
    const EffectId effect = any_of(effects_);
    snapshot_.clear();
    if (effects_.size() < 2 + below(4)) {
      const Result<EffectId> loaded = world_.load(bytes);
      ASSERT_TRUE(loaded ? !damaged : damaged || ledger_.grants_left == 0);
      if (loaded) effects_.push_back(*loaded);
    } else if (one_in(2)) {
      const Status reloaded = world_.reload(effect, bytes);
      ASSERT_TRUE(reloaded ? !damaged : damaged || reloaded.error().code == ErrorCode::OutOfMemory);
    } else {
      ASSERT_TRUE(world_.unload(effect));
      ASSERT_FALSE(world_.play(effect));
      std::erase(effects_, effect);
      forget_instances([&](const Playing& each) {
        return each.effect ? each.effect == effect : !world_.alive(each.id);
      });
    }
  }

  void play() {
    all_finite_ = true;
    const Transform place = transform();
    PlayOptions options = {.position = place.position,
                           .rotation = place.rotation,
                           .scale = real(2),
                           .priority = static_cast<int>(below(3)),
                           .report_hits = one_in(2)};
    if (one_in(4)) options.loop = one_in(2);
    if (one_in(8)) options.prewarm = real(0.2);
    if (one_in(8)) options.follow_view = 0;
    if (one_in(4)) options.detail = {1, 9};
    const EffectId effect = any_of(effects_);
    // Now and then, enough at once to share pages.
    for (int copies = one_in(12) ? 8 : 1; copies > 0; --copies) {
      const InstanceId played = world_.play(effect, options);
      ASSERT_TRUE(!played || (effect && all_finite_));
      if (played) model_.instances.push_back({played, effect});
      if (model_.instances.size() > 20) end();
    }
  }

  void end() {
    const auto [id, alive] = any_instance();
    const bool kills = !one_in(3);
    ASSERT_EQ(bool{kills ? world_.kill(id) : world_.stop(id)}, alive);
    if (kills) forget_instances([id = id](const Playing& each) { return each.id == id; });
  }

  Status give(InstanceId id) {
    std::vector<glm::vec3> corners(3 * below(3));
    std::vector<Birth> births(one_in(10) ? 700 : below(4));
    switch (below(12) / 2) {
      case 0: return world_.trigger(id, "hit", one_in(2) ? std::optional(point()) : std::nullopt);
      case 1:
        if (!births.empty()) births.back() = {point(), point()};
        return world_.emit(id, "given", births);
      case 2:
        for (glm::vec3& corner : corners) corner = point();
        return world_.set_shape(id, "body", {.vertices = corners, .points = one_in(8)});
      case 3: return world_.set_tint(id, {real(2), real(2), real(2), real(1)});
      case 4: return one_in(4) ? world_.fade_out(id, number(1)) : world_.start(id);
      default: return world_.set_layers(id, static_cast<std::uint32_t>(below(4)));
    }
  }

  Status steer(InstanceId id) {
    if (one_in(3)) return give(id);
    switch (below(40) / 4) {
      case 0: return world_.set(id, any_of<std::string>({"gain", "aim", "target", ""}), real(2));
      case 1: return world_.set_point(id, one_in(2) ? "aim" : "target", point());
      case 2: return world_.move(id, point());
      case 3:
        return one_in(4) ? world_.set_mirrored(id, one_in(2))
                         : world_.move(id, point(), rotation());
      case 4: return world_.teleport(id, transform());
      case 5: return world_.attach(id, "hand", transform());
      case 6: return one_in(2) ? world_.set_scale(id, real(3)) : world_.set_time_scale(id, real(2));
      case 7:
        return world_.set_velocity(id,
                                   one_in(2) ? std::optional<glm::vec3>(point()) : std::nullopt);
      case 8: return one_in(2) ? world_.pause(id, one_in(4)) : world_.set_looping(id, one_in(2));
      default: return one_in(8) ? world_.seek(id, number(0.3)) : world_.set(id, "gain", 0);
    }
  }

  void steer() {
    const auto [id, alive] = any_instance();
    const Status status = steer(id);
    ASSERT_EQ(status.error().code == ErrorCode::StaleHandle, !alive);
    ASSERT_TRUE(!status || all_finite_);
  }

  void update() {
    all_finite_ = true;
    const double dt = number(0.05);
    ASSERT_EQ(bool{world_.update(dt)}, all_finite_ && dt >= 0);
    for (const InstanceId id :
         all_finite_&& dt >= 0 ? world_.finished() : std::span<InstanceId>()) {
      ASSERT_EQ(std::ranges::count(model_.instances, id, &Playing::id), 1);
      forget_instances([&](const Playing& each) { return each.id == id; });
    }
  }

  void change_rooms() {
    const std::array<glm::dvec3, 4> door = {{{0, -9, -9}, {0, 9, -9}, {0, 9, 9}, {0, -9, 9}}};
    const std::array<Room, 2> rooms = {
        {{point() - 5.0, {0, 9, 9}}, {{0, -9, -9}, point() + 5.0, {}, 100}}};
    const std::array<Portal, 1> portals = {{{0, 1, door}}};
    one_in(3) ? world_.set_rooms({}, {}) : world_.set_rooms(rooms, portals);
    snapshot_.clear();
  }

  void change_scenery() {
    const std::array<RoomId, 1> seen = {static_cast<RoomId>(below(2))};
    switch (below(12)) {
      case 0: return change_rooms();
      case 1: world_.shift_origin(point()); return;
      case 2: world_.disturb(point(), point()); return;
      case 3: world_.remove(any_of(model_.colliders)); return;
      case 4:
      case 5: world_.move(any_of(model_.colliders), transform()); return;
      case 6:
        model_.colliders.push_back(*world_.add_collider(
            {static_cast<ColliderShape>(below(4)), transform(), real(2), real(2), point() + 4.0}));
        return;
      default:
        world_.set_views(std::array{
            View{Camera::look_at(point(), point(), {real(120)}),
                 one_in(2) ? std::optional(std::span<const RoomId>(seen)) : std::nullopt}});
    }
  }

  ForceVolume force_volume() {
    return {.transform = transform(),
            .radius = real(4),
            .falloff = real(1),
            .push = point(),
            .outward = real(9),
            .wind = point(),
            .duration = one_in(2) ? real(1) : kEndless};
  }

  void change_air() {
    switch (below(5)) {
      case 0: world_.set_wind(point()); return;
      case 1: world_.set_quality(static_cast<std::uint32_t>(below(5))); return;
      case 2: world_.remove(any_of(model_.forces)); return;
      case 3: world_.set_force(any_of(model_.forces), force_volume()); return;
      default: model_.forces.push_back(*world_.add_force(force_volume()));
    }
  }

  // Whatever has changed since the save.
  void resume() {
    const Result<ResumeReport> report = world_.resume(saved_game_);
    ASSERT_TRUE(report || ledger_.grants_left == 0) << report.error().message;
    if (!report) return;
    model_ = saved_model_;
    forget_instances([&](const Playing& each) { return !world_.alive(each.id); });
    ASSERT_EQ(model_.instances.size() + report->instances_lost, saved_model_.instances.size());
    for (Playing& each : model_.instances) each.effect = {};
  }

  void roll_back() {
    if (!saved_game_.empty() && one_in(8)) return resume();
    if (snapshot_.empty() || one_in(2)) {
      snapshot_.resize(world_.snapshot_bytes());
      ASSERT_TRUE(world_.save(snapshot_));
      saved_game_ = snapshot_;
      saved_model_ = model_;
      saved_hash_ = world_.state_hash();
      return;
    }
    const Status restored = world_.restore(snapshot_);
    ASSERT_TRUE(restored) << restored.error().message;
    ASSERT_EQ(world_.state_hash(), saved_hash_);
    model_ = saved_model_;
  }

  void build() {
    std::vector<std::byte> vertices(4 * below(5000));
    std::vector<std::byte> indices(4 * below(500));
    const FrameReport report =
        world_.build(Camera::look_at(point(), point(), {real(120)}), {vertices, indices}, frame_,
                     {.cull = one_in(2), .blend = real(1)});
    ASSERT_LE(report.vertex_bytes, vertices.size());
    ASSERT_LE(report.index_bytes, indices.size());
  }

  void ask() {
    std::uint64_t live = 0;
    world_.for_each_particle([&](InstanceId, std::uint32_t, const Particle&) { ++live; });
    ASSERT_EQ(live, world_.stats().particles.live);
    const auto [id, alive] = any_instance();
    ASSERT_EQ(world_.alive(id), alive);
    ASSERT_EQ(bool{world_.bounds(id, 0)}, alive);
    ASSERT_EQ(
        world_.visibility(id, {Camera::look_at(point(), point(), {})}) == Visibility::Finished,
        !alive);
    world_.hide_emitter(any_of(effects_), static_cast<std::uint32_t>(below(4)), one_in(3));
  }

  void starve() { ledger_.grants_left = one_in(3) ? below(30) : Ledger().grants_left; }

  std::mt19937 random_;
  Ledger ledger_;
  ThreadPool pool_{2};
  WorldSettings settings_;
  World world_;
  Frame frame_{{.max_blocks = 8,
                .max_layers = 24,
                .max_materials = 8,
                .max_lights = 2,
                .sort_bytes = 8 << 10}};
  std::vector<EffectId> effects_;
  Model model_;
  std::vector<std::byte> snapshot_;    // empty once the world could no longer restore it
  std::vector<std::byte> saved_game_;  // the same, and kept
  Model saved_model_;
  std::uint64_t saved_hash_ = 0;
  bool all_finite_ = true;
};

std::uint32_t setting(const char* name, std::uint32_t fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : fallback;
}

TEST(Soak, TheCountsAddUpTheCapHoldsAndEveryBlockComesBack) {
  constexpr std::uint32_t kCallsInAWorld = 2000;
  std::set<DropCause> met;
  const std::uint32_t first = setting("MOTE_SOAK_SEED", 0);
  for (std::uint32_t seed = first;
       seed < first + setting("MOTE_SOAK_CALLS", 100'000) / kCallsInAWorld; ++seed) {
    Soak soak(seed);
    for (std::uint32_t call = 0; call < kCallsInAWorld; ++call) {
      soak.make_call();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", call " << call;
    }
    const ParticleCounts counts = soak.finish();
    for (const DropCause cause : kDropCauses) {
      if (counts.born != 0 && counts.lost_to(cause) != 0) met.insert(cause);
    }
  }
  EXPECT_GE(met.size(), 4) << "the calls must push the worlds to their limits";
}

}  // namespace
}  // namespace mote::test::soak_tests
