#include "tools/picture.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <memory>
#include <optional>

#include "tools/canvas.hpp"
#include "tools/failure.hpp"
#include "tools/files.hpp"
#include "tools/framing.hpp"
#include "tools/growing_frame.hpp"
#include "tools/values.hpp"

namespace mote::tools {
namespace {

namespace fs = std::filesystem;

constexpr int kLargestSide = 16384;

glm::ivec2 parse_size(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos)
    throw BadUsage(fmt::format("--size '{}': expected WIDTHxHEIGHT, as in 800x600", text));
  const std::uint64_t width = parse_whole("--size", text.substr(0, cross));
  const std::uint64_t height = parse_whole("--size", text.substr(cross + 1));
  if (std::min(width, height) < 1 || std::max(width, height) > kLargestSide) {
    throw BadUsage(fmt::format("--size '{}': each side must be from 1 to {}", text, kLargestSide));
  }
  return {width, height};
}

glm::vec4 parse_background(const std::string& text) {
  std::vector<float> color = parse_constant("--background", text);
  if (color.size() == 1) color.resize(3, color[0]);
  if (color.size() < 3)
    throw BadUsage(fmt::format("--background '{}': expected a colour such as '#203040'", text));
  return {color[0], color[1], color[2], 1};
}

std::optional<glm::dvec3> parse_point(std::string_view option, const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(parse_vec3(option, text));
}

void load_textures(const Simulation& simulation, const fs::path& folder, GlRenderer& renderer) {
  for (const std::string_view name : simulation.textures()) {
    if (name.starts_with("builtin:")) continue;
    const std::string path = (folder / name).string();
    Image image;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load(path.c_str(), &image.width, &image.height, nullptr, 4), stbi_image_free);
    if (pixels == nullptr || std::max(image.width, image.height) > kLargestSide) {
      fmt::print(stderr, "{}: warning: cannot use the texture ({}); drawing a placeholder\n", path,
                 pixels == nullptr ? stbi_failure_reason() : "too large");
      continue;
    }
    image.pixels.assign(pixels.get(),
                        pixels.get() + std::ptrdiff_t{4} * image.width * image.height);
    renderer.set_texture(name, Canvas::upload(image));
  }
}

void write_png(const Image& image, std::ostream& out) {
  const auto write = [](void* stream, void* bytes, int count) {
    static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(write, &out, image.width, image.height, 4, image.pixels.data(), 0) ==
      0) {
    out.setstate(std::ios::failbit);
  }
}

}  // namespace

void render_picture(const PictureOptions& options) {
  const glm::ivec2 size = parse_size(options.size);
  const glm::vec4 background = parse_background(options.background);
  if (!(options.fov > 0 && options.fov < 180))
    throw BadUsage("--fov must be between 0 and 180 degrees");
  const Viewpoint viewpoint = {
      parse_point("--eye", options.eye),
      parse_point("--look", options.look),
      {.fov = options.fov, .aspect = static_cast<float>(size.x) / static_cast<float>(size.y)}};
  if (viewpoint.eye && viewpoint.eye == viewpoint.look)
    throw BadUsage("--eye and --look must differ");

  Simulation simulation(options.simulation);
  World& world = simulation.world();
  if (viewpoint.eye) world.set_views(std::array{frame_particles(world, viewpoint)});
  simulation.run();
  const Camera camera = frame_particles(world, viewpoint);
  GrowingFrame sizing;
  const FrameReport needs = sizing.build(world, camera, {.cull = false}).frame().report();
  if (needs.drawn == 0) {
    fmt::print(stderr, "{}: warning: there is nothing to draw at --time {}\n",
               options.simulation.file, options.simulation.time);
  }

  const Canvas canvas(size.x, size.y);
  GlRenderer renderer(
      {.get_proc_address = Canvas::get_proc_address,
       // A view that culls or mingles differently may choose the larger record.
       .vertex_bytes =
           needs.vertex_bytes / sizeof(BillboardRecord) * sizeof(QuadRecord) + sizeof(QuadRecord),
       .index_bytes = needs.index_bytes,
       .buffers = 1,
       .frame = sizing.settings()});
  require(renderer.status());
  load_textures(simulation, fs::path(options.simulation.file).parent_path(), renderer);
  Canvas::clear(background);
  const GlView view = {.lighting = {.ambient = glm::vec3(0.45F),
                                    .sun_color = glm::vec3(0.7F),
                                    .sun_direction = {0.55F, -0.7F, -0.45F},
                                    .shadows = true}};
  require(renderer.draw_shadows(world, frame_from_sun(world, view.lighting.sun_direction)));
  require(renderer.draw(world, camera, view));
  Image image = canvas.read();
  for (std::size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
  write_file(options.output, options.simulation.file,
             [&](std::ostream& out) { write_png(image, out); });
}

}  // namespace mote::tools
