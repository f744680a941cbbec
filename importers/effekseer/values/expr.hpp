// Builds expressions of the effect language. Constants fold, and zeros and ones drop out, so that
// a general formula gives only the terms that an effect uses.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "importers/common/values.hpp"

namespace mote::importer::effekseer {

enum class Varies : std::uint8_t { Never, PerInstance, PerParticle, WithAge };

// A float or a vector. Each place that a random one is written draws afresh, so one that is used
// twice goes through `Scope::share` first.
class Expr {
 public:
  Expr(double number = 0) : low_(number), high_(number) {}
  Expr(const glm::dvec2& vector) : Expr(glm::dvec4(vector, 0, 0), glm::dvec4(vector, 0, 0), 2) {}
  Expr(const glm::dvec3& vector) : Expr(glm::dvec4(vector, 0), glm::dvec4(vector, 0), 3) {}
  Expr(const glm::dvec4& vector) : Expr(vector, vector, 4) {}
  Expr(Range range) : low_(range.least()), high_(range.most()) {}  // drawn once for each particle

  static Expr named(std::string name, int width, Varies varies);
  // Of 1 to 4 floats.
  static Expr vector(std::span<const Expr> parts);
  static Expr vector(std::initializer_list<Expr> parts) {
    return vector({parts.begin(), parts.size()});
  }
  // A draw between two floats that need not be constant.
  static Expr draw(const Expr& low, const Expr& high);
  // It is not folded. With no `width`, it has that of its widest argument.
  static Expr call(std::string_view function, std::initializer_list<Expr> arguments, int width = 0);
  // As in `a < b` or `a and b`. It is not folded.
  static Expr test(const Expr& a, std::string_view relation, const Expr& b);
  static Expr choose(const Expr& test, const Expr& if_true, const Expr& if_false);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] Varies varies() const;
  [[nodiscard]] bool is_name() const;
  // Whether its components can be taken apart without repeating any of it.
  [[nodiscard]] bool has_parts() const { return is_literal() || !parts_.empty(); }
  // A constant, or a uniform draw between two. Only these have `low` and `high`.
  [[nodiscard]] bool is_literal() const { return text_.empty(); }
  [[nodiscard]] bool is_constant() const { return is_literal() && low_ == high_; }
  [[nodiscard]] bool is(double number) const;                   // in every component
  [[nodiscard]] const glm::dvec4& low() const { return low_; }  // a float fills all four
  [[nodiscard]] const glm::dvec4& high() const { return high_; }
  [[nodiscard]] Range range() const { return {low_.x, high_.x}; }

  // A component. A float gives itself.
  Expr operator[](int index) const;
  // A float as a vector; anything else as it is.
  [[nodiscard]] Expr widened(int width) const;

  [[nodiscard]] std::string text() const;  // fills an attribute: 0 1 0 .. 0 2 0
  [[nodiscard]] std::string term() const;  // stands as an argument: vec3(0, rand(1, 2), 0)

  friend Expr operator+(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a, const Expr& b);
  friend Expr operator*(const Expr& a, const Expr& b);
  friend Expr operator/(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a);

 private:
  enum class Binding : std::uint8_t { Choice, Test, Sum, Product, Atom };  // the loosest first

  Expr(const glm::dvec4& low, const glm::dvec4& high, int width);
  Expr(std::string text, Binding binding, int width, Varies varies);
  static Expr binary(const Expr& a, std::string_view sign, const Expr& b, Binding binding);
  [[nodiscard]] std::string operand(Binding least) const;
  [[nodiscard]] bool is_even() const;  // a constant with equal components

  glm::dvec4 low_{0};
  glm::dvec4 high_{0};
  std::string text_;
  std::vector<Expr> parts_;  // if it was made of them
  int width_ = 1;
  Binding binding_ = Binding::Atom;
  Varies varies_ = Varies::Never;
};

// The language's functions, which fold for constants. Angles are in radians.
Expr min(const Expr& a, const Expr& b);
Expr max(const Expr& a, const Expr& b);
Expr clamp(const Expr& x, const Expr& low, const Expr& high);
Expr mix(const Expr& a, const Expr& b, const Expr& share);
Expr mod(const Expr& x, const Expr& period);
Expr pow(const Expr& base, const Expr& power);
Expr abs(const Expr& x);
Expr floor(const Expr& x);
Expr sin(const Expr& x);
Expr cos(const Expr& x);
Expr radians(const Expr& degrees);
Expr degrees(const Expr& angle);
Expr atan(const Expr& y, const Expr& x);
// These two may read a component several times.
Expr dot(const Expr& a, const Expr& b);
Expr cross(const Expr& a, const Expr& b);
Expr length(const Expr& vector);
Expr normalize(const Expr& vector);

}  // namespace mote::importer::effekseer
