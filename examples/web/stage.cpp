#include "stage.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "shaders.hpp"

namespace gallery {
namespace {

const glm::vec3 kSunDirection = glm::normalize(glm::vec3(0.5F, -0.75F, -0.4F));

// Linear light, between night's and day's. The eye sees its square root, or near enough.
glm::vec3 at_hour(float day, const glm::vec3& by_night, const glm::vec3& by_day) {
  return glm::mix(by_night, by_day, day * day);
}

// 0 if GL refuses it.
GLuint link_program(const char* fragment_shader) {
  const GLuint program = glCreateProgram();
  for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const std::array text = {kShaderStart,
                             stage == GL_VERTEX_SHADER ? kVertexShader : fragment_shader};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, text.size(), text.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked == GL_TRUE ? program : 0;
}

// To the framebuffer that is bound, in place of the one that `texture` names.
void attach_new(GLuint& texture, GLenum format, glm::ivec2 size) {
  glDeleteTextures(1, &texture);
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, format, size.x, size.y);
  for (const GLenum way : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, way, GL_CLAMP_TO_EDGE);
  glFramebufferTexture2D(GL_FRAMEBUFFER,
                         format == GL_RGBA16F ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_ATTACHMENT,
                         GL_TEXTURE_2D, texture, 0);
}

void read_from(GLuint unit, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
}

void fill(GLuint framebuffer, glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, size.x, size.y);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace

// In a browser each query may wait for another process, so the stage sets its own state instead.
Stage::Stage(mote::GlFunction (*get_proc_address)(const char*))
    : particles_(
          {.get_proc_address = get_proc_address, .restore_state = false, .shadow_map_size = 512}),
      status_(particles_.status()),
      scene_program_(link_program(kSceneShader)),
      blur_program_(link_program(kBlurShader)),
      screen_program_(link_program(kScreenShader)) {
  if (status_ && (scene_program_ == 0 || blur_program_ == 0 || screen_program_ == 0))
    status_ = mote::Error{mote::ErrorCode::Graphics, "GL refused the page's shaders"};
  if (status_) status_ = resize({64, 64});
  glGenVertexArrays(1, &vertex_array_);
}

mote::Status Stage::resize(glm::ivec2 size) {
  if (size == scene_.size) return {};
  bool complete = true;
  const auto remake = [&](Target& target, glm::ivec2 own_size, bool has_color, bool has_depth) {
    if (target.framebuffer == 0) glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    if (has_color) attach_new(target.color, GL_RGBA16F, own_size);
    if (has_depth) attach_new(target.depth, GL_DEPTH_COMPONENT24, own_size);
    target.size = own_size;
    complete = complete && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  };
  remake(scene_, size, true, true);
  remake(opaque_, size, false, true);
  for (Target& level : bloom_) remake(level, size = (size + 1) / 2, true, false);
  if (complete) return {};
  scene_.size = {};
  return mote::Error{mote::ErrorCode::Graphics, "GL cannot draw to half floats of this size"};
}

mote::Status Stage::prepare(Show& show) {
  glBindFramebuffer(GL_FRAMEBUFFER, scene_.framebuffer);
  return particles_.warm_up(show.world(), show.effect(), show.camera({}, 1),
                            {.target = mote::TargetKind::Hdr, .depth_texture = opaque_.depth});
}

void Stage::draw_scene(const Show& show, const mote::Lighting& lighting, float day,
                       const mote::ShadowMap& shadows) const {
  const auto at = [&](const char* name) { return glGetUniformLocation(scene_program_, name); };
  const auto set = [&](const char* name, const glm::vec3& color) {
    glUniform3fv(at(name), 1, &color.x);
  };
  const mote::Camera& camera = frame_.camera();
  const glm::mat4 to_clip = camera.projection * glm::mat4(glm::transpose(camera.orientation));
  const glm::mat4 to_shadow_map = glm::translate(shadows.world_to_map, camera.position);
  glm::mat3 to_ray = camera.orientation;
  for (const glm::length_t axis : {0, 1}) to_ray[axis] /= camera.projection[axis][axis];
  const glm::vec4 floor_at(glm::fract(camera.position.x), glm::fract(camera.position.z),
                           camera.position.y - show.ground(),
                           6 * glm::distance(camera.position, show.center()));

  std::vector<glm::vec4> lights;
  for (const mote::PointLight& light : frame_.lights()) {
    if (lights.size() == 16) break;
    const glm::vec3 color = glm::convertSRGBToLinear(glm::make_vec3(light.color.data()));
    lights.insert(lights.end(), {{glm::make_vec3(light.position.data()), light.radius},
                                 {color * light.intensity, 0}});
  }

  glUseProgram(scene_program_);
  glUniformMatrix4fv(at("to_clip"), 1, GL_FALSE, glm::value_ptr(to_clip));
  glUniformMatrix4fv(at("to_shadow_map"), 1, GL_FALSE, glm::value_ptr(to_shadow_map));
  glUniformMatrix3fv(at("to_ray"), 1, GL_FALSE, glm::value_ptr(to_ray));
  glUniform4fv(at("floor_at"), 1, &floor_at.x);
  set("horizon", at_hour(day, {0.008F, 0.011F, 0.024F}, {0.42F, 0.53F, 0.68F}));
  set("zenith", at_hour(day, {0.001F, 0.0015F, 0.005F}, {0.11F, 0.25F, 0.56F}));
  set("ambient", lighting.ambient);
  set("sun", lighting.sun_color * -kSunDirection.y);
  const auto count = static_cast<GLsizei>(lights.size());
  glUniform1i(at("light_count"), count / 2);
  if (count != 0) glUniform4fv(at("lights"), count, &lights[0].x);
  read_from(0, shadows.texture);
  glBindVertexArray(vertex_array_);
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_ALWAYS);
  glDepthMask(GL_TRUE);
  fill(scene_.framebuffer, scene_.size);

