#include "bench/contenders.hpp"

#include <cmath>
#include <cstring>
#include <glm/gtc/random.hpp>
#include <numbers>
#include <numeric>
#include <vector>

#include "bench/fused_fountain.hpp"
#include "mote/thread_pool.hpp"
#include "mote/world.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"

namespace mote::bench {
namespace {

using tools::require;
using tools::required;

// Starts on a cache line, as mapped GL memory does.
class VertexMemory {
 public:
  explicit VertexMemory(std::size_t bytes) : lines_(bytes / sizeof(Line) + 256) {}

  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(lines_)); }
  BillboardRecord* records() { return reinterpret_cast<BillboardRecord*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };
  std::vector<Line> lines_;
};

class Fused : public Contender {
 public:
  Fused(Isa isa, float rate)
      : fountain_(isa, rate),
        vertices_(static_cast<std::size_t>(2 * rate) * sizeof(BillboardRecord)),
        records_(vertices_.records()) {}

  void update() override { fountain_.update(kFrameSeconds); }
  void fill() override { fountain_.fill(records_); }
  [[nodiscard]] std::size_t live() const override { return fountain_.live(); }
  [[nodiscard]] std::span<const BillboardRecord> records() const override {
    return {records_, live()};
  }

 private:
  FusedFountain fountain_;
  VertexMemory vertices_;
  BillboardRecord* records_;
};

// A workload in a world of its own.
class Played : public Contender {
 public:
  Played(const std::filesystem::path& workload, double most_particles, const Setup& setup = {})
      : pool_(setup.threads),
        world({.memory_limit = 1 << 30, .isa = setup.isa, .jobs = pool_.jobs(), .log = kNoLog}),
        effect(required(world.load(tools::read_effect(MOTE_WORKLOADS / workload, {})))),
        vertices_(static_cast<std::size_t>(most_particles) * sizeof(BillboardRecord)),
        records_(vertices_.records()) {}

  void update() override { world.update(kFrameSeconds); }
  void fill() override {
    const FrameReport& report = world.build(camera_, {vertices_.bytes()}, frame_, {.cull = false});
    if (report.skipped + report.unsorted != 0) throw std::runtime_error("a frame did not fit");
  }
  [[nodiscard]] std::size_t live() const override { return world.stats().particles.live; }
  [[nodiscard]] std::span<const BillboardRecord> records() const override {
    return {records_, frame_.report().drawn};
  }
  [[nodiscard]] std::size_t memory_bytes() const override { return world.stats().memory_peak; }

  void play_fountain(float rate, const glm::dvec3& position = {}, float prewarm = 0) {
    require(
        world.set(world.play(effect, {.position = position, .prewarm = prewarm}), "rate", rate));
  }

 private:
  ThreadPool pool_;  // before the world, which runs its jobs there

 public:
  World world;
  EffectId effect;

 private:
  VertexMemory vertices_;
  const BillboardRecord* records_;
  Frame frame_{{.sort_bytes = 64 << 20}};
  Camera camera_ = Camera::look_at({6, 0, 14}, {0, 1, 0}, {});  // level with the fused loop's
};

class Staggered : public Played {
 public:
  Staggered(const std::filesystem::path& file, int instances) : Played(absolute(file), 0) {
    constexpr int kLongestRound = 240;  // frames
    const InstanceId first = world.play(effect, {.loop = false});
    int round = 0;
    for (; round < kLongestRound && world.alive(first); ++round) update();
    world.kill(first);
    for (int frame = 1, played = 0; frame <= round; ++frame) {
      for (; played < instances * frame / round; ++played) world.play(effect, {.loop = true});
      update();
    }
  }

  void fill() override {}
  [[nodiscard]] std::span<const BillboardRecord> records() const override { return {}; }
  [[nodiscard]] std::size_t live() const override {
    std::size_t drawn = 0;
    for (std::uint32_t index = 0; index < world.effect_info(effect)->emitters; ++index) {
      const EmitterInfo emitter = required(world.emitter_info(effect, index));
      drawn += emitter.texture.empty() ? 0 : emitter.counts.live;
    }
    return drawn;
  }
};

