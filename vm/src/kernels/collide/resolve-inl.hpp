// Takes the candidates of a Collide through their touches, a batch at a time, and writes the
// results.
#if defined(MOTE_RESOLVE_INL) == defined(HWY_TARGET_TOGGLE)  // once for each Highway target
#ifdef MOTE_RESOLVE_INL
#undef MOTE_RESOLVE_INL
#else
#define MOTE_RESOLVE_INL
#endif

#include <bit>
#include <cstring>
#include "vm/src/collision/surfaces.hpp"
#include "vm/src/kernels/collide/bounce-inl.hpp"
#include "vm/src/kernels/simd/bounds-inl.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {

// A Collide instruction, taken apart. The compiler gives its outputs no register of its inputs.
struct CollideOperands {
  explicit CollideOperands(const Machine& machine, const Instruction& instruction)
      : noted(instruction.operands[0].index != 0),
        stamp(instruction.operands + 1),
        remaining(stamp + 1),
        dt(stamp + 2),
        start(stamp + 3),
        end(start + 6),
        rest(end + 6),
        materials(rest + 1),
        outputs(instruction.outputs()),
        hit(outputs + 7),
        place((outputs - materials) % 4 != 0 ? outputs - kSurfacePlaceFloats : nullptr),
        surfaces(
            machine.contact.surfaces->listed.data(),
            HWY_MIN(
                machine.contact.surface_count,
                static_cast<std::size_t>((place != nullptr ? place : outputs) - materials) / 4)) {}

  static constexpr std::size_t kHitOutputs = 11;

  bool noted;  // whether anything reads `hit`
  const Operand *stamp, *remaining, *dt, *start, *end, *rest;
  const Operand* materials;  // radius, bounce, friction and kill for each surface
  const Operand* outputs;    // position, velocity and rest
  const Operand* hit;        // time, whether it killed, point, normal and velocity
  const Operand* place;      // or null; see kSurfacePlaceFloats
  std::span<const Surface> surfaces;
};

// What a particle that has come to rest keeps: a hash of the forces and surfaces that it rests
// under, as a number from 1 to 2. It wakes when that changes. One that moves keeps 0.
HWY_INLINE Float resting_stamp(Float hash) {
  return from_bits(hn::ShiftRight<9>(to_bits(hash)) | to_bits(one()));
}

template <class Floats>
HWY_INLINE void replace(Floats& floats, Mask where, const Floats& with) {
  for (std::size_t i = 0; i < kFloatsIn<Floats>; ++i) {
    Float& part = reinterpret_cast<Float*>(&floats)[i];
    part = select(where, reinterpret_cast<const Float*>(&with)[i], part);
  }
}

class Resolver {
 public:
  // With `measures`, the results are added to the machine's bounds.
  Resolver(Machine& machine, const CollideOperands& operands, bool measures)
      : machine_(machine),
        operands_(operands),
        around_(*machine.contact.surroundings),
        measures_(measures) {}

  // Returns whether all the results are finite.
  bool resolve(std::size_t candidates) {
    for (std::size_t first = 0; first < candidates; first += kSweepBatch) {
      load(first, HWY_MIN(candidates - first, kSweepBatch));
      bool any_open = true;
      for (int round = 0; round < kMostTouches && any_open; ++round) {
        for (std::size_t surface = 0; surface < operands_.surfaces.size(); ++surface)
          sweep(surface);
        any_open = false;
        for (Group& group : groups_) any_open = respond(group) || any_open;
      }
      for (Group& group : groups_) store(group);
    }
    return finite_;
  }

 private:
  // After this many in one step, a particle waits where it is for the next.
  static constexpr int kMostTouches = 12;

  struct Hit {
    Float time;  // from the start of the particle's step; negative if there was none
    Float killed;
    Float3 point, normal, velocity;
    Float speed, tag;
  };

  // One vector of particles.
  struct Group {
    Int lanes;
    Path path;
    Float dt, after;  // its step's length, and the seconds from its end to the world's
    Float skin;
    Contact contact;  // the first that this round has found
    Hit hit;
    Mask open, touched, stops;
  };

  [[nodiscard]] HWY_INLINE Float gather(const Operand* operand, Int lanes) const {
    const Lanes values = machine_.read(*operand);
    return values.varies ? hn::GatherIndex(kFloats, values.data, lanes) : splat(*values.data);
  }

