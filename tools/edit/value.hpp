// An attribute's value as the numbers, colours and keys that can be dragged, and the changes to its
// text that dragging them makes. Whatever is not touched stays as it is spelt.
#pragma once

#include <cstdint>
#include <glm/vec4.hpp>
#include <optional>
#include <span>

#include "tools/edit/splice.hpp"

namespace mote::tools::edit {

// A number, a vector of them, or a `#` colour.
struct Literal {
  Span span;
  std::vector<float> numbers;
  std::vector<Span> places;  // of each number; none for a `#` colour

  [[nodiscard]] bool is_hex() const { return places.empty(); }
  // One number fills a vector. Those past the end of another are 0.
  [[nodiscard]] float at(std::size_t component) const;
  [[nodiscard]] glm::vec4 color() const;
};

// A whole value, or one key's.
struct Term {
  enum class Form : std::uint8_t { Plain, Range, Spread, Expression };

  Form form = Form::Expression;
  Span span;
  std::vector<Literal> literals;  // the one, the two, or each that the expression holds

  // The mean of a component, and its least and greatest. Not for an expression.
  [[nodiscard]] float middle(std::size_t component) const;
  [[nodiscard]] std::pair<float, float> bounds(std::size_t component) const;
  [[nodiscard]] std::size_t width() const;
};

struct Key {
  Literal input;
  Term value;

  [[nodiscard]] float at() const { return input.numbers[0]; }
};

class Value {
 public:
  // Text that does not parse is an expression with no literals.
  explicit Value(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }  // none unless it is a curve
  [[nodiscard]] const Term& term() const { return term_; }              // or a curve's first
  [[nodiscard]] bool has_hex() const;

  // Each of these takes parts of this value. More numbers than the literal has widen it.
  [[nodiscard]] Splices set_numbers(const Literal& literal, std::span<const float> numbers) const;
  // A `#` colour stays one unless it gets brighter than white, which one in an expression must not.
  [[nodiscard]] Splices set_color(const Literal& literal, const glm::vec4& color) const;
  // Adds to a plain value, a mean, or both ends of a range. Sums that change are rounded to `step`.
  [[nodiscard]] Splices shift(const Term& term, std::span<const double> offset, double step) const;

  // It stops at the keys on each side.
  [[nodiscard]] Splices move_key(std::size_t key, float input) const;
  // The new key has the curve's value there, and the number that `key_after` gives.
  [[nodiscard]] Splices add_key(float input) const;
  [[nodiscard]] std::size_t key_after(float input) const;
  // The last that is left stays.
  [[nodiscard]] Splices remove_key(std::size_t key) const;

  // The same amount in another form: Plain, Range or Spread.
  [[nodiscard]] Splices reform(const Term& term, Term::Form form) const;
  [[nodiscard]] Splices to_curve() const;
  [[nodiscard]] Splices from_curve() const;

 private:
  [[nodiscard]] std::string spelt_like(const Literal& model, std::span<const float> numbers) const;

  std::string text_;
  Term term_;
  std::vector<Key> keys_;
};

// To the nearest multiple of `step`.
float rounded(double number, double step);
// The greatest power of ten that is not above `amount`.
double round_step(double amount);

}  // namespace mote::tools::edit
