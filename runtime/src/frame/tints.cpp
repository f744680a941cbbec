#include "runtime/src/frame/tints.hpp"

#include <algorithm>
#include <bit>

#include "runtime/src/state/world_state.hpp"
#include "runtime/src/storage/tint.hpp"

namespace mote {
namespace {

Material with_tint(Material material, const glm::vec4& tint) {
  material.tint = {tint.r, tint.g, tint.b, tint.a};
  return material;
}

}  // namespace

ShownTints::ShownTints(const WorldState& world, const Outlook& outlook)
    : world_(world), lag_(outlook.lateness * world.settings.tick) {}

glm::vec4 ShownTints::of(const Instance& instance) const {
  return shown_tint(world_.storage.pools, instance, lag_);
}

const Instance* ShownTints::instance_of(Afterimage& afterimage) const {
  return world_.storage.instances.find(afterimage.instance().id);
}

glm::vec4 ShownTints::of(Afterimage& afterimage) const {
  const Instance* const living = instance_of(afterimage);
  return living != nullptr ? of(*living) : afterimage.tint;
}

glm::vec4 ShownTints::of(const DrawnParticles& particles) const {
  if (particles.tint == TintSource::None) return glm::vec4(1);
  // An afterimage's copy of its instance follows it.
  return particles.tint == TintSource::Instance
             ? of(*particles.instance)
             : of(*(reinterpret_cast<Afterimage*>(particles.instance) - 1));
}

std::size_t TintedMaterials::hash(std::size_t plain_place, const glm::vec4& tint) {
  std::uint64_t mixed = plain_place;
  for (const float part : {tint.r, tint.g, tint.b, tint.a})
    mixed = (std::rotl(mixed, 32) ^ std::bit_cast<std::uint32_t>(part)) * 0x9E3779B97F4A7C15;
  return static_cast<std::size_t>(mixed >> (64 - kHashBits));
}

std::uint16_t TintedMaterials::find(std::span<const Material> listed,
                                    std::span<const std::uint16_t> links,
                                    std::span<const Material> plain, const glm::vec4& tint) const {
  if (is_empty_) return 0;
  const auto is_copy = [&](const Material& own, const Material& other) {
    return other.tint[3] == tint.a && other == with_tint(own, tint);
  };
  std::uint16_t place = latest_[hash(static_cast<std::size_t>(plain.data() - listed.data()), tint)];
  while (place != 0 && !(place + plain.size() <= listed.size() &&
                         std::equal(plain.begin(), plain.end(), &listed[place], is_copy)))
    place = links[place];
  return place;
}

void TintedMaterials::add(std::span<Material> listed, std::span<std::uint16_t> links,
                          std::uint16_t place, std::span<const Material> plain,
                          const glm::vec4& tint) {
  if (std::exchange(is_empty_, false)) latest_.fill(0);
  std::ranges::transform(plain, &listed[place],
                         [&](const Material& each) { return with_tint(each, tint); });
  links[place] = std::exchange(
      latest_[hash(static_cast<std::size_t>(plain.data() - listed.data()), tint)], place);
}

}  // namespace mote