class Saver : public Contender {
 public:
  Saver() {
    fountain_.play_fountain(kRateFor100k);
    for (int frame = 0; frame < 180; ++frame) fountain_.update();
    snapshot_.resize(fountain_.world.snapshot_bytes());
    original_.resize(live() * fountain_.world.emitter_info(fountain_.effect, 0)->particle_bytes,
                     std::byte{1});
    copy_ = original_;
  }

  void update() override { required(fountain_.world.save(snapshot_)); }
  void fill() override { std::memcpy(copy_.data(), original_.data(), copy_.size()); }
  [[nodiscard]] std::size_t live() const override { return fountain_.live(); }

 private:
  Played fountain_{"fountain.xml", 0};
  std::vector<std::byte> snapshot_, original_, copy_;
};

class Player : public Contender {
 public:
  Player() { fountain_.play_fountain(1); }

  void update() override {
    for (std::size_t i = 0; i < live(); ++i)
      require(fountain_.world.kill(fountain_.world.play(fountain_.effect)));
  }
  [[nodiscard]] std::size_t live() const override { return 1000; }

 private:
  Played fountain_{"fountain.xml", 0};
};

class GivenImpacts : public Played {
 public:
  explicit GivenImpacts(std::size_t count)
      : Played("impacts.xml", 3.0 * static_cast<double>(count)), births_(count) {
    for (Birth& birth : births_)
      birth = {glm::ballRand(1.0), glm::linearRand(glm::vec3(-2, 6, -2), glm::vec3(2, 10, 2))};
  }

  void update() override {
    require(world.emit(instance_, "given", births_));
    Played::update();
  }

 private:
  InstanceId instance_ = world.play(effect);
  std::vector<Birth> births_;
};

// A sheet of 50 x 50 squares.
class GivenSheet : public Contender {
 public:
  GivenSheet() {
    constexpr std::uint32_t kRow = 51;
    for (std::uint32_t at = 0; at < kRow * kRow; ++at) {
      vertices_.emplace_back(at % kRow, at / kRow, glm::linearRand(0.0F, 1.0F));
      if (at % kRow != 0 && at >= kRow)
        indices_.insert(indices_.end(), {at, at - 1, at - kRow, at - kRow, at - 1, at - kRow - 1});
    }
  }

  void update() override {
    require(played_.world.set_shape(instance_, "body", {vertices_, indices_}));
  }
  void fill() override { played_.update(); }
  [[nodiscard]] std::size_t live() const override { return indices_.size() / 3; }

 private:
  Played played_{"burning.xml", 0};
  InstanceId instance_ = played_.world.play(played_.effect);
  std::vector<glm::vec3> vertices_;
  std::vector<std::uint32_t> indices_;
};

class ObstacleCourse : public Played {
 public:
  ObstacleCourse(Obstacles kind, int count, float bounce) : Played("hail.xml", 1e5) {
    required(world.add_collider({}));
    const std::vector<glm::vec3> triangle = {{0, 0, 0}, {0, 0.3F, 0.3F}, {0.3F, 0, 0}};
    const int side = static_cast<int>(std::ceil(std::sqrt(count)));
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      const glm::dvec3 place = kind == Obstacles::NearBoxes
                                   ? glm::dvec3(glm::ivec3(i % side, 0, i / side)) * (40.0 / side) -
                                         glm::dvec3(20, 0, 20)
                                   : 200.0 * glm::dvec3(std::cos(angle), 0, std::sin(angle));
      const ColliderId id = required(
          kind == Obstacles::FarMeshes
              ? world.add_mesh({.vertices = triangle, .position = place})
              : world.add_collider(
                    {.shape = ColliderShape::Box, .transform = {place}, .size = glm::vec3(0.3F)}));
      if (kind == Obstacles::FarMovingBoxes) moving_.emplace_back(id, place);
    }
    require(world.set(world.play(effect), "bounce", bounce));
  }

  void update() override {
    for (auto& [id, place] : moving_) {
      place.y = 0.1 - place.y;
      require(world.move(id, {place}));
    }
    Played::update();
  }

 private:
  std::vector<std::pair<ColliderId, glm::dvec3>> moving_;
};

}  // namespace

