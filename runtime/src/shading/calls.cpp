#include <cstring>

#include "mote/shading.hpp"
#include "runtime/src/shading/blend_traits.hpp"

namespace mote::shading {
namespace {

// The numbers here are the shaders'.
constexpr std::uint32_t kMeshLocation = 6;
constexpr int kIsUnweighted = 32;
constexpr int kInTurn = 0, kFront = 1, kBoth = 3;       // a mesh's sides
constexpr int kFinding = 1, kBehind = 2, kNearest = 3;  // its surfaces

void add_input(VertexLayout& layout, std::size_t location, std::uint32_t stream, std::size_t offset,
               VertexFormat format) {
  layout.storage[layout.count++] = {static_cast<std::uint32_t>(location), stream,
                                    static_cast<std::uint32_t>(offset), format};
}

// After the position and the Paint come as many groups of three floats as lie between them.
void add_record_inputs(VertexLayout& layout, RecordKind kind) {
  using F = VertexFormat;
  static_assert(offsetof(DecalRecord, paint) == offsetof(MeshRecord, paint));
  const auto add = [&](std::size_t offset, F format) {
    add_input(layout, layout.count, 0, offset, format);
  };
  if (kind == RecordKind::Billboard) {
    add(0, F::Float4);
    return add(offsetof(BillboardRecord, color), F::Unorm8x4);
  }
  const std::size_t paint = kind == RecordKind::Quad    ? offsetof(QuadRecord, paint)
                            : kind == RecordKind::Strip ? offsetof(StripVertex, paint)
                                                        : offsetof(MeshRecord, paint);
  add(0, F::Float3);
  add(paint, F::Half4);
  add(paint + offsetof(Paint, material), F::Uint16x4);
  for (std::size_t offset = 12; offset < paint; offset += 12) add(offset, F::Float3);
  if (kind != RecordKind::Strip) return;
  add(offsetof(StripVertex, stretch), F::Half2);
  add(offsetof(StripVertex, normal), F::Snorm8x4);
}

// What a factor is in the alpha channel, by a name that Direct3D allows there.
BlendFactor for_alpha(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::SrcColor: return BlendFactor::SrcAlpha;
    case BlendFactor::OneMinusSrcColor: return BlendFactor::OneMinusSrcAlpha;
    case BlendFactor::DstColor: return BlendFactor::DstAlpha;
    case BlendFactor::OneMinusDstColor: return BlendFactor::OneMinusDstAlpha;
    default: return factor;
  }
}

DepthTest test_of(const ViewPlan& view) {
  return view.reversed_depth ? DepthTest::GreaterOrEqual : DepthTest::LessOrEqual;
}

PipelineState state_for(const ViewPlan& view, const HeaderBlock& block) {
  using F = BlendFactor;
  if (view.draws_shadows) return {F::Zero, F::OneMinusSrcColor, F::Zero, F::OneMinusSrcAlpha};
  const BlendFunction& blend = block.blend;
  // Darkening or bending what is behind does not change how opaque it is.
  const bool keeps_alpha = (blend.source == F::Zero && blend.destination == F::OneMinusSrcColor) ||
                           (blend.source == F::DstColor && blend.destination == F::Zero) ||
                           block.pass == Pass::Distorting;
  const bool tests = view.depth_test && blend.tests_depth;
  const bool is_solid = block.pass == Pass::Opaque && block.kind != RecordKind::Decal;
  // A record may mirror its mesh, so the shader leaves out the sides that are not wanted. Where
  // both are blended, each record is two instances: its far sides, and then its near ones.
  const bool in_turn =
      block.kind == RecordKind::Mesh && block.two_sided && block.pass != Pass::Opaque;
  return {.source = blend.source,
          .destination = blend.destination,
          .alpha_source = keeps_alpha ? F::Zero : for_alpha(blend.source),
          .alpha_destination = keeps_alpha ? F::One : for_alpha(blend.destination),
          .subtracts = blend.subtracts,
          .depth_test = tests ? test_of(view) : DepthTest::Off,
          .writes_depth = tests && (is_solid || blend.writes_depth),
          .instances_per_record = static_cast<std::uint8_t>(in_turn ? 2 : 1)};
}

CallConstants constants_for(const ViewPlan& view, const HeaderBlock& block, bool in_turn) {
  const BlendTraits traits = traits_of(block.blend);
  const int sides = block.two_sided ? kBoth : kFront;
  return {
      .custom = {traits.neutral_color, traits.neutral_alpha, static_cast<int>(traits.fading),
                 static_cast<int>(traits.fogging)},
      .mesh_modes = {in_turn ? kInTurn : sides, int{block.mesh_colored} + 2 * int{view.mirrored}},
      .peeling = {0, view.reversed_depth ? -1 : 1},
      .exposure = gives_light(block) ? view.exposure : 1,
      .block_material = block.material,
      .fades_color = block.blend.source != BlendFactor::SrcAlpha,
      .writes_depth = block.blend.writes_depth};
}

void set_geometry(DrawCall& call, const ViewPlan& view, const HeaderBlock& block) {
  const auto count = static_cast<std::uint32_t>(block.count);
  if (block.kind == RecordKind::Strip) {
    call.index_offset = block.offset;
    call.vertices = 6 * count;
    return;
  }
  call.offsets[0] = block.offset;
  call.instances = count * call.state.instances_per_record;
  call.vertices = 4;
  if (block.kind == RecordKind::Decal) call.vertices = view.constants.has_depth != 0 ? 36 : 6;
  if (block.kind != RecordKind::Mesh) return;
  call.vertices = block.mesh_vertices;
  call.offsets[1] = call.offsets[2] = block.mesh_offset;
  // With no colours it reads the vertices, and the shader ignores them.
  if (block.mesh_colored) call.offsets[2] += block.mesh_vertices * sizeof(MeshVertex);
}

}  // namespace

