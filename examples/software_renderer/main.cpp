// A renderer that is not render_gl. It walks a frame's header blocks, as one for Vulkan or Metal
// would, and needs only the public headers. What it cannot draw, it says on standard error.
//
//     mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z [R G B A] >picture.ppm
//
// The last four are a tint.
#include <cstring>
#include <fstream>
#include <glm/gtc/packing.hpp>
#include <iostream>
#include <mote/builtin_images.hpp>
#include <mote/world.hpp>
#include <set>

#include "rasterizer.hpp"

namespace {

glm::vec3 vec(const std::array<float, 3>& floats) { return glm::make_vec3(floats.data()); }

glm::vec4 color_of(const mote::Paint& paint) {
  return glm::unpackHalf(glm::make_vec4(paint.color.data()));
}

template <class Record>
Record read(std::span<const std::byte> bytes, std::size_t offset) {
  Record record;
  std::memcpy(&record, &bytes[offset], sizeof record);
  return record;
}

// Says it once.
void cannot(const std::string& what) {
  static std::set<std::string> told;
  if (told.insert(what).second) std::cerr << "This renderer cannot " << what << ".\n";
}

struct Renderer {
  const mote::Frame& frame;
  mote::FrameMemory memory;
  std::vector<Image> images;
  Rasterizer gpu;

  [[nodiscard]] Shaders shaders(const mote::HeaderBlock& block, const mote::Paint& paint) const {
    const Shaders own = {frame, images, block, paint};
    if (paint.lit != 0) cannot("light particles; they are drawn unlit");
    if (own.material().softness != 0) cannot("soften edges; they are hard");
    if (own.material().blend == mote::Blend::Custom)
      cannot("use other blend factors; it blends by alpha");
    return own;
  }

  // A corner that has the values which end at this byte.
  [[nodiscard]] Corner with_values(const mote::HeaderBlock& block, std::size_t end) const {
    Corner corner;
    std::memcpy(corner.values.data(), memory.vertices.data() + end - sizeof(float) * block.values,
                sizeof(float) * block.values);
    return corner;
  }

  void quad(Corner middle, glm::vec3 right, glm::vec3 up, const Shaders& with) {
    middle.normal = glm::cross(right, up);
    const auto corner = [&](float x, float y) {
      Corner own = middle;
      own.position += right * x + up * y;
      own.uv = {0.5F + x / 2, 0.5F - y / 2};
      return own;
    };
    gpu.triangle({corner(-1, -1), corner(1, -1), corner(1, 1)}, with);
    gpu.triangle({corner(-1, -1), corner(1, 1), corner(-1, 1)}, with);
  }

  void mesh(const mote::HeaderBlock& block, const Corner& middle, const glm::mat3& axes,
            const Shaders& with) {
    const std::size_t colors = block.mesh_offset + block.mesh_vertices * sizeof(mote::MeshVertex);
    const auto corner = [&](std::size_t i) {
      const auto vertex =
          read<mote::MeshVertex>(memory.vertices, block.mesh_offset + i * sizeof(mote::MeshVertex));
      Corner own = middle;
      own.position += axes * vec(vertex.position);
      own.normal = vec(vertex.normal) * glm::inverse(axes);
      own.uv = glm::make_vec2(vertex.uv.data());
      if (block.mesh_colored)
        own.vertex_color = read<glm::vec4>(memory.vertices, colors + i * sizeof(glm::vec4));
      return own;
    };
    if (block.hides_itself) cannot("seek a concave mesh's nearest surface; its far parts may show");
    const std::size_t second = glm::determinant(axes) < 0 ? 2 : 1;  // a mirror turns triangles over
    for (const Side side : {Side::Back, Side::Front}) {
      if (side == Side::Back && !block.two_sided) continue;
      for (std::size_t i = 0; i < block.mesh_vertices; i += 3)
        gpu.triangle({corner(i), corner(i + second), corner(i + 3 - second)}, with, side);
    }
  }