  const glm::ivec2 size = scene_.size;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, opaque_.framebuffer);
  glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, scene_.framebuffer);
}

void Stage::finish(GLuint framebuffer) const {
  glBindVertexArray(vertex_array_);
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_BLEND);
  glUseProgram(blur_program_);
  const auto blur = [&](const Target& from, const Target& to) {
    glUniform1f(glGetUniformLocation(blur_program_, "least"), &from == &scene_ ? 1 : 0);
    read_from(0, from.color);
    fill(to.framebuffer, to.size);
  };
  for (std::size_t level = 0; level < bloom_.size(); ++level)
    blur(level == 0 ? scene_ : bloom_[level - 1], bloom_[level]);
  glEnable(GL_BLEND);
  glBlendEquation(GL_FUNC_ADD);
  glBlendFunc(GL_ONE, GL_ONE);
  for (std::size_t level = bloom_.size() - 1; level > 0; --level)
    blur(bloom_[level], bloom_[level - 1]);

  glDisable(GL_BLEND);
  glUseProgram(screen_program_);
  glUniform1i(glGetUniformLocation(screen_program_, "bloom"), 1);
  read_from(1, bloom_[0].color);
  read_from(0, scene_.color);
  fill(framebuffer, scene_.size);
}

mote::Status Stage::draw(Show& show, const View& view, GLuint framebuffer) {
  if (const mote::Status sized = resize(view.size); !sized) return sized;
  const mote::Lighting lighting = {
      .ambient = at_hour(view.day, {0.035F, 0.042F, 0.07F}, {0.3F, 0.35F, 0.44F}),
      .sun_color = at_hour(view.day, {0.03F, 0.036F, 0.06F}, {0.95F, 0.85F, 0.68F}),
      .sun_direction = kSunDirection,
      .shadows = true};
  const mote::Result<mote::ShadowMap> shadows = particles_.draw_shadows(
      show.world(), mote::Camera::looking_along(kSunDirection, show.center(), 2 * show.radius()));
  if (!shadows) return shadows.error();

  // The frame is built first, since its lights fall on the floor.
  const mote::Result<mote::FrameMemory> memory = particles_.map();
  if (!memory) return memory.error();
  const float aspect = static_cast<float>(view.size.x) / static_cast<float>(view.size.y);
  show.world().build(show.camera(view.orbit, aspect), *memory, frame_);
  draw_scene(show, lighting, view.day, *shadows);
  const mote::Status drawn = particles_.submit(
      frame_,
      {.target = mote::TargetKind::Hdr, .lighting = lighting, .depth_texture = opaque_.depth});
  finish(framebuffer);
  return drawn;
}

}  // namespace gallery
