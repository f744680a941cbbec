// Each function against the C library in double precision. docs/language.md states these bounds.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <numbers>

#include "tests/support/playback.hpp"
#include "tests/support/statistics.hpp"

namespace mote::test::functions_tests {
namespace {

// Each particle's red and green are x and y, at random, and its blue is the expression.
std::vector<Particle> evaluate(const std::string& expression, const std::string& x,
                               const std::string& y = "0") {
  return Playback(
             emitter(fmt::format(
                 R"xml(<Burst count="20000"/><Let name="x" value="{}"/><Let name="y" value="{}"/>
                                            <InitColor color="vec3(x, y, {})"/>)xml",
                 x, y, expression)))
      .start()
      .particles();
}

enum class Measure : std::uint8_t { Absolute, Relative };

struct Accuracy {
  const char* expression;
  const char* x;
  const char* y;
  double (*exact)(double x, double y);
  double bound;
  Measure measure = Measure::Absolute;
};

// By the six sectors of the colour hexagon.
glm::dvec3 hexagon_color(double hue, double saturation, double value) {
  const double sixths = 6 * (hue - std::floor(hue));
  const double part = sixths - std::floor(sixths);
  const double low = value * (1 - saturation);
  const double falling = value * (1 - saturation * part);
  const double rising = value * (1 - saturation * (1 - part));
  const std::array<glm::dvec3, 6> sectors = {{{value, rising, low},
                                              {falling, value, low},
                                              {low, value, rising},
                                              {low, falling, value},
                                              {rising, low, value},
                                              {value, low, falling}}};
  return sectors.at(static_cast<std::size_t>(sixths));
}

TEST(Functions, HsvGoesRoundTheHexagon) {
  for (const auto& [part, expression] :
       {std::pair(0, "hsv(x, y, 2).r"), {1, "HSV(vec3(x, y, 2)).g"}, {2, "hsv(x, y, 2, 0.5).b"}}) {
    for (const Particle& each : evaluate(expression, "-2 .. 2", "-0.2 .. 1.2")) {
      const auto [hue, saturation, found, alpha] = each.color;
      ASSERT_NEAR(found, hexagon_color(hue, std::clamp(saturation, 0.0F, 1.0F), 2)[part], 4e-6)
          << expression << " at " << hue;
    }
  }
  EXPECT_EQ(evaluate("hsv(x, 1, 1, 0.25).a", "0 .. 1").at(0).color[2], 0.25F);
  EXPECT_FALSE(compile(emitter("<InitColor color='hsv(1, 1)'/>"), "a.xml").ok());
}

TEST(Functions, StayWithinTheirStatedErrors) {
  constexpr Measure kRelative = Measure::Relative;
  constexpr double kHalfUlp = 6e-8;
  constexpr const char* kWide = "-100 .. 100";
  constexpr const char* kPositive = "exp2(-60 .. 60)";
  // clang-format off
  const std::vector<Accuracy> table = {
    {"x + y", kWide, kWide, [](double x, double y) { return x + y; }, kHalfUlp, kRelative},
    {"x - y", kWide, kWide, [](double x, double y) { return x - y; }, kHalfUlp, kRelative},
    {"x * y", kWide, kWide, [](double x, double y) { return x * y; }, kHalfUlp, kRelative},
    {"x / y", kWide, "1 .. 9", [](double x, double y) { return x / y; }, kHalfUlp, kRelative},
    {"x * y + x", "1 .. 9", "1 .. 9", [](double x, double y) { return x * y + x; }, 2 * kHalfUlp, kRelative},
    {"sqrt(x)", kPositive, "0", [](double x, double) { return std::sqrt(x); }, kHalfUlp, kRelative},
    {"inversesqrt(x)", kPositive, "0", [](double x, double) { return 1 / std::sqrt(x); }, 2 * kHalfUlp, kRelative},
    {"radians(x)", kWide, "0", [](double x, double) { return x * std::numbers::pi / 180; }, 2 * kHalfUlp, kRelative},
    {"degrees(x)", kWide, "0", [](double x, double) { return x * 180 / std::numbers::pi; }, 2 * kHalfUlp, kRelative},
    {"-x", kWide, "0", [](double x, double) { return -x; }, 0},
    {"abs(x)", kWide, "0", [](double x, double) { return std::abs(x); }, 0},
    {"sign(round(x))", "-2 .. 2", "0", [](double x, double) { return std::clamp(std::nearbyint(x), -1.0, 1.0); }, 0},
    {"floor(x)", "-2e7 .. 2e7", "0", [](double x, double) { return std::floor(x); }, 0},
    {"floor(x)", kWide, "0", [](double x, double) { return std::floor(x); }, 0},
    {"ceil(x)", kWide, "0", [](double x, double) { return std::ceil(x); }, 0},
    {"trunc(x)", kWide, "0", [](double x, double) { return std::trunc(x); }, 0},
    {"round(x)", "floor(-99 .. 99) / 4", "0", [](double x, double) { return std::nearbyint(x); }, 0},
    {"fract(x)", kWide, "0", [](double x, double) { return x - std::floor(x); }, kHalfUlp},
    {"x % y", "floor(-999 .. 999)", "floor(1 .. 9)", [](double x, double y) { return x - y * std::floor(x / y); }, 0},
    {"min(x, y)", kWide, kWide, [](double x, double y) { return std::min(x, y); }, 0},
    {"max(x, y)", kWide, kWide, [](double x, double y) { return std::max(x, y); }, 0},
    {"clamp(x, -9, y)", kWide, "0 .. 50", [](double x, double y) { return std::clamp(x, -9.0, y); }, 0},
    {"saturate(x)", "-1 .. 2", "0", [](double x, double) { return std::clamp(x, 0.0, 1.0); }, 0},
    {"step(x, y)", "floor(0 .. 3)", "floor(0 .. 3)", [](double x, double y) { return y < x ? 0.0 : 1.0; }, 0},
    {"x > y ? 1 : x == y ? 2 : 3", "floor(0 .. 3)", "floor(0 .. 3)",
     [](double x, double y) { return 2 - std::clamp(x - y, -1.0, 1.0); }, 0},
    {"mix(x, 1, y)", "0 .. 1", "0 .. 1", [](double x, double y) { return std::lerp(x, 1.0, y); }, 2e-7},
    {"smoothstep(1, 3, x)", "0 .. 4", "0",
     [](double x, double) { const double t = std::clamp((x - 1) / 2, 0.0, 1.0); return 3 * t * t - 2 * t * t * t; }, 2e-7},
    {"sin(x)", "-1e4 .. 1e4", "0", [](double x, double) { return std::sin(x); }, 2e-7},
    {"sin(x)", "-4 .. 4", "0", [](double x, double) { return std::sin(x); }, 2e-7},
    {"cos(x)", "-1e4 .. 1e4", "0", [](double x, double) { return std::cos(x); }, 2e-7},
    {"tan(x)", "-1.5 .. 1.5", "0", [](double x, double) { return std::tan(x); }, 4e-7, kRelative},
    {"asin(x)", "-1 .. 1", "0", [](double x, double) { return std::asin(x); }, 4e-7},
    {"acos(x)", "-1 .. 1", "0", [](double x, double) { return std::acos(x); }, 4e-7},
    {"atan(x)", kWide, "0", [](double x, double) { return std::atan(x); }, 4e-7},
    {"atan(y, x)", kWide, kWide, [](double x, double y) { return std::atan2(y, x); }, 4e-7},
    {"exp(x)", "-85 .. 88", "0", [](double x, double) { return std::exp(x); }, 2e-7, kRelative},
    {"exp2(x)", "-125 .. 127.9", "0", [](double x, double) { return std::exp2(x); }, 2e-7, kRelative},
    {"log(x)", kPositive, "0", [](double x, double) { return std::log(x); }, 4e-7, kRelative},
    {"log2(x)", kPositive, "0", [](double x, double) { return std::log2(x); }, 4e-7, kRelative},
    {"log2(x)", "0.5 .. 2", "0", [](double x, double) { return std::log2(x); }, 4e-7, kRelative},
    {"pow(x, y)", "0.01 .. 100", "-4 .. 4", [](double x, double y) { return std::pow(x, y); }, 4e-6, kRelative},
    {"pow(x, y)", "floor(-9 .. 9)", "floor(0 .. 7)", [](double x, double y) { return std::pow(x, y); }, 0},
    {"sinh(x)", "-1 .. 1", "0", [](double x, double) { return std::sinh(x); }, 4e-7},
    {"cosh(x)", "-50 .. 50", "0", [](double x, double) { return std::cosh(x); }, 4e-7, kRelative},
    {"asinh(x)", kWide, "0", [](double x, double) { return std::asinh(x); }, 1e-6},
    {"acosh(x)", "1.1 .. 100", "0", [](double x, double) { return std::acosh(x); }, 1e-6},
    {"atanh(x)", "-0.99 .. 0.99", "0", [](double x, double) { return std::atanh(x); }, 1e-6},
    {"int(x) + roundEven(y)", kWide, kWide, [](double x, double y) { return std::trunc(x) + std::nearbyint(y); }, 0},
    {"fma(x, y, x)", "1 .. 9", "1 .. 9", [](double x, double y) { return x * y + x; }, 2 * kHalfUlp, kRelative},
    {"mix(x, y, x > y)", kWide, kWide, [](double x, double y) { return std::min(x, y); }, 0},
    {"tanh(x)", "-9 .. 9", "0", [](double x, double) { return std::tanh(x); }, 4e-7},
  };
  // clang-format on
  for (const Accuracy& row : table) {
    const std::vector<Particle> particles = evaluate(row.expression, row.x, row.y);
    ASSERT_EQ(particles.size(), 20000U) << row.expression;
    double worst = 0;
    for (const Particle& particle : particles) {
      const double exact = row.exact(particle.color[0], particle.color[1]);
      const double scale = row.measure == kRelative && exact != 0 ? std::abs(exact) : 1;
      worst = std::max(worst, std::abs(particle.color[2] - exact) / scale);
    }
    EXPECT_LE(worst, row.bound) << row.expression;
  }
}

TEST(Functions, OfVectorsMatchGlm) {
  using V = glm::dvec3;
  const std::vector<std::pair<const char*, std::function<V(V, V)>>> table = {
      {"length(a)", [](V a, V) { return V(glm::length(a)); }},
      {"distance(a, b)", [](V a, V b) { return V(glm::distance(a, b)); }},
      {"dot(a, b)", [](V a, V b) { return V(glm::dot(a, b)); }},
      {"cross(a, b)", [](V a, V b) { return glm::cross(a, b); }},
      {"normalize(a)", [](V a, V) { return glm::normalize(a); }},
      {"reflect(a, b)", [](V a, V b) { return glm::reflect(a, b); }},
      {"refract(a, b, 0.5)", [](V a, V b) { return glm::refract(a, b, 0.5); }},
      {"faceforward(a, b, vec3(0, 1, 0))",
       [](V a, V b) { return glm::faceforward(a, b, V(0, 1, 0)); }},
      {"vec3(a.zx, b.g) * 2 - b", [](V a, V b) { return V(a.z, a.x, b.y) * 2.0 - b; }},
  };
  for (const auto& [expression, exact] : table) {
    Playback playback(emitter(fmt::format(R"xml(<Burst count="2000"/>
        <Let name="a" value="-1 -1 -1 .. 1 1 1"/><Let name="b" value="-1 -1 -1 .. 1 1 1"/>
        <Init name="position" value="a"/><Init name="velocity" value="b"/><InitColor color="vec3({})"/>)xml",
                                          expression)));
    double worst = 0;
    for (const Particle& p : playback.start().particles()) {
      worst = std::max(
          worst, distance({p.color[0], p.color[1], p.color[2]}, exact(position(p), velocity(p))));
    }
    EXPECT_EQ(playback.counts().live, 2000U);
    EXPECT_LE(worst, 2e-6) << expression;
  }
}

