// Billboard, Sprite, Streak and Decal, which each find a rectangle and write it as a record.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/quads.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/draw/paint-inl.hpp"
#include "vm/src/kernels/draw/record_values.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// A rectangle's directions, of length 1.
struct Axes {
  Float3 right, up;
};

struct Stance {
  Axes axes;
  Float3 tail;  // how much further it reaches behind its bottom edge
};

// What is drawn is no part of the state, so it may be fused, which halves the longest chain.
HWY_INLINE Float3 along(const Float3& direction, Float times, const Float3& from) {
  return {hn::MulAdd(direction.x, times, from.x), hn::MulAdd(direction.y, times, from.y),
          hn::MulAdd(direction.z, times, from.z)};
}

// Exact at right angles, and else good to 4e-7.
HWY_INLINE SinCos drawn_sin_cos(Float degrees) {
  const Float exact = degrees / splat(90);
  const Float quarters = hn::Round(exact);
  const Float x = clamp((exact - quarters) * splat(kPi / 2), -1, 1);
  const Float xx = x * x;
  const auto term = [&](Float higher, double factor) HWY_ATTR {
    return hn::MulAdd(higher, xx, splat(static_cast<float>(factor)));
  };
  return in_quadrant(quarters,
                     {x * term(term(term(splat(-1.0F / 5040), 1.0 / 120), -1.0 / 6), 1),
                      term(term(term(term(splat(1.0F / 40320), -1.0 / 720), 1.0 / 24), -0.5), 1)});
}

// Most emitters' particles all have one rotation, whose sine is then found once.
class Rotations {
 public:
  HWY_INLINE Rotations(const Machine& machine, const Operand* operand)
      : degrees_(machine, operand),
        hand_(splat(machine.drawing.target->hand)),
        shared_(drawn_sin_cos(degrees_.at<Form::Shared>(0) * hand_)) {}

  [[nodiscard]] HWY_INLINE Axes turn(std::size_t lane, const Axes& axes) const {
    const SinCos by =
        degrees_.varies() ? drawn_sin_cos(degrees_.at<Form::Rows>(lane) * hand_) : shared_;
    return {along(axes.right, by.cos, axes.up * by.sin),
            along(axes.right, hn::Neg(by.sin), axes.up * by.cos)};
  }

 private:
  Reader<Float> degrees_;
  Float hand_;
  SinCos shared_;
};

HWY_INLINE Float3 to_eye(const View& view, const Float3& position) {
  return zero3() - (view.perspective ? position : splat3(view.forward));
}

struct BillboardStances {
  using Record = QuadRecord;
  static constexpr std::size_t kOwnOperands = 1;
  static constexpr bool kHasTail = false;
  HWY_INLINE BillboardStances(const Machine& machine, const Operand* own, const Operand* particle)
      : rotations(machine, particle),
        view(machine.drawing.target->view),
        upright(machine.read(*own)[0] != 0) {}

  [[nodiscard]] HWY_INLINE Stance at(std::size_t lane, const Float3& position) const {
    Axes axes = {splat3(view.right), splat3(view.up)};
    if (HWY_UNLIKELY(upright)) {
      const Float3 eye = unit_or(to_eye(view, position), splat3(-view.forward));
      axes.right =
          unit_or({eye.z, zero(), hn::Neg(eye.x)}, unit_or(cross(axes.up, eye), axes.right));
      axes.up = cross(eye, axes.right);
    }
    return {rotations.turn(lane, axes), zero3()};
  }
  [[nodiscard]] static constexpr bool lies_in_a_plane() { return false; }

  Rotations rotations;
  View view;
  bool upright;
};

struct SpriteStances {
  using Record = QuadRecord;
  static constexpr std::size_t kOwnOperands = 6;
  static constexpr bool kHasTail = false;
  HWY_INLINE SpriteStances(const Machine& machine, const Operand* own, const Operand* particle)
      : normals(machine, own),
        ups(machine, own + 3),
        rotations(machine, particle),
        view(machine.drawing.target->view),
        faces_camera(std::isinf(machine.read(*own)[0]) && !normals.varies()) {}

