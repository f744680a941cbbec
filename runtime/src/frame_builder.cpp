#include "runtime/src/frame_builder.hpp"

#include <algorithm>
#include <new>

namespace mote {

Frame::Frame(const FrameSettings& settings) : settings_(settings) {
  constexpr std::size_t kMostBlocks = std::size_t{1} << 24;
  settings_.max_blocks = std::min(settings.max_blocks, kMostBlocks);
  blocks_ = static_cast<HeaderBlock*>(
      vm::allocate(settings.allocator, settings_.max_blocks * sizeof(HeaderBlock)));
  if (blocks_ == nullptr) settings_.max_blocks = 0;
}

Frame::~Frame() {
  if (blocks_ != nullptr) {
    vm::release(settings_.allocator, blocks_, settings_.max_blocks * sizeof(HeaderBlock));
  }
}

FrameBuilder::FrameBuilder(Frame& frame, const Camera& camera, std::span<std::byte> vertices)
    : frame_(frame), vertices_(vertices) {
  frame.camera_ = camera;
  frame.report_ = {};
}

// The latest block if the next range can extend it, else a new one. Null if the arena is full.
HeaderBlock* FrameBuilder::block_for(const EmitterPlan& plan) {
  FrameReport& report = frame_.report_;
  HeaderBlock* latest = report.blocks == 0 ? nullptr : &frame_.blocks_[report.blocks - 1];
  if (latest != nullptr && latest->kind == plan.kind && latest->texture == plan.texture &&
      latest->blend == plan.blend) {
    return latest;
  }
  if (report.blocks == frame_.settings_.max_blocks) return nullptr;
  auto* block = new (&frame_.blocks_[report.blocks++]) HeaderBlock{.kind = plan.kind,
                                                                   .offset = report.vertex_bytes,
                                                                   .texture = plan.texture,
                                                                   .blend = plan.blend};
  if (latest != nullptr) latest->next = block;
  return block;
}

void FrameBuilder::add_segment(WorldState& world, const EmitterPlan& plan, const Segment& segment) {
  FrameReport& report = frame_.report_;
  const std::size_t stride = record_bytes(plan.kind) * plan.records_each;  // a particle's
  const std::uint64_t live = segment.pages.live;
  const std::span<std::byte> free = vertices_.subspan(report.vertex_bytes);
  const auto reserved =
      static_cast<std::size_t>(std::min<std::uint64_t>(live, free.size() / stride));
  HeaderBlock* block = reserved == 0 ? nullptr : block_for(plan);
  std::size_t written = 0;
  if (block != nullptr) {
    vm::RangeWriter writer(free.first(reserved * stride));
    const glm::dvec3 offset = segment.anchor - frame_.camera_.position;
    world.interpreter.draw(world.pools, segment.pages, reserved,
                           {.offset = {offset.x, offset.y, offset.z},
                            .records = &writer,
                            .kind = plan.kind,
                            .records_each = plan.records_each});
    written = reserved - writer.rest().size() / stride;
    block->count += written * plan.records_each;
  }
  report.drawn += written;
  report.skipped += live - written;
  report.vertex_bytes += written * stride;
  report.bytes_needed += live * stride;
}

void FrameBuilder::add_world(WorldState& world) {
  world.for_each_live_emitter(
      [&](const Effect& effect, const Instance&, const EmitterState& emitter) {
        const EmitterPlan& plan = effect.plans[emitter.index];
        if (plan.draws) add_segment(world, plan, emitter.segment);
      });
}

}  // namespace mote