TEST(Functions, HaveADefinedResultForEveryInput) {
  constexpr float kPi = std::numbers::pi_v<float>;
  const std::vector<std::pair<const char*, float>> table = {
      {"normalize(vec3(x)).y", 0}, {"sqrt(x - 1)", 0},
      {"inversesqrt(x)", 0},       {"log2(x)", -126},
      {"log2(x - 1)", -126},       {"mod(3, x)", 0},
      {"atan(x, x)", 0},           {"pow(x, x)", 1},
      {"pow(x, -1)", 0},           {"pow(x - 2, 0.5)", 0},
      {"pow(x - 2, -1)", -0.5F},   {"asin(x + 2)", kPi / 2},
      {"acos(x - 2)", kPi},        {"exp(x - 200)", 0},
      {"tanh(x + 200)", 1},        {"smoothstep(1, 1, x + 2)", 1},
      {"smoothstep(0, 0, x)", 0},  {"float(abs(sin(x + 1e30)) <= 1)", 1},
      {"clamp(x / x, 2, 3)", 2},
  };
  for (const auto& [expression, expected] : table) {
    // With x constant, the compiler works it out; with x random, the kernels do.
    for (const char* zero : {"0", "0 .. 0"}) {
      const std::vector<Particle> particles = evaluate(expression, zero);
      ASSERT_FALSE(particles.empty()) << expression;
      EXPECT_EQ(particles[0].color[2], expected) << expression;
    }
  }
}

