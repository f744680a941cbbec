// Collide: holds the resting still, finds the particles that may touch something, and resolves
// those.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/collide/collide.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/kernels/collide/resolve-inl.hpp"
#include "vm/src/kernels/simulate/motion-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

// With a callback there is no knowing what has changed, so each of the resting is swept again once
// in about this many steps.
constexpr std::uint32_t kRecheckSteps = 32;

// More than half a skin.
constexpr float kNear = 2e-3F;

// A box in which nothing has been disturbed, as positions are stored. It grows to hold a page's
// resting particles, so that a search or two serve them all, and gives up once that fails.
class CalmRegion {
 public:
  // Whether it holds all within `margin` of the `chosen` positions.
  HWY_INLINE bool holds(const CollisionScene& scene, const Space& space, const Float3& position,
                        Float margin, Mask chosen, std::uint64_t& tests) {
    const Float reach = hn::IfThenElseZero(margin > zero(), margin);
    const Float3 below = splat3(low_) - position;
    const Float3 above = position - splat3(high_);
    const Float outside =
        max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z)) + reach;
    if (hn::AllFalse(kFloats, hn::AndNot(outside < zero(), chosen))) return true;
    if (!may_grow_) return false;
    std::array spread = {Spread(), Spread(), Spread()};
    for (const Float side : {reach, hn::Neg(reach)}) {
      spread[0].add(position.x + side, chosen);
      spread[1].add(position.y + side, chosen);
      spread[2].add(position.z + side, chosen);
    }
    return may_grow_ = grow(scene, space,
                            {{spread[0].least(), spread[1].least(), spread[2].least()},
                             {spread[0].most(), spread[1].most(), spread[2].most()}},
                            tests);
  }

 private:
  HWY_NOINLINE bool grow(const CollisionScene& scene, const Space& space, const Box& more,
                         std::uint64_t& tests) {
    Box box = more.with({low_, high_});
    const glm::dvec3 spare = (box.high - box.low) / 4.0;
    box = {box.low - spare, box.high + spare};
    const double rounding = 1e-5 * (glm::length(box.low) + glm::length(box.high));
    NearItems near;
    if (!std::isfinite(rounding) ||
        !scene.disturbed.find_few(space.world_box(box.grown(rounding + kNear)), 0, near, tests))
      return false;
    low_ = box.low;
    high_ = box.high;
    return true;
  }

  glm::vec3 low_{Bounds::kFar};
  glm::vec3 high_{-Bounds::kFar};
  bool may_grow_ = true;
};

// Finds the resting particles that a change in the scene wakes. It has a pass of its own, since its
// calls would push the main loop's values out of their registers.
class Waker {
 public:
  Waker(const Machine& machine, const CollideOperands& operands) : machine_(machine) {
    const Surroundings& around = *machine.contact.surroundings;
    for (std::size_t index = 0; index < operands.surfaces.size(); ++index) {
      if (operands.surfaces[index].is_scene) scene_radius_ = operands.materials + 4 * index;
    }
    any_ = around.catching_up ||
           (scene_radius_ != nullptr &&
            (!around.scene->disturbed.empty() || around.scene->callback.sweep != nullptr));
    if (around.catching_up) {
      bits_.fill(0xFF);
    } else if (any_) {
      search(operands);
    }
  }

  [[nodiscard]] bool any() const { return any_; }
  // Only if there may be `any`.
  [[nodiscard]] HWY_INLINE Mask at(std::size_t lane) const {
    return hn::LoadMaskBits(kFloats, &bits_[place_of(lane)]);
  }

 private:
  static constexpr std::size_t kVectorBytes = (kLanes + 7) / 8;
  static constexpr std::size_t place_of(std::size_t lane) { return lane / kLanes * kVectorBytes; }

  HWY_NOINLINE void search(const CollideOperands& operands) {
    const Reader<Float3> positions(machine_, operands.start);
    const Reader<Float> stamps(machine_, operands.stamp);
    const Reader<Float> rests(machine_, operands.rest);
    for (std::size_t lane = 0; lane < machine_.count; lane += kLanes) {
      Mask wakes = hn::And(rests.at(lane) == resting_stamp(stamps.at(lane)),
                           hn::FirstN(kFloats, machine_.count - lane));
      if (!hn::AllFalse(kFloats, wakes)) wakes = wakes_among(lane, positions.at(lane), wakes);
      hn::StoreMaskBits(kFloats, wakes, &bits_[place_of(lane)]);
    }
    if (tests_ != 0) machine_.contact.surroundings->scene->count_tests(tests_);
  }

