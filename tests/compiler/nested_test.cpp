// A file that is played or fired inside another shows what it does as an instance of its own. Each
// use has its own random draws, so the files here have none.

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <set>

#include "tests/compiler/nesting.hpp"
#include "tests/support/drawn.hpp"

namespace mote::test::nested_tests {
namespace {

struct Subject {
  const char* name;
  std::string contents;
  std::string settings = {};
};

const std::string kFan =
    "<Burst count='4' time='0.01'/><Init name='position' value='vec3(0.3 * sibling, 1, 0.2)'/>"
    "<InitVelocity velocity='vec3(cos(sibling), 2, sin(sibling))'/><KillAge age='3'/>";

std::string fan(const std::string& ops, const std::string& settings = "") {
  return fmt::format("<Emitter {}>{}{}</Emitter>", settings, kFan, ops);
}

const std::string kForces =
    "<ForceField force='0 -3 0'/><ForceField local='true' force='1 0 0'/>"
    "<Drag amount='0.5' wind='wind + 0.1 * position'/><AttractPoint point='1 2 0' magnitude='2' "
    "radius='4'/>"
    "<Vortex axis='1 1 0' magnitude='1' pull='0.5' radius='5'/><ForceWorld/><LimitSpeed "
    "speed='2.1'/>";
const std::string kShapes =
    "<ForceField force='0 -9 0' local='true'/><CollidePlane point='0 0.2 0' radius='0.1'/>"
    "<CollideSphere center='0.9 0.5 0.6' size='0.8'/><CollideBox center='-0.2 0.4 1' size='0.5 0.3 "
    "1' rotation='0 20 10'/>"
    "<CollideCapsule from='0.7 0.6 -1' to='0.7 0.6 0.3' width='0.2'/><Event name='hit' "
    "on='collide'/>";
const std::string kLooks =
    "<InitSize size='0.4'/><SizeRate rate='0.1'/><InitRotation spin='40'/><Sprite/>"
    "<Sprite normal='velocity' aspect='2' width='0.3'/><Mesh mesh='builtin:cube' orientation='10 "
    "20 30'/>"
    "<Ring segments='5' innerRadius='0.1' height='0.3'/><Streak stretch='0.2'/>"
    "<Trail duration='0.3' segments='3' width='0.1'/><Light radius='2'/>";
const std::string kFollowers = R"xml(
    <Emitter name="orb"><Burst count="1"/><InitVelocity velocity="1 0.5 0"/><InitSize size="0.8"/>
      <Axes rotation="vec3(20, 90 * age, 0)" scale="1 2 1" offset="vec3(0, -age * age, 0)"/><KillAge age="3"/><Sprite/>
      <Emit on="birth" emitter="moon" count="2"/><Emit on="alive" emitter="left" start="0.2"/>
      <Emit on="birth" emitter="apart"/></Emitter>
    <Emitter name="moon" space="parent"><Init name="position" value="vec3(1, sibling, 0)"/>
      <ForceField force="0 -1 0"/><AttractPoint magnitude="1"/><KillAge age="3"/><Mesh mesh="builtin:cube"/>
      <Event name="moon" on="birth"/><SizeAge size="1 + 0.1 * length(effectPosition)"/></Emitter>
    <Emitter name="left" space="parent" atBirth="position rotation"><InitVelocity velocity="1 0 0"/><KillAge age="3"/><Sprite/></Emitter>
    <Emitter name="apart" space="parent" follow="rotation"><InitVelocity velocity="0 0 1"/><KillAge age="3"/></Emitter>)xml";

const std::vector<Subject> kSubjects = {
    {"forces", fan(kForces)},
    {"local forces", fan(kForces, "space='local'")},
    {"shapes", fan(kShapes)},
    {"local shapes", fan(kShapes, "space='local'")},
    {"the world too",
     fan("<ForceField force='0 -30 0'/><CollideWorld radius='0.1'/>"
         "<CollidePlane normal='-1 0 0' point='1 0 0'/><Event name='hit' on='collide'/>")},
    {"looks", fan(kLooks)},
    {"local looks", fan(kLooks, "space='local'")},
    {"a heading", fan("<Mesh mesh='builtin:cube' direction='velocity'/>")},
    {"sets and kills",
     fan("<Set name='position.y' value='1 + sin(3 * time)'/><Set name='size' value='0.1 * "
         "length(position)'/>"
         "<KillDistance distance='1.8' point='0 1 0'/><KillIf test='position.x > 1.2'/>")},
    {"turbulence and a box",
     fan("<Turbulence magnitude='3' frequency='0.7' shared='true'/><Wrap size='2 3 2'/>")},
    {"a ribbon",
     "<Emitter><Spawn rate='10' start='0.02'/><Init name='position' value='vec3(time, time * time, "
     "0)'/>"
     "<KillAge age='3'/><Ribbon width='0.2' repeatEvery='0.3'/><Ribbon byJoint='true' "
     "repeatEvery='2'/></Emitter>"},
    {"attach points",
     "<AttachPoint name='tip' position='0 2 0'/><AttachPoint name='foe' position='1 0 2'/>"
     "<Emitter><Burst count='1'/><KillAge age='3'/><Beam from='tip' to='foe' "
     "width='0.2'/><Light/></Emitter>" +
         fan("<AttractPoint point='foe' magnitude='2'/>", "attach='tip'")},
    {"children", fan("<ForceField force='0 -9 0' local='true'/><CollidePlane kill='true'/><Emit "
                     "on='collide' emitter='c'/>"
                     "<Emit on='alive' emitter='l' rate='3'/>") +
                     "<Emitter name='c'><InitVelocity velocity='parent.hitNormal + 0.1 * "
                     "parent.position'/><InitSize size='time'/></Emitter>"
                     "<Emitter name='l' space='local'><Burst count='1'/><Emit on='alive' "
                     "emitter='w' start='0.1' inherit='1'/>"
                     "<InitVelocity velocity='0.5 0 0'/></Emitter><Emitter name='w'><InitSize "
                     "size='depth'/></Emitter>"},
    {"a cycle",
     "<Emitter name='e'><Burst count='1'/><InitVelocity velocity='vec3(1, depth, 0)'/>"
     "<Emit on='alive' start='0.11' emitter='e' maxDepth='3'/><KillAge age='3'/></Emitter>"},
    {"followers", kFollowers},
    {"a schedule",
     "<Emitter><Spawn rate='21' start='0.1' duration='0.16' pause='0.1'/><InitSize "
     "size='time'/><KillAge age='3'/></Emitter>"
     "<Emitter><Burst count='round(10 * time)' time='0.11' interval='0.2' "
     "cycles='forever'/><KillAge age='3'/></Emitter>",
     "duration='0.75'"},
    {"a loop",
     "<Emitter><Burst count='2' time='0.06'/><InitSize size='time'/><InitVelocity velocity='0 1 "
     "0'/><KillAge age='3'/></Emitter>",
     "duration='0.3' loop='true'"},
    {"Z up", fan(kForces + kLooks) + fan(kShapes), "up='z'"},
};

// All that can be seen of a world, as lists of numbers by their kind.
using Facts = std::map<std::string, std::vector<std::vector<double>>>;

struct Stage {
  Stage() {
    world.set_wind({1, 0, -2});
    EXPECT_TRUE(world.add_force({.radius = 50, .outward = 1}));
    EXPECT_TRUE(world.add_collider({.shape = ColliderShape::Plane, .transform = {{0, -3, 0}}}));
  }

