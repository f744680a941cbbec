// The Vulkan example's pictures, against render_gl's of the same scenes.
#include <GL/glcorearb.h>

#include <utility>

#include "examples/vulkan/scene.hpp"
#include "tests/shaders/front_ends.hpp"
#include "tests/support/program_test.hpp"
#include "tools/gl/canvas.hpp"

namespace mote::test {
namespace {

using gallery::kHeight;
using gallery::kWidth;

constexpr const char* kGroundFile = "examples/vulkan/ground.xml";

// Draws as the example does.
class GlReference {
 public:
  GlReference(TargetKind target, const Fog& fog)
      : canvas_(kWidth, kHeight, {target}),
        view_{.target = target, .lighting = gallery::kLighting, .fog = fog} {
    // Depth is of floats, as the example's is.
    MOTE_GL(glGenTextures)(2, depths_.data());
    for (const GLuint depth : depths_) {
      MOTE_GL(glBindTexture)(GL_TEXTURE_2D, depth);
      MOTE_GL(glTexImage2D)
      (GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, kWidth, kHeight, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
       nullptr);
    }
    MOTE_GL(glFramebufferTexture2D)
    (GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths_[0], 0);
  }

  // The ground alone, and then with the particles.
  std::array<tools::Image, 2> draw(gallery::Scene& scene) {
    EXPECT_TRUE(renderer_.draw_shadows(scene.world, scene.sun));
    if (view_.target == TargetKind::Srgb) MOTE_GL(glEnable)(GL_FRAMEBUFFER_SRGB);
    tools::Canvas::clear({gallery::kSky[0], gallery::kSky[1], gallery::kSky[2], 1});
    MOTE_GL(glDisable)(GL_FRAMEBUFFER_SRGB);
    GlView view = view_;
    view.build = gallery::kGround;
    EXPECT_TRUE(renderer_.draw(scene.world, scene.camera, view));
    const tools::Image ground = canvas_.read();
    MOTE_GL(glBindTexture)(GL_TEXTURE_2D, view.depth_texture = depths_[1]);
    MOTE_GL(glCopyTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 0, 0, kWidth, kHeight);
    view.build = gallery::kParticles;
    EXPECT_TRUE(renderer_.draw(scene.world, scene.camera, view));
    EXPECT_EQ(renderer_.stats().missing_textures, 0U);
    EXPECT_EQ(MOTE_GL(glGetError)(), GL_NO_ERROR);
    return {ground, canvas_.read()};
  }

 private:
  tools::Canvas canvas_;
  GlRenderer renderer_{{.get_proc_address = tools::Canvas::get_proc_address,
                        .shadow_map_size = gallery::kShadowMapSize}};
  GlView view_;
  std::array<GLuint, 2> depths_{};
};

// In grey levels of 255, over the pixels that particles change in either picture.
struct Differences {
  void add(const std::array<tools::Image, 2>& gl, const char* vulkan) {
    for (int pixel = 0; pixel < kWidth * kHeight; ++pixel) {
      int gap = 0;
      bool is_drawn = false;
      for (int part = 0; part < 3; ++part) {
        const int expected = gl[1].pixels[4 * pixel + part];
        gap =
            std::max(gap, std::abs(expected - static_cast<std::uint8_t>(vulkan[3 * pixel + part])));
        is_drawn = is_drawn || expected != gl[0].pixels[4 * pixel + part];
      }
      drawn += is_drawn ? 1 : 0;
      counted += is_drawn || gap != 0 ? 1 : 0;
      sum += gap;
      far += gap > 3 ? 1 : 0;
      greatest = std::max(greatest, gap);
    }
  }

  int drawn = 0;
  int counted = 0;
  int far = 0;
  int greatest = 0;
  double sum = 0;
};

class VulkanExample : public ProgramTest {
 protected:
  void prepare(const std::vector<std::filesystem::path>& files) {
    std::string names;
    for (const std::filesystem::path& path : files) {
      names += fmt::format(" '{}'", path.string());
      effects_.push_back(path.stem().string());
    }
    ASSERT_EQ(mote("compile --pack -o ." + names), 0) << err;
    ASSERT_EQ(
        mote(fmt::format("shaders -o shaders *.mote '{}'", project_path(kGroundFile).string())), 0)
        << err;
    expect_sound_export(folder.path / "shaders");
  }

  void compare(const std::string& flags, TargetKind target, const Fog& fog) {
    ASSERT_EQ(shell("'" MOTE_VULKAN_EXAMPLE "' --validate " + flags + " shaders . *.mote"), 0)
        << err;
    EXPECT_HAS(out, "The validation layer made 0 complaints");
    GlReference reference(target, fog);
    const std::vector<std::byte> ground = project_effect(kGroundFile);
    for (const std::string& name : effects_) {
      gallery::Scene scene(ground, file(name + ".mote"));
      const std::string pictures = file(name + ".ppm");
      constexpr std::size_t kBytes = std::size_t{3} * kWidth * kHeight;
      ASSERT_GT(pictures.size(), kBytes * gallery::kMoments.size());
      const char* next = pictures.data() + pictures.size() - kBytes * gallery::kMoments.size();
      Differences found;
      for (const double moment : gallery::kMoments) {
        scene.advance_to(moment);
        found.add(reference.draw(scene), std::exchange(next, next + kBytes));
      }
      fmt::print("{:16} {:6} pixels drawn; differences: mean {:.3f}, greatest {}, {} over 3\n",
                 name, found.drawn, found.sum / found.counted, found.greatest, found.far);
      EXPECT_GT(found.drawn, 1000) << name;
      EXPECT_LT(found.sum / found.counted, 0.25) << name;
      // The APIs may give a pixel on an edge to different triangles.
      EXPECT_LE(found.far, 2 + found.drawn / 500) << name;
    }
  }

 private:
  std::vector<std::string> effects_;
};

TEST_F(VulkanExample, DrawsTheGalleryAsGlDoes) {
  ASSERT_NO_FATAL_FAILURE(prepare(gallery_files()));
  compare("", TargetKind::Plain, {});
}

TEST_F(VulkanExample, DrawsEachKindOfCallInBothClipSpaces) {
  ASSERT_NO_FATAL_FAILURE(prepare({project_path("tests/shaders/sampler.xml")}));
  EXPECT_HAS(file("shaders/shaders.json"), "\"finds_nearest\": true");
  compare("", TargetKind::Plain, {});
  compare("--flip-viewport --srgb --fog", TargetKind::Srgb, gallery::kMist);
}

}  // namespace
}  // namespace mote::test
