// How the air moves at each particle: the world's wind and force volumes, and an effect's Fields.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vm/src/kernels/simulate/air.cpp"
#include <hwy/foreach_target.h>

#include "vm/src/base/space.hpp"
#include "vm/src/kernels/simd/kernel-inl.hpp"
#include "vm/src/program/given.hpp"

HWY_BEFORE_NAMESPACE();
namespace mote::vm::HWY_NAMESPACE {
namespace {

enum class Sensed : std::uint8_t { Wind, Force };

template <Sensed What>
HWY_INLINE bool acts(const Air& air, const AirVolume& volume) {
  const bool has_part = What == Sensed::Wind ? volume.wind != glm::vec3(0)
                                             : volume.push != glm::vec3(0) || volume.outward != 0 ||
                                                   volume.swirl != 0;
  return has_part && volume.share > 0 && !(volume.passing && air.replaying);
}

template <Sensed What>
bool any_acts(const Air& air) {
  for (const AirVolume& volume : air.volumes) {
    if (acts<What>(air, volume)) return true;
  }
  return false;
}

// A vector for each lane. A member's lanes start anywhere, so a vector's room follows the last.
class Sums {
 public:
  void fill(const Member& member, const glm::vec3& value) {
    for (glm::length_t axis = 0; axis < 3; ++axis)
      std::fill_n(&rows_[axis][member.first], member.count + kRowAlign, value[axis]);
  }
  [[nodiscard]] HWY_INLINE Float3 at(std::size_t lane) const {
    return {hn::LoadU(kFloats, &rows_[0][lane]), hn::LoadU(kFloats, &rows_[1][lane]),
            hn::LoadU(kFloats, &rows_[2][lane])};
  }
  HWY_INLINE void add(std::size_t lane, Mask where, const Float3& more) {
    const Float3 sum = select(where, at(lane) + more, at(lane));
    hn::StoreU(sum.x, kFloats, &rows_[0][lane]);
    hn::StoreU(sum.y, kFloats, &rows_[1][lane]);
    hn::StoreU(sum.z, kFloats, &rows_[2][lane]);
  }

 private:
  std::array<std::array<float, kMaxPageLanes + 2 * kRowAlign>, 3> rows_;
};

// Those of the member's, in the vector that starts at `lane`.
HWY_INLINE Mask own_lanes(const Member& member, std::size_t lane) {
  return hn::FirstN(kFloats, member.first + member.count - lane);
}

// In the world. It leaves out points that are NaN.
Box box_of(const Member& member, const Reader<Float3>& points) {
  const Float far = splat(Bounds::kFar);
  Float3 low = {far, far, far};
  Float3 high = zero3() - low;
  for (std::size_t lane = member.first; lane < member.first + member.count; lane += kLanes) {
    const Float3 least = select(own_lanes(member, lane), points.at(lane), low);
    const Float3 most = select(own_lanes(member, lane), points.at(lane), high);
    low = {min(least.x, low.x), min(least.y, low.y), min(least.z, low.z)};
    high = {max(most.x, high.x), max(most.y, high.y), max(most.z, high.z)};
  }
  const auto least = [](Float lanes)
                         HWY_ATTR { return hn::GetLane(hn::MinOfLanes(kFloats, lanes)); };
  const auto most = [](Float lanes)
                        HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(kFloats, lanes)); };
  return member.space->world_box(
      {{least(low.x), least(low.y), least(low.z)}, {most(high.x), most(high.y), most(high.z)}});
}

