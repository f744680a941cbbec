#include "importers/torque/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "importers/common/limits.hpp"

namespace mote::importer::torque {
namespace {

using Trust = Value::Trust;

std::int64_t integer(double number) {
  return static_cast<std::int64_t>(std::clamp(number, -2e9, 2e9));
}
std::string text_of(double number) { return fmt::format("{:.9g}", number); }
Value unknown(std::string doubt) { return {"", Trust::Unknown, std::move(doubt)}; }

// From 1 for the loosest, or 0 if the token is no binary operator.
int binding_of(const Token& token) {
  constexpr std::array<std::string_view, 11> kLevels = {
      " || ",    " && ",  " | ",    " ^ ", " & ", " == != ", " < > <= >= ", " @ SPC TAB NL $= !$= ",
      " << >> ", " + - ", " * / % "};
  if (token.text.empty() || token.text.size() > 3) return 0;
  const std::string spaced = fmt::format(" {} ", token.text);
  for (std::size_t level = 0; level < kLevels.size(); ++level) {
    if (kLevels[level].find(spaced) != std::string_view::npos) return static_cast<int>(level) + 1;
  }
  return 0;
}

bool compare(std::string_view mark, double a, double b) {
  if (mark == "||") return a != 0 || b != 0;
  if (mark == "&&") return a != 0 && b != 0;
  if (mark == "!=") return a != b;
  return (a < b && mark[0] == '<') || (a > b && mark[0] == '>') || (a == b && mark.ends_with('='));
}

double calculate(std::string_view mark, double a, double b) {
  if (mark == "+") return a + b;
  if (mark == "-") return a - b;
  if (mark == "*") return a * b;
  if (mark == "/") return a / b;
  const std::int64_t i = integer(a);
  const std::int64_t j = integer(b);
  if (mark == "%") return j == 0 ? 0 : static_cast<double>(i % j);
  if (mark == "|") return static_cast<double>(i | j);
  if (mark == "^") return static_cast<double>(i ^ j);
  if (mark == "&") return static_cast<double>(i & j);
  if (mark == "<<") return static_cast<double>(i << (j & 31));
  if (mark == ">>") return static_cast<double>(i >> (j & 31));
  return compare(mark, a, b) ? 1 : 0;
}

std::optional<double> call_math(std::string_view name, double a, double b) {
  constexpr double kDegree = std::numbers::pi / 180;
  const std::array<std::pair<std::string_view, double>, 15> results = {{{"mabs", std::abs(a)},
                                                                        {"mfloor", std::floor(a)},
                                                                        {"mceil", std::ceil(a)},
                                                                        {"mround", std::round(a)},
                                                                        {"msqrt", std::sqrt(a)},
                                                                        {"mpow", std::pow(a, b)},
                                                                        {"msin", std::sin(a)},
                                                                        {"mcos", std::cos(a)},
                                                                        {"mtan", std::tan(a)},
                                                                        {"mdegtorad", a * kDegree},
                                                                        {"mradtodeg", a / kDegree},
                                                                        {"getmin", std::min(a, b)},
                                                                        {"getmax", std::max(a, b)},
                                                                        {"mpi", 180 * kDegree},
                                                                        {"m2pi", 360 * kDegree}}};
  for (const auto& [known, result] : results) {
    if (same_name(known, name)) return result;
  }
  return std::nullopt;
}

class Evaluator {
 public:
  Evaluator(Lexer& lexer, const Variables& variables) : lexer_(lexer), variables_(variables) {}

  Value expression() {
    const Value test = binary(1);
    if (!lexer_.take("?")) return test;
    const Value if_true = nested([&] { return expression(); });
    lexer_.expect(":");
    const Value if_false = nested([&] { return expression(); });
    Value chosen = is_true(test.text) ? if_true : if_false;
    chosen.depend_on(test);
    return chosen;
  }

  // `$a[1, 2]` is another way to write `$a1_2`.
  std::string variable_name() {
    std::string name(lexer_.next().text);
    if (!lexer_.take("[")) return lower_case(name);
    const std::vector<Value> indices = list("]");
    for (const Value& index : indices) name += (&index == indices.data() ? "" : "_") + index.text;
    return lower_case(name);
  }

 private:
  template <class Read>
  Value nested(Read read) {
    if (++depth_ > kMaxNesting) {
      throw SourceError(lexer_.peek().location,
                        fmt::format("this expression is nested more than {} deep", kMaxNesting));
    }
    Value value = read();
    --depth_;
    return value;
  }

  Value binary(int loosest) {
    const Location start = lexer_.peek().location;
    Value left = nested([&] { return unary(); });
    for (;;) {
      if (left.text.size() > kMaxTextBytes) {
        throw SourceError(lexer_.since(start),
                          fmt::format("this value is longer than {} bytes", kMaxTextBytes));
      }
      const int binding = binding_of(lexer_.peek());
      if (binding < loosest) return left;
      const std::string_view mark = lexer_.next().text;
      left = operate(mark, std::move(left), binary(binding + 1));
    }
  }

