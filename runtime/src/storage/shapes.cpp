#include "runtime/src/storage/shapes.hpp"

#include <algorithm>
#include <new>

#include "runtime/src/base/errors.hpp"
#include "vm/src/base/random.hpp"
#include "vm/src/interpreter/machine.hpp"

namespace mote {
namespace {

// Seconds. Vertices that come later than this after the last are jumped to.
constexpr double kLongestTravel = 0.25;
// How many of its own lengths a travel is followed back.
constexpr double kLongestReach = 2;

// One of a shape's lists.
template <class Item>
class ShapeList {
 public:
  static constexpr std::uint32_t kEach = Parcel::kMostBytes / sizeof(Item);  // in a parcel

  // It is empty unless the parcels have just so many, as only a forged snapshot's do not.
  ShapeList(const vm::Pools& pools, const Instance& instance, ParcelKind kind, std::uint8_t shape,
            std::uint32_t count) {
    std::size_t found = 0;
    for_each_parcel(pools, count != 0 ? instance.parcels : vm::Block::None,
                    [&](Parcel& parcel, vm::Block) {
                      if (parcel.order() != std::pair(kind, shape) || found % kEach != 0 ||
                          found / kEach == parts_.size())
                        return;
                      parts_[found / kEach] = parcel.items<Item>().data();
                      found += parcel.items<Item>().size();
                    });
    size_ = found == count ? count : 0;
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  Item& operator[](std::uint32_t index) const { return parts_[index / kEach][index % kEach]; }

  // Sets each to `make(index)`, in order.
  template <class Make>
  void fill(Make make) const {
    for (std::uint32_t first = 0; first < size_; first += kEach) {
      Item* const part = parts_[first / kEach];
      for (std::uint32_t at = 0, count = std::min(kEach, size_ - first); at < count; ++at)
        part[at] = make(first + at);
    }
  }

 private:
  std::array<Item*, std::max(kMaxShapeVertices, kMaxShapeTriangles) / kEach + 1> parts_;
  std::uint32_t size_ = 0;
};
using ShapeVectors = ShapeList<glm::vec3>;

ShapeHead head_for(const ShapeMesh& mesh) {
  const std::size_t corners = mesh.indices.empty() ? mesh.vertices.size() : mesh.indices.size();
  return {.vertices = static_cast<std::uint32_t>(mesh.vertices.size()),
          .triangles = static_cast<std::uint32_t>(mesh.points ? 0 : corners / 3),
          .normals = static_cast<std::uint8_t>(!mesh.normals.empty()),
          .velocities = static_cast<std::uint8_t>(!mesh.velocities.empty())};
}

ShapeHead* find_head(const vm::Pools& pools, const Instance& instance, std::uint8_t shape) {
  Parcel* const parcel = find_parcel(pools, instance, ParcelKind::Shape, shape);
  return parcel != nullptr ? parcel->items<ShapeHead>().data() : nullptr;
}

ParcelKind vertices_kind(const ShapeHead& head, bool latest) {
  return (head.flipped != 0) == latest ? ParcelKind::OtherVertices : ParcelKind::Vertices;
}

template <class Item>
bool add_list(Parcels& parcels, ParcelKind kind, std::uint8_t shape, std::uint32_t count) {
  for (std::uint32_t first = 0; first < count; first += ShapeList<Item>::kEach) {
    if (parcels.add(kind, shape, sizeof(Item) * std::min(ShapeList<Item>::kEach, count - first)) ==
        nullptr)
      return false;
  }
  return true;
}

void remove_shape(vm::Pools& pools, Instance& instance, std::uint8_t shape) {
  Parcels(pools, instance.parcels).remove_if([&](const Parcel& parcel) {
    return parcel.kind >= ParcelKind::Shape && parcel.index == shape;
  });
}

bool replace_lists(vm::Pools& pools, Instance& instance, std::uint8_t shape,
                   const ShapeHead& head) {
  vm::Block first = vm::Block::None;
  Parcels fresh(pools, first);
  Parcel* const parcel = fresh.add(ParcelKind::Shape, shape, sizeof(ShapeHead));
  if (parcel == nullptr ||
      !add_list<ShapeTriangle>(fresh, ParcelKind::Triangles, shape, head.triangles) ||
      !add_list<glm::vec3>(fresh, ParcelKind::Vertices, shape, head.vertices) ||
      !add_list<glm::vec3>(fresh, ParcelKind::OtherVertices, shape, head.vertices) ||
      !add_list<glm::vec3>(fresh, ParcelKind::Normals, shape, head.normals * head.vertices) ||
      !add_list<glm::vec3>(fresh, ParcelKind::Velocities, shape, head.velocities * head.vertices)) {
    fresh.clear();
    return false;
  }
  new (parcel->items<ShapeHead>().data()) ShapeHead(head);
  remove_shape(pools, instance, shape);
  Parcels(pools, instance.parcels).merge(first);
  return true;
}

void fill_triangles(const ShapeList<ShapeTriangle>& triangles, const ShapeMesh& mesh,
                    const Coordinates& coordinates) {
  // A mirror would turn each one over.
  const bool mirrors = glm::determinant(coordinates.to_game) < 0;
  const auto to_meters = static_cast<float>(1 / coordinates.units);
  double area = 0;
  triangles.fill([&](std::uint32_t index) {
    std::array corners = {3 * index, 3 * index + 1, 3 * index + 2};
    if (!mesh.indices.empty())
      corners = {mesh.indices[corners[0]], mesh.indices[corners[1]], mesh.indices[corners[2]]};
    if (mirrors) std::swap(corners[1], corners[2]);
    const glm::vec3& first = mesh.vertices[corners[0]];
    area += glm::length(glm::cross((mesh.vertices[corners[1]] - first) * to_meters,
                                   (mesh.vertices[corners[2]] - first) * to_meters));
    return ShapeTriangle{corners, static_cast<float>(area)};
  });
}

// With no branch in the loop, so that it runs in vectors.
bool all_within(std::span<const glm::vec3> vectors, float most) {
  std::uint32_t greatest = 0;
  for (const float part :
       std::span(reinterpret_cast<const float*>(vectors.data()), 3 * vectors.size()))
    greatest = std::max(greatest, std::bit_cast<std::uint32_t>(part) & 0x7FFFFFFF);
  return std::bit_cast<float>(greatest) <= most;
}

struct SurfacePoint {
  glm::vec3 position{0};
  glm::vec3 normal{0, 1, 0};
  glm::vec3 velocity{0};
};

class GivenSurface {
 public:
  GivenSurface(const vm::Pools& pools, const Instance& instance, std::uint8_t shape,
               const ShapeHead& head)
      : head_(head),
        triangles_(pools, instance, ParcelKind::Triangles, shape, head.triangles),
        latest_(pools, instance, vertices_kind(head, true), shape, head.vertices),
        earlier_(pools, instance, vertices_kind(head, false), shape, head.vertices),
        normals_(pools, instance, ParcelKind::Normals, shape,
                 head.normals != 0 ? head.vertices : 0),
        velocities_(pools, instance, ParcelKind::Velocities, shape,
                    head.velocities != 0 ? head.vertices : 0) {}

