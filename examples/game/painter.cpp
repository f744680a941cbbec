#include "painter.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <stdexcept>
#include <string>

#include "shaders.hpp"

namespace game {
namespace {

const glm::vec3 kSun = {1.7F, 1.5F, 1.2F};
const glm::vec3 kSky = {0.18F, 0.27F, 0.48F};

GLuint make_program(const char* vertex_shader, const char* fragment_shader) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] : {std::pair(GL_VERTEX_SHADER, vertex_shader),
                                      std::pair(GL_FRAGMENT_SHADER, fragment_shader)}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) throw std::runtime_error("GL refused the game's shaders");
  return program;
}

void attach_texture(GLenum attachment, GLuint& texture, GLint format, glm::ivec2 size) {
  if (texture == 0) glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0,
               attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

void bind_texture(GLuint unit, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
}

// Bright mist in the yard, and a dim haze indoors.
mote::Fog fog_around(const glm::vec3& eye) {
  const float outdoors = glm::smoothstep(kDoorXs[1] - 2, kDoorXs[1] + 1, eye.x);
  return {.kind = mote::FogKind::Squared,
          .color = glm::mix(glm::vec3(0.02F, 0.02F, 0.03F), kSky, outdoors),
          .density = 0.045F};
}

// What the mirror shows is what this camera sees at the same pixels.
mote::Camera reflected(mote::Camera camera) {
  camera.position.z = 2 * kMirror.high.z - camera.position.z;
  camera.orientation = glm::mat3(1, 0, 0, 0, 1, 0, 0, 0, -1) * camera.orientation;
  return camera;
}

}  // namespace

Painter::Painter(mote::GlFunction (*get_proc_address)(const char*))
    : particles_({.get_proc_address = get_proc_address}),
      box_program_(make_program(kBoxVertexShader, kBoxFragmentShader)),
      screen_program_(make_program(kScreenVertexShader, kScreenFragmentShader)) {
  if (!particles_.status()) throw std::runtime_error(particles_.status().error().message);

  // This state is set once. Mote puts back whatever it changes.
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glDepthFunc(GL_LESS);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glClearColor(kSky.r, kSky.g, kSky.b, 1);
}

void Painter::resize(glm::ivec2 size) {
  size_ = size;
  for (Target* target : {&scene_, &reflection_, &opaque_}) {
    if (target->framebuffer == 0) glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    attach_texture(GL_COLOR_ATTACHMENT0, target->color, GL_RGBA16F, size);
    attach_texture(GL_DEPTH_ATTACHMENT, target->depth, GL_DEPTH_COMPONENT24, size);
  }
  glViewport(0, 0, size.x, size.y);
}

void Painter::draw_box(const Box& box, Surface surface) const {
  glUniform1i(uniform("surface"), static_cast<GLint>(surface));
  glUniform3fv(uniform("low"), 1, &box.low.x);
  glUniform3fv(uniform("high"), 1, &box.high.x);
  glUniform3fv(uniform("color"), 1, &box.color.x);
  glUniformMatrix4fv(uniform("pose"), 1, GL_FALSE, glm::value_ptr(box.pose));
  glDrawArrays(GL_TRIANGLES, 0, 36);
}

void Painter::set_captions(const Captions& captions) const {
  constexpr std::size_t kColumns = 16;  // as in the shader
  constexpr std::size_t kRows = 4;
  std::array<GLint, kColumns * kRows> glyphs{};
  const std::vector<std::string> lines = captions.lines();
  for (std::size_t row = 0; row < std::min(lines.size(), kRows); ++row) {
    const std::string line = lines[lines.size() - 1 - row].substr(0, kColumns);
    std::ranges::transform(line, &glyphs[kColumns * row], glyph_of);
  }
  glUniform1iv(glGetUniformLocation(screen_program_, "glyphs"), glyphs.size(), glyphs.data());
}