Made make_fused(Isa isa, float rate) { return std::make_unique<Fused>(isa, rate); }

Made make_fountains(const std::string& workload, float rate, int instances, const Setup& setup) {
  auto played = std::make_unique<Played>(workload, 1.6 * rate * instances, setup);
  // Out of step with each other, as in a game.
  for (int i = 0; i < instances; ++i)
    played->play_fountain(rate, {}, static_cast<float>(i) / static_cast<float>(instances) / rate);
  return played;
}

Made make_staggered(const std::filesystem::path& file, int instances) {
  return std::make_unique<Staggered>(file, instances);
}

Made make_fireworks(const Setup& setup) {
  auto played = std::make_unique<Played>("fireworks.xml", 8e5, setup);
  played->world.play(played->effect, {.prewarm = 8});
  return played;
}

Made make_hail(float bounce) {
  constexpr int kColumns = 100;
  constexpr int kRows = 50;
  const auto corner = [](int column, int row) {
    const float x = 0.5F * static_cast<float>(column) - 25;
    const float z = static_cast<float>(row) - 25;
    return glm::vec3(x, 0.3F * std::sin(x) * std::cos(0.7F * z), z);
  };
  std::vector<glm::vec3> hills;
  for (int column = 0; column < kColumns; ++column) {
    for (int row = 0; row < kRows; ++row) {
      hills.insert(hills.end(),
                   {corner(column, row), corner(column, row + 1), corner(column + 1, row),
                    corner(column + 1, row), corner(column, row + 1), corner(column + 1, row + 1)});
    }
  }
  auto played = std::make_unique<Played>("hail.xml", 1e5);
  World& world = played->world;
  required(world.add_mesh({hills}));
  for (const glm::vec3 inward :
       {glm::vec3(1, 0, 0), glm::vec3(-1, 0, 0), glm::vec3(0, 0, 1), glm::vec3(0, 0, -1)}) {
    required(world.add_collider(
        {.transform = {inward * -24.0F, glm::quat(glm::vec3(0, 1, 0), inward)}}));
  }
  require(world.set(world.play(played->effect), "bounce", bounce));
  return played;
}

Made make_obstacles(Obstacles kind, int count, float bounce) {
  return std::make_unique<ObstacleCourse>(kind, count, bounce);
}

Made make_rooms(int seen) {
  constexpr RoomId kRooms = 50;
  auto played = std::make_unique<Played>("fountain.xml", 1.1e5);
  std::vector<Room> rooms;
  std::vector<std::array<glm::dvec3, 4>> doors(kRooms);
  std::vector<Portal> portals;
  for (RoomId room = 0; room < kRooms; ++room) {
    const double x = 20.0 * room;
    rooms.push_back({{x - 10, -10, -10}, {x + 10, 10, 10}});
    doors[room] = {{{x - 10, 0, -1}, {x - 10, 0, 1}, {x - 10, 2, 1}, {x - 10, 2, -1}}};
    if (room != 0) portals.push_back({static_cast<RoomId>(room - 1), room, doors[room]});
    played->play_fountain(1333, {x, 0, 0});
  }
  require(played->world.set_rooms(rooms, portals));
  std::vector<RoomId> ids(seen);
  std::iota(ids.begin(), ids.end(), RoomId{0});
  require(played->world.set_views(std::array{View{Camera::look_at({0, 0, 9}, {}, {}), ids}}));
  return played;
}

Made make_given_impacts(std::size_t each_frame) {
  return std::make_unique<GivenImpacts>(each_frame);
}

Made make_given_sheet() { return std::make_unique<GivenSheet>(); }

Made make_saver() { return std::make_unique<Saver>(); }

Made make_player() { return std::make_unique<Player>(); }

}  // namespace mote::bench