  [[nodiscard]] HWY_INLINE Stance at(std::size_t lane, const Float3& position) const {
    const Float3 level = {one(), zero(), zero()};
    const Float3 vertical = {zero(), one(), zero()};
    Axes axes;
    if (faces_camera) {
      axes.up = unit_or(ups.at(lane), vertical);
      axes.right = unit_or(cross(axes.up, to_eye(view, position)), splat3(view.right));
    } else {
      const Float3 normal = unit_or(normals.at(lane), vertical);
      axes.right = unit_or(cross(ups.at(lane), normal), unit_or(cross(vertical, normal), level));
      axes.up = cross(normal, axes.right);
    }
    return {rotations.turn(lane, axes), zero3()};
  }
  [[nodiscard]] HWY_INLINE bool lies_in_a_plane() const { return !faces_camera; }

  Reader<Float3> normals, ups;
  Rotations rotations;
  View view;
  bool faces_camera;  // the normal is unset
};

struct DecalStances : SpriteStances {
  using Record = DecalRecord;
  static constexpr std::size_t kOwnOperands = 7;
  HWY_INLINE DecalStances(const Machine& machine, const Operand* own, const Operand* particle)
      : SpriteStances(machine, own, particle), depths(machine, own + 6) {}

  Reader<Float> depths;
};

// The unstretched part always faces the eye, so a streak that is seen end on is a billboard.
struct StreakStances {
  using Record = QuadRecord;
  static constexpr std::size_t kOwnOperands = 4;
  static constexpr bool kHasTail = true;
  HWY_INLINE StreakStances(const Machine& machine, const Operand* own, const Operand* particle)
      : stretches(machine, own),
        ages(machine, particle + 3),
        directions(machine, own + 1),
        velocities(machine, particle),
        view(machine.drawing.target->view) {}

  [[nodiscard]] HWY_INLINE Stance at(std::size_t lane, const Float3& position) const {
    const Float3 direction = unit_or(directions.at(lane), splat3(view.up));
    const Float3 eye = unit_or(to_eye(view, position), splat3(-view.forward));
    const Float3 right = unit_or(cross(direction, eye), splat3(view.right));
    const Float seconds = max(min(stretches.at(lane), ages.at(lane)), zero());
    return {{right, cross(eye, right)}, direction * (length(velocities.at(lane)) * seconds)};
  }
  [[nodiscard]] static constexpr bool lies_in_a_plane() { return false; }

  Reader<Float> stretches, ages;
  Reader<Float3> directions, velocities;
  View view;
};

// A rectangle in a plane of its own is sorted by its far side, so that what stands on it is drawn
// after it. That is the side of the ellipse through its corners, which is the same however a square
// spins. It is no further than `reach` from the particle, as its bounds are.
HWY_INLINE Float far_side(const KeyStore& keys, const Float3& position, const Float3& center,
                          const Axes& half_sides, Float reach) {
  const Float across = keys.depth(half_sides.right);
  const Float upward = keys.depth(half_sides.up);
  return min(keys.depth(center) + hn::Sqrt((across * across + upward * upward) * splat(2)),
             keys.depth(position) + reach);
}

