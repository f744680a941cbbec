// Counts a scene's draw calls in every frame of ten seconds, and once a second compares its
// picture with that of the exact order. Usage: mote_draw_calls FILE.scene [FOLDER_FOR_THE_PICTURES]
#include <fmt/format.h>

#include <algorithm>

#include "bench/scene.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"
#include "tools/gl/canvas.hpp"
#include "tools/play/growing_frame.hpp"

namespace mote::bench {
namespace {

using tools::Canvas;
using tools::Image;

constexpr int kWidth = 1280;
constexpr int kHeight = 720;
constexpr int kFrames = 600;
constexpr int kFramesApart = 60;
constexpr int kNoticed = 8;  // of 255, in any channel

struct Vantage {
  const char* name;
  Camera camera;
  std::size_t most_calls = 0;
  std::size_t most_exact_calls = 0;  // of the pictures
  int pictures = 0;
  int wrong = 0;  // pixels, in them all
  int most_wrong = 0;
};

Camera eye_at(const glm::dvec3& place) {
  return Camera::look_at(place, {0, 0, 0}, {.fov = 60, .aspect = 16.F / 9});
}

int wrong_pixels(const Image& a, const Image& b) {
  int wrong = 0;
  for (std::size_t at = 0; at < a.pixels.size(); at += 4) {
    const auto gap = [&](std::size_t part) {
      return std::abs(a.pixels[at + part] - b.pixels[at + part]);
    };
    if (std::max({gap(0), gap(1), gap(2)}) > kNoticed) ++wrong;
  }
  return wrong;
}

class Photographer {
 public:
  explicit Photographer(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void compare(World& world, Vantage& vantage) {
    const std::string name = fmt::format("{}_{}", vantage.name, vantage.pictures++);
    const Image usual = shoot(world, vantage.camera, false, name + ".png");
    const int wrong = wrong_pixels(usual, shoot(world, vantage.camera, true, name + "_exact.png"));
    vantage.most_exact_calls = std::max(vantage.most_exact_calls, frame_.report().blocks);
    vantage.wrong += wrong;
    vantage.most_wrong = std::max(vantage.most_wrong, wrong);
  }

 private:
  Image shoot(World& world, const Camera& camera, bool exact, const std::string& name) {
    Canvas::clear({0.2F, 0.2F, 0.2F, 1});
    world.build(camera, tools::required(renderer_.map()), frame_, {.exact_order = exact});
    tools::require(renderer_.submit(frame_));
    Image image = canvas_.read();
    if (!folder_.empty())
      tools::write_file(folder_ / name, [&](std::ostream& out) { write_png(image, out); });
    return image;
  }

  std::filesystem::path folder_;
  Canvas canvas_{kWidth, kHeight};
  GlRenderer renderer_{{.get_proc_address = Canvas::get_proc_address}};
  Frame frame_;
};

void measure(const std::filesystem::path& scene, const std::filesystem::path& folder) {
  Field field(scene, 1, {});
  Photographer photographer(folder);
  tools::GrowingFrame memory;
  std::array vantages = {Vantage{"afar", Field::camera()}, Vantage{"edge", eye_at({0, 10, 65})},
                         Vantage{"within", eye_at({10, 2, 30})}};
  for (int frame = 1; frame <= kFrames; ++frame) {
    field.update();
    for (Vantage& vantage : vantages) {
      memory.build(field.world(), vantage.camera);
      vantage.most_calls = std::max(vantage.most_calls, memory.frame().report().blocks);
      if (frame % kFramesApart == 0) photographer.compare(field.world(), vantage);
    }
  }
  fmt::print("| View | Most calls | In exact order | Wrong pixels, mean | Most |\n");
  for (const Vantage& each : vantages) {
    fmt::print("| {} | {} | {} | {} | {} |\n", each.name, each.most_calls, each.most_exact_calls,
               each.wrong / each.pictures, each.most_wrong);
  }
}

}  // namespace
}  // namespace mote::bench

int main(int count, char** arguments) {
  try {
    if (count != 2 && count != 3)
      throw std::runtime_error("usage: mote_draw_calls FILE.scene [FOLDER_FOR_THE_PICTURES]");
    mote::bench::measure(arguments[1], count == 3 ? arguments[2] : "");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
