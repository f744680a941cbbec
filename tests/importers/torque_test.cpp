// What Torque's fields do, against the engine's formulas.

#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "importers/common/image.hpp"
#include "tests/importers/importing.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::torque_tests {
namespace {

struct Torque : Importing {
  // One emitter that lists particle P, and any more datablocks.
  explicit Torque(const std::string& emitter_fields, const std::string& particle_fields = "",
                  const std::string& more = "") {
    put("art/puff.png", clear_png());
    put("art/solid.png", opaque_png());
    give("fx.cs",
         fmt::format("datablock ParticleData(P) {{ textureName = \"art/puff\"; {} }};\n{}\n"
                     "datablock ParticleEmitterData(E) {{ particles = P; {} }};",
                     particle_fields, more, emitter_fields));
    run();
  }
};

constexpr const char* kStraightUp = "thetaMax = 0; velocityVariance = 0; ejectionPeriodMS = 10;";

TEST(Torque, DefaultsAreLeftOut) {
  const Torque plain("thetaMax = 0; softnessDistance = 0;");
  EXPECT_EQ(plain.log, "");
  EXPECT_EQ(plain.xml(), R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- Imported from fx.cs (Torque). -->
<Effect name="E" up="z">
  <Emitter>
    <Spawn rate="10"/>
    <InitVelocity speed="2 +- 1"/>
    <InitSize size="1"/>
    <KillAge age="1"/>
    <Billboard texture="puff.png" blend="additive"/>
  </Emitter>
</Effect>
)");
}

TEST(Torque, LiveCountIsMeanLifeOverMeanPeriod) {
  const auto live = [](const Torque& effect) {
    return static_cast<double>(effect.particles(40).size());
  };
  EXPECT_NEAR(live(Torque("ejectionPeriodMS = 5; periodVarianceMS = 4;",
                          "lifetimeMS = 2000; lifetimeVarianceMS = 500;")),
              400, 15);
  const Torque uneven("ejectionPeriodMS = 100; periodVarianceMS = 90;", "lifetimeMS = 30000;");
  EXPECT_NEAR(live(uneven), 300, 30);
  const std::vector<Particle> all = uneven.particles(30);
  Samples gaps;
  for (std::size_t i = 1; i < all.size(); ++i)
    gaps.push_back((all[i - 1].age - all[i].age - 0.01) / 0.18);
  EXPECT_LT(non_uniformity(gaps), kUniformLimit);
}

TEST(Torque, AnEmitterStopsAfterItsLifetime) {
  EXPECT_EQ(Torque("ejectionPeriodMS = 10; lifetimeMS = 250;").particles(0.9).size(), 25);
  const Torque brief("ejectionPeriodMS = 200; lifetimeMS = 100;");
  EXPECT_EQ(brief.particles(0.5).size(), 1);
  EXPECT_CONTAINS(brief.log, "it ends before the first birth");
}

TEST(Torque, ThetaIsUniformInAngleAndTheOffsetLiesAlongTheLaunch) {
  const Torque cone(
      "ejectionPeriodMS = 1; thetaMin = 20; thetaMax = 120; ejectionVelocity = 3;"
      "velocityVariance = 0; ejectionOffset = 2;");
  const std::vector<Particle> all = cone.particles(0.9);
  EXPECT_LT(non_uniformity(measure(all,
                                   [](const Particle& p) {
                                     return (glm::degrees(std::acos(p.velocity[1] / 3)) - 20) / 100;
                                   })),
            kUniformLimit);
  for (const Particle& p : all) EXPECT_WITHIN(position(p), velocity(p) * (2.0 / 3 + p.age), 1e-4);
}

TEST(Torque, PhiTurnsWithTheEmittersClock) {
  // Torque's (x, y, z) is (x, z, −y) in a world with Y up.
  for (const Particle& p :
       Torque("thetaMin = 90; phiVariance = 0; phiReferenceVel = 90; velocityVariance = 0;")
           .particles(2)) {
    const double phi = glm::radians(90 * (2.0 - p.age));
    EXPECT_WITHIN(velocity(p), 2.0 * glm::dvec3(-std::sin(phi), 0, std::cos(phi)), 1e-3);
  }
}

TEST(Torque, GravityDragAndAccelerationFollowTheClosedForm) {
  const Torque thrown(kStraightUp,
                      "gravityCoefficient = 0.5; dragCoefficient = 2; constantAcceleration = 3;");
  const double terminal = (3 * 2 - 9.81 * 0.5) / 2;
  for (const Particle& p : thrown.particles(1))
    EXPECT_NEAR(p.velocity[1], terminal + (2 - terminal) * std::exp(-2 * p.age), 1e-4);
}

TEST(Torque, WindAndFadeAreParamsAndVelocityIsInherited) {
  const Torque blown(std::string(kStraightUp) + "fadeSize = true;",
                     "windCoefficient = 0.5; inheritedVelFactor = 0.25;");
  Playback playback(blown.compiled());
  playback.instance_velocity = {0, 0, 8};
  ASSERT_TRUE(playback.world.set(playback.instance, "wind", glm::vec3(6, 0, 0)));
  ASSERT_TRUE(playback.world.set(playback.instance, "fade", 0.5F));
  const Particle p = playback.run(0.5).particles().at(10);
  EXPECT_WITHIN(velocity(p), glm::dvec3(3 * p.age, 2, 2), 1e-3);
  EXPECT_EQ(p.size, 0.5);
}

TEST(Torque, KeysAreLinearAndThoseAfterTheFirstOneNeverShow) {
  const Torque keyed(kStraightUp,
                     "times[0] = 0.2; times[1] = 0.5; times[2] = 1; times[3] = 1; sizeBias = 2;"
                     "sizes[0] = 1; sizes[1] = 3; sizes[2] = 2; sizes[3] = 40;"
                     "colors[0] = \"1 0 0\"; colors[1] = blue; colors[2] = \"0 0 1 0\";");
  for (const Particle& p : keyed.particles(1)) {
    EXPECT_NEAR(p.size, 2 * (p.age < 0.5 ? 1 + 4 * p.age : 4 - 2 * p.age), 1e-4);
    EXPECT_NEAR(p.color[2], std::min(2 * p.age, 1.0F), 1e-4);
    EXPECT_NEAR(p.color[3], std::min(2 - 2 * p.age, 1.0F), 1e-4);
  }
  EXPECT_CONTAINS(Torque("", "sizes[1] = 2;").xml(), "0: 1; 0.33: 2; 0.66: 1");
  EXPECT_CONTAINS(Torque("", "sizes[1] = 2; spinBias = 1;").xml(), "0: 1; 1: 2");
}

TEST(Torque, SeveralParticlesAreVariantsWeightedByRepetition) {
  const Torque mixed(
      "particles = \"P Q\" TAB \"p Missing\"; ejectionPeriodMS = 1;", "",
      "datablock ParticleData(Q : P) { sizes[0] = 5; sizes[1] = 5; times[1] = 1;"
      " inheritedVelFactor = 1; constantAcceleration = 1; textureName = \"art/solid\"; };");
  const auto is_large = [](const Particle& p) { return p.size == 5 ? 1.0 : 0.0; };
  EXPECT_NEAR(mean(measure(mixed.particles(1), is_large)), 1.0 / 3, 0.05);
  EXPECT_CONTAINS(mixed.log, "particle 'Missing' is left out");
  EXPECT_CONTAINS(mixed.log, "an emitter has one texture");
}

TEST(Torque, BlendStyleAndItsFallback) {
  EXPECT_CONTAINS(Torque("").xml(), "blend=\"additive\"");
  EXPECT_LACKS(Torque("", "useInvAlpha = true;").xml(), "lend=");
  EXPECT_LACKS(Torque("blendStyle = normal;").xml(), "lend=");
  EXPECT_CONTAINS(Torque("blendStyle = ADDITIVE;", "useInvAlpha = 1;").xml(), "blend=\"additive\"");
  // The named blends multiply by the texel's alpha, which Torque does not.
  EXPECT_CONTAINS(Torque("blendStyle = PREMULTALPHA;").xml(),
                  R"(srcBlend="ONE" dstBlend="ONE_MINUS_SRC_ALPHA")");
  EXPECT_CONTAINS(Torque("blendStyle = SUBTRACTIVE; textureName = \"art/solid\";").xml(),
                  R"(texture="solid.png" blend="subtractive")");
  const std::string factors = "srcBlendFactor = GL_DST_COLOR; dstBlendFactor = \"src_color\";";
  EXPECT_CONTAINS(Torque("blendStyle = USER;" + factors).xml(),
                  R"(srcBlend="DST_COLOR" dstBlend="SRC_COLOR")");
  EXPECT_EQ(Torque("srcBlendFactor = SRC_ALPHA; dstBlendFactor = ONE;").log, "");
  EXPECT_CONTAINS(Torque(factors).log, "srcBlendFactor: it counts only where blendStyle is USER");
  EXPECT_CONTAINS(Torque("blendStyle = ADITIVE;").log, "did you mean 'ADDITIVE'?");
}

TEST(Torque, DrawingOrder) {
  const auto order = [](const std::string& fields) {
    return Torque("blendStyle = NORMAL;" + fields).xml();
  };
  EXPECT_CONTAINS(order(""), "order=\"newestFirst\"");
  EXPECT_CONTAINS(order("reverseOrder = true;"), "order=\"oldestFirst\"");
  EXPECT_LACKS(order("sortParticles = true;"), "order=");
  EXPECT_CONTAINS(order("sortParticles = true; reverseOrder = true;"),
                  R"(order="depth" reverse="true")");
}

TEST(Torque, RegionsAndAnimation) {
  const std::string animated =
      "animateTexture = true; animTexTiling = \"4 2\"; framesPerSec = 12.9;";
  const std::string xml = Torque("", animated +
                                         "animTexFrames = \"0-3 7 6-4\"; textureCoords[2] = \"0.5 "
                                         "1\"; textureCoords[3] = \"0.5 0\";")
                              .xml();
  for (const char* part :
       {"uv=\"0 0 0.5 1\"", "tiles=\"4 2\"", "frames=\"0-3 7 6-4\"", "fps=\"12\""})
    EXPECT_CONTAINS(xml, part);
  EXPECT_CONTAINS(Torque("", "textureCoords[0] = \"0.1 0.2\";").xml(),
                  "uv=\"0.1 0.2 0 1 1 1 1 0\"");
  EXPECT_CONTAINS(Torque("", "animTexName = \"art/solid\";").xml(), "solid.png");
  EXPECT_CONTAINS(Torque("", animated).log,
                  "error: cannot import 'E': animateTexture needs animTexFrames");

  const Torque lost("textureName = gone;", animated + "animTexFrames = 3;");
  EXPECT_CONTAINS(lost.log, R"(with the real one, write tiles="4 2" frames="3" fps="12")");
  EXPECT_CONTAINS(lost.xml(), "<Billboard blend=\"additive\" softness=\"1\"/>");
}

TEST(Torque, AnAnimationOfOneImageStaysStill) {
  const Torque still("", "animateTexture = true; framesPerSec = 15;");
  EXPECT_CONTAINS(still.log, "warning: animateTexture: with no tiles and one image");
  EXPECT_CONTAINS(still.xml(), R"(<Billboard texture="puff.png" blend="additive" softness="1"/>)");
}

TEST(Torque, AnOlderEnginesTexturePathMeansTwoKeys) {
  for (const char* folder : {"~/data", "Add-Ons/Gun", "base/data/particles", "special"}) {
    const Torque old("", fmt::format("sizes[1] = 2; textureName = \"{}/puff\";", folder));
    EXPECT_CONTAINS(old.xml(), "\"0: 1; 1: 2\"");
  }
}

constexpr const char* kOldTexture = R"(textureName = "~/data/puff";)";

TEST(Torque, TheOlderEnginesAddTheRandomSpinToTheSpeed) {
  const auto old = [](const std::string& fields) { return Torque("", kOldTexture + fields).xml(); };
  const std::string random = "spinRandomMin = -60; spinRandomMax = 60;";
  EXPECT_CONTAINS(old("spinSpeed = 40;" + random), R"(spin="-20 .. 100")");
  EXPECT_CONTAINS(old("spinSpeed = 0;" + random), R"(spin="-60 .. 60")");
  EXPECT_CONTAINS(old("spinSpeed = 40;"), R"(spin="40")");
  EXPECT_LACKS(old(""), "spin");
}

TEST(Torque, OnlyTorque3DHasSoftParticles) {
  const auto is_soft = [](const std::string& texture, const std::string& emitter = "",
                          const std::string& more = "") {
    return Torque(emitter, texture, more).xml().find("softness=\"1\"") != std::string::npos;
  };
  EXPECT_FALSE(is_soft(kOldTexture));
  EXPECT_FALSE(is_soft(R"(textureName = "starter.fps/data/puff";)"));
  EXPECT_FALSE(is_soft(R"(animTexName[1] = "art/solid";)"));
  EXPECT_TRUE(is_soft("spinSpeed = 40;"));  // its texture is under art/
  EXPECT_TRUE(is_soft(kOldTexture, "highResOnly = true;"));
}

TEST(Torque, AnEffectThatShowsNoVersionTakesThatOfItsFile) {
  const auto is_soft = [](const std::string& fields, const std::string& neighbour) {
    Importing importing;
    importing.give("fx.cs",
                   fmt::format("datablock ParticleData(P) {{ textureName = \"./puff\"; {} }};"
                               "datablock ParticleData(Other) {{ {} }};"
                               "datablock ParticleEmitterData(E) {{ particles = P; }};",
                               fields, neighbour));
    return importing.run().xml().find("softness=\"1\"") != std::string::npos;
  };
  EXPECT_TRUE(is_soft("spinSpeed = 1;", ""));
  EXPECT_FALSE(is_soft("", kOldTexture));
  EXPECT_FALSE(is_soft("spinSpeed = 40;", ""));
  EXPECT_TRUE(is_soft("spinSpeed = 40;", R"(textureName = "art/puff";)"));
}

TEST(Torque, ARibbonJoinsParticlesOfTheFirstKindAndFadesAtItsEnds) {
  const Torque ribbon(
      "ribbonParticles = true; orientParticles = true; sortParticles = true; particles = \"P Q\";"
      "ejectionPeriodMS = 125; blendStyle = NORMAL;",
      "spinRandomMin = 10; spinRandomMax = 20;",
      "datablock ParticleData(Q : P) { sizes[0] = 5; };");
  EXPECT_LACKS(ribbon.log, "has no field");
  EXPECT_CONTAINS(ribbon.xml(), R"(<Ribbon repeat="0" scroll="fract(8 * time) - 8 * age - 0.5")");
  for (const char* part : {"Variant", "spin", "order"}) EXPECT_LACKS(ribbon.xml(), part);
  const std::vector<Particle> joints = ribbon.particles(1.3);
  ASSERT_EQ(joints.size(), 8);  // of ages 0.925 down to 0.05
  for (std::size_t i = 1; i < 7; ++i) EXPECT_EQ(joints[i].color[3], 1);
  EXPECT_NEAR(joints[0].color[3], 0.075 / 0.125, 1e-4);
  EXPECT_NEAR(joints[7].color[3], 0.05 / 0.125, 1e-4);
  EXPECT_EQ(Torque("ribbonParticles = false;").xml(), Torque("").xml());
}

TEST(Torque, LabelsNeedNoWarning) {
  EXPECT_EQ(Torque(R"(uiName = "Puff"; originalName = "E";)").log, "");
}

TEST(Torque, SeparateImagesArePackedIntoASheet) {
  const std::string animated =
      R"(animateTexture = 1; framesPerSec = 15; animTexName[1] = "art/solid";)";
  const Torque packed("", animated + "animTexName[2] = puff;");
  EXPECT_EQ(packed.log, "");
  for (const char* part : {"puff_sheet.png", "tiles=\"2 2\"", "frames=\"0-2\"", "fps=\"15\""})
    EXPECT_CONTAINS(packed.xml(), part);
  EXPECT_EQ(importer::decode_image(packed.output("puff_sheet.png")).pixels,
            (std::vector<std::uint8_t>{200, 100, 50, 128, 255, 255, 255, 255, 200, 100, 50, 128, 0,
                                       0, 0, 0}));
  EXPECT_CONTAINS(Torque("", animated + "animTexName[2] = gone;").log,
                  "frame 'gone' cannot be found");
}

TEST(Torque, OrientedAndAlignedQuads) {
  const std::string spinning = "spinRandomMin = 10; spinRandomMax = 20; spinSpeed = 2;";
  const Torque oriented("orientParticles = true; alignParticles = true;", spinning);
  EXPECT_CONTAINS(oriented.xml(), "<Sprite up=\"velocity\"");
  EXPECT_LACKS(oriented.xml(), "spin");
  EXPECT_CONTAINS(Torque("orientParticles = 1; orientOnVelocity = 0;").xml(),
                  "<Sprite up=\"heading\"");
  const Torque aligned("alignParticles = true;", spinning);
  EXPECT_CONTAINS(aligned.xml(), "<Sprite normal=\"0 1 0\"");
  EXPECT_CONTAINS(aligned.xml(), "spin=\"20 .. 40\"");
}

TEST(Torque, AMisspeltFieldIsInertWithAWarningAndAComment) {
  const Torque misspelt(kStraightUp, "dragCoeffiecient = 5;");
  EXPECT_EQ(misspelt.log,
            "fx.cs:1:55: warning: ParticleData has no field 'dragCoeffiecient', so Torque ignores "
            "it; did you mean "
            "'dragCoefficient'?\n");
  EXPECT_CONTAINS(misspelt.xml(), "<!-- fx.cs:1: ParticleData has no field 'dragCoeffiecient'");
  EXPECT_EQ(misspelt.particles(1).at(0).velocity[1], 2);
}

TEST(Torque, WhatTheEngineHoldsOrRejects) {
  const Torque fast("ejectionVelocity = 1; velocityVariance = 7; ejectionPeriodMS = 0;");
  EXPECT_CONTAINS(fast.xml(), "speed=\"1 +- 1\"");
  EXPECT_CONTAINS(fast.log, "ejectionPeriodMS: Torque holds 0 to 1");
  EXPECT_CONTAINS(Torque("overrideAdvance = true;").log, "overrideAdvance: Mote always");
  EXPECT_EQ(Torque("overrideAdvance = false;").log, "");
  EXPECT_EQ(Torque("", "spinRandomMin = 1;").summary.failed, 1);
}

}  // namespace
}  // namespace mote::test::torque_tests
