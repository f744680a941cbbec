#include "tools/edit/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/syntax/lexer.hpp"
#include "compiler/src/syntax/parser.hpp"

namespace mote::tools::edit {
namespace {

using compiler::Token;
using Tokens = std::span<const Token>;
using Form = Term::Form;

Span span_of(Tokens tokens) { return {tokens.front().begin, tokens.back().end}; }

// A number with any sign that touches it, which it takes off the front of `tokens`.
std::optional<Literal> take_number(Tokens& tokens) {
  const bool has_sign = tokens.size() > 1 && (tokens[0].is("-") || tokens[0].is("+")) &&
                        tokens[0].end == tokens[1].begin;
  const Tokens taken = tokens.first(std::min<std::size_t>(has_sign ? 2 : 1, tokens.size()));
  if (taken.empty() || taken.back().kind != Token::Kind::Number) return std::nullopt;
  tokens = tokens.subspan(taken.size());
  const float number = taken.back().number;
  return Literal{span_of(taken), {taken[0].is("-") ? -number : number}, {span_of(taken)}};
}

Literal hex_literal(const Token& token) {
  return {{token.begin, token.end}, compiler::parse_value({std::string(token.spelling)}).numbers};
}

// If the tokens are one and nothing else. `vec3(1, 2, 3)` counts.
std::optional<Literal> whole_literal(Tokens tokens) {
  if (tokens.size() == 1 && tokens[0].kind == Token::Kind::Color) return hex_literal(tokens[0]);
  Literal literal = {span_of(tokens)};
  const std::string name = compiler::lower_case(tokens[0].spelling);
  const bool is_call = tokens.size() > 3 && (name == "vec2" || name == "vec3" || name == "vec4") &&
                       tokens[1].is("(") && tokens.back().is(")");
  if (is_call) tokens = tokens.subspan(2, tokens.size() - 3);
  while (const std::optional<Literal> number = take_number(tokens)) {
    literal.numbers.push_back(number->numbers[0]);
    literal.places.push_back(number->span);
    if (!tokens.empty() && tokens[0].is(",")) {
      tokens = tokens.subspan(1);
    } else if (!tokens.empty() && (is_call || tokens[0].begin == number->span.end)) {
      return std::nullopt;  // a sum
    }
  }
  const std::size_t count = literal.numbers.size();
  const bool fits = is_call ? count == static_cast<std::size_t>(name[3] - '0') : count <= 4;
  return tokens.empty() && count != 0 && fits ? std::optional(literal) : std::nullopt;
}

Term read_term(Tokens tokens) {
  const Span span = span_of(tokens);
  if (const std::optional<Literal> plain = whole_literal(tokens))
    return {Form::Plain, span, {*plain}};
  const auto dots = static_cast<std::size_t>(
      std::ranges::find_if(tokens,
                           [](const Token& each) { return each.is("..") || each.is("+-"); }) -
      tokens.begin());
  if (dots > 0 && dots + 1 < tokens.size()) {
    const std::optional<Literal> first = whole_literal(tokens.first(dots));
    const std::optional<Literal> second = whole_literal(tokens.subspan(dots + 1));
    if (first && second)
      return {tokens[dots].is("..") ? Form::Range : Form::Spread, span, {*first, *second}};
  }
  Term term = {Form::Expression, span};
  for (bool after_operand = false; !tokens.empty();) {
    const Token& token = tokens[0];
    const bool may_start = !after_operand || token.kind == Token::Kind::Number;
    if (const std::optional<Literal> number = may_start ? take_number(tokens) : std::nullopt) {
      term.literals.push_back(*number);
      after_operand = true;
      continue;
    }
    if (token.kind == Token::Kind::Color) term.literals.push_back(hex_literal(token));
    after_operand = token.kind != Token::Kind::Symbol || token.is(")");
    tokens = tokens.subspan(1);
  }
  return term;
}

std::string number_text(float number) { return fmt::format("{}", number + 0.0F); }  // never -0

std::string numbers_text(std::span<const float> numbers, std::string_view separator) {
  std::string text;
  for (const float number : numbers)
    text.append(text.empty() ? "" : separator).append(number_text(number));
  return text;
}

// In the letter case of `model`, and as short as that if no more digits are needed.
std::string hex_text(const glm::vec4& color, std::string_view model) {
  const glm::ivec4 bytes = glm::round(glm::clamp(color, 0.0F, 1.0F) * 255.0F);
  const bool has_alpha = bytes.a != 255 || model.size() == 5 || model.size() == 9;
  const bool is_short = model.size() <= 5 && bytes % 17 == glm::ivec4(0);
  const char* digits =
      model.find_first_of("ABCDEF") != model.npos ? "0123456789ABCDEF" : "0123456789abcdef";
  std::string text = "#";
  for (int channel = 0; channel < (has_alpha ? 4 : 3); ++channel) {
    text += digits[bytes[channel] / 16];
    if (!is_short) text += digits[bytes[channel] % 16];
  }
  return text;
}

// Five figures hide the error of a float's arithmetic.
float tidy(double number) {
  return number == 0 ? 0 : rounded(number, round_step(std::abs(number) / 1e4));
}

template <class Component>
std::vector<float> components(std::size_t width, Component component) {
  std::vector<float> numbers;
  for (std::size_t index = 0; index < width; ++index) numbers.push_back(component(index));
  return numbers;
}

}  // namespace

float rounded(double number, double step) {
  constexpr double kGreatest = 1e38;
  return static_cast<float>(std::clamp(std::round(number / step) * step, -kGreatest, kGreatest));
}

double round_step(double amount) { return std::pow(10.0, std::floor(std::log10(amount) + 1e-6)); }

float Literal::at(std::size_t component) const {
  return numbers.size() == 1 ? numbers[0] : component < numbers.size() ? numbers[component] : 0;
}

glm::vec4 Literal::color() const { return {at(0), at(1), at(2), numbers.size() == 3 ? 1 : at(3)}; }

std::pair<float, float> Term::bounds(std::size_t component) const {
  const auto of = [&](const Literal& literal) {
    return component == 3 ? literal.color().a : literal.at(component);
  };
  const float first = of(literals.front());
  const float last = of(literals.back());
  return form == Form::Spread ? std::pair(first - last, first + last) : std::pair(first, last);
}

float Term::middle(std::size_t component) const {
  const auto [low, high] = bounds(component);
  return form == Form::Range ? low / 2 + high / 2
         : component == 3    ? literals[0].color().a
                             : literals[0].at(component);
}

std::size_t Term::width() const {
  return form == Form::Expression
             ? 0
             : std::max(literals.front().numbers.size(), literals.back().numbers.size());
}

Value::Value(std::string text) : text_(std::move(text)), term_{.span = {0, text_.size()}} {
  const compiler::Text source = {text_};
  try {
    const bool is_curve = compiler::parse_value(source).kind == compiler::Expr::Kind::Curve;
    const std::vector<Token> all = compiler::tokenize(source);
    for (Tokens rest = Tokens(all).first(all.size() - 1); !rest.empty();) {
      const auto end = std::ranges::find_if(rest, [](const Token& each) { return each.is(";"); });
      Tokens part(rest.begin(), end);
      rest = Tokens(end == rest.end() ? end : end + 1, rest.end());
      // A curve in brackets is no curve to the parser, so each part starts with a key's input.
      const std::optional<Literal> input = is_curve ? take_number(part) : std::nullopt;
      const Term term = read_term(part.subspan(input ? 1 : 0));
      if (keys_.empty()) term_ = term;
      if (input) keys_.push_back({*input, term});
    }
  } catch (const compiler::SourceError&) {
    keys_.clear();  // the compiler will say what is wrong
  }
}

bool Value::has_hex() const {
  const auto holds_hex = [](const Term& term) {
    return term.form != Form::Expression && std::ranges::any_of(term.literals, &Literal::is_hex);
  };
  return holds_hex(term_) || std::ranges::any_of(keys_, holds_hex, &Key::value);
}

std::string Value::spelt_like(const Literal& model, std::span<const float> numbers) const {
  const std::string_view text = model.span.of(text_);
  if (model.is_hex() && numbers.size() == 4 && std::ranges::max(numbers) <= 1)
    return hex_text({numbers[0], numbers[1], numbers[2], numbers[3]}, text);
  if (text.ends_with(')'))
    return fmt::format("vec{}({})", numbers.size(), numbers_text(numbers, ", "));
  return numbers_text(numbers, text.find(',') != text.npos ? ", " : " ");
}

Splices Value::set_numbers(const Literal& literal, std::span<const float> numbers) const {
  if (numbers.size() != literal.places.size())
    return {{literal.span, spelt_like(literal, numbers)}};
  const std::string_view text = literal.span.of(text_);
  // `1,0.5` must not become `1,5`, which could be one number.
  std::size_t tight_commas = 0;
  for (const Span place : literal.places)
    tight_commas += place.begin > 0 && text_[place.begin - 1] == ',' ? 1 : 0;
  const bool needs_space = tight_commas == 1 && numbers.size() % 2 == 0 && !text.ends_with(')');
  Splices splices;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const Span place = literal.places[index];
    const char before = place.begin > 0 ? text_[place.begin - 1] : ' ';
    const bool is_doubtful =
        needs_space && before == ',' && !std::ranges::equal(numbers, literal.numbers);
    if (numbers[index] == literal.numbers[index] && !is_doubtful) continue;
    // Nor must `a+1` become `a+-1`, or `not-1` become `not1`.
    const bool would_join =
        is_doubtful || (before == '+' && numbers[index] < 0) || compiler::is_letter(before);
    splices.push_back({place, (would_join ? " " : "") + number_text(numbers[index])});
  }
  return splices;
}