  void run(double seconds) {
    for (long step = 0; step < std::lround(seconds * 60); ++step) {
      world.update(1.0 / 60);
      for (const Event& e : world.events()) {
        facts["events"].push_back({e.position.x, e.position.y, e.position.z, e.velocity.x,
                                   e.velocity.y, e.velocity.z, e.normal.x, e.normal.y, e.normal.z});
      }
    }
  }

  Facts seen() {
    world.for_each_particle([&](InstanceId, std::uint32_t index, const Particle& p) {
      const std::string_view name = world.emitter_info(effect, index)->name;
      if (name.ends_with("gun") || name.ends_with("(firings)")) return;
      facts["particles"].push_back({p.position[0], p.position[1], p.position[2], p.velocity[0],
                                    p.velocity[1], p.velocity[2], p.size, p.age});
    });
    const Drawn drawn(world);
    for (const glm::dvec3& corner : drawn.corners)
      facts["corners"].push_back({corner.x, corner.y, corner.z});
    for (const StripRecord& segment : drawn.segments) {
      for (const std::uint32_t index : segment.indices) {
        const StripVertex& vertex = drawn.strip_vertex(index);
        const auto [x, y, z] = vertex.position;
        facts["strips"].push_back({x, y, z, vertex.uv[0], vertex.uv[1]});
      }
    }
    for (const PointLight& light : drawn.frame().lights())
      facts["lights"].push_back({light.position[0], light.position[1], light.position[2],
                                 light.radius, light.color[1], light.intensity});
    return facts;
  }