  void load(std::size_t first, std::size_t count) {
    const Candidates& rows = machine_.contact.surfaces->candidates;
    groups_ = {storage_.data(), (count + kLanes - 1) / kLanes};
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      Group& group = groups_[index];
      const std::size_t at = first + index * kLanes;
      group.open = hn::FirstN(kFloats, count - index * kLanes);
      const auto row = [&](const Candidates::Row& floats) HWY_ATTR {
        return hn::IfThenElseZero(group.open, hn::Load(kFloats, &floats[at]));
      };
      const auto vector = [&](std::size_t x) HWY_ATTR {
        return Float3{row(rows.motion[x]), row(rows.motion[x + 1]), row(rows.motion[x + 2])};
      };
      const Int lanes = hn::BitCast(kInts, row(rows.lanes));
      group.lanes = lanes ^ hn::ShiftRight<31>(lanes);
      group.dt = gather(operands_.dt, group.lanes);
      group.after = gather(operands_.remaining, group.lanes) - group.dt;
      const Float3 from = vector(0);
      group.path = {from,
                    vector(6),
                    vector(3),
                    vector(9),
                    (vector(9) - vector(3)) * share_of(one(), group.dt),
                    group.dt,
                    zero3(),
                    zero3(),
                    zero3()};
      group.skin = splat(kSkin) + (abs(from.x) + abs(from.y) + abs(from.z)) * splat(kSkinPerMeter);
      // One that has just woken feels for its support, or in short steps it would slip a little
      // before it touched again.
      if (const Mask woken = hn::RebindMask(kFloats, lanes < hn::Zero(kInts));
          !hn::AllFalse(kFloats, woken)) {
        group.path.to = select(
            woken, group.path.to + normalize(group.path.acceleration) * (group.skin * splat(2)),
            group.path.to);
      }
      group.contact = {
          {splat(kNoTouch), zero(), zero3()}, zero3(), zero(), zero(), zero(), zero(), zero()};
      group.hit = {splat(-1), zero(), zero3(), zero3(), zero3(), zero(), zero()};
      group.touched = group.stops = hn::FirstN(kFloats, 0);
    }
  }

  [[nodiscard]] HWY_INLINE Float radius(const Group& group, std::size_t surface) const {
    return gather(operands_.materials + 4 * surface, group.lanes);
  }

  HWY_INLINE void keep_first(Group& group, std::size_t surface, const Touches& touch,
                             const Float3& velocity, Float tag) const {
    const Touches& best = group.contact.touch;
    const Mask first =
        hn::And(touch.fraction <= one(),
                hn::Or(touch.fraction < best.fraction,
                       hn::And(touch.fraction == best.fraction, touch.depth > best.depth)));
    if (hn::AllFalse(kFloats, first)) return;
    const Operand* material = operands_.materials + 4 * surface;
    replace(
        group.contact, first,
        {touch, velocity, radius(group, surface), clamp(gather(material + 1, group.lanes), 0, 1e3F),
         clamp(gather(material + 2, group.lanes), 0, 1e6F), gather(material + 3, group.lanes),
         tag});
  }

  void sweep(const Solid& solid, std::size_t surface, std::span<Group> groups) {
    const Float3 velocity = splat3(solid.velocity);
    for (Group& group : groups) {
      if (hn::AllFalse(kFloats, group.open)) continue;
      const Path& path = group.path;
      const Probes probes = {
          path.from - splat3(solid.center) + velocity * (path.seconds + group.after),
          path.to - path.from - velocity * path.seconds, radius(group, surface), group.skin};
      keep_first(group, surface,
                 sweep_solid(solid, probes, hn::And(group.open, probes.radius >= zero())), velocity,
                 from_bits(splat_bits(solid.tag)));
    }
  }

  // Each particle has the solid at a place of its own, where it holds still.
  void sweep_placed(const Solid& solid, std::size_t surface) {
    for (Group& group : groups_) {
      if (hn::AllFalse(kFloats, group.open)) continue;
      const auto vector = [&](std::size_t x) HWY_ATTR {
        const Operand* first = operands_.place + x;
        return Float3{gather(first, group.lanes), gather(first + 1, group.lanes),
                      gather(first + 2, group.lanes)};
      };
      const Matrix axes = {vector(3), vector(6), vector(9)};
      const Float scale = gather(operands_.place + 12, group.lanes);
      const Float shrink = share_of(one(), scale);
      const auto own = [&](const Float3& stored) HWY_ATTR {
        return Float3{dot(stored, axes.x), dot(stored, axes.y), dot(stored, axes.z)} * shrink;
      };
      const Path& path = group.path;
      const Float radii = radius(group, surface);
      const Probes probes = {own(path.from - vector(0)) - splat3(solid.center),
                             own(path.to - path.from), radii * shrink, group.skin * shrink};
      const Touches touch = sweep_solid(solid, probes, hn::And(group.open, radii >= zero()));
      keep_first(group, surface, {touch.fraction, touch.depth * scale, axes * touch.normal},
                 zero3(), from_bits(splat_bits(solid.tag)));
    }
  }

  void sweep(std::size_t surface) {
    if (const Surface& listed = operands_.surfaces[surface]; !listed.is_scene) {
      return operands_.place != nullptr ? sweep_placed(listed.solid, surface)
                                        : sweep(listed.solid, surface, groups_);
    }
    const CollisionScene& scene = *around_.scene;
    const Box reach = reach_of_open(surface);
    if (scene.empty() || !reach.touches(reach)) return;
    if (!scene.solid_boxes.empty()) sweep_near_solids(surface, machine_.space().world_box(reach));
    if (needs_probes(scene, machine_.space().world_box(reach))) sweep_one_by_one(surface, reach);
  }

  void sweep_near_solids(std::size_t surface, const Box& world_reach) {
    const CollisionScene& scene = *around_.scene;
    const Space& space = machine_.space();
    const float dt = machine_.step_value(StepValue::Dt);
    const float per_second = !around_.catching_up && dt > 0 ? 1 / dt : 0;
    std::uint64_t tests = 0;
    const auto sweep_groups = [&](std::uint32_t index, std::span<Group> groups) HWY_ATTR {
      if (!scene.solids[index].box.touches(world_reach)) return;
      tests += groups.size();
      sweep(stored_solid(scene.solids[index], space, per_second), surface, groups);
    };
    if (NearItems near; scene.solid_boxes.find_few(world_reach, kFewSolids, near, tests)) {
      for (const std::uint32_t index : near.items()) sweep_groups(index, groups_);
    } else {
      for (Group& group : groups_) {
        std::array<Box, kLanes> boxes;
        std::size_t count = 0;
        Float radii = radius(group, surface);
        for_each_lane(group.open, [&](std::size_t lane) HWY_ATTR {
          boxes[count++] =
              search_box(space, lane_of3(group.path.from, lane), lane_of3(group.path.to, lane),
                         lane_of(radii, lane), lane_of(group.skin, lane));
        });
        scene.solid_boxes.for_each_near({boxes.data(), count}, tests,
                                        [&](std::uint32_t index) HWY_ATTR {
                                          sweep_groups(index, {&group, 1});
                                        });
      }
    }
    scene.count_tests(tests);
  }

  [[nodiscard]] Box reach_of_open(std::size_t surface) const {
    std::array spread = {Spread(), Spread(), Spread()};
    for (const Group& group : groups_) {
      const Float margin = radius(group, surface) + group.skin;
      const Mask open = hn::And(group.open, margin > zero());
      for (const Float3& end : {group.path.from, group.path.to}) {
        for (const Float side : {margin, hn::Neg(margin)}) {
          spread[0].add(end.x + side, open);
          spread[1].add(end.y + side, open);
          spread[2].add(end.z + side, open);
        }
      }
    }
    return {{spread[0].least(), spread[1].least(), spread[2].least()},
            {spread[0].most(), spread[1].most(), spread[2].most()}};
  }

  [[nodiscard]] HWY_INLINE Mask sweepable(const Group& group, Float radii) const {
    const Float3 path = group.path.to - group.path.from;
    return hn::And(hn::And(group.open, radii >= zero()),
                   (dot(path, path) + radii) * zero() == zero());
  }

  void sweep_one_by_one(std::size_t surface, const Box& reach) {
    std::array<Probe, kSweepBatch> probes;
    std::size_t count = 0;
    for (Group& group : groups_) {
      Float radii = radius(group, surface);
      for_each_lane(sweepable(group, radii), [&](std::size_t lane) HWY_ATTR {
        const glm::dvec3 from = lane_of3(group.path.from, lane);
        probes[count++] = {from, glm::dvec3(lane_of3(group.path.to, lane)) - from,
                           lane_of(radii, lane), lane_of(group.skin, lane)};
      });
    }
    if (count == 0) return;
    std::array<Touch, kSweepBatch> touches;
    sweep_scene(*around_.scene, machine_.space(), reach, {probes.data(), count},
                {touches.data(), count});
    const Touch* next = touches.data();
    for (Group& group : groups_) {
      Touches found = {splat(kNoTouch), zero(), zero3()};
      Float3 velocity = zero3();
      Float tag = zero();
      for_each_lane(sweepable(group, radius(group, surface)), [&](std::size_t lane) HWY_ATTR {
        const Touch& touch = *next++;
        if (touch.fraction > 1) return;
        lane_of(found.fraction, lane) = touch.fraction;
        lane_of(found.depth, lane) = touch.depth;
        for (glm::length_t axis = 0; axis < 3; ++axis) {
          lane_of(found.normal, lane, axis) = touch.normal[axis];
          lane_of(velocity, lane, axis) = touch.velocity[axis];
        }
        lane_of(tag, lane) = std::bit_cast<float>(touch.tag);
      });
      keep_first(group, surface, found, velocity, tag);
    }
  }

  // Returns whether any of the group must be swept again.
  bool respond(Group& group) const {
    const Contact& contact = group.contact;
    const Mask touches = contact.touch.fraction <= one();
    group.open = touches;
    if (hn::AllFalse(kFloats, touches)) return false;
    const Outcome outcome = bounce(group.path, contact, group.skin);
    const Path& path = outcome.path;
    const Mask kills = hn::AndNot(contact.kill == zero(), touches);
    const Mask first_hit = hn::And(outcome.speed > splat(kLeastHitSpeed), group.hit.time < zero());
    replace(group.hit, hn::Or(kills, hn::And(touches, first_hit)),
            {max(group.dt - path.seconds, zero()), hn::IfThenElseZero(kills, one()),
             path.from - contact.touch.normal * (contact.radius - contact.touch.depth),
             contact.touch.normal, path.velocity, outcome.speed, contact.tag});
    replace(group.path, touches, path);
    group.touched = hn::Or(group.touched, touches);
    group.stops = hn::Or(hn::And(touches, outcome.stops), hn::AndNot(touches, group.stops));
    group.open = hn::AndNot(kills, touches);
    group.contact.touch.fraction = splat(kNoTouch);
    return !hn::AllFalse(kFloats, group.open);
  }

  void store(Group& group) {
    if (hn::AllFalse(kFloats, group.touched)) return;
    const Mask killed = group.hit.killed > zero();
    const Mask held_up = hn::Or(group.open, killed);
    const Path& path = group.path;
    struct {
      Float3 position, velocity;
      Float rest;
    } result = {select(held_up, path.from, path.to),
                select(held_up, path.velocity, path.end_velocity),
                hn::IfThenElseZero(hn::AndNot(held_up, hn::And(group.stops, group.dt > zero())),
                                   resting_stamp(gather(operands_.stamp, group.lanes)))};
    const Float3 sum = result.position * zero() + result.velocity * zero();
    finite_ = finite_ && hn::AllTrue(kFloats, sum.x + sum.y + sum.z == zero());
    for (std::size_t axis = 0; axis < 3 && measures_; ++axis) {
      Spread spread(machine_, axis);
      spread.add(reinterpret_cast<const Float*>(&result)[axis], group.touched);
      spread.save(machine_, axis);
    }
    std::array<float*, 7> rows;
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = machine_.address(operands_.outputs[i]);
    HWY_ALIGN std::array<std::int32_t, kLanes> lanes;
    hn::Store(group.lanes, kInts, lanes.data());
    for_each_lane(group.touched, [&](std::size_t lane) HWY_ATTR {
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i][lanes[lane]] = lane_of(result, lane, i);
    });
    const bool wanted = operands_.noted || around_.reports_hits;
    for_each_lane(wanted ? group.hit.time >= zero() : killed, [&](std::size_t lane) HWY_ATTR {
      note_hit(group.hit, lane, static_cast<std::uint32_t>(lanes[lane]));
    });
  }

  void note_hit(Hit& hit, std::size_t lane, std::uint32_t page_lane) {
    if (lane_of(hit.killed, lane) != 0) {
      add_lane(machine_.dead.lanes, page_lane);
      machine_.dead.any = true;
    }
    for (std::size_t i = 0; operands_.noted && i < CollideOperands::kHitOutputs; ++i) {
      const Lanes others = machine_.read(operands_.hit[i]);
      float* row = machine_.write_row(operands_.hit[i]);
      if (!others.varies) std::fill_n(row, pad_row(machine_.count), float{others[0]});
      row[page_lane] = lane_of(hit, lane, i);
    }
    if (!around_.reports_hits || has_lane(machine_.dead.silent, page_lane)) return;
    const HitValues values = {lane_of3(hit.point, lane), lane_of3(hit.normal, lane),
                              lane_of(hit.speed, lane)};
    Batch* logged = machine_.binding.log->append(
        {.left = machine_.read(*operands_.remaining)[page_lane] - lane_of(hit.time, lane),
         .source = std::bit_cast<std::uint32_t>(lane_of(hit.tag, lane)),
         .target = machine_.binding.emitter,
         .inherited = kHitFloats,
         .kind = BatchKind::Hit},
        machine_.binding.members[0]);
    if (logged != nullptr) std::memcpy(logged->first_values(), &values, sizeof values);
  }

  Machine& machine_;
  const CollideOperands& operands_;
  const Surroundings& around_;
  bool measures_;
  bool finite_ = true;
  std::span<Group> groups_;
  std::array<Group, kSweepBatch / kLanes> storage_;
};

}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