  void segment(const mote::HeaderBlock& block, const mote::StripRecord& record) {
    const auto vertex = [&](std::size_t i) {
      return read<mote::StripVertex>(memory.vertices, record.indices[i] * block.vertex_stride());
    };
    const auto corner = [&](std::size_t i) {
      const auto [position, uv, weight, paint, stretch, normal] = vertex(i);
      return Corner{
          .position = vec(position),
          .uv = glm::make_vec2(uv.data()),
          .color = color_of(paint),
          .normal = glm::make_vec3(normal.data()),
          .stretch = glm::unpackHalf(glm::make_vec2(stretch.data())),
          .weight = weight,
          .values = with_values(block, (record.indices[i] + 1) * block.vertex_stride()).values};
    };
    for (const std::size_t i : {0, 3})
      gpu.triangle({corner(i), corner(i + 1), corner(i + 2)}, shaders(block, vertex(i + 2).paint));
  }

  void draw_record(const mote::HeaderBlock& block, std::size_t offset) {
    if (block.kind == mote::RecordKind::Strip)
      return segment(block, read<mote::StripRecord>(memory.indices, offset));
    Corner middle = with_values(block, offset + block.record_stride());
    middle.position = read<glm::vec3>(memory.vertices, offset);
    if (block.kind == mote::RecordKind::Billboard) {
      const auto small = read<mote::BillboardRecord>(memory.vertices, offset);
      const glm::mat3 axes =
          glm::transpose(frame.axes()) * frame.camera().orientation * (small.size / 2);
      middle.color = glm::vec4(glm::make_vec4(small.color.data())) / 255.0F;
      return quad(middle, axes[0], axes[1], shaders(block, {.material = block.material}));
    }
    if (block.kind == mote::RecordKind::Quad) {
      const auto own = read<mote::QuadRecord>(memory.vertices, offset);
      middle.color = color_of(own.paint);
      return quad(middle, vec(own.right), vec(own.up), shaders(block, own.paint));
    }
    const auto own =
        read<mote::MeshRecord>(memory.vertices, offset);  // a decal's is laid out alike
    const glm::mat3 axes = glm::make_mat3(own.axes.data());
    middle.color = color_of(own.paint);
    if (block.kind == mote::RecordKind::Mesh)
      return mesh(block, middle, axes, shaders(block, own.paint));
    quad(middle, axes[0], axes[1],
         shaders(block, own.paint));  // there is no scene to project it on
  }

  void draw(const mote::HeaderBlock& block) {
    if (block.pass == mote::Pass::Distorting) gpu.scene = gpu.pixels;
    for (std::size_t index = 0; index < block.count; ++index)
      draw_record(block, block.offset + index * block.record_stride());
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
  if (argc != 6 && argc != 10)
    return std::cerr
               << "Usage: mote_software_renderer EFFECT.mote SECONDS EYE_X EYE_Y EYE_Z [R G B A]\n",
           2;
  mote::World world;
  std::ifstream file(argv[1], std::ios::binary);
  const auto effect = world.load(std::string(std::istreambuf_iterator<char>(file), {}));
  if (!effect) return 1;
  mote::PlayOptions options;
  for (int part = 6; part < argc; ++part) options.tint[part - 6] = std::strtof(argv[part], nullptr);
  if (!world.play(*effect, options)) return 1;
  for (long step = std::lround(60 * std::atof(argv[2])); step > 0; --step) world.update(1.0 / 60);

  std::vector<std::byte> vertices(16 << 20);
  std::vector<std::byte> indices(4 << 20);
  mote::Frame frame;
  const glm::dvec3 eye = {std::atof(argv[3]), std::atof(argv[4]), std::atof(argv[5])};
  world.build(mote::Camera::look_at(eye, {eye.x, eye.y, 0}, {}), {vertices, indices}, frame);

  Renderer renderer = {frame, {vertices, indices}};
  for (const mote::FrameTexture& texture : frame.textures())
    renderer.images.push_back(find_image(world, *effect, texture));
  for (const mote::HeaderBlock* block = frame.first(); block != nullptr; block = block->next)
    renderer.draw(*block);

  std::cout << "P6\n" << kSide << ' ' << kSide << "\n255\n";
  for (const glm::vec3& color : renderer.gpu.pixels) {
    const glm::u8vec3 bytes = color * 255.0F + 0.5F;
    std::cout << bytes.r << bytes.g << bytes.b;
  }
}