Splices Value::set_color(const Literal& literal, const glm::vec4& color) const {
  const glm::vec4 old = literal.color();
  if (color == old) return {};
  if (literal.is_hex() && std::max({color.r, color.g, color.b, color.a}) <= 1)
    return {{literal.span, hex_text(color, literal.span.of(text_))}};
  const std::size_t width = literal.places.size() == 4 || color.a != 1 ? 4 : 3;
  const std::vector<float> numbers = components(width, [&](std::size_t index) {
    const auto channel = static_cast<glm::length_t>(index);
    return color[channel] == old[channel] && !literal.is_hex() ? old[channel]
                                                               : rounded(color[channel], 1e-3);
  });
  return set_numbers(literal, numbers);
}

Splices Value::shift(const Term& term, std::span<const double> offset, double step) const {
  Splices splices;
  for (std::size_t end = 0; end < (term.form == Form::Range ? 2 : 1); ++end) {
    const Literal& literal = term.literals[end];
    bool moves = false;
    const std::vector<float> numbers =
        components(std::max(offset.size(), literal.numbers.size()), [&](std::size_t index) {
          const double amount = offset.size() == 1      ? offset[0]
                                : index < offset.size() ? offset[index]
                                                        : 0;
          if (std::abs(amount) < step / 2) return literal.at(index);
          moves = true;
          return rounded(literal.at(index) + amount, step);
        });
    if (!moves) continue;
    for (Splice& splice : set_numbers(literal, numbers)) splices.push_back(std::move(splice));
  }
  return splices;
}

