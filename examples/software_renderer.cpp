// A renderer that is not render_gl. It walks a frame's header blocks, as one for Vulkan or Metal
// would, and paints their triangles in software. It leaves out light, softness and cross-fading.
//
//     mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z >picture.ppm
#include <fstream>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <iostream>
#include <mote/builtin_images.hpp>
#include <mote/world.hpp>

namespace {

constexpr int kSide = 256;  // pixels

struct Corner {
  glm::vec3 position;
  glm::vec2 uv;  // in the tile
  glm::vec4 color;
};

template <std::size_t Size>
glm::vec3 vec(const std::array<float, Size>& floats, int index = 0) {
  return glm::make_vec3(&floats[3 * index]);
}

glm::vec4 color_of(const mote::Paint& paint) {
  return glm::unpackHalf(glm::make_vec4(paint.color.data()));
}

struct Renderer {
  const mote::Frame& frame;
  mote::FrameMemory memory;
  std::vector<mote::TextureImage> images;  // for the frame's list
  std::vector<glm::vec3> pixels = std::vector(kSide * kSide, glm::vec3(0));

  [[nodiscard]] glm::vec4 texel(const mote::Material& material, int tile, glm::vec2 uv) const {
    const auto& [corners, columns, rows] = material.region;
    const glm::vec2 at =
        (glm::vec2(tile % columns, tile / columns) + glm::fract(uv)) / glm::vec2(columns, rows);
    const glm::vec4 column =
        glm::mix(glm::make_vec4(&corners[0]),
                 glm::vec4(corners[6], corners[7], corners[4], corners[5]), at.x);
    const auto& [side, bytes] = images[material.texture];
    const glm::ivec2 place = glm::clamp(
        glm::ivec2(glm::mix(glm::vec2(column), {column.z, column.w}, at.y) * glm::vec2(side, side)),
        0, side - 1);
    return glm::vec4(glm::make_vec4(&bytes[4 * (place.y * side + place.x)])) / 255.0F;
  }

  // These three blends share one function, so this need not read the block's.
  static glm::vec3 blend(mote::Blend kind, glm::vec4 color, glm::vec4 texel, glm::vec3 behind) {
    const float alpha = color.a * texel.a;
    const glm::vec3 light =
        glm::vec3(color * texel) * (kind == mote::Blend::Premultiplied ? texel.a : alpha);
    return glm::min(light + behind * (kind == mote::Blend::Additive ? 1 : 1 - alpha), 1.0F);
  }

  void triangle(const std::array<Corner, 3>& corners, int material_index, int tile,
                bool two_sided = true) {
    const mote::Material& material = frame.materials()[material_index];
    glm::mat3 clip;  // x, y and w of each corner
    for (int i = 0; i < 3; ++i) {
      const glm::vec4 point =
          frame.camera().projection *
          glm::vec4(frame.axes() * corners[i].position * frame.camera().orientation, 1);
      clip[i] = {point.x, point.y, point.w};
    }
    if (glm::min(clip[0].z, glm::min(clip[1].z, clip[2].z)) <= 0 ||
        (!two_sided && glm::determinant(clip) < 0))
      return;
    const auto pixel = [&](int i) {
      return glm::ivec2(
          glm::clamp((glm::vec2(clip[i]) / clip[i].z + 1.0F) * (kSide / 2.0F), 0.0F, kSide - 1.0F));
    };
    const glm::ivec2 low = glm::min(pixel(0), glm::min(pixel(1), pixel(2)));
    const glm::ivec2 high = glm::max(pixel(0), glm::max(pixel(1), pixel(2)));
    const glm::mat3 to_weights = glm::inverse(clip);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        glm::vec3 weights =
            to_weights *
            glm::vec3((glm::vec2(x, y) + glm::vec2(0.5F, 0.501F)) / (kSide / 2.0F) - 1.0F, 1);
        if (!glm::all(glm::greaterThan(weights, glm::vec3(0)))) continue;
        weights /= weights.x + weights.y + weights.z;
        const auto mixed = [&](auto field) {
          return corners[0].*field * weights.x + corners[1].*field * weights.y +
                 corners[2].*field * weights.z;
        };
        glm::vec3& target = pixels[(kSide - 1 - y) * kSide + x];
        target = blend(material.blend, mixed(&Corner::color),
                       texel(material, tile, mixed(&Corner::uv)), target);
      }
    }
  }

  void quad(glm::vec3 center, glm::vec3 right, glm::vec3 up, glm::vec4 color, int material,
            int tile) {
    const auto corner = [&](float x, float y) {
      return Corner{center + right * x + up * y, {0.5F + x / 2, 0.5F - y / 2}, color};
    };
    triangle({corner(-1, -1), corner(1, -1), corner(1, 1)}, material, tile);
    triangle({corner(-1, -1), corner(1, 1), corner(-1, 1)}, material, tile);
  }

  template <class Record>
  static std::span<const Record> records(std::span<std::byte> bytes, std::size_t offset,
                                         std::size_t count) {
    return {reinterpret_cast<const Record*>(bytes.data() + offset), count};
  }

  void draw(const mote::HeaderBlock& block) {
    if (block.kind == mote::RecordKind::Billboard) {
      const glm::mat3 halves = glm::transpose(frame.axes()) * frame.camera().orientation / 2.0F;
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
          triangle({corner(i), corner(i + 1), corner(i + 2)}, mesh.paint.material, mesh.paint.tile,
                   block.two_sided);
      }
    } else {
      const auto* vertices = reinterpret_cast<const mote::StripVertex*>(memory.vertices.data());
      const auto corner = [&](std::uint32_t i) {
        return Corner{vec(vertices[i].position), glm::make_vec2(vertices[i].uv.data()),
                      color_of(vertices[i].paint) * glm::vec4(1, 1, 1, vertices[i].weight)};
      };
      for (const auto& [i, j, k] :
           records<std::array<std::uint32_t, 3>>(memory.indices, block.offset, 2 * block.count))
        triangle({corner(i), corner(j), corner(k)}, vertices[k].paint.material,
                 vertices[k].paint.tile);
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6)
    return std::cerr << "Usage: mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z\n", 2;
  mote::World world({.log = {[](void*, const char* line) { std::cerr << line << '\n'; }}});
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

  Renderer renderer = {frame, {vertices, indices}};
  for (const mote::FrameTexture& texture : frame.textures())
    renderer.images.push_back(mote::builtin_image(texture.name));
  for (const mote::HeaderBlock* block = frame.first(); block != nullptr; block = block->next)
    renderer.draw(*block);

  std::cout << "P6\n" << kSide << ' ' << kSide << "\n255\n";
  for (const glm::vec3& color : renderer.pixels) {
    const glm::u8vec3 bytes = color * 255.0F + 0.5F;
    std::cout << bytes.r << bytes.g << bytes.b;
  }
}