  [[nodiscard]] HWY_INLINE Mask wakes_among(std::size_t lane, const Float3& position,
                                            Mask resting) {
    const Surroundings& around = *machine_.contact.surroundings;
    const Bits turn = to_bits(position.x) + to_bits(splat(machine_.step_value(StepValue::StepKey)));
    Mask wakes =
        hn::And(hn::RebindMask(kFloats, (turn & splat_bits(kRecheckSteps - 1)) == splat_bits(0)),
                hn::FirstN(kFloats, around.scene->callback.sweep != nullptr ? kLanes : 0));
    const Float margin = Reader<Float>(machine_, scene_radius_).at(lane) + splat(5 * kNear);
    if (calm_.holds(*around.scene, machine_.space(), position, margin, resting, tests_))
      return wakes;
    Mask within = wakes;
    const auto any_within = [&](const Box& disturbed) HWY_ATTR {
      const Box box = machine_.space().stored_box(disturbed);
      const Float3 below = splat3(box.low) - position;
      const Float3 above = position - splat3(box.high);
      within =
          max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z)) < margin;
      return !hn::AllFalse(kFloats, hn::AndNot(wakes, hn::And(within, resting)));
    };
    around.scene->disturbed.search(tests_, any_within, [&](std::uint32_t) HWY_ATTR {
      wakes = hn::Or(wakes, within);
      return true;
    });
    return wakes;
  }

  const Machine& machine_;
  const Operand* scene_radius_ = nullptr;
  std::uint64_t tests_ = 0;
  CalmRegion calm_;
  bool any_;
  std::array<std::uint8_t, kMaxPageLanes / kLanes * kVectorBytes + 8>
      bits_;  // Highway reads 8 at a time
};

// Looks at each vector of a page once it has been integrated.
class Watcher {
 public:
  HWY_INLINE Watcher(Machine& machine, const CollideOperands& operands, const Waker& waker)
      : machine_(machine),
        operands_(operands),
        waker_(waker),
        candidates_(machine.contact.surfaces->candidates),
        stamps_(machine, operands.stamp),
        rests_(machine, operands.rest),
        new_rests_(machine.write_row(operands.outputs[6])) {
    const CollisionScene& scene = *machine.contact.surroundings->scene;
    for (std::size_t index = 0; index < operands.surfaces.size(); ++index) {
      const Surface& surface = operands.surfaces[index];
      const Lanes radii = machine.read(operands.materials[4 * index]);
      const Solid& solid = surface.solid;
      if (surface.is_scene) {
        all_near_ = all_near_ || !scene.empty();
      } else if (operands.place != nullptr) {
        all_near_ = true;
      } else if (solid.plane && !radii.varies) {
        planes_[plane_count_++] = {solid.axes[1],
                                   glm::dot(solid.center, solid.axes[1]) + radii[0] + kNear};
      } else {
        others_ |= 1U << index;
      }
    }
  }

  HWY_INLINE void see(std::size_t lane, Mask used, const Motion& start, Motion& end) {
    const Float rest = rests_.at(lane);
    Mask resting = rest == resting_stamp(stamps_.at(lane));
    if (!hn::AllFalse(kFloats, resting)) {
      if (may_wake_) resting = hn::AndNot(waker_.at(lane), resting);
      end.position = select(resting, start.position, end.position);
      end.velocity = select(resting, zero3(), end.velocity);
    }
    hn::Store(hn::IfThenElseZero(resting, rest), kFloats, new_rests_ + lane);

    Mask near = hn::FirstN(kFloats, all_near_ ? kLanes : 0);
    for (std::size_t index = 0; index < plane_count_; ++index) {
      near = hn::Or(near,
                    dot(end.position, splat3(glm::vec3(planes_[index]))) < splat(planes_[index].w));
    }
    if (HWY_UNLIKELY(others_ != 0))
      near = hn::Or(near, near_others(lane, start.position, end.position));
    near = hn::And(hn::AndNot(resting, near), used);
    if (hn::AllFalse(kFloats, near)) return;

    const auto order = hn::IndicesFromVec(kFloats, chosen_lanes(mask_bits(near)));
    const auto pack = [&](Float values, Candidates::Row& row) HWY_ATTR {
      hn::StoreU(hn::TableLookupLanes(values, order), kFloats, &row[count_]);
    };
    const Float lanes = hn::BitCast(kFloats, hn::Iota(kInts, static_cast<std::int32_t>(lane)));
    pack(select(rest == zero(), lanes, hn::Not(lanes)), candidates_.lanes);
    for (std::size_t i = 0; i < 6; ++i) {
      pack(reinterpret_cast<const Float*>(&start)[i], candidates_.motion[i]);
      pack(reinterpret_cast<const Float*>(&end)[i], candidates_.motion[6 + i]);
    }
    count_ += hn::CountTrue(kFloats, near);
  }