TEST(Noise, FillsItsRangeSmoothlyAndIsUnbiased) {
  const auto blue = [](const Particle& particle) { return particle.color[2]; };
  const Samples values =
      measure(evaluate("noise(vec3(x, y, x + y))", "-99 .. 99", "-99 .. 99"), blue);
  EXPECT_NEAR(mean(values), 0, 0.02);
  EXPECT_GE(std::ranges::min(values), -1);
  EXPECT_LE(std::ranges::max(values), 1);
  EXPECT_GT(std::ranges::max(values) - std::ranges::min(values), 1.8);
  // Between values 2 apart, the quintic's steepest slope is 2 × 15/8.
  const Samples slopes =
      measure(evaluate("abs(noise(x + 0.01) - noise(x)) / 0.01", "-99 .. 99"), blue);
  EXPECT_LE(std::ranges::max(slopes), 3.76);
  EXPECT_GT(mean(slopes), 0.3);
  EXPECT_LT(non_uniformity(measure(evaluate("noise(id) / 2 + 0.5", "0"), blue)), kUniformLimit);
}

TEST(Curves, OfAnyLengthInterpolateTheirKeysOnEveryInstructionSet) {
  for (const int keys : {1, 2, 4, 5, 9, 17, 256}) {
    std::string text;
    const auto value_at = [&](double key) {
      return std::fmod(std::clamp(key, 0.0, keys - 1.0) * 7, 5);
    };
    for (int key = 0; key < keys; ++key) text += fmt::format("{}: {};", key, value_at(key));
    for (const Isa isa : available_isas()) {
      Playback playback(
          emitter(fmt::format(R"xml(<Burst count="1000"/><Let name="x" value="-2 .. {1} + 1"/>
          <Curve name="line" keys="{0}"/><Curve name="stair" keys="{0}" interpolation="step"/>
          <InitColor color="vec3(x, line(x), stair(x))"/>)xml",
                              text, keys)),
          {.isa = isa});
      for (const Particle& particle : playback.start().particles()) {
        const double x = particle.color[0];
        const double key = std::floor(x);
        ASSERT_NEAR(particle.color[1], std::lerp(value_at(key), value_at(key + 1), x - key), 1e-6)
            << keys;
        ASSERT_EQ(particle.color[2], value_at(key)) << keys;
      }
    }
  }
}

TEST(Curves, ASmoothOneIsTheMonotoneCubicThroughItsKeys) {
  // Its slopes are 1 and 3, so the middle tangent is their harmonic mean, 1.5. The ends are level.
  Playback playback(emitter(R"xml(<Burst count="1000"/><Let name="x" value="0 .. 2"/>
      <Curve name="f" keys="0: 0; 1: 1; 2: 4" interpolation="smooth"/><InitColor color="vec3(x, f(x), 0)"/>)xml"));
  for (const Particle& particle : playback.start().particles()) {
    const bool first = particle.color[0] < 1;
    const double s = first ? particle.color[0] : particle.color[0] - 1;
    const double ease = s * s * (3 - 2 * s);
    const double exact =
        first ? ease + 1.5 * s * s * (s - 1) : 1 + 3 * ease + 1.5 * s * (s - 1) * (s - 1);
    ASSERT_NEAR(particle.color[1], exact, 1e-6);
  }
}

}  // namespace
}  // namespace mote::test::functions_tests
