// A renderer that is not render_gl. It walks a frame's header blocks, as one for Vulkan or Metal
// would, and needs only the public headers.
//
//     mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z >picture.ppm
#include <fstream>
#include <glm/gtc/packing.hpp>
#include <iostream>
#include <mote/builtin_images.hpp>
#include <mote/world.hpp>

#include "rasterizer.hpp"

namespace {

glm::vec3 vec(const std::array<float, 3>& floats) { return glm::make_vec3(floats.data()); }

glm::vec4 color_of(const mote::Paint& paint) {
  return glm::unpackHalf(glm::make_vec4(paint.color.data()));
}

struct Renderer {
  Rasterizer& gpu;
  mote::FrameMemory memory;

  void quad(glm::vec3 center, glm::vec3 right, glm::vec3 up, glm::vec4 color, int material,
            int tile) {
    const auto corner = [&](float x, float y) {
      return Corner{center + right * x + up * y, {0.5F + x / 2, 0.5F - y / 2}, color};
    };
    gpu.triangle({corner(-1, -1), corner(1, -1), corner(1, 1)}, material, tile);
    gpu.triangle({corner(-1, -1), corner(1, 1), corner(-1, 1)}, material, tile);
  }

  template <class Record>
  static std::span<const Record> records(std::span<std::byte> bytes, std::size_t offset,
                                         std::size_t count) {
    return {reinterpret_cast<const Record*>(bytes.data() + offset), count};
  }

  void draw(const mote::HeaderBlock& block) {
    if (block.kind == mote::RecordKind::Billboard) {
      const glm::mat3 halves =
          glm::transpose(gpu.frame.axes()) * gpu.frame.camera().orientation / 2.0F;
      for (const auto& [position, size, color] :
           records<mote::BillboardRecord>(memory.vertices, block.offset, block.count))
        quad(vec(position), halves[0] * size, halves[1] * size,
             glm::vec4(glm::make_vec4(color.data())) / 255.0F, block.material, 0);
    } else if (block.kind == mote::RecordKind::Quad) {
      for (const auto& [center, right, up, paint] :
           records<mote::QuadRecord>(memory.vertices, block.offset, block.count))
        quad(vec(center), vec(right), vec(up), color_of(paint), paint.material, paint.tile);
    } else if (block.kind == mote::RecordKind::Mesh) {
      const auto vertices =
          records<mote::MeshVertex>(memory.vertices, block.mesh_offset, block.mesh_vertices);
      for (const mote::MeshRecord& mesh :
           records<mote::MeshRecord>(memory.vertices, block.offset, block.count)) {
        const auto corner = [&](std::size_t i) {
          return Corner{
              vec(mesh.position) + glm::make_mat3(mesh.axes.data()) * vec(vertices[i].position),
              glm::make_vec2(vertices[i].uv.data()), color_of(mesh.paint)};
        };
        for (std::size_t i = 0; i < vertices.size(); i += 3)
          gpu.triangle({corner(i), corner(i + 1), corner(i + 2)}, mesh.paint.material,
                       mesh.paint.tile, block.two_sided);
      }
    } else {
      const auto* vertices = reinterpret_cast<const mote::StripVertex*>(memory.vertices.data());
      const auto corner = [&](std::uint32_t i) {
        return Corner{vec(vertices[i].position), glm::make_vec2(vertices[i].uv.data()),
                      color_of(vertices[i].paint) * glm::vec4(1, 1, 1, vertices[i].weight)};
      };
      for (const auto& [i, j, k] :
           records<std::array<std::uint32_t, 3>>(memory.indices, block.offset, 2 * block.count))
        gpu.triangle({corner(i), corner(j), corner(k)}, vertices[k].paint.material,
                     vertices[k].paint.tile);
    }
  }
};

// One that is packed in the effect, or else a built-in one.
Image find_image(const mote::World& world, mote::EffectId effect,
                 const mote::FrameTexture& wanted) {
  for (std::uint32_t i = 0; const auto texture = world.texture_info(effect, i); ++i) {
    if (texture->image == wanted.image && !texture->pixels.empty())
      return {{texture->width, texture->height}, {texture->pixels.begin(), texture->pixels.end()}};
  }
  mote::TextureImage painted = mote::builtin_image(wanted.name);
  return {glm::ivec2(painted.side), std::move(painted.pixels)};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6)
    return std::cerr << "Usage: mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z\n", 2;
  mote::World world;
  std::ifstream file(argv[1], std::ios::binary);
  const auto effect = world.load(std::string(std::istreambuf_iterator<char>(file), {}));
  if (!effect) return 1;
  world.play(*effect);
  for (long step = std::lround(60 * std::atof(argv[2])); step > 0; --step) world.update(1.0 / 60);

  std::vector<std::byte> vertices(16 << 20);
  std::vector<std::byte> indices(4 << 20);
  mote::Frame frame;
  const glm::dvec3 eye = {std::atof(argv[3]), std::atof(argv[4]), std::atof(argv[5])};
  world.build(mote::Camera::look_at(eye, {eye.x, eye.y, 0}, {}), {vertices, indices}, frame);

  Rasterizer gpu = {frame};
  Renderer renderer = {gpu, {vertices, indices}};
  for (const mote::FrameTexture& texture : frame.textures())
    gpu.images.push_back(find_image(world, *effect, texture));
  for (const mote::HeaderBlock* block = frame.first(); block != nullptr; block = block->next)
    renderer.draw(*block);

  std::cout << "P6\n" << kSide << ' ' << kSide << "\n255\n";
  for (const glm::vec3& color : gpu.pixels) {
    const glm::u8vec3 bytes = color * 255.0F + 0.5F;
    std::cout << bytes.r << bytes.g << bytes.b;
  }
}
