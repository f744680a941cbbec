// The flags that stand in for a game, as `mote sim` and the viewer's Player take them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/program_test.hpp"
#include "tools/view/player.hpp"

namespace mote::test::director_tests {
namespace {

// Each particle tells of its birth, and of its death a quarter of a second later.
std::string telling(const std::string& ops, const std::string& declarations = "") {
  return emitter(ops +
                     "<KillAge age='0.25'/><Event name='born' on='birth' value='size'/>"
                     "<Event name='died' on='death'/>",
                 declarations);
}

class GameFlags : public ProgramTest {
 protected:
  // The events of this name.
  std::vector<nlohmann::json> sim(const std::string& xml, const std::string& options,
                                  const std::string& name = "born") {
    folder.write("fx.xml", xml);
    EXPECT_EQ(mote("sim fx.xml " + options), 0) << err;
    report = nlohmann::json::parse(out);
    std::vector<nlohmann::json> found;
    for (const nlohmann::json& event : report["events"]) {
      if (event["name"] == name) found.push_back(event);
    }
    return found;
  }

  static glm::dvec3 vector(const nlohmann::json& three) {
    return {three[0].get<double>(), three[1].get<double>(), three[2].get<double>()};
  }

  nlohmann::json report;
};

TEST_F(GameFlags, ATriggerFiresAtItsExactTimeAndPlaceAtAnyFrameRate) {
  const std::string xml =
      telling("<Burst on='hit' count='1'/><InitSize size='0.3'/>", "<Trigger name='hit'/>");
  for (const int fps : {1, 7, 60}) {
    const auto born = sim(
        xml,
        fmt::format("--fps {} --velocity 10,0,0 --trigger hit@0.5@1,2,3 --trigger hit@0.123", fps));
    ASSERT_EQ(born.size(), 2);
    EXPECT_NEAR(born[0]["time"], 0.123, 1e-6);
    EXPECT_WITHIN(vector(born[0]["position"]), glm::dvec3(1.23, 0, 0), 1e-5);
    EXPECT_NEAR(born[1]["time"], 0.5, 1e-6);
    EXPECT_WITHIN(vector(born[1]["position"]), glm::dvec3(1, 2, 3), 1e-5);
    EXPECT_EQ(born[1]["value"], 0.3);
    EXPECT_NEAR(report["events"][1]["time"], 0.123 + 0.25, 1e-4);
  }
}

TEST_F(GameFlags, StopRestartAndFadeOutTakeEffectInsideAStep) {
  const std::string xml = telling("<Burst count='1' cycles='forever' interval='0.1'/>");
  EXPECT_EQ(sim(xml, "--fps 1 --trigger stop@0.35").size(), 4);
  const auto again = sim(xml, "--fps 1 --trigger stop@0.35 --restart 0.52");
  ASSERT_EQ(again.size(), 4 + 5);
  EXPECT_NEAR(again[4]["time"], 0.52, 1e-6);
  sim(xml, "--fade-out 0.3@0.45 --time 0.68");
  EXPECT_EQ(report["live"], 2);
  sim(xml, "--fade-out 0.3@0.45 --time 0.8");
  EXPECT_EQ(report["live"], 0);
  EXPECT_EQ(err, "");
  sim(xml, "--trigger stop@0.1 --restart 0.9");
  EXPECT_EQ(err, "fx.xml: warning: --restart 0.9: the instance has ended\n");
}

TEST_F(GameFlags, AnAttachPointFollowsAnExpressionOrACurve) {
  const std::string xml = R"(<Effect><AttachPoint name="hand"/><Emitter attach="hand">
      <Burst count="1" cycles="2" interval="0.5"/><Event name="born" on="birth"/></Emitter></Effect>)";
  const auto born = sim(xml, "--attach 'hand=vec3(cos(pi * time), 4 * time, 1)'");
  EXPECT_WITHIN(vector(born.at(0)["position"]), glm::dvec3(1, 0, 1), 1e-5);
  EXPECT_WITHIN(vector(born.at(1)["position"]), glm::dvec3(0, 2, 1), 1e-5);
  EXPECT_WITHIN(vector(sim(xml, "--attach 'hand=0: 0 0 0; 2: 8 0 0'").at(1)["position"]),
                glm::dvec3(2, 0, 0), 1e-5);
  sim(xml, "--attach 'hand=exp(1000 * time) * 1e30'");
  EXPECT_HAS(err, "warning: --attach hand: ");
}

TEST_F(GameFlags, WindQualityAndFlatnessAreTheWorlds) {
  const std::string xml =
      telling("<Burst count='1'/><InitVelocity velocity='wind'/><InitSize size='quality'/>");
  EXPECT_EQ(sim(xml, "").at(0)["value"], 3);
  EXPECT_EQ(sim(xml, "--quality-tier 1").at(0)["value"], 1);
  EXPECT_WITHIN(vector(sim(xml, "--wind -4,0,8", "died").at(0)["position"]), glm::dvec3(-1, 0, 2),
                1e-3);
  EXPECT_WITHIN(vector(sim(xml, "--wind -4,0,8 --flat", "died").at(0)["position"]),
                glm::dvec3(-1, 0, 0), 1e-3);
}

TEST_F(GameFlags, AForceActsFromItsStartForItsDuration) {
  const auto died =
      sim(telling("<Burst count='1'/><ForceWorld/>"),
          "--force 'size=9,9,9; falloff=0; push=0,20,0; start=0.11; duration=0.1;'", "died");
  EXPECT_WITHIN(vector(died.at(0)["velocity"]), glm::dvec3(0, 20 * 0.1, 0), 1e-3);
}

TEST_F(GameFlags, BirthsTakeExpressionsOfTheirIdAndRanges) {
  const std::string xml =
      telling("<Receive inherit='1'/><Attribute name='big' value='1'/><InitSize size='big'/>");
  const std::string flag =
      "--emit 'e@0.21;count=300;position=vec3(id, time, 0);velocity=2..4;big=2*id'";
  const auto born = sim(xml, flag);
  ASSERT_EQ(born.size(), 300);
  glm::dvec3 mean(0);
  for (std::size_t id = 0; id < born.size(); ++id) {
    EXPECT_NEAR(born[id]["time"], 0.21, 1e-6);
    EXPECT_WITHIN(vector(born[id]["position"]), glm::dvec3(id, 0.21, 0), 1e-4);
    EXPECT_EQ(born[id]["value"], 2 * id);
    mean += vector(born[id]["velocity"]) / 300.0;
  }
  EXPECT_WITHIN(mean, glm::dvec3(3), 4 * 2 / std::sqrt(12.0 * 300));  // four standard errors
  EXPECT_NE(born[0]["velocity"], born[1]["velocity"]);
  EXPECT_NE(born[0]["velocity"], sim(xml, flag + " --seed 1").at(0)["velocity"]);
}

TEST_F(GameFlags, AShapeComesFromAMeshFile) {
  folder.write("roof.obj", "v 0 5 0\nv 0 5 1\nv 1 5 0\nf 1 2 3\n");
  const auto born =
      sim(telling("<Burst count='9'/><InitMesh shape='body'/>", "<Shape name='body'/>"),
          "--shape body=roof.obj");
  ASSERT_EQ(born.size(), 9);
  for (const nlohmann::json& event : born) EXPECT_NEAR(event["position"][1], 5, 1e-5);
}

TEST_F(GameFlags, NamesStayTextAndAnEffectWithNoEventsListsNone) {
  EXPECT_EQ(sim(emitter("<Burst count='1'/><Event name='null' on='birth'/>"), "", "null").size(),
            1);
  sim(emitter(""), "");
  EXPECT_EQ(report["events"], nlohmann::json::array());
}

TEST_F(GameFlags, CheckListsTheNamesAndMistakesAreRefusedWithThem) {
  folder.write("fx.xml",
               telling("<Receive/><Burst on='hit' count='1'/><InitMesh shape='body'/>"
                       "<Attribute name='big' value='1'/><InitSize size='big'/>",
                       "<Trigger name='hit'/><Shape name='body'/><AttachPoint name='hand'/>"));
  folder.write("a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
  ASSERT_EQ(mote("check fx.xml"), 0) << err;
  EXPECT_HAS(out,
             "  triggers      stop hit\n  events        born died\n  shapes        body\n  "
             "receivers     e\n");

  const std::vector<std::tuple<std::string, int, std::string>> mistakes = {
      {"--trigger hot@99", 1, "no Trigger 'hot'; the choices are stop, hit"},
      {"--attach foot=0", 1, "no AttachPoint 'foot'; the choices are hand"},
      {"--shape soul=a.obj", 1, "no Shape 'soul'; the choices are body"},
      {"--shape body=none.obj", 1, "--shape: "},
      {"--emit f@0", 1, "named 'f'; the choices are e"},
      {"--emit 'e@0;small=1'", 1,
       "no Attribute 'small'; the choices are count, position, velocity, big"},
      {"--emit 'e@0;big=1,2,3'", 2, "it takes 1 number, not 3"},
      {"--emit 'e@0;count=100001'", 2, "at most 100,000"},
      {"--trigger hit", 2, "expected NAME@SECONDS"},
      {"--trigger hit@-1", 2, "expected seconds"},
      {"--trigger hit@0,5", 2, "expected seconds"},
      {"--trigger hit@nan", 2, "expected seconds"},
      {"--trigger stop@1@0,0,0", 2, "stop takes no place"},
      {"--attach hand=age", 2, "this can read 'time', but not 'age'"},
      {"--attach hand=1,2", 2, "it takes 3 numbers, not 2"},
      {"--force outward=3", 2, "radius"},
      {"--force 'radius=1;radius=2'", 2, "given twice"},
      {"--force 'radius=1;pull=2'", 2, "it takes no 'pull'; the choices are position"},
      {"--force 'radius=-1;start=50'", 1, "--force radius=-1;start=50: "},
      {"--tint 1,1,1,2", 1, "--tint: a tint's opacity"},
      {"--wind 1,2", 2, "expected three numbers"},
      {"--quality-tier 4", 2, "--quality-tier"}};
  for (const auto& [flag, status, cause] : mistakes) {
    EXPECT_EQ(mote("sim fx.xml " + flag), status) << flag;
    EXPECT_HAS(err, cause);
    EXPECT_EQ(out, "");
  }
}

std::vector<glm::dvec3> places(tools::Player& player) {
  std::vector<glm::dvec3> all;
  player.world().for_each_particle([&](InstanceId, std::uint32_t, const Particle& particle) {
    all.push_back(position(particle));
  });
  return all;
}

const std::string kDirected = R"(<Effect><Trigger name="hit"/><AttachPoint name="hand"/>
    <Emitter attach="hand"><Burst count="2"/><Burst on="hit" count="3"/><InitVelocity speed="1" spread="90"/>
      <Drag amount="1" wind="wind"/><ForceWorld/><KillAge age="9"/></Emitter></Effect>)";

TEST(DirectedPlayer, SeekingReloadingAndStartingAgainGiveWhatPlayingGave) {
  tools::GameOptions options = {.triggers = {"hit@0.31", "hit@1.5"},
                                .restarts = {"0.8"},
                                .forces = {"radius=9;outward=5;start=0.4"},
                                .wind = "1,0,0"};
  for (const bool is_attached : {false, true}) {
    if (is_attached) options.attachments = {"hand=vec3(sin(time), 0, time)"};
    tools::Player player({}, tools::Director(options));
    ASSERT_TRUE(player.load(bytecode(kDirected)));
    const auto play = [&](int steps) {
      while (steps-- > 0) player.advance(tools::Player::kStep);
    };
    play(30);
    player.fire("hit");
    play(30);
    const std::vector<glm::dvec3> played = places(player);
    ASSERT_EQ(played.size(), 2 + 3 + 3 + 2);
    const auto expect_the_same = [&] {
      const std::vector<glm::dvec3> now = places(player);
      ASSERT_EQ(now.size(), played.size());
      for (std::size_t i = 0; i < now.size(); ++i) EXPECT_WITHIN(now[i], played[i], 1e-5);
    };
    play(60);
    player.seek(1);
    expect_the_same();
    ASSERT_TRUE(player.load(bytecode(kDirected)));
    expect_the_same();
    player.seek(0);
    play(60);
    expect_the_same();
    player.forget_firings();
    EXPECT_EQ(places(player).size(), played.size() - 3);
  }
}

TEST(DirectedPlayer, AShapeIsThereInThePrewarmAndInASeek) {
  const TempFolder folder;
  const std::string roof =
      folder.write("roof.obj", "v 0 5 0\nv 0 5 1\nv 1 5 0\nf 1 2 3\n").string();
  tools::Player player({}, tools::Director({.shapes = {"body=" + roof}}));
  ASSERT_TRUE(
      player.load(bytecode(emitter("<Burst count='1' cycles='forever' interval='0.3'/>"
                                   "<InitMesh shape='body'/><KillAge age='9'/>",
                                   "<Shape name='body'/>", "prewarm='1'"))));
  for (int step = 0; step < 60; ++step) player.advance(tools::Player::kStep);
  const std::vector<glm::dvec3> played = places(player);
  ASSERT_EQ(played.size(), 7);
  EXPECT_NEAR(played[0].y, 5, 1e-5);
  player.seek(1);
  EXPECT_EQ(places(player), played);
}

TEST(DirectedPlayer, ASaveThatLosesANamePlaysOnAndSaysSo) {
  tools::Player player({}, tools::Director({.triggers = {"hit@0.1"}}));
  ASSERT_TRUE(player.load(bytecode(kDirected)));
  ASSERT_TRUE(player.load(bytecode(emitter("<Burst count='1'/>"))));
  player.seek(0.5);
  EXPECT_EQ(places(player).size(), 1);
  EXPECT_HAS(player.complaints().at(0), "no Trigger 'hit'");
  ASSERT_TRUE(player.load(bytecode(kDirected)));
  EXPECT_EQ(places(player).size(), 5);
  EXPECT_TRUE(player.complaints().empty());
}

}  // namespace
}  // namespace mote::test::director_tests
