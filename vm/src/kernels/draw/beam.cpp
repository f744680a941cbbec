// Beam: a crooked line between two points, with forks, drawn as one or more sheets. Each is found
// and written a vector of joints at a time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/draw/beam.cpp"
#include <hwy/foreach_target.h>

#include <glm/common.hpp>
#include <numbers>

#include "vm/src/kernels/draw/strips-inl.hpp"
#include "vm/src/kernels/simd/math-inl.hpp"
#include "vm/src/program/drawing.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// A weight that shows nothing. A shader may raise 0 to this power, which it could not to 0.
constexpr float kFaintest = 1e-4F;

// The joints of a trunk or a fork.
struct Path {
  HWY_ALIGN std::array<std::array<float, kMaxBeamSegments + kRowAlign>, 3> rows;

  [[nodiscard]] HWY_INLINE Float3 at(std::size_t first) const {
    return {hn::Load(kFloats, &rows[0][first]), hn::Load(kFloats, &rows[1][first]),
            hn::Load(kFloats, &rows[2][first])};
  }
  glm::vec3 operator[](std::size_t joint) const {
    return {rows[0][joint], rows[1][joint], rows[2][joint]};
  }
  // Metres along it from one joint to a later one.
  [[nodiscard]] float metres(std::size_t first, std::size_t last) const {
    float sum = 0;
    for (; first < last; ++first) sum += glm::distance((*this)[first], (*this)[first + 1]);
    return sum;
  }
  void set(std::size_t joint, const glm::vec3& point) {
    for (glm::length_t axis = 0; axis < 3; ++axis) rows[axis][joint] = point[axis];
  }
};

// A strip's turn about its own length, away from facing the camera, and its share of the whole.
struct Sheet {
  float cos = 1;
  float sin = 0;
  float weight = 1;
};

// Where a fork leaves the trunk.
struct Root {
  glm::vec3 point;
  float along;  // metres of trunk before it
};

float roll(std::uint32_t key, std::uint32_t draw) {
  return random_fraction(key, use_bits(0, draw));
}

// The unit disc at right angles to a line.
class Disc {
 public:
  Disc(const glm::vec3& along, float hand) : axis(vm::unit_or(along, {0, 1, 0})) {
    const glm::vec3 other = std::abs(axis.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(hand, 0, 0);
    first_ = vm::unit_or(glm::cross(axis, other) * hand, {0, 0, 1});
    second_ = glm::cross(axis, first_) * hand;
  }

  // Uniform on it.
  [[nodiscard]] HWY_INLINE Float3 stray(Bits keys) const {
    const Dice dice = {keys, 0};
    const SinCos angle = sin_cos_turns(dice.roll(0));
    return (splat3(first_) * angle.cos + splat3(second_) * angle.sin) * sqrt(dice.roll(1));
  }

  glm::vec3 axis;

 private:
  glm::vec3 first_, second_;
};

// Lightning bends at every scale. Each octave is a line through every `stride`th joint; their
// shares sum to 1, so no joint strays further than `jitter`. The ends never stray.
void find_joints(const glm::vec3& from, const glm::vec3& to, std::uint32_t segments, float jitter,
                 std::uint32_t key, float hand, Path& path) {
  constexpr std::uint32_t kCoarser = 3;
  constexpr float kLarger = 2;
  const std::uint32_t coarsest = jitter == 0 ? 0 : std::max(segments / 3, 1U);
  float total = 0;
  float share = 1;
  for (std::uint32_t stride = 1; stride <= coarsest; stride *= kCoarser, share *= kLarger)
    total += share;

  const Disc disc(to - from, hand);
  const Float end = splat(static_cast<float>(segments));
  for (std::uint32_t first = 0; first <= segments; first += kLanes) {
    const Float joint = hn::Iota(kFloats, static_cast<float>(first));
    Float3 point = splat3(from) + splat3(to - from) * (joint / end);
    share = jitter / total;
    for (std::uint32_t stride = 1; stride <= coarsest; stride *= kCoarser, share *= kLarger) {
      const auto stray_at = [&](Float corner) HWY_ATTR {
        const Bits keys =
            derive_key(splat_bits(key), splat_bits(stride << 16) | whole_bits(corner));
        return select(hn::And(corner > zero(), corner < end), disc.stray(keys), zero3());
      };
      const Float step = splat(static_cast<float>(stride));
      const Float before = floor(joint / step) * step;
      const Float after = min(before + step, end);
      const Float3 start = stray_at(before);
      point =
          point + (start + (stray_at(after) - start) * share_of(joint - before, after - before)) *
                      splat(share);
    }
    hn::Store(point.x, kFloats, &path.rows[0][first]);
    hn::Store(point.y, kFloats, &path.rows[1][first]);
    hn::Store(point.z, kFloats, &path.rows[2][first]);
  }
  path.set(segments, to);
}

// Each sheet's share goes with the square of how it faces the viewer, so one that is nearly edge
// on, and covers its pixels unevenly, counts for little.
std::span<const Sheet> make_sheets(std::uint32_t count, std::array<Sheet, kMaxBeamSheets>& sheets) {
  std::size_t seen = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (2 * i == count) continue;
    const float angle =
        std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(count);
    const float facing = std::cos(angle);
    const float total = count == 1 ? 1 : static_cast<float>(count) / 2;
    sheets[seen++] = {facing, std::sin(angle), facing * facing / total};
  }
  return {sheets.data(), seen};
}

