#include "compiler/src/lower/values/curves.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/ir/pools.hpp"
#include "compiler/src/lower/values/operators.hpp"

namespace mote::compiler {
namespace {

// For the latest of Module::written_curves.
Values sample(Builder& builder, CurveIr curve, Value input) {
  const Op op = curve.width == 1 ? Op::Curve : Op::Gradient;
  const Value table = immediate(add_curve(builder.module(), std::move(curve)));
  builder.module().written_curves.back().tables.insert(table.index);
  return builder.emit(op, {table, input});
}

// The keys of `width` components from `first` on, if they are all constant.
std::optional<std::vector<float>> constant_keys(const Builder& builder, const Expr& expr,
                                                const std::vector<Typed>& values, std::size_t first,
                                                std::size_t width) {
  std::vector<float> keys;
  for (std::size_t key = 0; key < values.size(); ++key) {
    keys.push_back(expr.numbers[key]);
    for (std::size_t component = first; component < first + width; ++component) {
      const std::optional<float> number = builder.known(values[key].parts[component]);
      if (!number) return std::nullopt;
      if (!std::isfinite(*number)) {
        throw SourceError(expr.operands[key].location, "a key's value is not finite");
      }
      keys.push_back(*number);
    }
  }
  return keys;
}

// Keys that are ranges or expressions: each is mixed in by a curve that rises from 0 to 1 as the
// input comes to it. A smooth one is then level at every key.
Value mix_keys(Builder& builder, const Expr& expr, const std::vector<Typed>& values,
               std::size_t component, Value input, vm::Interpolation interpolation) {
  Value result = values[0].parts[component];
  for (std::size_t key = 1; key < values.size(); ++key) {
    const CurveIr rise = {interpolation, 1, {expr.numbers[key - 1], 0, expr.numbers[key], 1}};
    result =
        builder(Op::Mix, result, values[key].parts[component], sample(builder, rise, input)[0]);
  }
  return result;
}

}  // namespace

Typed lower_curve(Builder& builder, const Expr& expr, std::vector<Typed> values, Value input,
                  vm::Interpolation interpolation) {
  if (values.size() > vm::kMaxCurveKeys) {
    throw SourceError(expr.location, fmt::format("a curve has at most {} keys", vm::kMaxCurveKeys));
  }
  WrittenCurve& written = builder.module().written_curves.emplace_back();
  written.op = builder.location;
  for (std::size_t key = 0; key < values.size(); ++key)
    written.keys.push_back({expr.numbers[key], expr.operands[key].location});
  Typed result = {.color = std::ranges::all_of(values, &Typed::color)};
  for (const Typed& value : values) result.share_doubt(value);
  const std::size_t width = unify(values, expr.location);
  if (auto keys = width == 4 ? constant_keys(builder, expr, values, 0, 4) : std::nullopt) {
    result.parts = sample(builder, {interpolation, 4, std::move(*keys)}, input);
    return result;
  }
  for (std::size_t component = 0; component < width; ++component) {
    auto keys = constant_keys(builder, expr, values, component, 1);
    result.parts.push_back(keys ? sample(builder, {interpolation, 1, std::move(*keys)}, input)[0]
                                : mix_keys(builder, expr, values, component, input, interpolation));
  }
  return result;
}

}  // namespace mote::compiler
