// Values that ease from a start to an end.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

// The tens of a type from 10 up; its units are a Way.
enum class EaseFamily : std::uint8_t { Quadratic = 1, Back = 5, Bounce = 6 };
enum class EaseWay : std::uint8_t { In, Out, InOut };

int read_ease_type(Item type, int fallback) {
  return type.choice(
      {fallback, 0, 1, 10, 11, 12, 20, 21, 22, 30, 31, 32, 40, 41, 42, 50, 51, 52, 60, 61, 62});
}

// A cubic with the two speeds' slopes at its ends.
Expr ease_by_speeds(Item item, const Expr& x) {
  const auto slope = [&](std::string_view name) {
    return std::tan(radians(45 + std::clamp(item[name].number(), -45.0, 44.0)).low().x);
  };
  const double first = slope("StartSpeed");
  const double last = slope("EndSpeed");
  return (((first + last - 2) * x + (3 - 2 * first - last)) * x + first) * x;
}

// A fall, and three ever lower arcs.
Expr bounce_out(Scope& scope, const Expr& x) {
  const Expr at = scope.share("elevenths", 11 * x);
  const auto arc = [&](double from, double to) { return (at - from) * (at - to); };
  return Expr::choose(Expr::test(at, "<", 4), at * at / 16,
                      1 + 8.0 / 121 * min(arc(4, 8), min(arc(8, 10), arc(10, 11))));
}

Expr ease_in(Scope& scope, EaseFamily family, const Expr& x) {
  if (family == EaseFamily::Bounce) return 1 - bounce_out(scope, 1 - x);
  if (family != EaseFamily::Back) return pow(x, static_cast<int>(family) + 1);
  const Expr shared = scope.share("easing", x);
  return (2.8 * shared - 1.8) * shared * shared;
}

Expr ease_formula(Scope& scope, Item item, int type, const Expr& input) {
  const bool is_level = item["StartSpeed"].number() == 0 && item["EndSpeed"].number() == 0;
  if (type == 1 || (type == 0 && is_level)) return input;
  const Expr x = scope.share("share", input);
  if (type == 0) return ease_by_speeds(item, x);
  const auto family = static_cast<EaseFamily>(type / 10);
  const auto way = static_cast<EaseWay>(type % 10);
  if (way == EaseWay::In) return ease_in(scope, family, x);
  if (way == EaseWay::Out && family == EaseFamily::Bounce) return bounce_out(scope, x);
  if (way == EaseWay::Out) return 1 - ease_in(scope, family, 1 - x);
  const Expr half = scope.share("half", 0.5 * ease_in(scope, family, 2 * min(x, 1 - x)));
  return Expr::choose(Expr::test(x, "<", 0.5), half, 1 - half);
}

// It gets a name, so that the value that eases reads as a plain `mix`.
Expr ease_of_type(Scope& scope, Item item, int type, const Expr& input) {
  const Expr eased = ease_formula(scope, item, type, input);
  return eased.term() == input.term() ? input : scope.share("eased", eased);
}

// With groups, the axes of one group share a draw.
Expr grouped_value(Scope& scope, Item easing, std::string_view which, const Expr& fallback) {
  Expr value = random_value(scope, easing[which], fallback);
  if (value.width() != 3 || !value.is_literal() || value.is_constant() ||
      !easing["IsRandomGroupEnabled"].flag())
    return value;
  std::map<int, Expr> draws;
  std::array<Expr, 3> parts;
  for (int i = 0; Expr & part : parts) {
    const int group = easing[fmt::format("RandomGroup{}", "XYZ"[i])].integer(i);
    if (!draws.contains(group)) draws[group] = scope.share("draw", Range{0, 1});
    part = mix(value.low()[i], value.high()[i], draws[group]);
    ++i;
  }
  return Expr::vector(parts);
}

// The natural cubic spline through three points, each leg taking its share of the distance.
class ThreePoints {
 public:
  ThreePoints(Scope& scope, const Expr& start, const Expr& middle, const Expr& end,
              const std::string& name)
      : scope_(scope),
        start_(scope.share(name + "Start", start)),
        middle_(scope.share(name + "Middle", middle)),
        end_(scope.share(name + "End", end)) {}

  [[nodiscard]] Expr at(const Expr& eased) const {
    constexpr double kLeast = 1e-6;
    const Expr first = scope_.share("firstLeg", length(middle_ - start_));
    const Expr turn = scope_.share("turn", first / max(first + length(end_ - middle_), kLeast));
    const Expr x = scope_.share("eased", eased);
    // How far it is from the nearer end towards the middle.
    const Expr near = scope_.share(
        "near", clamp(min(x / max(turn, kLeast), (1 + kLeast - x) / max(1 - turn, kLeast)), 0, 1));
    const Expr from = Expr::choose(Expr::test(x, ">", turn), end_, start_);
    return mix(from, middle_, near) +
           0.25 * (start_ + end_ - 2 * middle_) * (near * near - 1) * near;
  }

 private:
  Scope& scope_;
  Expr start_;
  Expr middle_;
  Expr end_;
};

}  // namespace

Expr ease(Scope& scope, Item item, const Expr& x) {
  return ease_of_type(scope, item, read_ease_type(item["Type"], 0), x);
}

Expr eased_value(Scope& scope, Item item, const Expr& fallback, std::string_view name) {
  const Expr start = grouped_value(scope, item, "Start", fallback);
  const Expr end = grouped_value(scope, item, "End", fallback);
  std::vector<Expr> shares;
  if (fallback.width() == 3 && item["IsIndividualTypeEnabled"].flag()) {
    for (const char* axis : {"TypeX", "TypeY", "TypeZ"})
      shares.push_back(ease_of_type(scope, item, read_ease_type(item[axis], 1), scope.progress));
  } else {
    shares.push_back(ease(scope, item, scope.progress));
  }
  if (!item["IsMiddleEnabled"].flag()) return mix(start, end, Expr::vector(shares));
  const Expr middle = grouped_value(scope, item, "Middle", fallback);
  if ((middle - start).is(0) && (end - middle).is(0)) return start;
  const ThreePoints spline(scope, start, middle, end, std::string(name));
  if (shares.size() == 1) return spline.at(shares[0]);
  return Expr::vector({spline.at(shares[0])[0], spline.at(shares[1])[1], spline.at(shares[2])[2]});
}

}  // namespace mote::importer::effekseer
