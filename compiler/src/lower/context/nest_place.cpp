#include "compiler/src/lower/context/nest_place.hpp"

namespace mote::compiler {

bool NestPlace::is_constant() const {
  return std::ranges::all_of(join({offset, turn.turn, {scale}}), &Value::is_constant);
}

Values NestPlace::scaled(Builder& builder, const Values& own) const {
  return scale == constant(1) ? own : product(builder, own, {scale});
}

Values NestPlace::unscaled(Builder& builder, const Values& outer) const {
  return scale == constant(1) ? outer
                              : product(builder, outer, {builder(Op::Div, constant(1), scale)});
}

Values NestPlace::turned(Builder& builder, const Values& own) const {
  return is_turned() ? turned_by(builder, turn, own) : own;
}

Values NestPlace::turned_back(Builder& builder, const Values& outer) const {
  if (!is_turned()) return outer;
  Axes rows;
  for (std::size_t entry = 0; entry < 9; ++entry)
    rows.turn[entry] = turn.turn[3 * (entry % 3) + entry / 3];
  return turned_by(builder, rows, outer);
}

Values NestPlace::outer_point(Builder& builder, const Values& own) const {
  const Values reach = scaled(builder, turned(builder, own));
  return offset == filled(3, 0) ? reach : sum(builder, reach, offset);
}

NestPlace NestPlace::holding(Builder& builder, const NestPlace& inner) const {
  NestPlace result = *this;
  result.offset = outer_point(builder, inner.offset);
  result.turn.turn = join({turned(builder, inner.turn.axis(0)), turned(builder, inner.turn.axis(1)),
                           turned(builder, inner.turn.axis(2))});
  result.scale = scaled(builder, {inner.scale})[0];
  return result;
}

}  // namespace mote::compiler
