#include "runtime/src/frame/writer.hpp"

#include <algorithm>
#include <new>

namespace mote {
namespace {

const FrameArena kNoArena;

// False if it lacks the texture and has no room for it.
bool add_texture(HeaderBlock& block, std::uint16_t texture) {
  for (std::size_t index = 0; index < block.texture_count; ++index) {
    if (block.textures[index] == texture) return true;
  }
  if (block.texture_count == kMaxBlockTextures) return false;
  block.textures[block.texture_count++] = texture;
  return true;
}

}  // namespace

HeaderBlock block_for(const DrawItem& item) {
  const DrawPlan& plan = *item.plan;
  return {.kind = item.kind,
          .blend = plan.function,
          .textures = {plan.texture},
          .texture_count = 1,
          .material = item.kind == RecordKind::Billboard ? plan.material : std::uint16_t{0},
          .mesh_offset = plan.mesh_offset,
          .mesh_vertices = static_cast<std::uint32_t>(plan.mesh.size() / sizeof(MeshVertex)),
          .two_sided = plan.two_sided};
}

bool join_block(HeaderBlock& block, const HeaderBlock& more) {
  if (block.kind != more.kind || block.material != more.material || block.blend != more.blend ||
      block.mesh_offset != more.mesh_offset || block.mesh_vertices != more.mesh_vertices ||
      block.two_sided != more.two_sided) {
    return false;
  }
  const std::uint8_t count = block.texture_count;
  for (const std::uint16_t texture : std::span(more.textures).first(more.texture_count)) {
    if (add_texture(block, texture)) continue;
    block.texture_count = count;
    return false;
  }
  return true;
}

bool join_block(HeaderBlock& block, const DrawItem& more) {
  const DrawPlan& plan = *more.plan;
  if (more.kind == RecordKind::Mesh) return join_block(block, block_for(more));
  return block.kind == more.kind && block.blend == plan.function &&
         block.two_sided == plan.two_sided &&
         (more.kind != RecordKind::Billboard || block.material == plan.material) &&
         add_texture(block, plan.texture);
}

FrameWriter::FrameWriter(Frame& frame, const Camera& camera, const Axes& axes,
                         const FrameMemory& memory)
    : frame_(frame),
      arena_(frame.arena_ != nullptr ? *frame.arena_ : kNoArena),
      memory_(memory),
      units_(static_cast<float>(axes.units_per_meter)) {
  frame.axes_ = axes.from_y_up();
  frame.first_ = nullptr;
  frame.materials_ = {};
  frame.textures_ = {};
  frame.lights_ = {};
  frame.camera_ = camera;
  frame.depths_ = {0, 0};
  frame.report_ = {};
}

bool FrameWriter::list_materials(DrawPlan& plan) {
  const std::span<const Material> own = plan.look->materials;
  std::span<FrameTexture>& textures = frame_.textures_;
  plan.texture = static_cast<std::uint16_t>(
      std::ranges::find(textures, plan.texture_id, &FrameTexture::id) - textures.begin());
  const auto textured = [&](Material material) {
    material.texture = plan.texture;
    for (const MaterialSetting& setting : kMaterialSettings) {
      if (setting.unit == "m") material.*setting.member *= units_;
    }
    return material;
  };
  std::span<Material>& listed = frame_.materials_;
  const auto same =
      std::search(listed.begin(), listed.end(), own.begin(), own.end(),
                  [&](const Material& a, const Material& b) { return a == textured(b); });
  plan.material = static_cast<std::uint16_t>(same - listed.begin());
  if (same != listed.end()) return true;
  if (own.size() > arena_.materials.size() - listed.size()) return false;
  listed = arena_.materials.first(listed.size() + own.size());
  std::ranges::transform(own, listed.begin() + plan.material, textured);
  if (plan.texture < textures.size()) return true;

  std::string_view name = plan.look->texture;
  name.remove_prefix(name.size() - std::min(name.size(), kTextureNameBytes));
  char* copy = arena_.texture_names[plan.texture].data();
  textures = arena_.textures.first(textures.size() + 1);
  textures.back() = {plan.texture_id, {copy, name.copy(copy, name.size())}};
  return true;
}

void FrameWriter::add_light(PointLight light) {
  const glm::vec3 position =
      frame_.axes_ * glm::vec3(light.position[0], light.position[1], light.position[2]);
  light.position = {position.x, position.y, position.z};
  frame_.lights_ = arena_.lights.first(frame_.lights_.size() + 1);
  frame_.lights_.back() = light;
}

std::span<std::byte> FrameWriter::reserve_vertices(std::size_t bytes) {
  std::size_t& used = report().vertex_bytes;
  return memory_.vertices.subspan(std::exchange(used, used + bytes), bytes);
}

std::span<std::byte> FrameWriter::open(const HeaderBlock& wanted, std::uint64_t records) {
  FrameReport& report = frame_.report_;
  const bool indexed = wanted.kind == RecordKind::Strip;
  const std::size_t used = indexed ? report.index_bytes : report.vertex_bytes;
  HeaderBlock* latest = report.blocks == 0 ? nullptr : &arena_.blocks[report.blocks - 1];
  if (latest == nullptr || !join_block(*latest, wanted)) {
    if (report.blocks == arena_.blocks.size()) {
      report.skipped += records;
      return {};
    }
    auto* block = new (&arena_.blocks[report.blocks++]) HeaderBlock(wanted);
    block->offset = used;
    (latest != nullptr ? latest->next : frame_.first_) = block;
  }
  return extend(records);
}

std::span<std::byte> FrameWriter::open(const DrawItem& item, std::uint64_t records) {
  const std::size_t blocks = frame_.report_.blocks;
  return blocks != 0 && join_block(arena_.blocks[blocks - 1], item)
             ? extend(records)
             : open(block_for(item), records);
}

std::span<std::byte> FrameWriter::extend(std::uint64_t records) const {
  const FrameReport& report = frame_.report_;
  const RecordKind kind = arena_.blocks[report.blocks - 1].kind;
  const std::size_t bytes = static_cast<std::size_t>(records) * record_bytes(kind);
  return kind == RecordKind::Strip ? memory_.indices.subspan(report.index_bytes, bytes)
                                   : memory_.vertices.subspan(report.vertex_bytes, bytes);
}

void FrameWriter::commit(std::size_t records) {
  FrameReport& report = frame_.report_;
  HeaderBlock& block = arena_.blocks[report.blocks - 1];
  if (block.count + records == 0) {
    --report.blocks;
    (report.blocks != 0 ? arena_.blocks[report.blocks - 1].next : frame_.first_) = nullptr;
  }
  block.count += records;
  report.drawn += records;
  (block.kind == RecordKind::Strip ? report.index_bytes : report.vertex_bytes) +=
      records * record_bytes(block.kind);
}

}  // namespace mote
