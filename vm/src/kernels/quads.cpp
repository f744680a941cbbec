// Billboard, Sprite and Streak, which each find a rectangle and write it as a QuadRecord.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/quads.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/kernel-inl.hpp"
#include "vm/src/kernels/math-inl.hpp"
#include "vm/src/kernels/paint-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// A rectangle's directions, of length 1.
struct Axes {
  Float3 right, up;
};

struct Pose {
  Axes axes;
  Float3 tail;  // how much further it reaches behind its bottom edge
};

// Most emitters' particles all have one rotation, whose sine is then found once.
class Rotations {
 public:
  HWY_INLINE Rotations(const Machine& machine, const Operand* operand)
      : degrees_(machine, operand), shared_(sin_cos_degrees(degrees_.at<Form::Shared>(0))) {}

  [[nodiscard]] HWY_INLINE Axes turn(std::size_t lane, const Axes& axes) const {
    const SinCos by = degrees_.varies() ? sin_cos_degrees(degrees_.at<Form::Rows>(lane)) : shared_;
    return {axes.right * by.cos + axes.up * by.sin, axes.up * by.cos - axes.right * by.sin};
  }

 private:
  Reader<Float> degrees_;
  SinCos shared_;
};

HWY_INLINE Float3 to_eye(const View& view, const Float3& position) {
  return zero3() - (view.perspective ? position : splat3(view.forward));
}

struct BillboardPoses {
  static constexpr std::size_t kOwnOperands = 0;
  HWY_INLINE BillboardPoses(const Machine& machine, const Operand* /*own*/, const Operand* particle)
      : rotations(machine, particle), view(machine.target->view) {}

  [[nodiscard]] HWY_INLINE Pose at(std::size_t lane, const Float3& /*position*/) const {
    return {rotations.turn(lane, {splat3(view.right), splat3(view.up)}), zero3()};
  }

  Rotations rotations;
  View view;
};

struct SpritePoses {
  static constexpr std::size_t kOwnOperands = 6;
  HWY_INLINE SpritePoses(const Machine& machine, const Operand* own, const Operand* particle)
      : normals(machine, own),
        ups(machine, own + 3),
        rotations(machine, particle),
        view(machine.target->view),
        faces_camera(std::isinf(machine.read(*own)[0]) && !normals.varies()) {}

  [[nodiscard]] HWY_INLINE Pose at(std::size_t lane, const Float3& position) const {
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

  Reader<Float3> normals, ups;
  Rotations rotations;
  View view;
  bool faces_camera;  // the normal is unset
};

// The unstretched part always faces the eye, so a streak that is seen end on is a billboard.
struct StreakPoses {
  static constexpr std::size_t kOwnOperands = 4;
  HWY_INLINE StreakPoses(const Machine& machine, const Operand* own, const Operand* particle)
      : stretches(machine, own),
        ages(machine, particle + 3),
        directions(machine, own + 1),
        velocities(machine, particle),
        view(machine.target->view) {}

  [[nodiscard]] HWY_INLINE Pose at(std::size_t lane, const Float3& position) const {
    const Float3 direction = unit_or(directions.at(lane), splat3(view.up));
    const Float3 eye = unit_or(to_eye(view, position), splat3(-view.forward));
    const Float3 right = unit_or(cross(direction, eye), splat3(view.right));
    const Float seconds = max(min(stretches.at(lane), ages.at(lane)), zero());
    return {{right, cross(eye, right)}, direction * (length(velocities.at(lane)) * seconds)};
  }

  Reader<Float> stretches, ages;
  Reader<Float3> directions, velocities;
  View view;
};

// The operands are aspect and pivot, the op's own, the paint, position and size, then the rest of
// the particle.
template <class Poses>
void write_quads(Machine& machine, const Instruction& instruction) {
  constexpr std::size_t kBytes = sizeof(QuadRecord);
  const std::size_t count = machine.count;
  std::byte* records = machine.target->records->claim(count * kBytes);
  if (records == nullptr) return;
  const Operand* operands = instruction.operands;
  const Operand* particle = operands + 3 + Poses::kOwnOperands + kPaintOperands;
  const Reader<Float> aspects(machine, operands);
  const Reader<Float> pivots_x(machine, operands + 1);
  const Reader<Float> pivots_y(machine, operands + 2);
  const PaintWordReader paints(machine, particle - kPaintOperands);
  const Reader<Float3> positions(machine, particle);
  const Reader<Float> sizes(machine, particle + 3);
  const Poses poses(machine, operands + 3, particle + 4);
  const Prefetcher<kBytes / 4> prefetcher(machine, count);
  const KeyStore keys(machine);
  const Placer placer(machine);
  const Float half = splat(0.5F);

  for (std::size_t lane = 0; lane < count; lane += kLanes, records += kLanes * kBytes) {
    prefetcher.at(lane);
    const Float scale = placer.scale(lane);
    const Float3 position = placer.place(lane, positions.at(lane));
    Pose pose = poses.at(lane, position);
    pose.tail = pose.tail * scale;
    const Float width = max(sizes.at(lane), zero()) * scale;
    const Float3 across = pose.axes.right * width;
    const Float3 along = pose.axes.up * share_of(width, aspects.at(lane));
    const Float3 center =
        position - across * pivots_x.at(lane) - along * pivots_y.at(lane) - pose.tail * half;
    const Float3 right = across * half;
    const Float3 up = (along + pose.tail) * half;
    const PaintWords paint = paints.at(lane);
    Interleaver<kBytes / 4>::store(records, count - lane, center.x, center.y, center.z, right.x,
                                   right.y, right.z, up.x, up.y, up.z, paint.red_green,
                                   paint.blue_alpha, paint.material_lit_fade, paint.tiles);
    keys.store(lane, position);
  }
}

void add_kernels(KernelTable& table) {
  table[Op::Billboard] = write_quads<BillboardPoses>;
  table[Op::Sprite] = write_quads<SpritePoses>;
  table[Op::Streak] = write_quads<StreakPoses>;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_quad_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