  World world{kWholeSteps};
  EffectId effect;
  Facts facts;
};

// A particle stays 0.1 mm of the instance's clear of a surface, which some bounces magnify.
constexpr double kTolerance = 4e-3;

void expect_alike(const Facts& actual, const Facts& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  ASSERT_TRUE(expected.contains("particles"));
  for (const auto& [kind, all] : expected) {
    std::multiset<std::vector<double>> left(actual.at(kind).begin(), actual.at(kind).end());
    ASSERT_EQ(left.size(), all.size()) << kind;
    for (const std::vector<double>& wanted : all) {
      const auto is_near = [&](const std::vector<double>& other) {
        return std::ranges::equal(wanted, other,
                                  [](double a, double b) { return std::abs(a - b) < kTolerance; });
      };
      const auto last = left.lower_bound({wanted[0] + kTolerance});
      const auto match = std::find_if(left.lower_bound({wanted[0] - kTolerance}), last, is_near);
      ASSERT_NE(match, last) << kind << " lack " << testing::PrintToString(wanted);
      left.erase(match);
    }
  }
}

// As `rotation` is written.
glm::quat turn(const glm::vec3& degrees) { return {glm::radians(degrees)}; }

class Nested : public NestingTest {
 protected:
  static constexpr const char* kPlace =
      "position='2 1 -1' rotation='20 50 -30' scale='1.5' tint='1 0.5 1 0.8'";
  static inline const PlayOptions kOuter = {
      .position = {-1, 0.5, 2}, .rotation = turn({5, -70, 15}), .scale = 0.8F};

  // Of an instance at kPlace within one that has the options `outer`.
  static PlayOptions placed(const PlayOptions& outer, bool z_up, glm::vec3 position = {2, 1, -1}) {
    glm::quat own = turn({20, 50, -30});
    if (z_up) {
      position = {position.x, position.z, -position.y};
      own = {own.w, own.x, own.z, -own.y};
    }
    if (outer.mirrored) {
      position.x = -position.x;
      own = {own.w, own.x, -own.y, -own.z};
    }
    return {.position = outer.position + glm::dvec3(outer.rotation * position * outer.scale),
            .rotation = outer.rotation * own,
            .scale = outer.scale * 1.5F,
            .mirrored = outer.mirrored,
            .tint = {1, 0.5F, 1, 0.8F}};
  }

  // Calls `check(alone, up)` with each written as part.xml and loaded in `alone`. `up` is any such
  // attribute of its.
  template <class Check>
  void for_each_subject(Check check) {
    for (const Subject& subject : kSubjects) {
      SCOPED_TRACE(subject.name);
      file("part.xml", subject.contents, subject.settings);
      Stage alone;
      alone.effect = *alone.world.load(whole(subject.contents, subject.settings));
      check(alone, subject.settings == "up='z'" ? subject.settings : "");
    }
  }