class Bolts {
 public:
  Bolts(const Machine& machine, const Instruction& instruction, OperandCursor cursor)
      : machine_(machine),
        widths_(cursor.real()),
        repeats_(cursor.real()),
        scrolls_(cursor.real()),
        froms_(cursor.vector()),
        tos_(cursor.vector()),
        shape_(read_shape(cursor)),
        jitters_(cursor.real()),
        rates_(cursor.real()),
        tapers_(cursor.real()),
        fork_lengths_(cursor.real()),
        values_(machine, instruction, machine.binding.program->looks[cursor.rest()->index]),
        paints_(machine, cursor),
        keys_(cursor.real()),
        salt_(cursor.immediate()),
        ages_(cursor.real()),
        sheets_(make_sheets(shape_.sheets, sheet_storage_)) {}

  // Returns the number of segments.
  std::uint32_t draw(std::size_t lane) {
    const auto rolls = static_cast<std::uint32_t>(held(ages_[lane] * rates_[lane], 0, 0x1p31F));
    const std::uint32_t key =
        vm::derive_key(vm::derive_key(std::bit_cast<std::uint32_t>(keys_[lane]), salt_), rolls);
    const glm::vec3 from = froms_[lane];
    const glm::vec3 span = tos_[lane] - froms_[lane];
    find_joints(from, from + span, shape_.segments, jitters_[lane], key,
                machine_.drawing.target->hand, trunk_);
    write(lane, trunk_, shape_.segments, widths_[lane], tapers_[lane]);
    for (std::uint32_t fork = 0; fork < shape_.forks; ++fork) {
      draw_fork(lane, span, vm::derive_key(~key, fork));
    }
    return static_cast<std::uint32_t>(sheets_.size()) *
           (shape_.segments + shape_.forks * (shape_.fork_segments + 1));
  }

 private:
  static BeamShape read_shape(OperandCursor& cursor) {
    const glm::vec3 numbers = cursor.vector()[0];
    return beam_shape(numbers.x, numbers.y, numbers.z);
  }

  // It starts on the trunk as that is drawn, and thins to nothing.
  void draw_fork(std::size_t lane, const glm::vec3& span, std::uint32_t key) {
    const float share = 0.1F + 0.65F * roll(key, 2);
    const float place = share * static_cast<float>(shape_.segments);
    const auto joint = static_cast<std::uint32_t>(place);
    const glm::vec3 root = joint != 0 ? trunk_[joint] : glm::mix(trunk_[0], trunk_[1], place);
    const float hand = machine_.drawing.target->hand;
    const Disc disc(span, hand);
    const glm::vec3& axis = disc.axis;
    Float3 stray = disc.stray(splat_bits(key));
    const glm::vec3 aside = vm::unit_or(lane_of3(stray, 0), axis) * (0.45F + 0.55F * roll(key, 3));
    const float reach = fork_lengths_[lane] * (0.5F + 0.5F * roll(key, 4));
    find_joints(root, root + vm::unit_or(axis + aside, axis) * (glm::length(span) * reach),
                shape_.fork_segments, jitters_[lane] * std::min(std::abs(reach) * 1.5F, 1.0F), key,
                hand, fork_);
    const float trunk_width = widths_[lane] * (1 - tapers_[lane] * share);
    // It fades in, since a square end would show as an edge across the trunk.
    const float to_full_strength = held(trunk_width / glm::distance(root, fork_[1]), 0, 0.5F);
    fork_.set(0, glm::mix(root, fork_[1], to_full_strength));
    const Root start = {root, values_.measures()
                                  ? trunk_.metres(0, joint) + glm::distance(trunk_[joint], root)
                                  : 0};
    write(lane, fork_, shape_.fork_segments, 0.6F * trunk_width, 1, &start);
  }