Splices Value::move_key(std::size_t key, float input) const {
  if (key > 0) input = std::max(input, keys_[key - 1].at());
  if (key + 1 < keys_.size()) input = std::min(input, keys_[key + 1].at());
  return set_numbers(keys_[key].input, {&input, 1});
}

std::size_t Value::key_after(float input) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(keys_, input, {}, &Key::at) -
                                  keys_.begin());
}

Splices Value::add_key(float input) const {
  const std::size_t place = key_after(input);
  const Key& before = keys_[place == 0 ? 0 : place - 1];
  const Key& after = keys_[std::min(place, keys_.size() - 1)];
  std::string value(before.value.span.of(text_));
  if (&before != &after && before.value.form == Form::Plain && after.value.form == Form::Plain) {
    const double share = (double{input} - before.at()) / (double{after.at()} - before.at());
    value = spelt_like(
        before.value.literals[0],
        components(std::max(before.value.width(), after.value.width()), [&](std::size_t index) {
          return tidy(std::lerp(double{before.value.middle(index)},
                                double{after.value.middle(index)}, share));
        }));
  }
  const std::string key =
      number_text(input) +
      std::string(Span{before.input.span.end, before.value.span.begin}.of(text_)) + value;
  const std::string separator(
      keys_.size() > 1 ? Span{keys_[0].value.span.end, keys_[1].input.span.begin}.of(text_) : "; ");
  const std::size_t at = place == 0 ? before.input.span.begin : before.value.span.end;
  return {{{at, at}, place == 0 ? key + separator : separator + key}};
}

Splices Value::remove_key(std::size_t key) const {
  if (keys_.size() == 1) return {};
  return {{key == 0 ? Span{keys_[0].input.span.begin, keys_[1].input.span.begin}
                    : Span{keys_[key - 1].value.span.end, keys_[key].value.span.end},
           ""}};
}

Splices Value::reform(const Term& term, Form form) const {
  if (form == term.form || term.form == Form::Expression) return {};
  const auto spelt = [&](auto component) {
    return spelt_like(term.literals[0], components(term.width(), [&](std::size_t index) {
                        return tidy(component(index));
                      }));
  };
  const std::string mean = term.form != Form::Range
                               ? std::string(term.literals[0].span.of(text_))
                               : spelt([&](std::size_t index) { return term.middle(index); });
  if (form == Form::Plain) return {{term.span, mean}};
  if (term.form == Form::Plain)
    return {{{term.span.end, term.span.end}, form == Form::Range ? " .. " + mean : " +- 0"}};
  if (form == Form::Range) {
    return {{term.span, spelt([&](std::size_t index) { return term.bounds(index).first; }) +
                            " .. " +
                            spelt([&](std::size_t index) { return term.bounds(index).second; })}};
  }
  return {{term.span, mean + " +- " + spelt([&](std::size_t index) {
                        return std::abs(term.bounds(index).second - term.middle(index));
                      })}};
}

Splices Value::to_curve() const {
  const Span span = term_.span;
  return {{{span.begin, span.begin}, "0: "},
          {{span.end, span.end}, "; 1: " + std::string(span.of(text_))}};
}

Splices Value::from_curve() const {
  return {{{0, term_.span.begin}, ""}, {{term_.span.end, text_.size()}, ""}};
}

}  // namespace mote::tools::edit