// The operands are aspect and pivot, the op's own, the paint, position and size, then the rest of
// the particle.
template <class Stances>
void write_quads(Machine& machine, const Instruction& instruction) {
  using Record = typename Stances::Record;
  constexpr bool kIsDecal = std::is_same_v<Record, DecalRecord>;
  constexpr std::size_t kWords = sizeof(Record) / 4 | 1;  // an Interleaver's are odd in number
  const std::size_t count = machine.count;
  const RecordValues values(machine, instruction);
  std::byte* records =
      machine.drawing.target->records->claim(count * (sizeof(Record) + values.bytes()));
  if (records == nullptr) return;
  const Operand* operands = instruction.operands;
  const Operand* particle = operands + 3 + Stances::kOwnOperands + kPaintOperands;
  const Reader<Float> aspects(machine, operands);
  const Reader<Float> pivots_x(machine, operands + 1);
  const Reader<Float> pivots_y(machine, operands + 2);
  const PaintWordReader paints(machine, particle - kPaintOperands);
  const Reader<Float3> positions(machine, particle);
  const Reader<Float> sizes(machine, particle + 3);
  const Stances stances(machine, operands + 3, particle + 4);
  const Prefetcher<kWords> prefetcher(machine, count);
  const KeyStore keys(machine);
  const Placer placer(machine);
  const Float half = splat(0.5F);
  const Float hand = splat(machine.drawing.target->hand);
  // Records that do not lie end to end, as they are woven, are copied out one by one.
  const bool spaced = kIsDecal || values.bytes() != 0;
  HWY_ALIGN std::array<std::byte, kLanes * kWords * 4> woven;

  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    prefetcher.at(lane);
    const Float scale = placer.scale(lane);
    const Float3 position = placer.place(lane, positions.at(lane));
    const Stance stance = stances.at(lane, position);
    const Float half_width = max(sizes.at(lane), zero()) * scale * half;
    const Float aspect = aspects.at(lane);
    const Float half_height = share_of(half_width, abs(aspect));
    const Float3 right = stance.axes.right * hn::CopySignToAbs(half_width, aspect * hand);
    Float3 up = stance.axes.up * half_height;
    Float3 center = along(up, pivots_y.at(lane) * splat(-2),
                          along(right, pivots_x.at(lane) * splat(-2), position));
    if constexpr (Stances::kHasTail) {
      up = along(stance.tail, scale * half, up);
      center = along(stance.tail, scale * splat(-0.5F), center);
    }
    const PaintWords paint = paints.at(lane);
    const auto store = [&](auto... more) HWY_ATTR {
      Interleaver<kWords>::store(spaced ? woven.data() : records, spaced ? kLanes : count - lane,
                                 center.x, center.y, center.z, right.x, right.y, right.z, up.x,
                                 up.y, up.z, more...);
    };
    // From the particle to its furthest corner, which is `out` from its plane.
    const auto reach = [&](Float out) HWY_ATTR {
      return length({half_width * hn::MulAdd(abs(pivots_x.at(lane)), splat(2), one()),
                     half_height * hn::MulAdd(abs(pivots_y.at(lane)), splat(2), one()), out});
    };
    if constexpr (kIsDecal) {
      const Float depth = max(stances.depths.at(lane), zero()) * scale;
      const Float3 out = cross(stance.axes.right, stance.axes.up) * depth;
      store(out.x, out.y, out.z, paint.red_green, paint.blue_alpha, paint.material_lit_fade,
            paint.tiles, zero());
      // All that shows is in front of the scene that it paints, so it goes as early as it can.
      if (keys.wanted()) keys.store_depth(lane, keys.depth(position) + reach(depth));
    } else {
      store(paint.red_green, paint.blue_alpha, paint.material_lit_fade, paint.tiles);
      if (stances.lies_in_a_plane() && keys.wanted()) {
        keys.store_depth(lane, far_side(keys, position, center, {right, up}, reach(zero())));
      } else {
        keys.store(lane, position);
      }
    }
    if (HWY_UNLIKELY(spaced)) {
      for (std::size_t i = 0; i < HWY_MIN(kLanes, count - lane); ++i)
        records = values.write<Record>(records, &woven[i * kWords * 4], lane + i);
    } else {
      records += kLanes * sizeof(Record);
    }
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Billboard>(table, write_quads<BillboardStances>,
                       "aspect pivot:2 upright look variant tile:3 lit color:4 position:3 size "
                       "rotation plain values");
  enter<Op::Sprite>(table, write_quads<SpriteStances>,
                    "aspect pivot:2 normal:3 up:3 look variant tile:3 lit color:4 position:3 size "
                    "rotation values");
  enter<Op::Streak>(table, write_quads<StreakStances>,
                    "aspect pivot:2 stretch direction:3 look variant tile:3 lit color:4 position:3 "
                    "size velocity:3 age values");
  enter<Op::Decal>(table, write_quads<DecalStances>,
                   "aspect pivot:2 normal:3 up:3 depth look variant tile:3 lit color:4 position:3 "
                   "size rotation values");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_quad_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