  [[nodiscard]] bool empty() const { return latest_.size() == 0 || earlier_.size() == 0; }

  // `rolls` are from 0 up to 1, and `time` is the instance's.
  [[nodiscard]] SurfacePoint point(const glm::vec3& rolls, double time) const {
    const std::array<std::uint32_t, 3> corners = pick(rolls.x);
    const float reach = triangles_.size() != 0 ? std::sqrt(rolls.y) : 0;
    const glm::vec3 weights(1 - reach, reach * (1 - rolls.z), reach * rolls.z);
    const auto corners_of = [&](const ShapeVectors& list) {
      return glm::mat3(list[corners[0]], list[corners[1]], list[corners[2]]);
    };
    glm::mat3 triangle = corners_of(latest_);
    SurfacePoint found;
    // It keeps its velocity for as long again, since a game may animate at half its frame rate.
    if (const double early = head_.arrival - time; head_.travel > 0 && early >= -head_.travel) {
      const glm::mat3 way = triangle - corners_of(earlier_);
      // A fixed tick leaves some time from before the earlier vertices to the next step.
      const bool moves = early <= kLongestReach * head_.travel;
      if (moves) found.velocity = way * weights / static_cast<float>(head_.travel);
      triangle -= way * static_cast<float>(moves ? std::max(early / head_.travel, 0.0) : 1.0);
    }
    found.position = triangle * weights;
    if (velocities_.size() != 0) found.velocity = corners_of(velocities_) * weights;
    const glm::vec3 outward =
        normals_.size() != 0 ? corners_of(normals_) * weights
                             : glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    if (const float length = glm::length(outward); length > 0) found.normal = outward / length;
    return found;
  }

 private:
  static std::uint32_t one_of(std::uint32_t count, float roll) {
    return static_cast<std::uint32_t>(double{roll} * count);
  }

  [[nodiscard]] std::array<std::uint32_t, 3> pick(float roll) const {
    if (triangles_.size() == 0) {
      const std::uint32_t point = one_of(latest_.size(), roll);
      return {point, point, point};
    }
    const float whole = triangles_[triangles_.size() - 1].area_so_far;
    std::uint32_t at = whole > 0 ? 0 : one_of(triangles_.size(), roll);
    for (std::uint32_t span = whole > 0 ? triangles_.size() : 1; span > 1; span -= span / 2)
      at += roll * whole >= triangles_[at + span / 2 - 1].area_so_far ? span / 2 : 0;
    std::array<std::uint32_t, 3> corners = triangles_[at].corners;
    for (std::uint32_t& corner : corners) corner = std::min(corner, latest_.size() - 1);
    return corners;
  }

