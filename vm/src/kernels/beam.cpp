// Beam: a crooked line between two points, with forks, drawn as one or more sheets.
#include <glm/common.hpp>
#include <numbers>

#include "vm/src/drawing.hpp"
#include "vm/src/kernel_table.hpp"
#include "vm/src/kernels/strip_style.hpp"
#include "vm/src/random.hpp"

namespace mote::vm {
namespace {

// A weight that shows nothing. A shader may raise 0 to this power, which it could not to 0.
constexpr float kFaintest = 1e-4F;

using Joints = std::array<glm::vec3, kMaxBeamSegments + 1>;

float roll(std::uint32_t key, std::uint32_t draw) {
  return random_fraction(key, use_bits(0, draw));
}

// Uniform on the unit disc at right angles to the unit vector `axis`.
glm::vec3 stray(const glm::vec3& axis, std::uint32_t key) {
  const glm::vec3 other = std::abs(axis.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0);
  const glm::vec3 first = unit_or(glm::cross(axis, other), {0, 0, 1});
  const float angle = 2 * std::numbers::pi_v<float> * roll(key, 0);
  return (first * std::cos(angle) + glm::cross(axis, first) * std::sin(angle)) *
         std::sqrt(roll(key, 1));
}

// Lightning bends at every scale. Each octave is a line through every `stride`th joint; their
// shares sum to 1, so no joint strays further than `jitter`. The ends never stray.
void find_joints(const glm::vec3& from, const glm::vec3& to, std::uint32_t segments, float jitter,
                 std::uint32_t key, Joints& joints) {
  for (std::uint32_t i = 0; i < segments; ++i) {
    joints[i] = from + (to - from) * (static_cast<float>(i) / static_cast<float>(segments));
  }
  joints[segments] = to;
  if (jitter == 0) return;
  constexpr std::uint32_t kCoarser = 3;
  constexpr float kLarger = 2;
  const std::uint32_t coarsest = std::max(segments / 3, 1U);
  float total = 0;
  float share = 1;
  for (std::uint32_t stride = 1; stride <= coarsest; stride *= kCoarser, share *= kLarger)
    total += share;

  const glm::vec3 axis = unit_or(to - from, {0, 1, 0});
  share = jitter / total;
  for (std::uint32_t stride = 1; stride <= coarsest; stride *= kCoarser, share *= kLarger) {
    glm::vec3 before(0);
    for (std::uint32_t first = 0; first < segments; first += stride) {
      const std::uint32_t last = std::min(first + stride, segments);
      const glm::vec3 after = last == segments
                                  ? glm::vec3(0)
                                  : stray(axis, derive_key(key, stride << 16 | last)) * share;
      for (std::uint32_t i = first; i < last; ++i) {
        joints[i] += glm::mix(before, after,
                              static_cast<float>(i - first) / static_cast<float>(last - first));
      }
      before = after;
    }
  }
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
  Bolts(const Machine& machine, OperandCursor cursor)
      : target_(*machine.target),
        style_(cursor),
        froms_(cursor.vector()),
        tos_(cursor.vector()),
        shape_(read_shape(cursor)),
        jitters_(cursor.real()),
        rates_(cursor.real()),
        tapers_(cursor.real()),
        fork_lengths_(cursor.real()),
        paints_(machine, cursor),
        keys_(cursor.real()),
        salt_(cursor.immediate()),
        ages_(cursor.real()),
        sheets_(make_sheets(shape_.sheets, sheet_storage_)) {}

  void draw(std::size_t lane) {
    const auto rolls = static_cast<std::uint32_t>(held(ages_[lane] * rates_[lane], 0, 0x1p31F));
    const std::uint32_t key =
        derive_key(derive_key(std::bit_cast<std::uint32_t>(keys_[lane]), salt_), rolls);
    const glm::vec3 from = froms_[lane];
    const glm::vec3 span = tos_[lane] - froms_[lane];
    find_joints(from, from + span, shape_.segments, jitters_[lane], key, trunk_);
    write(lane, trunk_, shape_.segments, style_.width(lane), tapers_[lane]);
    for (std::uint32_t fork = 0; fork < shape_.forks; ++fork) {
      draw_fork(lane, span, derive_key(~key, fork));
    }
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
    const glm::vec3 axis = unit_or(span, {0, 1, 0});
    const glm::vec3 aside = unit_or(stray(axis, key), axis) * (0.45F + 0.55F * roll(key, 3));
    const float reach = fork_lengths_[lane] * (0.5F + 0.5F * roll(key, 4));
    find_joints(root, root + unit_or(axis + aside, axis) * (glm::length(span) * reach),
                shape_.fork_segments, jitters_[lane] * std::min(std::abs(reach) * 1.5F, 1.0F), key,
                fork_);
    const float trunk_width = style_.width(lane) * (1 - tapers_[lane] * share);
    // It fades in, since a square end would show as an edge across the trunk.
    const float to_full_strength = held(trunk_width / glm::distance(root, fork_[1]), 0, 0.5F);
    fork_[0] = glm::mix(root, fork_[1], to_full_strength);
    write(lane, fork_, shape_.fork_segments, 0.6F * trunk_width, 1, &root);
  }

  void write(std::size_t lane, const Joints& joints, std::uint32_t segments, float width,
             float taper, const glm::vec3* root = nullptr) const {
    StripWriter& strips = *target_.strips;
    const Paint paint = paints_[lane];
    strips.bias = unit_or(joints[segments] - joints[0], {}) * (4 * std::abs(width) * target_.scale);
    for (const Sheet& sheet : sheets_) {
      strips.sheet = sheet;
      if (root != nullptr) strips.add({*root, width, style_.u(lane, 0), paint, kFaintest});
      for (std::uint32_t i = 0; i <= segments; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(segments);
        strips.add({joints[i], width * (1 - taper * share), style_.u(lane, share), paint});
      }
      strips.end();
    }
  }

  // In the order of the operands.
  const DrawTarget& target_;
  StripStyle style_;
  VectorLanes<3> froms_;
  VectorLanes<3> tos_;
  BeamShape shape_;
  Lanes jitters_;
  Lanes rates_;
  Lanes tapers_;
  Lanes fork_lengths_;
  PaintReader paints_;
  Lanes keys_;
  std::uint32_t salt_;
  Lanes ages_;

  std::array<Sheet, kMaxBeamSheets> sheet_storage_;
  std::span<const Sheet> sheets_;
  Joints trunk_;
  Joints fork_;
};

void beam(Machine& machine, const Instruction& instruction) {
  Bolts bolts(machine, {machine, instruction});
  for (std::size_t lane = 0; lane < machine.count; ++lane) bolts.draw(lane);
}

}  // namespace

void add_beam_kernel(KernelTable& table) { table[Op::Beam] = beam; }

}  // namespace mote::vm
