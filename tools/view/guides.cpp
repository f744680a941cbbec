#include "tools/view/guides.hpp"

#include <cmath>

#include "render_gl/src/gl/host_state.hpp"
#include "tools/view/window.hpp"

namespace mote::tools {
namespace {

constexpr const char* kGuideVertexShader = R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
uniform mat4 to_clip;
out vec4 tint;
void main() {
  tint = color;
  gl_Position = to_clip * vec4(position, 1.0);
}
)";

constexpr const char* kGuideFragmentShader = R"(
in vec4 tint;
out vec4 result;
void main() { result = tint; }
)";

}  // namespace

Guides::Guides(GlLoader loader)
    : gl_(load_gl(loader)), program_(gl_, kGuideVertexShader, kGuideFragmentShader) {
  const gl::HostState host(gl_);
  program_.use();
  gl_.GenBuffers(1, &buffer_);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl_.EnableVertexAttribArray(0);
  gl_.EnableVertexAttribArray(1);
  gl_.VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
  const auto* color = reinterpret_cast<const void*>(sizeof(glm::vec3));
  gl_.VertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), color);
}

Guides::~Guides() { gl_.DeleteBuffers(1, &buffer_); }

void Guides::draw(GLenum mode, const glm::mat4& to_clip, std::span<const Vertex> vertices,
                  bool tests_depth) const {
  const gl::HostState host(gl_);
  gl::set_neutral_state(gl_, gl::Masking::AsItIs);
  gl::set_blend_factors(gl_, {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE});
  if (tests_depth) {
    gl_.Enable(GL_DEPTH_TEST);
    gl_.DepthFunc(GL_LEQUAL);
    gl_.DepthMask(GL_FALSE);
  }
  program_.use();
  program_.set("to_clip", to_clip);
  gl_.BindBuffer(GL_ARRAY_BUFFER, buffer_);
  gl_.BufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size_bytes()), vertices.data(),
                 GL_STREAM_DRAW);
  gl_.DrawArraysInstanced(mode, 0, static_cast<GLsizei>(vertices.size()), 1);
}

double Guides::grid_spacing(double distance) {
  return std::pow(10.0, std::floor(std::log10(distance / 2)));
}

void Guides::draw_grid(const Camera& camera, const glm::dvec3& center, double spacing,
                       const glm::vec3& color, bool upright) const {
  constexpr int kReach = 20;  // cells
  const std::array<glm::vec3, 3> axis_colors = {
      {{0.8F, 0.15F, 0.15F}, {0.15F, 0.7F, 0.2F}, {0.15F, 0.3F, 0.9F}}};
  const glm::length_t second = upright ? 1 : 2;
  glm::dvec3 middle = glm::round(center / spacing);
  middle[3 - second] = 0.01 * camera.position[3 - second] / spacing;  // clear of a solid ground
  std::vector<Vertex> lines;
  for (const glm::length_t along : {0, second}) {
    const auto add = [&](int row, int step) {
      glm::dvec3 cell = middle;
      cell[along] += step;
      cell[second - along] += row;
      const auto fade = static_cast<float>(std::max(1 - std::hypot(row, step) / kReach, 0.0));
      const bool is_axis = cell[second - along] == 0;
      lines.push_back({cell * spacing - camera.position,
                       {is_axis ? axis_colors[along] : color, 0.4F * fade * fade}});
    };
    for (int row = -kReach; row <= kReach; ++row) {
      for (int step = -kReach; step < kReach; step += 4) {
        add(row, step);
        add(row, step + 4);
      }
    }
  }
  draw(GL_LINES, clip_matrix(camera), lines, true);
}

void Guides::draw_boxes(const Camera& camera, std::span<const WorldBox> boxes) const {
  std::vector<Vertex> lines;
  for (const WorldBox& box : boxes) {
    const auto add = [&](int corner) {
      const glm::dvec3 point =
          glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
      lines.push_back({point - camera.position, {0, 1, 0.5F, 1}});
    };
    for (int corner = 0; corner < 8; ++corner) {
      for (const int axis : {1, 2, 4}) {
        if ((corner & axis) != 0) continue;
        add(corner);
        add(corner | axis);
      }
    }
  }
  draw(GL_LINES, clip_matrix(camera), lines);
}

void Guides::draw_heat() const {
  const auto paint = [&](int fragments, const glm::vec3& rgb) {
    const glm::vec4 color(rgb, 1);
    WINDOW_GL(glStencilFunc)(GL_LEQUAL, fragments, 0xFF);
    draw(GL_TRIANGLES, glm::mat4(1),
         std::array<Vertex, 3>{{{{-1, -1, 0}, color}, {{3, -1, 0}, color}, {{-1, 3, 0}, color}}});
  };
  paint(0, glm::vec3(0));
  for (const HeatLevel& level : kHeatLevels) paint(level.fragments, level.color);
}

}  // namespace mote::tools