// Lanes that it does not reach keep their bits, so culling it cannot show.
template <Sensed What>
void add_volume(const AirVolume& volume, const Member& member, const Reader<Float3>& points,
                Sums& sums) {
  const Space& space = *member.space;
  const auto stored = [&](const glm::vec3& world)
                          HWY_ATTR { return splat3(space.stored_direction(world)); };
  const Float3 center = splat3(glm::vec3(space.stored_point(volume.center)));
  // Each of these takes an offset to a share of the way out to the surface.
  const Float3 across = stored(volume.axes[0] * (space.scale / volume.half.x));
  const Float3 upward = stored(volume.axes[1] * (space.scale / volume.half.y));
  const Float3 behind = stored(volume.axes[2] * (space.scale / volume.half.z));
  const Float3 steady = stored(What == Sensed::Wind ? volume.wind : volume.push);
  const Float3 axis = stored(volume.axes[1]);
  for (std::size_t lane = member.first; lane < member.first + member.count; lane += kLanes) {
    const Float3 offset = points.at(lane) - center;
    const Float3 own = {dot(offset, across), dot(offset, upward), dot(offset, behind)};
    const Float out = volume.ball ? length(own) : max(max(abs(own.x), abs(own.y)), abs(own.z));
    const Mask inside = hn::And(out < one(), own_lanes(member, lane));
    if (hn::AllFalse(kFloats, inside)) continue;
    const Float strength =
        volume.falloff > 0 ? min((one() - out) / splat(volume.falloff), one()) : one();
    Float3 sum = steady;
    if constexpr (What == Sensed::Force) {
      sum = sum + normalize(offset) * splat(volume.outward) +
            normalize(cross(axis, offset)) * splat(volume.swirl);
    }
    sums.add(lane, inside, sum * (strength * splat(volume.share / space.scale)));
  }
}

// In the members' stored axes and lengths.
template <Sensed What>
void sense(const Machine& machine, const Reader<Float3>& points, Sums& sums) {
  const Air& air = *machine.binding.outside.air;
  const bool has_volumes = any_acts<What>(air);
  for (const Member& member : machine.binding.members) {
    const Space& space = *member.space;
    sums.fill(member,
              What == Sensed::Wind ? space.stored_direction(air.wind) / space.scale : glm::vec3(0));
    if (!has_volumes) continue;
    const Box box = box_of(member, points);
    for (const AirVolume& volume : air.volumes) {
      if (!acts<What>(air, volume)) continue;
      // With room for rounding, far from the anchor.
      const double reach =
          1.01 * (volume.ball ? volume.half.x : glm::length(volume.half)) + 0.1 * space.scale;
      if (box.touches(Box{volume.center, volume.center}.grown(reach)))
        add_volume<What>(volume, member, points, sums);
    }
  }
}

void wind(Machine& machine, const Instruction& instruction) {
  const Air& air = *machine.binding.outside.air;
  const Space& first = machine.space();
  const auto differs = [&](const Member& member) { return member.space->scale != first.scale; };
  if (!any_acts<Sensed::Wind>(air) &&
      (air.wind == glm::vec3(0) || std::ranges::none_of(machine.binding.members, differs))) {
    const glm::vec3 everywhere = first.stored_direction(air.wind) / first.scale;
    for (glm::length_t axis = 0; axis < 3; ++axis)
      machine.write_shared(instruction.outputs()[axis], everywhere[axis]);
    return;
  }
  Sums sums;
  sense<Sensed::Wind>(machine, Reader<Float3>(machine, instruction.operands), sums);
  const Writer<Float3> writer(machine, instruction.outputs(), true);
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes)
    writer.store(lane, sums.at(lane));
}

// Where nothing pushes, the sum keeps its bits, and stays shared if it was.
void force_world(Machine& machine, const Instruction& instruction) {
  const Reader<Float> amounts(machine, instruction.operands);
  const Reader<Float3> forces(machine, instruction.operands + 4);
  Sums sums;
  bool pushes = false;
  if (any_acts<Sensed::Force>(*machine.binding.outside.air)) {
    sense<Sensed::Force>(machine, Reader<Float3>(machine, instruction.operands + 1), sums);
    for (std::size_t lane = 0; lane < machine.count && !pushes; lane += kLanes) {
      const Float3 push = sums.at(lane);
      pushes = !hn::AllTrue(kFloats, abs(push.x) + abs(push.y) + abs(push.z) == zero());
    }
  }
  if (!pushes &&
      std::equal(instruction.operands + 4, instruction.operands + 7, instruction.outputs()))
    return;
  const Writer<Float3> writer(machine, instruction.outputs(), pushes || forces.varies());
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
    const Float3 push = pushes ? sums.at(lane) : zero3();
    const Mask still = abs(push.x) + abs(push.y) + abs(push.z) == zero();
    writer.store(lane, select(still, forces.at(lane), forces.at(lane) + push * amounts.at(lane)));
  }
}

