#include "compiler/src/lower/context/axes.hpp"

#include <numbers>

#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {
namespace {

bool is_zero(const Builder& builder, Value value) { return builder.known(value) == 0.0F; }

Value times(Builder& builder, Value a, Value b) {
  if (is_zero(builder, a) || is_zero(builder, b)) return constant(0);
  if (builder.known(a) == 1.0F) return b;
  return builder.known(b) == 1.0F ? a : builder(Op::Mul, a, b);
}

// The length that all the outer axes have along which `axis` lies, if they have one.
std::optional<Value> common_scale(const Builder& builder, const Axes& outer, const Values& axis) {
  Values scales;
  for (std::size_t row = 0; row < 3; ++row) {
    if (!is_zero(builder, axis[row])) scales.push_back(outer.scale[row]);
  }
  if (scales.empty()) return constant(0);
  const bool holds =
      scales.size() == 1 ||
      (!outer.sheared && std::ranges::count(scales, scales[0]) == std::ssize(scales));
  return holds ? std::optional(scales[0]) : std::nullopt;
}

// Of a turn about one of the three axes, so that what it leaves alone is known.
Axes keeping_axis(Builder& builder, const Values& turn, std::size_t kept) {
  const std::size_t first = (kept + 1) % 3;
  const std::size_t second = (kept + 2) % 3;
  Axes axes;
  axes.turn[4 * first] = axes.turn[4 * second] = turn[4 * first];
  axes.turn[3 * first + second] = turn[3 * first + second];
  axes.turn[3 * second + first] = turn[3 * second + first];
  axes.turn = settled(builder, axes.turn);
  return axes;
}

// `parts` are the angles of the turn, or its axis.
Axes simplest_turn(Builder& builder, const Values& turn, const Values& parts) {
  const auto counts = [&](Value part) { return !is_zero(builder, part); };
  if (std::ranges::count_if(parts, counts) != 1) return {settled(builder, turn)};
  return keeping_axis(
      builder, turn, static_cast<std::size_t>(std::ranges::find_if(parts, counts) - parts.begin()));
}

}  // namespace

bool is_known(const Builder& builder, const Values& values) {
  return std::ranges::all_of(values, [&](Value part) { return builder.known(part).has_value(); });
}

Values settled(const Builder& builder, Values values) {
  for (Value& value : values) {
    if (const std::optional<float> number = builder.known(value)) value = constant(*number + 0.0F);
  }
  return values;
}

Values product(Builder& builder, const Values& a, const Values& b) {
  std::map<std::pair<Value, Value>, Value> made;  // so that equal parts stay equal
  Values result;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::pair factors = {a[i], b[b.size() == 1 ? 0 : i]};
    if (!made.contains(factors)) made[factors] = times(builder, factors.first, factors.second);
    result.push_back(made[factors]);
  }
  return settled(builder, result);
}

Values sum(Builder& builder, const Values& a, const Values& b) {
  Values result = a;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!is_zero(builder, b[i]))
      result[i] = is_zero(builder, a[i]) ? b[i] : builder(Op::Add, a[i], b[i]);
  }
  return settled(builder, result);
}

Values cross(Builder& builder, const Values& a, const Values& b) {
  const Values against = product(builder, {a[2], a[0], a[1]}, {b[1], b[2], b[0]});
  return settled(
      builder,
      builder.each(Op::Sub, {product(builder, {a[1], a[2], a[0]}, {b[2], b[0], b[1]}), against}));
}

Values unless_vanished(Builder& builder, const Values& tested, const Values& vector,
                       const Values& last) {
  constexpr float kLeast = 1e-6F;  // of the sum of its components' sizes
  const Values sizes = builder.each(Op::Abs, {tested});
  const Value all = builder(Op::Add, builder(Op::Add, sizes[0], sizes[1]), sizes[2]);
  return builder.each(Op::Select, {{builder(Op::Less, constant(kLeast), all)}, vector, last});
}

