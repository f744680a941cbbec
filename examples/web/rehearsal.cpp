#include "rehearsal.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

namespace gallery {
namespace {

// A place where something was drawn, and how much: its length times its opacity.
struct Sample {
  glm::vec3 place;
  float weight;
};

template <class Record>
Record record_at(std::span<const std::byte> memory, std::size_t offset) {
  Record record;
  std::memcpy(&record, &memory[offset], sizeof record);
  return record;
}

// The camera is at the instance, so the records are placed from there.
void take_samples(const mote::HeaderBlock& block, const mote::FrameMemory& memory,
                  std::vector<Sample>& samples) {
  const auto vector = [](const auto& floats) { return glm::make_vec3(floats.data()); };
  const auto alpha = [](const mote::Paint& paint) { return glm::unpackHalf1x16(paint.color[3]); };
  const auto add = [&](const glm::vec3& middle, const glm::vec3& half, float opacity) {
    const float weight = glm::length(half) * opacity;
    if (!(weight > 0 && std::isfinite(weight + glm::length(middle)))) return;
    for (const float side : {-1.0F, 1.0F}) samples.push_back({middle + side * half, weight});
  };
  const std::size_t stride = 1 + block.count / 500;  // a few stand for a crowd
  for (std::size_t index = 0; index < block.count; index += stride) {
    const std::size_t at = block.offset + index * block.record_stride();
    const auto many = static_cast<float>(stride);
    if (block.kind == mote::RecordKind::Billboard) {
      const auto square = record_at<mote::BillboardRecord>(memory.vertices, at);
      add(vector(square.position), glm::vec3(square.size / 4), many * square.color[3] / 255);
    } else if (block.kind == mote::RecordKind::Quad) {
      const auto quad = record_at<mote::QuadRecord>(memory.vertices, at);
      add(vector(quad.center), (vector(quad.right) + vector(quad.up)) / 2.0F,
          many * alpha(quad.paint));
    } else if (block.kind == mote::RecordKind::Strip) {
      const auto corners = record_at<mote::StripRecord>(memory.indices, at).indices;
      const auto [low, high] = std::ranges::minmax(corners);
      const auto from = record_at<mote::StripVertex>(memory.vertices, low * block.vertex_stride());
      const auto to = record_at<mote::StripVertex>(memory.vertices, high * block.vertex_stride());
      const glm::vec3 half = (vector(to.position) - vector(from.position)) / 2.0F;
      add(vector(from.position) + half, half, many * alpha(from.paint) / 2);
    } else if (block.kind == mote::RecordKind::Mesh) {
      const auto mesh = record_at<mote::MeshRecord>(memory.vertices, at);
      glm::vec3 low(INFINITY), high(-INFINITY);
      for (std::size_t corner = 0; corner < block.mesh_vertices;
           corner += 1 + block.mesh_vertices / 64) {
        const auto vertex = record_at<mote::MeshVertex>(
            memory.vertices, block.mesh_offset + corner * sizeof(mote::MeshVertex));
        const glm::vec3 place = glm::make_mat3(mesh.axes.data()) * vector(vertex.position);
        low = glm::min(low, place);
        high = glm::max(high, place);
      }
      add(vector(mesh.position) + (low + high) / 2.0F, (high - low) / 2.0F,
          4 * many * alpha(mesh.paint));
    }
  }
}

struct Rehearsal {
  std::vector<Sample> samples;
  std::uint64_t births = 0;
};

Rehearsal rehearse(std::span<const std::byte> bytes, double speed) {
  constexpr int kSteps = 45;
  constexpr double kStep = 1.0 / 15;
  constexpr std::size_t kRoom = 4 << 20;
  std::vector<std::byte> room(2 * kRoom);
  const mote::FrameMemory memory = {std::span(room).first(kRoom), std::span(room).last(kRoom)};
  mote::Frame frame;
  mote::World world(kWorldSettings);
  const mote::InstanceId instance = world.play(*world.load(bytes));
  Rehearsal found;
  if (speed == 0 && !world.add_collider({})) return found;  // a floor
  for (int step = 1; step <= kSteps && world.alive(instance); ++step) {
    const glm::dvec3 place(speed * kStep * step, 0, 0);
    world.move(instance, place);
    world.update(kStep);
    if (step > 6 && step % 3 != 0) continue;
    world.build({.position = place}, memory, frame, {.cull = false});
    for (const mote::HeaderBlock& block : frame.blocks())
      take_samples(block, memory, found.samples);
  }
  found.births = world.stats().particles.born;
  return found;
}

// The coordinates below which each of these shares of the weight lies.
glm::vec3 quantiles(std::vector<Sample>& samples, glm::length_t axis, const glm::dvec3& shares) {
  std::ranges::sort(samples, {}, [&](const Sample& each) { return each.place[axis]; });
  double whole = 0, below = 0;
  for (const Sample& each : samples) whole += each.weight;
  glm::vec3 found(0);
  for (const Sample& each : samples) {
    found = glm::mix(found, glm::vec3(each.place[axis]),
                     glm::lessThanEqual(glm::dvec3(below), shares * whole));
    below += each.weight;
  }
  return found;
}

}  // namespace

Staging find_staging(std::span<const std::byte> bytes) {
  Rehearsal still = rehearse(bytes, 0);
  Rehearsal moving = rehearse(bytes, kFlightSpeed);
  const bool flies = moving.births > still.births + still.births / 4;
  glm::mat3 spread;  // for each axis: nearly the least, a low one, and nearly the greatest
  for (glm::length_t axis = 0; axis < 3; ++axis)
    spread[axis] = quantiles((flies ? moving : still).samples, axis,
                             {flies && axis == 0 ? 0.5 : 0.02, 0.15, 0.98});
  glm::vec3 low = glm::min(glm::transpose(spread)[0], 0.0F);
  const glm::vec3 high = glm::max(glm::transpose(spread)[2], 0.0F);
  const float size = std::max(glm::distance(low, high), 0.5F);
  const bool in_the_air = flies || spread[1][1] < -0.03F * size;
  if (!in_the_air) low.y = 0;
  return {.center = (low + high) / 2.0F,
          .half_size = (high - low) / 2.0F + 0.12F * size,
          .ground = in_the_air ? low.y - 0.15F * size : 0,
          .flies = flies};
}

}  // namespace gallery