  static Facts played(const std::vector<std::byte>& bytes, const PlayOptions& options,
                      double seconds) {
    Stage stage;
    stage.effect = *stage.world.load(bytes);
    stage.world.play(stage.effect, options);
    stage.run(seconds);
    return stage.seen();
  }
};

TEST_F(Nested, APlayIsAnInstanceAtThatPlace) {
  for (const bool mirrored : {false, true}) {
    PlayOptions outer = kOuter;
    outer.mirrored = mirrored;
    for_each_subject([&](Stage& alone, const std::string& up) {
      alone.world.play(alone.effect, placed(outer, !up.empty()));
      alone.run(0.95);
      // The game can reach into one with a name, and not one without.
      const std::string play = fmt::format("<Play effect='part.xml' {} delay='0.25' {}/>", kPlace,
                                           mirrored ? "name='n'" : "");
      expect_alike(played(whole(play, up, {.optimize = !mirrored}), outer, 1.2), alone.seen());
    });
  }
}

TEST_F(Nested, PlaysWithinPlaysCompose) {
  for_each_subject([&](Stage& alone, const std::string& up) {
    file("middle.xml", fmt::format("<Play effect='part.xml' {} delay='0.1'/>", kPlace), up);
    PlayOptions options = placed(placed({}, !up.empty()), !up.empty());
    options.tint *= options.tint;
    alone.world.play(alone.effect, options);
    alone.run(0.95);
    expect_alike(
        played(whole(fmt::format("<Play effect='middle.xml' {} delay='0.15'/>", kPlace), up), {},
               1.2),
        alone.seen());
  });
}

TEST_F(Nested, EachFiringIsAnInstanceThatStartsThereAndThen) {
  for (const bool mirrored : {false, true}) {
    PlayOptions outer = kOuter;
    outer.mirrored = mirrored;
    for_each_subject([&](Stage& alone, const std::string& up) {
      alone.world.play(alone.effect, placed(outer, !up.empty(), {2.1, 1, -1}));
      alone.run(0.3);
      alone.world.play(alone.effect, placed(outer, !up.empty(), {2.4, 1, -1}));
      alone.run(0.65);
      const std::string emit = fmt::format(
          "<InitVelocity velocity='1 0 0'/><Emit on='alive' start='0.1' interval='0.3' cycles='2' "
          "effect='part.xml' delay='0.15' {}/>",
          kPlace);
      expect_alike(played(whole(gun(emit), up, {.optimize = !mirrored}), outer, 1.2), alone.seen());
    });
  }
}

TEST_F(Nested, AFiredFileMayPlayAndFireOthers) {
  for (const std::string& inner :
       {fmt::format("<Play effect='part.xml' delay='0.1' {}/>", kPlace),
        gun(fmt::format("<Emit on='death' effect='part.xml' {}/>", kPlace), "0.1")}) {
    for_each_subject([&](Stage& alone, const std::string& up) {
      file("middle.xml", inner, up);
      PlayOptions options = placed(placed({}, !up.empty()), !up.empty());
      options.tint *= options.tint;
      alone.world.play(alone.effect, options);
      alone.run(0.95);
      const std::string emit = fmt::format("<Emit on='death' effect='middle.xml' {}/>", kPlace);
      expect_alike(played(whole(gun(emit, "0.15"), up), {}, 1.2), alone.seen());
    });
  }
}

TEST_F(Nested, APlayGoesAlongWithItsInstance) {
  const std::string contents =
      "<Emitter><Spawn rate='10' start='0.02'/><InitVelocity velocity='0 1 0' "
      "inherit='0.5'/></Emitter>"
      "<Emitter><Spawn per='meter' rate='2.1'/><KillAge age='3'/></Emitter>" +
      fan("<Sprite/>", "space='local'");
  file("part.xml", contents);
  std::array<Stage, 2> stages;
  stages[0].effect = *stages[0].world.load(whole(contents));
  stages[1].effect =
      *stages[1].world.load(whole(fmt::format("<Play effect='part.xml' {}/>", kPlace)));
  PlayOptions outer = kOuter;
  const InstanceId alone = stages[0].world.play(stages[0].effect, placed(outer, false));
  const InstanceId holder = stages[1].world.play(stages[1].effect, outer);
  for (int step = 0; step < 50; ++step) {
    outer.position.x += 0.05;
    stages[0].world.move(alone, placed(outer, false).position);
    stages[1].world.move(holder, outer.position);
    for (Stage& stage : stages) stage.run(1.0 / 60);
  }
  expect_alike(stages[1].seen(), stages[0].seen());
}

TEST_F(Nested, AFiringStaysWhereItIsWhenTheInstanceLeaves) {
  const std::string contents =
      fan(kShapes + "<Sprite/><SizeAge size='length(position)'/>") + kFollowers;
  file("part.xml", contents);
  Stage stage;
  stage.effect =
      *stage.world.load(whole(gun(fmt::format("<Emit on='birth' effect='part.xml' {}/>", kPlace))));
  const InstanceId holder = stage.world.play(stage.effect, kOuter);
  stage.run(0.3);
  stage.world.move(holder, {150, 20, 0}, turn({90, 10, 0}));
  stage.run(0.65);
  expect_alike(stage.seen(), played(whole(contents), placed(kOuter, false), 0.95));
}

}  // namespace
}  // namespace mote::test::nested_tests