// The two cells that a point lies between along one axis, as offsets among a Field's floats.
struct Between {
  Int low, high;
  Float share;
};

HWY_INLINE Between between(Float place, float cells, std::int32_t stride, bool repeats) {
  const Float within = repeats ? place - floor(place) : place;
  const Float cell = clamp(within, 0, 1) * splat(cells) - splat(0.5F);
  const Float low = floor(cell);
  const Float high = low + one();
  const Float last = splat(cells - 1);
  const auto offset = [&](Float index)
                          HWY_ATTR { return hn::ConvertTo(kInts, index) * hn::Set(kInts, stride); };
  return {offset(select(low < zero(), repeats ? last : zero(), low)),
          offset(select(high > last, repeats ? zero() : last, high)), cell - low};
}

// Each lane's two cells along each axis.
struct Corners {
  HWY_INLINE void keep(std::size_t axis, const Between& between) {
    hn::StoreU(between.low, kInts, low[axis].data());
    hn::StoreU(between.high, kInts, high[axis].data());
    hn::StoreU(between.share, kFloats, share[axis].data());
  }

  // Writes a float that means nothing, and then the vector. Eight loads of a cell and the float
  // before it take less time than its share of 24 gathers, and none goes past the table.
  HWY_INLINE void sample(const float* vectors, std::size_t lane, float* result) const {
    const hn::CappedTag<float, 4> tag;
    for (std::size_t part = 0; part < 4; part += hn::MaxLanes(tag)) {
      const auto along = [&](std::size_t axis, std::int32_t at, auto inner) HWY_ATTR {
        const auto from = inner(at + low[axis][lane]);
        return from + (inner(at + high[axis][lane]) - from) * hn::Set(tag, share[axis][lane]);
      };
      const auto cell = [&](std::int32_t at)
                            HWY_ATTR { return hn::LoadU(tag, vectors + at + part - 1); };
      const auto row = [&](std::int32_t at) HWY_ATTR { return along(0, at, cell); };
      const auto slice = [&](std::int32_t at) HWY_ATTR { return along(1, at, row); };
      hn::StoreU(along(2, 0, slice), tag, result + part);
    }
  }

  std::array<std::array<std::int32_t, kLanes>, 3> low, high;
  std::array<std::array<float, kLanes>, 3> share;
};

void field(Machine& machine, const Instruction& instruction) {
  const float* const header =
      machine.binding.program->tables[instruction.operands[0].index].floats.data();
  const float* const vectors = header + kFieldHeaderFloats;
  const bool repeats = instruction.operands[1].index != 0;
  const auto row = static_cast<std::int32_t>(3 * header[0]);
  const std::int32_t slice = row * static_cast<std::int32_t>(header[1]);
  const Reader<Float3> points(machine, instruction.operands + 2);
  const Writer<Float3> writer(machine, instruction.outputs(), points.varies());
  for (std::size_t lane = 0; lane < writer.lanes(); lane += kLanes) {
    const Float3 point = points.at(lane);
    Corners corners;
    corners.keep(0, between(point.x, header[0], 3, repeats));
    corners.keep(1, between(point.y, header[1], row, repeats));
    corners.keep(2, between(point.z, header[2], slice, repeats));
    Float3 result;
    for (std::size_t own = 0; own < kLanes; ++own) {
      std::array<float, 4> sampled;
      corners.sample(vectors, own, sampled.data());
      for (std::size_t axis = 0; axis < 3; ++axis) lane_of(result, own, axis) = sampled[1 + axis];
    }
    writer.store(lane, result);
  }
}

void add_kernels(KernelTable& table) {
  enter<Op::Wind>(table, wind, "point:3 -> result:3");
  enter<Op::ForceWorld>(table, force_world, "amount position:3 forces:3 -> forces:3");
  enter<Op::Field>(table, field, "grid repeats point:3 -> result:3");
}

}  // namespace
}  // namespace mote::vm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mote::vm {
void add_air_kernels(Isa isa, KernelTable& table) { MOTE_FOR_ISA(isa, add_kernels)(table); }
}  // namespace mote::vm
#endif