  Value unary() {
    if (++lexer_.values > kMaxItemsInFile) lexer_.fail("fewer values");
    if (lexer_.peek().is("-") || lexer_.peek().is("+") || lexer_.peek().is("!")) {
      const std::string_view mark = lexer_.next().text;
      return operate(mark == "!" ? "==" : mark, {"0"}, nested([&] { return unary(); }));
    }
    Value value = primary();
    while (lexer_.take(".")) {
      value = unknown(fmt::format("it reads {} of an object", in_quotes(lexer_.next().text)));
      if (lexer_.take("(")) list(")");
      if (lexer_.take("[")) list("]");
    }
    return value;
  }

  Value primary() {
    switch (lexer_.peek().kind) {
      case Token::Kind::Number: return literal(lexer_.next().text);
      case Token::Kind::String: return {unescaped(lexer_.next().text)};
      case Token::Kind::Variable: return variable();
      case Token::Kind::Word: return word();
      default: break;
    }
    if (!lexer_.take("(")) lexer_.fail("a value");
    Value value = expression();
    lexer_.expect(")");
    return value;
  }

  static Value literal(std::string_view text) {
    if (!text.starts_with("0x") && !text.starts_with("0X")) return {std::string(text)};
    std::uint32_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + 2, end, number, 16);
    if (error != std::errc() || stop != end) return unknown(in_quotes(text) + " is no number");
    return {text_of(number)};
  }

  Value variable() {
    const std::string_view written = lexer_.peek().text;
    const auto found = variables_.find(variable_name());
    if (found != variables_.end()) return found->second;
    return unknown(fmt::format("{} is set in none of the files given", in_quotes(written)));
  }

  Value word() {
    std::string name(lexer_.next().text);
    if (lexer_.take("::")) name.append("::").append(lexer_.next().text);
    if (lexer_.take("(")) return call(name, list(")"));
    return {name == "true" ? "1" : name == "false" ? "0" : name};
  }

  static Value call(const std::string& name, std::vector<Value> arguments) {
    const std::size_t count = arguments.size();
    arguments.resize(2);
    if (same_name(name, "expandFilename")) return arguments[0];
    const double a = number_or_zero(arguments[0].text);
    const double b = number_or_zero(arguments[1].text);
    Value result = unknown(fmt::format("it calls {}", in_quotes(name)));
    if (same_name(name, "getRandom") || same_name(name, "getRandomF")) {
      result = {text_of(count == 0 ? 0.5 : (a + b) / 2), Trust::Guessed,
                "the mean stands for a random draw"};
    } else if (const std::optional<double> number = call_math(name, a, b)) {
      result = {text_of(*number)};
    }
    for (const Value& argument : arguments) result.depend_on(argument);
    return result;
  }

  std::vector<Value> list(std::string_view closing) {
    std::vector<Value> values;
    while (!lexer_.take(closing)) {
      if (values.size() == kMaxNesting) lexer_.fail(in_quotes(closing));
      if (!values.empty()) lexer_.expect(",");
      values.push_back(nested([&] { return expression(); }));
    }
    return values;
  }

  Lexer& lexer_;
  const Variables& variables_;
  std::size_t depth_ = 0;
};

}  // namespace

void Value::depend_on(const Value& other) {
  if (other.trust <= trust) return;
  trust = other.trust;
  doubt = other.doubt;
}

Value evaluate(Lexer& lexer, const Variables& variables) {
  return Evaluator(lexer, variables).expression();
}

std::string read_variable_name(Lexer& lexer, const Variables& variables) {
  return Evaluator(lexer, variables).variable_name();
}

Value operate(std::string_view mark, Value left, const Value& right) {
  left.depend_on(right);
  if (mark == "@" || is_letter(mark[0])) {
    left.text += mark == "SPC" ? " " : mark == "TAB" ? "\t" : mark == "NL" ? "\n" : "";
    left.text += right.text;
  } else if (mark.ends_with("$=")) {
    left.text = same_name(left.text, right.text) == (mark == "$=") ? "1" : "0";
  } else {
    left.text = text_of(calculate(mark, number_or_zero(left.text), number_or_zero(right.text)));
  }
  return left;
}

Value evaluate_field(Lexer& lexer, const Variables& variables) {
  Value value = evaluate(lexer, variables);
  if (!value.text.starts_with("$$")) return value;
  Lexer inner(std::string_view(value.text).substr(2), nullptr);
  std::optional<Value> result;
  try {
    result = evaluate(inner, variables);
  } catch (const SourceError&) {
    // It reads the object that uses the datablock, as `%%` and `##` do.
  }
  lexer.values += inner.values;
  return result && inner.at_end() ? *result : unknown("AFX works it out as the game runs");
}

bool is_true(std::string_view text) {
  return same_name(trim(text), "true") || number_or_zero(text) != 0;
}

}  // namespace mote::importer::torque