ShaderKey shader_key(const Frame& frame, const HeaderBlock& block) {
  return {block.kind, block.program == kNoProgram ? 0 : frame.programs()[block.program].id,
          block.kind != RecordKind::Billboard && block.texture_count > block.program_textures + 1};
}

std::array<char, 32> shader_name(const ShaderKey& key) {
  constexpr std::array<std::string_view, 5> kKinds = {"billboard", "quad", "mesh", "strip",
                                                      "decal"};
  std::array<char, 32> name{};
  const std::string_view kind = kKinds[static_cast<std::size_t>(key.kind)];
  char* end = name.data() + kind.copy(name.data(), kind.size());
  if (key.program != 0) {
    *end++ = '_';
    for (int shift = 60; shift >= 0; shift -= 4)
      *end++ = "0123456789abcdef"[key.program >> shift & 15];
  }
  if (key.many_images) std::string_view("_many").copy(end, 5);
  return name;
}

VertexLayout vertex_layout(const HeaderBlock& block) {
  const bool is_strip = block.kind == RecordKind::Strip;
  const std::size_t stride = is_strip ? block.vertex_stride() : block.record_stride();
  VertexLayout layout = {
      .strides = {static_cast<std::uint32_t>(stride)},
      .instanced = !is_strip,
      .triangle_strip = block.kind == RecordKind::Billboard || block.kind == RecordKind::Quad};
  add_record_inputs(layout, block.kind);
  if (block.kind == RecordKind::Mesh) {
    layout.strides = {layout.strides[0], sizeof(MeshVertex), 4 * sizeof(float)};
    add_input(layout, kMeshLocation, 1, 0, VertexFormat::Float3);
    add_input(layout, kMeshLocation + 1, 1, offsetof(MeshVertex, normal), VertexFormat::Float3);
    add_input(layout, kMeshLocation + 2, 1, offsetof(MeshVertex, uv), VertexFormat::Float2);
    add_input(layout, kMeshLocation + 3, 2, 0, VertexFormat::Float4);
  }
  for (std::size_t done = 0; done < block.values; done += 4) {
    const std::size_t left = block.values - done;
    add_input(layout, kValuesLocation + done / 4, 0, stride - sizeof(float) * left,
              left >= 4 ? VertexFormat::Float4 : static_cast<VertexFormat>(left - 1));
  }
  return layout;
}

// The depth test finds the nearest surface of an opaque mesh, if there is one.
bool seeks_nearest(const ViewPlan& view, const HeaderBlock& block) {
  const bool is_untested =
      !view.depth_test && block.kind == RecordKind::Mesh && block.pass == Pass::Opaque;
  return !view.draws_shadows && (block.hides_itself || is_untested);
}

DrawCalls plan_calls(const ViewPlan& view, const Frame& frame, const HeaderBlock& block,
                     const std::array<int, kMaxBlockTextures>& image_flags) {
  DrawCall call = {.state = state_for(view, block)};
  call.constants = constants_for(view, block, call.state.instances_per_record == 2);
  call.constants.slots.fill({-1, 0, 0, 0});
  for (std::size_t i = 0; i < block.texture_count; ++i) {
    const bool unweighted = frame.textures()[block.textures[i]].unweighted;
    const int flags = unweighted ? (image_flags[i] & ~kMayFringe) | kIsUnweighted : image_flags[i];
    call.constants.slots[i] = {block.textures[i], flags, 0, 0};
  }
  set_geometry(call, view, block);

  const bool peels = seeks_nearest(view, block);
  DrawCalls calls = {{call, call, call}, peels ? 3U : 1U};
  auto& [first, second, third] = calls.storage;
  first.copies_picture = !view.draws_shadows && block.pass == Pass::Distorting;
  if (peels) {
    first.finds_nearest = first.state.writes_depth = true;
    first.state.depth_test = test_of(view);
    first.constants.peeling.x = kFinding;
    second.constants.peeling.x = kBehind;
    third.constants.peeling.x = kNearest;
  }
  return calls;
}

void copy_indices(std::span<const std::byte> from, std::byte* to) {
  std::array<std::uint32_t, 3> corners{};
  for (std::size_t at = 0; at + sizeof corners <= from.size(); at += sizeof corners) {
    std::memcpy(corners.data(), &from[at], sizeof corners);
    corners = {corners[2], corners[0], corners[1]};
    std::memcpy(to + at, corners.data(), sizeof corners);
  }
}

std::array<glm::vec4, kMaterialTexels> material_texels(const Material& material) {
  const std::array<float, 8>& uv = material.region.corners;
  const int wraps = static_cast<int>(material.wrap_u) | static_cast<int>(material.wrap_v) << 2 |
                    static_cast<int>(material.wrap_image) << 4;
  std::array<glm::vec4, kMaterialTexels> texels;
  texels.fill(glm::vec4(0));
  texels[0] = {uv[0], uv[1], uv[2], uv[3]};
  texels[1] = {uv[6], uv[7], uv[4], uv[5]};
  texels[2] = {material.region.columns, material.region.rows, 0, material.texture};
  texels[3] = {static_cast<int>(material.blend), material.filter == Filter::Nearest ? kIsSharp : 0,
               wraps, 0};
  // The settings start at the second float of the fifth texel.
  for (std::size_t at = 1; at <= kMaterialSettings.size(); ++at) {
    texels[4 + at / 4][static_cast<glm::length_t>(at % 4)] =
        material.*kMaterialSettings[at - 1].member;
  }
  texels.back() = {material.tint[0], material.tint[1], material.tint[2], material.tint[3]};
  return texels;
}

}  // namespace mote::shading