Values through(Builder& builder, const Axes& axes, const Values& vector) {
  constexpr int kMostSeparateProducts = 3;  // more take longer than one Transform
  const auto is_plain = [&](Value value) {
    return is_zero(builder, value) || builder.known(value) == 1.0F;
  };
  int products = 0;
  for (std::size_t entry = 0; entry < 9; ++entry)
    products += is_plain(axes.turn[entry]) || is_plain(vector[entry / 3]) ? 0 : 1;
  if (products > kMostSeparateProducts) {
    Values result =
        settled(builder, builder.emit(Op::Transform, join({axes.turn, axes.scale, vector})));
    // So that a component which is plainly 0 is known to be.
    for (std::size_t row = 0; row < 3; ++row) {
      const auto adds = [&](std::size_t index) {
        return !is_zero(builder, axes.turn[3 * index + row]) && !is_zero(builder, vector[index]);
      };
      if (!adds(0) && !adds(1) && !adds(2)) result[row] = constant(0);
    }
    return result;
  }
  const Values scaled = product(builder, vector, axes.scale);
  Values result = filled(3, 0);
  for (std::size_t index = 0; index < 3; ++index)
    result = sum(builder, result, product(builder, axes.axis(index), {scaled[index]}));
  return result;
}

Values turned_by(Builder& builder, const Axes& axes, const Values& vector) {
  return through(builder, {axes.turn}, vector);
}

Values back_through(Builder& builder, const Axes& axes, const Values& vector) {
  // Each of these is at right angles to the other two axes.
  Axes rows;
  Values divisors = axes.scale;
  for (std::size_t index = 0; index < 3; ++index) {
    const Values row = axes.sheared
                           ? cross(builder, axes.axis((index + 1) % 3), axes.axis((index + 2) % 3))
                           : axes.axis(index);
    for (std::size_t part = 0; part < 3; ++part) rows.turn[3 * part + index] = row[part];
    if (axes.sheared && index == 0)
      divisors = product(builder, divisors, {lower_dot(builder, row, axes.axis(0))});
  }
  for (Value& divisor : divisors) {
    const Value sign = builder(Op::Sign, divisor);
    divisor = lower_share(builder, sign, builder(Op::Abs, divisor));
  }
  return product(builder, turned_by(builder, rows, vector), divisors);
}

Axes compose(Builder& builder, const Axes& outer, const Axes& inner) {
  Axes result = {{}, {}, outer.stretched || inner.stretched, outer.sheared || inner.sheared};
  for (std::size_t index = 0; index < 3; ++index) {
    const Values axis = inner.axis(index);
    if (const std::optional<Value> scale = common_scale(builder, outer, axis)) {
      result.turn = join({result.turn, turned_by(builder, outer, axis)});
      result.scale.push_back(*scale);
      continue;
    }
    const Values whole = through(builder, outer, axis);
    result.scale.push_back(lower_length(builder, whole));
    result.turn =
        join({result.turn,
              product(builder, whole, {lower_share(builder, constant(1), result.scale.back())})});
    result.sheared = true;
  }
  result.scale = product(builder, result.scale, inner.scale);
  return result;
}

Value most_stretch(Builder& builder, const Axes& axes) {
  if (!axes.stretched) return axes.scale[0];
  const Values sizes = builder.each(Op::Abs, {axes.scale});
  const Value longest = builder(Op::Max, builder(Op::Max, sizes[0], sizes[1]), sizes[2]);
  return axes.sheared ? builder(Op::Mul, longest, constant(std::numbers::sqrt3_v<float>)) : longest;
}

Axes euler_turn(Builder& builder, const Values& degrees, EulerOrder order) {
  if (order == EulerOrder::Xyz)
    return simplest_turn(builder, builder.emit(Op::Rotation, degrees), degrees);
  // The same turns, with the axes renamed in a circle.
  const Values renamed = builder.emit(Op::Rotation, {degrees[2], degrees[0], degrees[1]});
  Values turn;
  for (std::size_t entry = 0; entry < 9; ++entry)
    turn.push_back(renamed[3 * ((entry / 3 + 1) % 3) + (entry + 1) % 3]);
  return simplest_turn(builder, turn, degrees);
}

Axes turn_about(Builder& builder, const Values& axis, Value degrees) {
  if (is_zero(builder, degrees)) return {};
  const Values turn = builder.emit(Op::Axes, join({axis, {degrees}}));
  // One that may vanish counts as up then.
  return is_known(builder, axis) ? simplest_turn(builder, turn, axis) : Axes{turn};
}

Axes heading_turn(const Lowering& effect, Builder& builder, const Values& direction,
                  const Values& up) {
  const Axes upright = {settled(
      builder, builder.emit(Op::Heading, effect.to_world_axes(builder, join({direction, up}))))};
  Axes axes = {{}};
  for (std::size_t index = 0; index < 3; ++index) {
    const Values axis =
        turned_by(builder, upright, effect.to_world_axes(builder, Axes().axis(index)));
    axes.turn = join({axes.turn, settled(builder, effect.from_world_axes(builder, axis))});
  }
  return axes;
}

}  // namespace mote::compiler
