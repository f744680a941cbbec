#include "compiler/src/lower/values/operators.hpp"

#include "compiler/src/input/diagnostics.hpp"

namespace mote::compiler {
namespace {

constexpr ValueType kBool = {.boolean = true};

std::size_t widest(const std::vector<Typed>& values) {
  std::size_t width = 1;
  for (const Typed& value : values) width = std::max(width, value.parts.size());
  return width;
}

Typed truth(Value value) { return {.parts = {value}, .boolean = true}; }

Value negation(Builder& builder, Value value) { return builder(Op::Sub, constant(1), value); }

Typed unary(Builder& builder, const Expr& expr, const std::vector<Typed>& operands) {
  if (expr.name == "!") {
    return truth(negation(builder, convert(operands[0], kBool, expr.location).parts[0]));
  }
  common_width(operands, expr.location);
  return {expr.name == "-" ? builder.each(Op::Neg, {operands[0].parts}) : operands[0].parts};
}

Typed conditional(Builder& builder, const Expr& expr, const std::vector<Typed>& operands) {
  const Typed test = convert(operands[0], kBool, expr.location);
  std::vector<Typed> choices = {operands[1], operands[2]};
  const bool boolean = choices[0].boolean && choices[1].boolean;
  if (!boolean) unify(choices, expr.location);
  return {builder.each(Op::Select, {test.parts, choices[0].parts, choices[1].parts}), boolean,
          operands[1].color && operands[2].color};
}

// Vectors are equal if all their components are.
Typed equality(Builder& builder, const Expr& expr, const std::vector<Typed>& operands) {
  if (!operands[0].boolean || !operands[1].boolean) common_width(operands, expr.location);
  const Values each = builder.each(Op::Equal, {operands[0].parts, operands[1].parts});
  Value all = each[0];
  for (std::size_t i = 1; i < each.size(); ++i) all = builder(Op::Min, all, each[i]);
  return truth(expr.name == "==" ? all : negation(builder, all));
}

Typed binary(Builder& builder, const Expr& expr, const std::vector<Typed>& operands) {
  const std::string& symbol = expr.name;
  const auto side = [&](std::size_t index, ValueType shape) {
    return convert(operands[index], shape, expr.location).parts[0];
  };
  if (symbol == "==" || symbol == "!=") return equality(builder, expr, operands);
  if (symbol == "&&") return truth(builder(Op::Min, {side(0, kBool), side(1, kBool)}));
  if (symbol == "||") return truth(builder(Op::Max, {side(0, kBool), side(1, kBool)}));
  if (symbol == "^^")
    return truth(negation(builder, builder(Op::Equal, {side(0, kBool), side(1, kBool)})));
  if (symbol[0] == '<' || symbol[0] == '>') {
    const std::size_t lesser = symbol[0] == '<' ? 0 : 1;
    return truth(builder(symbol.size() == 1 ? Op::Less : Op::LessEqual,
                         {side(lesser, {1}), side(1 - lesser, {1})}));
  }
  common_width(operands, expr.location);
  constexpr std::array kOps = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod};
  const Op op = kOps.at(std::string_view("+-*/%").find(symbol));
  return {builder.each(op, {operands[0].parts, operands[1].parts})};
}

}  // namespace

Typed lower_operator(Builder& builder, const Expr& expr, const std::vector<Typed>& operands) {
  if (expr.kind == Expr::Kind::Unary) return unary(builder, expr, operands);
  if (expr.kind == Expr::Kind::Conditional) return conditional(builder, expr, operands);
  return binary(builder, expr, operands);
}

std::size_t unify(std::vector<Typed>& values, Location location, std::size_t least) {
  const std::size_t width = widest(values) == 1 ? least : widest(values);
  for (Typed& value : values)
    value = convert(value, {.width = width, .color = width == 4}, location);
  return width;
}

std::size_t common_width(const std::vector<Typed>& values, Location location) {
  const std::size_t width = widest(values);
  for (const Typed& value : values) convert(value, {width}, location);
  return width;
}

}  // namespace mote::compiler
