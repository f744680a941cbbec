// Reading whole TorqueScript files.

#include <fmt/format.h>

#include "tests/importers/importing.hpp"

namespace mote::test::torque_script_tests {
namespace {

std::string emitter_named(const std::string& header, const std::string& fields = "") {
  return fmt::format("datablock ParticleEmitterData({}) {{ {} }};\n", header, fields);
}

TEST(TorqueScript, SkipsFunctionsAndOtherClasses) {
  Importing importing;
  importing.give("fx.cs", R"script(
    /* datablock ParticleEmitterData(Commented) { }; */
    function Gun::fire(%this) { if (%x $= "}") { $rate = 1; new ParticleEmitterData(Inner) { }; } }
    datablock ExplosionData(Bang) { emitter[0] = Real; text = "datablock ParticleEmitterData(Q)"; };
    $rate = 25;
    if (!isObject(Real))
      singleton particleEMITTERdata(Real : DefaultEmitter) { EJECTIONPERIODMS = $Rate };
    Real.thetaMax = 0;
    Real.reload();
  )script");
  importing.run();
  ASSERT_EQ(importing.summary.imported.size(), 1) << importing.log;
  EXPECT_CONTAINS(importing.xml(), "<Spawn rate=\"40\"/>");
  EXPECT_LACKS(importing.xml(), "theta");
  EXPECT_CONTAINS(importing.log, "fx.cs:3:65: warning: this emitter is made inside a function");
}

TEST(TorqueScript, AParentMayFollowTheBracket) {
  Importing importing;
  importing.give("fx.cs",
                 "datablock ParticleEmitterData(Old) : DefaultEmitter { thetaMax = 0; };\n"
                 "datablock ParticleEmitterData(Bad) : { };");
  importing.run();
  ASSERT_EQ(importing.summary.imported.size(), 1) << importing.log;
  EXPECT_CONTAINS(importing.xml(), "<Spawn rate=\"20\"/>");  // the parent's period of 50 ms
  EXPECT_CONTAINS(importing.log,
                  "fx.cs:2:38: error: cannot import 'Bad': expected the parent's name");
}

TEST(TorqueScript, WorksOutConstantExpressions) {
  for (const auto& [expression, speed] : {std::pair("2 + 3 * 4", "14"),
                                          {"(2 + 3) * -4 / -8", "2.5"},
                                          {"\"7\"", "7"},
                                          {"0x10 % 5 << 2", "4"},
                                          {"1 @ 2 + 3", "15"},
                                          {"$Fx::speed[1, 2] * %half", "4"},
                                          {"mPow(2, 3) + getMax(1, mSqrt(4))", "10"},
                                          {"2 > 1 && \"a\" $= \"A\" ? 1.5e1 : 0", "15"},
                                          {"0.5f", "0.5"},
                                          {"4 - \xE2\x88\x92"
                                           "1",
                                           "5"},
                                          {"\"$$ getRandomF(2, 4)\"", "3"},
                                          {"$nowhere * 3", "2"}}) {
    Importing importing;
    importing.give("a.cs", "%half = 1; %half /= 2;\n" +
                               emitter_named("E : DefaultEmitter",
                                             fmt::format("ejectionVelocity = {};", expression)));
    importing.give("b.cs", "$fx::speed1_2 = 8;").run();
    const bool is_unknown = std::string(expression).starts_with("$nowhere");
    EXPECT_CONTAINS(importing.xml(), fmt::format("speed=\"{}\"", speed)) << expression;
    EXPECT_EQ(
        importing.log.find("'$nowhere' is set in none of the files given") != std::string::npos,
        is_unknown);
  }
}

TEST(TorqueScript, ParentsAndParticlesComeFromTheNearestFile) {
  const auto particle = [](int life) {
    return fmt::format("datablock ParticleData(P) {{ lifetimeMS = {}; }};", life);
  };
  Importing importing;
  importing.give("one/scripts/child.cs", emitter_named("Child : Base", "ejectionPeriodMS = 20;"))
      .give("one/scripts/base.cs", emitter_named("base", "particles = P; ejectionVelocity = 9;"))
      .give("one/art/p.cs", particle(3000))
      .give("two/p.cs", particle(7000))
      .run();
  for (const char* part : {"rate=\"50\"", "speed=\"9 +- 1\"", "<KillAge age=\"3\"/>"})
    EXPECT_CONTAINS(importing.xml(), part);
}

TEST(TorqueScript, KnowsTheStockParentsUnlessTheFilesHaveTheirOwn) {
  Importing importing;
  importing.give("a.cs", emitter_named("E : DefaultEmitter")).run();
  EXPECT_CONTAINS(importing.xml(), "<KillAge age=\"1.313 +- 0.5\"/>");
  importing.options.force = true;
  importing.give("b.cs", "datablock ParticleData(DefaultParticle) { lifetimeMS = 5; };").run();
  EXPECT_CONTAINS(importing.xml(), "<KillAge age=\"0.005\"/>");
}

TEST(TorqueScript, OneBadDatablockDoesNotStopTheRest) {
  Importing importing;
  importing
      .give("fx.cs",
            emitter_named("Orphan : Nobody") + emitter_named("Empty") +
                emitter_named("Typo : DefaultEmitter", "thetaMax 5;") +
                "datablock ParticleEmitterData(Open : DefaultEmitter) { particles = \"P;\n" +
                emitter_named("A : B") + emitter_named("B : A") +
                emitter_named("Good : DefaultEmitter"))
      .run();
  EXPECT_EQ(importing.summary.failed, 6);
  EXPECT_CONTAINS(importing.xml(), "name=\"Good\"");
  for (const char* part :
       {"fx.cs:1:31: error: cannot import 'Orphan': 'Orphan' inherits from 'Nobody'",
        "cannot import 'Empty': it lists no particles",
        "fx.cs:3:65: error: cannot import 'Typo': expected '=', not '5'",
        "cannot import 'Open': this string is not closed", "inherits from itself"}) {
    EXPECT_CONTAINS(importing.log, part);
  }
}

TEST(TorqueScript, AChangeThatIsNotUnderstoodIsReported) {
  const auto script = [](const std::string& before, const std::string& after = "") {
    return "$v = 7;" + before + emitter_named("E : DefaultEmitter", "ejectionVelocity = $v;") +
           after;
  };
  EXPECT_CONTAINS(Importing().give("fx.cs", script("$v++; $v++; $v--;")).run().xml(),
                  "speed=\"8\"");
  for (const auto& [text, warning] :
       {std::pair(script("$v = ~3;"), "'$v' cannot be worked out (expected a value, not '~')"),
        {script("$v = 2,5;"), "a decimal is written with a point"},
        {script("", "E.thetaMax *= 2;"), "this change to 'E' is ignored"},
        {script("", "E.sizes[1] = 2,5;"), "a decimal is written with a point"}}) {
    EXPECT_CONTAINS(Importing().give("fx.cs", text).run().log, warning);
  }
  EXPECT_LACKS(Importing().give("fx.cs", script("", "echo(E.sizes[1]);")).run().log, "ignored");
}

TEST(TorqueScript, AChangeFromAnotherFileIsReported) {
  Importing importing;
  importing
      .give("a.cs",
            "datablock ParticleData(P); Sky.color = 1;\necho(E.thetaMax);\ne.ejectionVelocity = 9;")
      .give("b.cs", emitter_named("E : DefaultEmitter", "ejectionVelocity = 7;"))
      .run();
  EXPECT_CONTAINS(importing.xml(), "speed=\"7\"");
  EXPECT_CONTAINS(importing.log, "a.cs:3:1: warning: this change to 'e' is ignored");
  EXPECT_LACKS(importing.log, "'E' is ignored");
  EXPECT_LACKS(importing.log, "Sky");
}

TEST(TorqueScript, NothingIsMisreadSilently) {
  for (const auto& [field, warning] :
       {std::pair("ejectionVelocity = \"1,5\";", "'1,5' is read as 1; a comma is no decimal point"),
        {"ejectionVelocity = fast;", "'fast' is not a usable number"},
        {"thetaMax = 0xZZ;", "'0xZZ' is no number"},
        {"sortParticles = yes;", "Torque reads 'yes' as false"},
        {"thetaMax[1] = 3;", "thetaMax has no element 1"},
        {"thetaMax = Other.thetaMax;", "it reads 'thetaMax' of an object"}}) {
    Importing importing;
    EXPECT_CONTAINS(importing.give("fx.cs", emitter_named("E : DefaultEmitter", field)).run().log,
                    warning);
  }
}

}  // namespace
}  // namespace mote::test::torque_script_tests