  ShapeHead head_;
  ShapeList<ShapeTriangle> triangles_;
  ShapeVectors latest_, earlier_, normals_, velocities_;
};

}  // namespace

Status check_shape(const ShapeMesh& mesh, const Coordinates& coordinates) {
  const std::size_t vertices = mesh.vertices.size();
  if (vertices > kMaxShapeVertices || mesh.indices.size() > 3 * kMaxShapeTriangles)
    return invalid("a shape has at most 262,144 vertices, and as many triangles");
  if (mesh.points && !mesh.indices.empty()) return invalid("a shape of points takes no indices");
  if (!mesh.points && (mesh.indices.empty() ? vertices : mesh.indices.size()) % 3 != 0)
    return invalid("the shape has part of a triangle; for points, set `points`");
  std::uint32_t last = 0;
  for (const std::uint32_t index : mesh.indices) last = std::max(last, index);
  if (!mesh.indices.empty() && last >= vertices)
    return invalid("an index of the shape is beyond its vertices");
  for (const std::span<const glm::vec3> list : {mesh.normals, mesh.velocities}) {
    if (!list.empty() && list.size() != vertices)
      return invalid("a shape's normals and velocities are one for each vertex, or none");
  }
  // In metres, so that the square of an area is finite.
  const auto most = static_cast<float>(1e8 * coordinates.units);
  if (!all_within(mesh.vertices, most) || !all_within(mesh.normals, 1e8F) ||
      !all_within(mesh.velocities, most))
    return invalid("a vertex, normal or velocity of the shape is not finite");
  return {};
}

std::uint64_t shape_slabs(const ShapeMesh& mesh) {
  const ShapeHead head = head_for(mesh);
  return 2 + head.triangles / ShapeList<ShapeTriangle>::kEach +
         (2U + head.normals + head.velocities) * (head.vertices / ShapeVectors::kEach + 1);
}

bool give_shape(vm::Pools& pools, Instance& instance, std::uint8_t shape, const ShapeMesh& mesh,
                const Coordinates& coordinates) {
  if (mesh.vertices.empty()) {
    remove_shape(pools, instance, shape);
    return true;
  }
  const auto form = [](const ShapeHead& head) {
    return std::tuple(head.vertices, head.triangles, head.normals, head.velocities);
  };
  const ShapeHead wanted = head_for(mesh);
  const ShapeHead* const old = find_head(pools, instance, shape);
  const bool is_new = old == nullptr || form(*old) != form(wanted);
  if (is_new && !replace_lists(pools, instance, shape, wanted)) return false;

  ShapeHead& head = *find_head(pools, instance, shape);
  if (std::exchange(head.fresh, 1) == 0) head.flipped = head.flipped == 0 ? 1 : 0;
  const auto fill = [&](ParcelKind kind, std::span<const glm::vec3> vectors, double units) {
    const glm::mat3 to_own = glm::transpose(coordinates.to_game) / units;
    ShapeVectors(pools, instance, kind, shape, static_cast<std::uint32_t>(vectors.size()))
        .fill([&](std::uint32_t index) { return to_own * vectors[index] + 0.0F; });
  };
  fill(vertices_kind(head, true), mesh.vertices, coordinates.units);
  if (is_new) fill(vertices_kind(head, false), mesh.vertices, coordinates.units);
  fill(ParcelKind::Normals, mesh.normals, 1);
  fill(ParcelKind::Velocities, mesh.velocities, coordinates.units);
  fill_triangles({pools, instance, ParcelKind::Triangles, shape, head.triangles}, mesh,
                 coordinates);
  return true;
}

void send_shapes(const vm::Pools& pools, const Instance& instance, double arrival) {
  for_each_parcel(pools, instance.parcels, [&](Parcel& parcel, vm::Block) {
    if (parcel.kind != ParcelKind::Shape) return;
    ShapeHead& head = parcel.items<ShapeHead>()[0];
    if (std::exchange(head.fresh, 0) == 0) return;
    const double last = std::exchange(head.arrival, arrival);
    const double earlier = last < arrival ? last : instance.now;
    const bool jumps = arrival == instance.now || instance.now - earlier > kLongestTravel;
    head.travel = jumps ? 0 : arrival - earlier;
  });
}

void find_on_shape(const void* pools, const vm::Member& member, const vm::ShapeQuery& query) {
  const auto& own_pools = *static_cast<const vm::Pools*>(pools);
  const Instance& instance = *own_pools.get<Instance>(member.instance);
  const ShapeHead* const head = find_head(own_pools, instance, query.shape);
  const GivenSurface surface(own_pools, instance, query.shape,
                             head != nullptr ? *head : ShapeHead());
  for (std::uint32_t lane = member.first; lane < member.first + member.count; ++lane) {
    const auto roll = [&](std::uint32_t draw) {
      return vm::random_fraction(std::bit_cast<std::uint32_t>(query.keys[lane]),
                                 vm::use_bits(query.salt, draw));
    };
    const SurfacePoint point =
        surface.empty()
            ? SurfacePoint()
            : surface.point({roll(0), roll(1), roll(2)}, instance.stepped_to - query.before[lane]);
    float* const* row = query.rows.data();
    for (const glm::vec3& vector : {point.position, point.normal, point.velocity}) {
      for (glm::length_t axis = 0; axis < 3; ++axis) (*row++)[lane] = vector[axis];
    }
    (*row)[lane] = surface.empty() ? 0 : 1;
  }
}

}  // namespace mote