void Painter::set_scene_uniforms(const mote::Camera& camera) const {
  const glm::mat4 to_clip = camera.projection * glm::mat4(glm::transpose(camera.orientation));
  const glm::mat4 to_smoke_shadow = glm::translate(smoke_shadow_.world_to_map, camera.position);
  glUniformMatrix4fv(uniform("to_clip"), 1, GL_FALSE, glm::value_ptr(to_clip));
  glUniformMatrix4fv(uniform("to_smoke_shadow"), 1, GL_FALSE, glm::value_ptr(to_smoke_shadow));
  glUniform3fv(uniform("eye"), 1, glm::value_ptr(glm::vec3(camera.position)));
  glUniform3fv(uniform("sun"), 1, &kSun.x);
  glUniform3fv(uniform("to_sun"), 1, glm::value_ptr(-kSunDirection));
  glUniform3fv(uniform("fog_color"), 1, &fog_.color.x);
  glUniform1f(uniform("fog_density"), fog_.density);

  glUniform1i(uniform("reflection"), 1);
  bind_texture(0, smoke_shadow_.texture);

  // The frame lists the effects' lights, strongest first.
  std::vector<glm::vec4> lights;
  for (const mote::PointLight& light :
       frame_.lights().first(std::min<std::size_t>(frame_.lights().size(), 8))) {
    lights.emplace_back(glm::make_vec3(light.position.data()), light.radius);
    lights.emplace_back(
        glm::convertSRGBToLinear(glm::make_vec3(light.color.data())) * light.intensity, 0);
  }
  glUniform1i(uniform("light_count"), static_cast<GLint>(lights.size() / 2));
  if (!lights.empty())
    glUniform4fv(uniform("lights"), static_cast<GLsizei>(lights.size()), &lights[0].x);
}

void Painter::draw_view(Game& game, const mote::Camera& camera, const Target& target) {
  const bool in_mirror = &target == &reflection_;
  const mote::Result<mote::FrameMemory> memory = particles_.map();
  if (!memory) return;
  const std::vector<mote::RoomId> rooms = game.rooms_in_sight();
  game.world().build(camera, *memory, frame_, {.rooms = rooms});

  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUseProgram(box_program_);
  set_scene_uniforms(camera);
  bind_texture(1, in_mirror ? 0 : reflection_.color);
  glUniform4f(uniform("clip_plane"), 0, 0, in_mirror ? 1 : 0,
              -kMirror.high.z);  // cuts off what is behind it
  for (const Box& box : game.boxes(in_mirror)) draw_box(box, Surface::Stone);
  if (!in_mirror) draw_box(kMirror, Surface::Mirror);

  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, opaque_.framebuffer);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_DEPTH_BUFFER_BIT,
                    GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);

  const bool outdoors = std::ranges::count(rooms, Yard) != 0;
  mote::GlView view = {
      .target = mote::TargetKind::Hdr,
      .lighting = {.ambient = outdoors ? glm::vec3(0.16F, 0.2F, 0.28F) : glm::vec3(0.06F),
                   .sun_color = outdoors ? kSun : glm::vec3(0),
                   .sun_direction = kSunDirection,
                   .shadows = true},
      .depth_texture = opaque_.depth,
      .fog = fog_};

  // One frame, in two parts: what is beyond the glass, and then what is before it.
  const float glass_depth =
      glm::dot(glm::vec3(camera.position) - kGlass.center(), camera.orientation[2]);
  view.depths = {.nearest = glass_depth};
  particles_.submit(frame_, view);
  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
  draw_box(kGlass, Surface::Glass);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  view.depths = {.farthest = glass_depth};
  particles_.submit(frame_, view);
}

void Painter::draw(Game& game, glm::ivec2 size) {
  if (size != size_) resize(size);
  const mote::Camera camera = game.camera(static_cast<float>(size.x) / static_cast<float>(size.y));
  fog_ = fog_around(game.eye());
  const std::array<mote::RoomId, 1> yard = {Yard};
  smoke_shadow_ = *particles_.draw_shadows(
      game.world(), mote::Camera::looking_along(kSunDirection, {13, 2, 0}, 12), {.rooms = yard});

  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CLIP_DISTANCE0);
  const std::vector<mote::RoomId> rooms = game.rooms_in_sight();
  if (std::ranges::count(rooms, Hall) != 0) draw_view(game, reflected(camera), reflection_);
  draw_view(game, camera, scene_);

  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CLIP_DISTANCE0);
  glUseProgram(screen_program_);
  set_captions(game.captions());
  bind_texture(0, scene_.color);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace game
