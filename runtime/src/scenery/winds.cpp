#include "runtime/src/scenery/winds.hpp"

#include <algorithm>

#include "runtime/src/base/errors.hpp"

namespace mote {
namespace {

constexpr Error kStaleForce = {ErrorCode::StaleHandle, "the force has ended or was removed"};

Result<ForceVolume> own_volume(const ForceVolume& given, const Coordinates& coordinates) {
  if (!is_usable(given.transform))
    return invalid("the position or rotation is not finite, or the rotation is zero");
  if (const Status status = check_force(given); !status) return status.error();
  const ForceVolume own = {.transform = coordinates.own_transform(given.transform),
                           .radius = coordinates.own_length(given.radius),
                           .size = glm::abs(coordinates.own_vector(given.size)),
                           .falloff = given.falloff,
                           .push = coordinates.own_vector(given.push),
                           .outward = coordinates.own_length(given.outward),
                           .swirl = coordinates.own_length(given.swirl),
                           .wind = coordinates.own_vector(given.wind),
                           .duration = given.duration};
  const Status status = check_force(own);
  return status ? Result(own) : status.error();
}

}  // namespace

Status check_force(const ForceVolume& volume) {
  if (!is_usable(volume.size) ||
      !is_usable(glm::vec3(volume.radius, volume.outward, volume.swirl)) ||
      !is_usable(volume.push) || !is_usable(volume.wind))
    return invalid("the force's size or strength is not finite");
  const bool is_box = glm::all(glm::greaterThan(volume.size, glm::vec3(0)));
  if (volume.radius > 0 ? volume.size != glm::vec3(0) : volume.radius < 0 || !is_box)
    return invalid("a force needs either a radius above 0, or a size above 0 along each axis");
  if (!(volume.falloff >= 0 && volume.falloff <= 1))
    return invalid("a force's falloff must be from 0 to 1");
  return volume.duration > 0 ? Status() : invalid("a force's duration must be above 0");
}

bool Winds::holds(ForceId id) const {
  return id.index < slots().size() && slots_[id.index].in_use() &&
         slots_[id.index].generation == id.generation;
}

void Winds::refresh(std::size_t index) {
  const ForceVolume& volume = slots_[index].volume;
  const glm::mat3 axes = glm::mat3_cast(volume.transform.rotation);
  volumes_[index] = {.center = volume.transform.position,
                     .axes = axes,
                     .half = volume.radius > 0 ? glm::vec3(volume.radius) : volume.size / 2.0F,
                     .ball = volume.radius > 0,
                     .falloff = volume.falloff,
                     .push = axes * volume.push,
                     .outward = volume.outward,
                     .swirl = volume.swirl,
                     .wind = axes * volume.wind,
                     .share = slots_[index].in_use() ? 1.0F : 0,
                     .passing = volume.duration != kEndless};
}

Result<ForceId> Winds::add(const ForceVolume& volume, const Coordinates& coordinates) {
  const Result<ForceVolume> own = own_volume(volume, coordinates);
  if (!own) return own.error();
  const auto index = static_cast<std::uint32_t>(std::ranges::find(slots(), false, &Slot::in_use) -
                                                slots().begin());
  if (index == kMaxForces) return Error{ErrorCode::OutOfMemory, "a world has at most 256 forces"};
  if (index == slots().size()) append({});
  slots_[index] = {slots_[index].generation + 1, *own, own->duration};
  refresh(index);
  return ForceId{index, slots_[index].generation};
}

Status Winds::set(ForceId id, const ForceVolume& volume, const Coordinates& coordinates) {
  if (!holds(id)) return kStaleForce;
  const Result<ForceVolume> own = own_volume(volume, coordinates);
  if (!own) return own.error();
  slots_[id.index] = {id.generation, *own, own->duration};
  refresh(id.index);
  return {};
}

Status Winds::remove(ForceId id) {
  if (!holds(id)) return kStaleForce;
  ++slots_[id.index].generation;
  volumes_[id.index].share = 0;
  return {};
}

// One that ends within the step gives the same impulse at any frame rate.
void Winds::begin_step(double dt) {
  for (std::size_t index = 0; index < slots().size(); ++index) {
    if (slots_[index].in_use() && slots_[index].left < dt)
      volumes_[index].share = static_cast<float>(slots_[index].left / dt);
  }
}

void Winds::end_step(double dt) {
  for (std::uint32_t index = 0; index < slots().size(); ++index) {
    Slot& slot = slots_[index];
    if (!slot.in_use()) continue;
    slot.left -= dt;
    if (slot.left <= 0) remove({index, slot.generation});
  }
}

void Winds::add_to(Fingerprint& hash) const {
  if (air_.wind != glm::vec3(0)) hash.add(glm::dvec3(air_.wind));
  for (std::size_t index = 0; index < slots().size(); ++index) {
    if (!slots_[index].in_use()) continue;
    const vm::AirVolume& volume = volumes_[index];
    hash.add(volume.center);
    for (const glm::vec3& part :
         {volume.axes[0], volume.axes[1], volume.half, volume.push, volume.wind,
          glm::vec3(volume.falloff, volume.outward, volume.swirl)})
      hash.add(glm::dvec3(part) + 0.0);
    hash.add(volume.ball ? slots_[index].left : -slots_[index].left);
  }
}

void Winds::clear() { air_ = {}; }

void Winds::append(const Slot& slot) {
  const std::size_t index = slots().size();
  slots_[index] = slot;
  air_.volumes = {volumes_.data(), index + 1};
  refresh(index);
}

}  // namespace mote
