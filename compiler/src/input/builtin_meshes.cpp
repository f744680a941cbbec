#include "compiler/src/input/builtin_meshes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/figure.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/other_words.hpp"
#include "vm/src/base/random.hpp"

namespace mote::compiler {
namespace {

// Adds the triangles of a grid, whose corners `corner(column, row)` gives from the top left as it
// is seen from the front. Each cell is cut along the diagonal that leaves it convex.
template <class Corner>
void add_grid(std::vector<Facet>& facets, int columns, int rows, Corner corner) {
  for (int cell = 0; cell < columns * rows; ++cell) {
    const int x = cell % columns;
    const int y = cell / columns;
    std::array round = {corner(x, y), corner(x, y + 1), corner(x + 1, y + 1), corner(x + 1, y)};
    const glm::dvec3 fourth = round[3].position - round[0].position;
    if (glm::dot(area_vector({round[0], round[1], round[2]}), fourth) > 1e-7)
      std::rotate(round.begin(), round.begin() + 1, round.end());
    for (const Facet& half :
         {Facet{round[0], round[1], round[2]}, {round[0], round[2], round[3]}}) {
      if (has_area(half)) facets.push_back(half);
    }
  }
}

const std::array<glm::vec3, 6> kCubeFaces = {
    {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

glm::vec3 top_of_face(const glm::vec3& out) {
  return out.y == 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -out.y);
}

// Each face of a cube, cut into `cuts` squares each way, shows the whole image. `shape` makes a
// corner from a point on the cube from −1 to 1.
std::vector<Facet> shaped_cube(int cuts, FacetCorner (*shape)(const glm::vec3& point)) {
  std::vector<Facet> facets;
  for (const glm::vec3& out : kCubeFaces) {
    const glm::vec3 up = top_of_face(out);
    add_grid(facets, cuts, cuts, [&](int column, int row) {
      // From whole numbers, so that faces which meet have the very same corners.
      const glm::vec2 place =
          glm::vec2(2 * column - cuts, cuts - 2 * row) / static_cast<float>(cuts);
      FacetCorner shaped = shape(out + glm::cross(up, out) * place.x + up * place.y);
      shaped.uv = glm::vec2(column, row) / static_cast<float>(cuts);
      return shaped;
    });
  }
  return facets;
}

std::vector<Facet> cube_mesh() {
  return shaped_cube(1, [](const glm::vec3& point) { return FacetCorner{point / 2.0F}; });
}

std::vector<Facet> sphere_mesh() {
  return shaped_cube(6, [](const glm::vec3& point) {
    return FacetCorner{glm::normalize(point) / 2.0F, glm::normalize(point)};
  });
}

// It shows the image as the cube's face does that it is most nearly parallel to.
Facet rock_facet(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
  Facet facet = {{{a}, {b}, {c}}};
  const glm::vec3 front = area_vector(facet);
  const glm::vec3 out = std::ranges::max(
      kCubeFaces, {}, [&](const glm::vec3& face) { return glm::dot(face, front); });
  const glm::vec3 up = top_of_face(out);
  for (FacetCorner& corner : facet)
    corner.uv = 0.5F + glm::vec2(glm::dot(corner.position, glm::cross(up, out)),
                                 -glm::dot(corner.position, up));
  return facet;
}

// The convex hull of points at random distances. With dents, no order of triangles would be right.
std::vector<Facet> rock_mesh() {
  std::vector<glm::vec3> points;
  for (std::uint32_t place = 0; place < 27; ++place) {
    const glm::uvec3 cell(place % 3, place / 3 % 3, place / 9);
    if (cell == glm::uvec3(1)) continue;
    points.push_back(glm::normalize(glm::vec3(cell) - 1.0F) / 2.0F *
                     (0.6F + 0.4F * vm::random_fraction(place, vm::kGoldenRatio)));
  }
  std::vector<Facet> facets;
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = a + 1; b < points.size(); ++b) {
      for (std::size_t c = a + 1; c < points.size(); ++c) {
        const Facet facet = rock_facet(points[a], points[b], points[c]);
        const auto is_outside = [&, front = area_vector(facet)](const glm::dvec3& point) {
          return glm::dot(front, point - glm::dvec3(points[a])) > 1e-12;
        };
        if (b != c && std::ranges::none_of(points, is_outside)) facets.push_back(facet);
      }
    }
  }
  return facets;
}

constexpr int kSides = 32;
constexpr int kQuarter = kSides / 4;

// The sine of `step` / kSides of a turn. A table gives the same bits on every machine.
float side_sine(int step) {
  constexpr std::array<float, kQuarter + 1> kSines = {0,           0.19509032F, 0.38268343F,
                                                      0.55557023F, 0.70710678F, 0.83146961F,
                                                      0.92387953F, 0.98078528F, 1};
  const int in_half = step % (kSides / 2);
  const float sine = kSines[static_cast<std::size_t>(std::min(in_half, kSides / 2 - in_half))];
  return step % kSides < kSides / 2 ? sine : -sine;
}

float side_cosine(int step) { return side_sine(step + kQuarter); }

// A point of an outline that is swept round Y. Each pair is outward and upward.
struct OutlinePoint {
  glm::vec2 place;
  glm::vec2 normal;
};

// The image goes once round, from the seam at −Z, and down the outline from row 0.
template <class Outline>
std::vector<Facet> swept_outline(int rows, Outline outline) {
  std::vector<Facet> facets;
  add_grid(facets, kSides, rows, [&](int column, int row) {
    const glm::vec2 out(-side_sine(column), -side_cosine(column));
    const auto turned = [&](glm::vec2 pair) {
      return glm::vec3(out.x * pair.x, pair.y, out.y * pair.x);
    };
    const OutlinePoint point = outline(row);
    return FacetCorner{turned(point.place), turned(point.normal),
                       glm::vec2(column, row) / glm::vec2(kSides, rows)};
  });
  return facets;
}

// At the top for a `side` of 1, and at the bottom for −1. It shows the image as a cube's face does.
void add_cap(std::vector<Facet>& facets, float side) {
  const auto corner = [&](float x, float y) {
    return FacetCorner{
        glm::vec3(x, side, -y * side) / 2.0F, {0, side, 0}, glm::vec2(1 + x, 1 - y) / 2.0F};
  };
  for (int step = 0; step < kSides; ++step) {
    facets.push_back({corner(0, 0), corner(side_cosine(step), side_sine(step)),
                      corner(side_cosine(step + 1), side_sine(step + 1))});
  }
}

// Enough for a Vertex offset to bend it, and for the image to stay straight on a cone.
constexpr int kWallRows = 4;

std::vector<Facet> cylinder_mesh() {
  std::vector<Facet> facets = swept_outline(kWallRows, [](int row) {
    return OutlinePoint{{0.5F, 0.5F - static_cast<float>(row) / kWallRows}, {1, 0}};
  });
  add_cap(facets, 1);
  add_cap(facets, -1);
  return facets;
}

std::vector<Facet> cone_mesh() {
  std::vector<Facet> facets = swept_outline(2 * kWallRows, [](int row) {
    const float down = static_cast<float>(row) / (2 * kWallRows);
    return OutlinePoint{{down / 2, 0.5F - down}, {2, 1}};
  });
  add_cap(facets, -1);
  return facets;
}

std::vector<Facet> hemisphere_mesh() {
  return swept_outline(kQuarter, [](int row) {
    const glm::vec2 out(side_sine(row), side_cosine(row));
    return OutlinePoint{out / 2.0F, out};
  });
}

std::vector<Facet> plane_mesh() {
  constexpr int kCuts = 8;
  std::vector<Facet> facets;
  add_grid(facets, kCuts, kCuts, [](int column, int row) {
    const glm::vec2 uv = glm::vec2(column, row) / float{kCuts};
    return FacetCorner{{uv.x - 0.5F, 0, uv.y - 0.5F}, {0, 1, 0}, uv};
  });
  return facets;
}

struct BuiltinMesh {
  std::string_view name;
  std::vector<Facet> (*make)();
  bool has_top;  // which is made along Y, and is turned to the effect's up
};

constexpr std::array<BuiltinMesh, 8> kBuiltinMeshes = {
    {{"builtin:cube", cube_mesh, false},
     {"builtin:sphere", sphere_mesh, false},
     {"builtin:hemisphere", hemisphere_mesh, true},
     {"builtin:cylinder", cylinder_mesh, true},
     {"builtin:cone", cone_mesh, true},
     {"builtin:plane", plane_mesh, true},
     {"builtin:rock", rock_mesh, false},
     {"builtin:figure", figure_mesh, true}}};

}  // namespace

std::vector<std::string_view> builtin_mesh_names() {
  std::vector<std::string_view> names;
  for (const BuiltinMesh& mesh : kBuiltinMeshes) names.push_back(mesh.name);
  return names;
}

std::vector<Facet> builtin_mesh(const std::string& name, Location named_at, bool z_up) {
  for (const BuiltinMesh& mesh : kBuiltinMeshes) {
    if (mesh.name != name) continue;
    std::vector<Facet> facets = mesh.make();
    if (z_up && mesh.has_top) turn_z_up(facets);
    return facets;
  }
  throw SourceError(named_at,
                    fmt::format("there is no '{}'{}", name,
                                suggestion(WordKind::Keyword, name, builtin_mesh_names())));
}

}  // namespace mote::compiler
