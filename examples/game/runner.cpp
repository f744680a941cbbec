#include "runner.hpp"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace game {
namespace {

const glm::vec3 kTrackCenter = {16, 0, -4.2F};
constexpr float kTrackRadius = 1.8F;
constexpr float kRunningSpeed = 2.6F;
constexpr std::uint32_t kLimbs = 6;

// Each hangs from a joint, and swings about X.
std::array<Box, kLimbs> pose_limbs(float seconds) {
  const float swing = 0.8F * std::sin(9 * seconds);
  const auto limb = [](const glm::vec3& joint, const glm::vec3& size, float angle) {
    Box box = box_around({0, -size.y / 2, 0}, size, {0.05F, 0.035F, 0.03F});
    box.pose = glm::rotate(glm::translate(glm::mat4(1), joint), angle, {1, 0, 0});
    return box;
  };
  const glm::vec3 leg = {0.16F, 0.88F, 0.16F};
  const glm::vec3 arm = {0.11F, 0.62F, 0.11F};
  return {limb({0, 1.72F, -0.12F}, glm::vec3(0.24F), 0),
          limb({0, 1.48F, -0.09F}, {0.42F, 0.62F, 0.22F}, -0.15F),
          limb({-0.11F, 0.88F, 0}, leg, swing),
          limb({0.11F, 0.88F, 0}, leg, -swing),
          limb({-0.28F, 1.46F, -0.09F}, arm, -swing),
          limb({0.28F, 1.46F, -0.09F}, arm, swing)};
}

}  // namespace

mote::Transform Runner::place() const {
  const glm::quat turn =
      glm::angleAxis(seconds_ * kRunningSpeed / kTrackRadius, glm::vec3(0, 1, 0));
  return {kTrackCenter + turn * glm::vec3(kTrackRadius, 0, 0), turn};
}

std::vector<Box> Runner::limbs() const {
  const auto [position, rotation] = place();
  const glm::mat4 to_world =
      glm::translate(glm::mat4(1), glm::vec3(position)) * glm::mat4_cast(rotation);
  std::vector<Box> all;
  for (const Box& limb : pose_limbs(seconds_)) all.emplace_back(limb).pose = to_world * limb.pose;
  return all;
}

// The bits of a corner's number say whether it is at the high end of X, Y and Z.
std::vector<glm::vec3> Runner::vertices() const {
  std::vector<glm::vec3> all;
  for (const Box& limb : pose_limbs(seconds_)) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::vec3 share(corner & 1, corner >> 1 & 1, corner >> 2);
      all.emplace_back(limb.pose * glm::vec4(glm::mix(limb.low, limb.high, share), 1));
    }
  }
  return all;
}

std::vector<std::uint32_t> Runner::make_indices() {
  constexpr std::array<std::array<std::uint32_t, 4>, 6> kFaces = {
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  std::vector<std::uint32_t> all;
  for (std::uint32_t limb = 0; limb < kLimbs; ++limb) {
    for (const std::array<std::uint32_t, 4>& face : kFaces) {
      for (const std::size_t corner : {0, 1, 2, 0, 2, 3}) all.push_back(8 * limb + face[corner]);
    }
  }
  return all;
}

}  // namespace game