  // For the joints of a vector that are about to be added. Returns how far along the next one is.
  float put_path_values(std::size_t lane, const Path& path, std::uint32_t first,
                        std::uint32_t segments, float along) const {
    const StripWriter& strips = *machine_.drawing.target->strips;
    for (std::uint32_t joint = first; joint < first + kLanes && joint <= segments; ++joint) {
      put_values(strips, strips.waiting + joint - first, values_, lane, along);
      if (joint < segments) along += path.metres(joint, joint + 1);
    }
    return along;
  }

  void write(std::size_t lane, const Path& path, std::uint32_t segments, float width, float taper,
             const Root* root = nullptr) const {
    const auto paint = std::bit_cast<std::array<float, 4>>(paints_[lane]);
    const float scale = drawn_scale(machine_, lane);
    const Float3 offset = splat3(drawn_position(machine_, lane, glm::vec3(0)));
    const Float3 bias =
        splat3(vm::unit_or(path[segments] - path[0], {}) * (4 * std::abs(width) * scale));
    for (const Sheet& sheet : sheets_) {
      const auto add = [&](const Float3& stored, Float share, float weight, bool starts,
                           std::size_t count) HWY_ATTR {
        add_joints(*machine_.drawing.target,
                   {stored * splat(scale) + offset,
                    half_width(splat(width) * (one() - splat(taper) * share), splat(scale)),
                    texture_u(splat(repeats_[lane]), splat(scrolls_[lane]), share),
                    splat(sheet.weight * weight),
                    {splat(paint[0]), splat(paint[1]), splat(paint[2]), splat(paint[3])},
                    hn::IfThenElseZero(hn::FirstN(kFloats, starts ? 1 : 0), one()),
                    bias,
                    splat(sheet.cos),
                    splat(sheet.sin)},
                   count);
      };
      float along = 0;
      if (root != nullptr) {
        const StripWriter& strips = *machine_.drawing.target->strips;
        put_values(strips, strips.waiting, values_, lane, root->along);
        add(splat3(root->point), zero(), kFaintest, true, 1);
        along = root->along + glm::distance(root->point, path[0]);
      }
      for (std::uint32_t first = 0; first <= segments; first += kLanes) {
        if (values_.count() != 0) along = put_path_values(lane, path, first, segments, along);
        add(path.at(first),
            hn::Iota(kFloats, static_cast<float>(first)) / splat(static_cast<float>(segments)), 1,
            first == 0 && root == nullptr, segments + 1 - first);
      }
    }
  }

  const Machine& machine_;
  // In the order of the operands.
  Lanes widths_;
  Lanes repeats_;
  Lanes scrolls_;
  VectorLanes<3> froms_;
  VectorLanes<3> tos_;
  BeamShape shape_;
  Lanes jitters_;
  Lanes rates_;
  Lanes tapers_;
  Lanes fork_lengths_;
  JointValues values_;
  PaintReader paints_;
  Lanes keys_;
  std::uint32_t salt_;
  Lanes ages_;

  std::array<Sheet, kMaxBeamSheets> sheet_storage_;
  std::span<const Sheet> sheets_;
  Path trunk_;
  Path fork_;
};

void beam(Machine& machine, const Instruction& instruction) {
  Bolts bolts(machine, instruction, {machine, instruction});
  Shown* shown = machine.drawing.shown;
  for (const Member& member : machine.binding.members) {
    for (std::size_t lane = member.first; lane < member.first + member.count; ++lane)
      shown->segments += bolts.draw(lane);
    ++shown;
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Beam>(table, beam,
                  "width repeat scroll from:3 to:3 segments sheets forks jitter jitterRate taper "
                  "forkLength look variant tile:3 lit color:4 key salt age values");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_beam_kernel(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
