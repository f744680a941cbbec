#include "tools/gl/tone_mapper.hpp"

#include "render_gl/src/gl/host_state.hpp"

namespace mote::tools {
namespace {

constexpr const char* kWholeViewport = R"(
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}
)";

// Four bilinear taps average 4 x 4 texels.
constexpr const char* kShrink = R"(
uniform sampler2D image;
uniform vec3 gain_floor_ceiling;
in vec2 uv;
out vec4 result;

vec3 tap(float x, float y) {
  vec3 light = texture(image, uv + vec2(x, y) / vec2(textureSize(image, 0))).rgb;
  light = clamp(light * gain_floor_ceiling.x, 0.0, gain_floor_ceiling.z);
  float peak = max(max(light.r, light.g), max(light.b, 1e-6));
  return light * (max(peak - gain_floor_ceiling.y, 0.0) / peak);
}

void main() {
  result = vec4((tap(-1.0, -1.0) + tap(1.0, -1.0) + tap(-1.0, 1.0) + tap(1.0, 1.0)) / 4.0, 0.0);
}
)";

constexpr const char* kEnlarge = R"(
uniform sampler2D image;
in vec2 uv;
out vec4 result;

void main() {
  vec2 texel = 1.0 / vec2(textureSize(image, 0));
  result = vec4(0.0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x)
      result += texture(image, uv + vec2(x, y) * texel) * (float((2 - abs(x)) * (2 - abs(y))) / 16.0);
  }
}
)";

constexpr const char* kFinish = R"(
uniform sampler2D image;
uniform sampler2D glow;
uniform vec3 exposure_bloom;
in vec2 uv;
out vec4 result;

const float kKnee = 0.5;
const float kSpill = 0.04;

void main() {
  vec4 texel = texture(image, uv);
  vec3 light = clamp(texel.rgb * exposure_bloom.x, 0.0, 1e4);
  if (exposure_bloom.y > 0.0) light += texture(glow, uv).rgb * exposure_bloom.y;
  light += kSpill * max(max(max(light.r, light.g), light.b) - 1.0, 0.0);
  vec3 shown = min(light, kKnee) + (1.0 - kKnee) * (1.0 - exp(-max(light - kKnee, 0.0) / (1.0 - kKnee)));
  vec3 encoded = mix(shown * 12.92, 1.055 * pow(shown, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, shown));
  result = vec4(encoded, clamp(texel.a, 0.0, 1.0));
}
)";

// The widest glow is then the same share of a picture of any size.
constexpr int kSmallestLevel = 8;
// Half floats overflow to infinity, which would spread over the whole picture.
constexpr float kBrightest = 1000;

}  // namespace

ToneMapper::ToneMapper(GlLoader loader)
    : gl_(load_gl(loader)),
      shrink_(gl_, kWholeViewport, kShrink),
      enlarge_(gl_, kWholeViewport, kEnlarge),
      finish_(gl_, kWholeViewport, kFinish) {
  gl_.GenSamplers(1, &sampler_);
  gl_.SamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl_.SamplerParameteri(sampler_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_.SamplerParameteri(sampler_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

ToneMapper::~ToneMapper() { gl_.DeleteSamplers(1, &sampler_); }

void ToneMapper::resize(glm::ivec2 size) {
  size_ = {};
  levels_.clear();
  glm::ivec2 level = size;
  do {
    level = (level + 1) / 2;
    levels_.emplace_back(gl_, level, GL_RGBA16F);
  } while (std::min(level.x, level.y) >= 2 * kSmallestLevel);
  size_ = size;
}

void ToneMapper::read_from(GLuint unit, GLuint texture) const {
  gl_.ActiveTexture(GL_TEXTURE0 + unit);
  gl_.BindTexture(GL_TEXTURE_2D, texture);
  gl_.BindSampler(unit, sampler_);
}

void ToneMapper::fill_viewport() const { gl_.DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1); }

// Leaves the sum of all the levels, each blurred by its own size, in the first.
void ToneMapper::spread_light(GLuint texture, float exposure) const {
  const gl::HostTarget host(gl_);
  shrink_.use();
  shrink_.set("gain_floor_ceiling", glm::vec3(exposure, 1, kBrightest));
  for (const GlTarget& level : levels_) {
    read_from(0, texture);
    level.bind();
    fill_viewport();
    shrink_.set("gain_floor_ceiling", glm::vec3(1, 0, kBrightest));
    texture = level.color();
  }
  enlarge_.use();
  gl::set_blend_factors(gl_, {GL_ONE, GL_ONE, GL_ONE, GL_ONE});
  for (std::size_t level = levels_.size() - 1; level > 0; --level) {
    read_from(0, levels_[level].color());
    levels_[level - 1].bind();
    fill_viewport();
  }
}

void ToneMapper::draw(GLuint texture, glm::ivec2 size, const ToneSettings& settings) {
  constexpr gl::BlendFactors kReplace = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO};
  const gl::HostState host(gl_);
  gl::set_neutral_state(gl_);
  if (size != size_) resize(size);

  gl::set_blend_factors(gl_, kReplace);
  if (settings.bloom > 0) spread_light(texture, settings.exposure);

  gl::set_blend_factors(gl_, kReplace);
  read_from(0, texture);
  read_from(1, levels_[0].color());
  finish_.use();
  finish_.set("glow", 1);
  finish_.set("exposure_bloom",
              glm::vec3(settings.exposure, settings.bloom / static_cast<float>(levels_.size()), 0));
  fill_viewport();
}

}  // namespace mote::tools
