#include "compiler/src/lower/values/functions.hpp"

#include <fmt/format.h>

#include <numbers>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/lower/values/operators.hpp"

namespace mote::compiler {
namespace {

// Lets the formulas below read as arithmetic. A single number combines with a vector of any width.
struct Term {
  Builder* builder;
  Values parts;

  [[nodiscard]] Term with(Op op) const { return {builder, builder->each(op, {parts})}; }
  [[nodiscard]] Term with(Op op, const Term& b) const {
    return {builder, builder->each(op, {parts, b.parts})};
  }
  [[nodiscard]] Term with(Op op, const Term& b, const Term& c) const {
    return {builder, builder->each(op, {parts, b.parts, c.parts})};
  }
  [[nodiscard]] Term of(double number) const {
    return {builder, {constant(static_cast<float>(number))}};
  }
  [[nodiscard]] Term pick(std::initializer_list<std::size_t> components) const {
    Term picked = {builder, {}};
    for (const std::size_t i : components) picked.parts.push_back(parts[i]);
    return picked;
  }
};

// C++ leaves open which operand of an operator is evaluated first, and the order of instructions
// would then depend on the compiler. So no formula computes on both sides of one operator.
Term operator+(const Term& a, const Term& b) { return a.with(Op::Add, b); }
Term operator-(const Term& a, const Term& b) { return a.with(Op::Sub, b); }
Term operator*(const Term& a, const Term& b) { return a.with(Op::Mul, b); }
Term operator/(const Term& a, const Term& b) { return a.with(Op::Div, b); }

using Terms = std::vector<Term>;

Term dot(const Term& a, const Term& b) {
  const Term products = a * b;
  Term sum = products.pick({0});
  for (std::size_t i = 1; i < products.parts.size(); ++i) sum = sum + products.pick({i});
  return sum;
}

Term length(const Term& a) {
  return a.parts.size() == 1 ? a.with(Op::Abs) : dot(a, a).with(Op::Sqrt);
}
Term clamp(const Term& x, const Term& low, const Term& high) {
  return x.with(Op::Max, low).with(Op::Min, high);
}
Term saturate(const Term& x) { return clamp(x, x.of(0), x.of(1)); }

// `amount / divisor`, or 0 unless the divisor is positive.
Term share_of(const Term& amount, const Term& divisor) {
  const Term quotient = amount / divisor;
  return divisor.of(0).with(Op::Less, divisor).with(Op::Select, quotient, divisor.of(0));
}

// The other side of the right triangle whose hypotenuse is 1; 0 for |x| of 1 or more.
Term other_side(const Term& x) {
  const Term below = x.of(1) - x;
  return (below * (x.of(1) + x)).with(Op::Sqrt);
}

Term smoothstep(const Terms& a) {
  const Term past = a[2] - a[0];
  const Term t = saturate(past / (a[1] - a[0]));
  const Term square = t * t;
  return square * (t.of(3) - (t + t));
}

Term cross(const Terms& a) {
  const Term first = a[0].pick({1, 2, 0}) * a[1].pick({2, 0, 1});
  return first - a[0].pick({2, 0, 1}) * a[1].pick({1, 2, 0});
}

Term refract(const Terms& a) {
  const Term& ratio = a[2];
  const Term cosine = dot(a[1], a[0]);
  const Term k = ratio.of(1) - ratio * (ratio * (ratio.of(1) - cosine * cosine));
  const Term root = k.with(Op::Sqrt);
  const Term along_normal = (ratio * cosine + root) * a[1];
  const Term bent = ratio * a[0] - along_normal;
  return k.with(Op::Less, k.of(0)).with(Op::Select, k.of(0), bent);
}

// (e^x + sign × e^−x) / 2
Term hyperbolic(const Term& x, Op combine) {
  const Term rising = x.with(Op::Exp);
  return rising.with(combine, x.with(Op::Neg).with(Op::Exp)) * x.of(0.5);
}

Term truncated(const Terms& a) {
  const Term sign = a[0].with(Op::Sign);
  return sign * a[0].with(Op::Abs).with(Op::Floor);
}

// ln(x + √(x² + offset))
Term inverse_hyperbolic(const Term& x, double offset) {
  return (x + (x * x + x.of(offset)).with(Op::Sqrt)).with(Op::Log);
}

Term asinh(const Terms& a) {
  const Term sign = a[0].with(Op::Sign);
  return sign * inverse_hyperbolic(a[0].with(Op::Abs), 1);
}

Term atanh(const Terms& a) {
  const Term above = (a[0].of(1) + a[0]).with(Op::Log);
  return (above - (a[0].of(1) - a[0]).with(Op::Log)) * a[0].of(0.5);
}

Term noise(const Terms& a) {
  Values point = a[0].parts;
  point.resize(3, constant(0));
  return {a[0].builder, a[0].builder->emit(Op::Noise, point)};
}

// Red, green and blue each rise and fall round the hue's circle, a third of a turn apart.
Term hsv_color(const Term& hue, const Term& saturation, const Term& value) {
  const Term phases = {hue.builder, {constant(0), constant(4), constant(2)}};
  const Term sixths = (hue * hue.of(6) + phases).with(Op::Mod, hue.of(6));
  const Term lack = saturate(hue.of(2) - (sixths - hue.of(3)).with(Op::Abs));
  return value * (hue.of(1) - lack * saturate(saturation));
}

template <Op Code>
Term unary(const Terms& a) {
  return a[0].with(Code);
}

template <Op Code>
Term binary(const Terms& a) {
  return a[0].with(Code, a[1]);
}

struct Function {
  std::string_view name;
  std::size_t arguments;
  Term (*lower)(const Terms&);
  std::size_t least_width = 1;
  std::size_t most_width = 4;
};

// clang-format off
constexpr auto kFunctions = std::to_array<Function>({
  {"abs", 1, unary<Op::Abs>}, {"sign", 1, unary<Op::Sign>}, {"floor", 1, unary<Op::Floor>},
  {"round", 1, unary<Op::Round>}, {"sqrt", 1, unary<Op::Sqrt>},
  {"sin", 1, unary<Op::Sin>}, {"cos", 1, unary<Op::Cos>}, {"tan", 1, unary<Op::Tan>},
  {"exp", 1, unary<Op::Exp>}, {"exp2", 1, unary<Op::Exp2>},
  {"log", 1, unary<Op::Log>}, {"log2", 1, unary<Op::Log2>},
  {"pow", 2, binary<Op::Pow>}, {"mod", 2, binary<Op::Mod>},
  {"min", 2, binary<Op::Min>}, {"max", 2, binary<Op::Max>}, {"step", 2, binary<Op::LessEqual>},
  {"atan", 2, binary<Op::Atan2>}, {"atan2", 2, binary<Op::Atan2>},
  {"atan", 1, [](const Terms& a) { return a[0].with(Op::Atan2, a[0].of(1)); }},
  {"asin", 1, [](const Terms& a) { return a[0].with(Op::Atan2, other_side(a[0])); }},
  {"acos", 1, [](const Terms& a) { return other_side(a[0]).with(Op::Atan2, a[0]); }},
  {"sinh", 1, [](const Terms& a) { return hyperbolic(a[0], Op::Sub); }},
  {"cosh", 1, [](const Terms& a) { return hyperbolic(a[0], Op::Add); }},
  {"tanh", 1, [](const Terms& a) {
     return a[0].of(1) - a[0].of(2) / ((a[0] + a[0]).with(Op::Exp) + a[0].of(1)); }},
  {"radians", 1, [](const Terms& a) { return a[0] * a[0].of(std::numbers::pi / 180); }},
  {"degrees", 1, [](const Terms& a) { return a[0] * a[0].of(180 / std::numbers::pi); }},
  {"inversesqrt", 1, [](const Terms& a) { return share_of(a[0].of(1), a[0].with(Op::Sqrt)); }},
  {"ceil", 1, [](const Terms& a) { return a[0].with(Op::Neg).with(Op::Floor).with(Op::Neg); }},
  {"trunc", 1, truncated}, {"int", 1, truncated}, {"roundeven", 1, unary<Op::Round>},
  {"fma", 3, [](const Terms& a) { return a[0].with(Op::MulAdd, a[1], a[2]); }},
  {"asinh", 1, asinh}, {"atanh", 1, atanh},
  {"acosh", 1, [](const Terms& a) { return inverse_hyperbolic(a[0].with(Op::Max, a[0].of(1)), -1); }},
  {"fract", 1, [](const Terms& a) { return a[0].with(Op::Mod, a[0].of(1)); }},
  {"clamp", 3, [](const Terms& a) { return clamp(a[0], a[1], a[2]); }},
  {"saturate", 1, [](const Terms& a) { return saturate(a[0]); }},
  {"mix", 3, [](const Terms& a) { return a[0].with(Op::Mix, a[1], a[2]); }},
  {"smoothstep", 3, smoothstep},
  {"length", 1, [](const Terms& a) { return length(a[0]); }},
  {"distance", 2, [](const Terms& a) { return length(a[0] - a[1]); }},
  {"dot", 2, [](const Terms& a) { return dot(a[0], a[1]); }},
  {"cross", 2, cross, 3, 3},
  {"normalize", 1, [](const Terms& a) { return a[0] * share_of(a[0].of(1), length(a[0])); }},
  {"reflect", 2, [](const Terms& a) { return a[0] - a[1] * (dot(a[1], a[0]) * a[0].of(2)); }},
  {"refract", 3, refract},
  {"faceforward", 3, [](const Terms& a) {
     const Term away = a[0].with(Op::Neg);
     return dot(a[2], a[1]).with(Op::Less, a[0].of(0)).with(Op::Select, a[0], away); }},
  {"noise", 1, noise, 1, 3},
});
// clang-format on

// In order of width.
constexpr auto kConstructors = std::to_array<std::string_view>({"float", "vec2", "vec3", "vec4"});

// As in GLSL, one argument fills the vector, or is cut to its width.
Typed construct(std::string_view name, const std::vector<Typed>& arguments, Location location) {
  const auto width =
      static_cast<std::size_t>(std::ranges::find(kConstructors, name) - kConstructors.begin()) + 1;
  Typed result;
  for (const Typed& argument : arguments) result.parts = join({result.parts, argument.parts});
  if (arguments.size() == 1 && (result.parts.size() == 1 || result.parts.size() > width)) {
    result.parts.resize(width, result.parts[0]);
  }
  if (result.parts.size() == width) return result;
  throw SourceError(
      location, fmt::format("{} needs {} components, not {}", name, width, result.parts.size()));
}

// Its components may be grouped in any way, as a constructor's may.
Typed hsv(Builder& builder, const std::vector<Typed>& arguments, Location location) {
  Term all = {&builder, {}};
  for (const Typed& argument : arguments) all.parts = join({all.parts, argument.parts});
  if (all.parts.size() != 3 && all.parts.size() != 4) {
    throw SourceError(location, fmt::format("hsv needs a hue, a saturation, a value and perhaps an "
                                            "alpha: 3 or 4 components, not {}",
                                            all.parts.size()));
  }
  Values color = hsv_color(all.pick({0}), all.pick({1}), all.pick({2})).parts;
  if (all.parts.size() == 4) color.push_back(all.parts[3]);
  return {color};
}

}  // namespace

bool is_function(std::string_view name) {
  return name == "hsv" || std::ranges::count(kFunctions, name, &Function::name) != 0 ||
         std::ranges::count(kConstructors, name) != 0;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names = {"rand", "randStep", "since", "hsv"};
  names.insert(names.end(), kConstructors.begin(), kConstructors.end());
  for (const Function& function : kFunctions) names.push_back(function.name);
  return names;
}

Typed lower_function(Builder& builder, std::string_view name, const std::vector<Typed>& arguments,
                     Location location) {
  if (std::ranges::count(kConstructors, name) != 0) return construct(name, arguments, location);
  if (name == "hsv") return hsv(builder, arguments, location);
  if (name == "mix" && arguments.size() == 3 && arguments[2].boolean) {
    return lower_operator(builder, {Expr::Kind::Conditional, location},
                          {arguments[2], arguments[1], arguments[0]});
  }
  const auto function = std::ranges::find_if(kFunctions, [&](const Function& each) {
    return each.name == name && each.arguments == arguments.size();
  });
  if (function == kFunctions.end()) {
    const std::size_t wanted = std::ranges::find(kFunctions, name, &Function::name)->arguments;
    throw SourceError(location, fmt::format("{} takes {} argument{}, not {}", name, wanted,
                                            wanted == 1 ? "" : "s", arguments.size()));
  }
  const std::size_t width = common_width(arguments, location);
  if (width < function->least_width || width > function->most_width) {
    throw SourceError(location, fmt::format("{} cannot take {}", name, ValueType{width}.name()));
  }
  Terms terms;
  for (const Typed& argument : arguments) {
    terms.push_back({&builder, argument.parts});
    if (function->least_width > 1) terms.back().parts.resize(width, argument.parts[0]);
  }
  return {function->lower(terms).parts};
}

Value lower_dot(Builder& builder, const Values& a, const Values& b) {
  return dot({&builder, a}, {&builder, b}).parts[0];
}

Value lower_share(Builder& builder, Value amount, Value divisor) {
  return share_of({&builder, {amount}}, {&builder, {divisor}}).parts[0];
}

Value lower_length(Builder& builder, const Values& vector) {
  return length({&builder, vector}).parts[0];
}

}  // namespace mote::compiler