  // Once the page's outputs are written. Returns whether all that it has changed is finite.
  HWY_INLINE bool finish(bool measures) {
    for (std::size_t i = 0; operands_.noted && i < CollideOperands::kHitOutputs; ++i)
      machine_.write_shared(operands_.hit[i], i == 0 ? -1 : 0);
    machine_.contact.surface_count = 0;
    return count_ == 0 || resolve(machine_, operands_, count_, measures);
  }

 private:
  static HWY_NOINLINE bool resolve(Machine& machine, const CollideOperands& operands,
                                   std::size_t count, bool measures) {
    return Resolver(machine, operands, measures).resolve(count);
  }

  // A convex solid lies behind the plane that touches it nearest to the start.
  [[nodiscard]] HWY_INLINE Mask near_others(std::size_t lane, const Float3& start,
                                            const Float3& end) const {
    Mask near = hn::FirstN(kFloats, 0);
    for (std::uint32_t left = others_; left != 0; left &= left - 1) {
      const std::size_t index = hwy::Num0BitsBelowLS1Bit_Nonzero32(left);
      const Solid& solid = operands_.surfaces[index].solid;
      const Float3 normal = splat3(solid.axes[1]);
      Float distance = dot(end, normal) - splat(glm::dot(solid.center, solid.axes[1]));
      if (!solid.plane) {
        const Float3 from =
            start + splat3(solid.velocity) * Reader<Float>(machine_, operands_.remaining).at(lane);
        const Nearness nearest = nearness(solid, from - splat3(solid.center));
        distance = nearest.distance + dot(nearest.normal, end - from);
      }
      near = hn::Or(near,
                    distance < Reader<Float>(machine_, operands_.materials + 4 * index).at(lane) +
                                   splat(kNear));
    }
    return near;
  }

  Machine& machine_;
  const CollideOperands& operands_;
  const Waker& waker_;
  Candidates& candidates_;
  Reader<Float> stamps_;
  Reader<Float> rests_;
  float* new_rests_;
  std::size_t count_ = 0;
  std::array<glm::vec4, kMaxSurfaces> planes_;  // a normal, and the height below which it is near
  std::size_t plane_count_ = 0;
  std::uint32_t others_ = 0;  // a bit for each of the other solids
  bool all_near_ = false;
  bool may_wake_ = waker_.any();
};

void collide(Machine& machine, const Instruction& instruction) {
  const CollideOperands operands(machine, instruction);
  const Reader<Float3> starts(machine, operands.start);
  const Reader<Float3> start_velocities(machine, operands.start + 3);
  const Reader<Float3> ends(machine, operands.end);
  const Reader<Float3> end_velocities(machine, operands.end + 3);
  const Waker waker(machine, operands);
  Watcher watcher(machine, operands, waker);
  struct Result {
    Float3 position, velocity;
  };
  const Writer<Result> writer(machine, operands.outputs, true);
  const std::size_t count = machine.count;
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    Motion end = {ends.at(lane), end_velocities.at(lane), zero()};
    watcher.see(lane, hn::FirstN(kFloats, count - lane),
                {starts.at(lane), start_velocities.at(lane), zero()}, end);
    writer.store(lane, {end.position, end.velocity});
  }
  watcher.finish(false);
}

std::size_t integrate_collide_and_kill(Machine& machine, const Instruction* first) {
  if (!moves_in_place(*first) || first->operands[IntegrateAt::kPosition].index != 0 ||
      step_varies(machine, *first, IntegrateAt::kForce))
    return 0;
  const CollideOperands operands(machine, first[1]);
  const Waker waker(machine, operands);
  Watcher watcher(machine, operands, waker);
  advance_and_kill<Form::Shared>(machine, *first, {first + 2, first->fused - 2U}, watcher);
  return first->fused;
}

void add_kernels(KernelTable& table) {
  enter<Op::Collide>(table, collide,
                     "noted stamp remaining dt start:3 startVelocity:3 position:3 velocity:3 rest "
                     "materials -> position:3 velocity:3 rest hit:11");
  table[Fusion::IntegrateCollideAndKill] = integrate_collide_and_kill;
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_collision_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
