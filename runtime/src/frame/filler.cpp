#include "runtime/src/frame/filler.hpp"

#include <hwy/cache_control.h>

#include "vm/src/strip_writer.hpp"

namespace mote {
namespace {

// Particles, and what a part costs besides its own.
constexpr std::uint64_t kJobSize = 8192;
constexpr std::uint64_t kPartCost = 128;

// A smaller frame is written quicker through the caches.
constexpr std::uint64_t kWorthStreaming = 1 << 20;

}  // namespace

void Filler::begin(std::span<std::byte> strip_vertices, std::uint64_t frame_bytes) {
  strip_vertices_ = strip_vertices;
  streams_ = frame_bytes >= kWorthStreaming;
}

std::size_t Filler::fill(const Layer& layer, const FillRange& range) {
  // Only its draw stream can tell how many records a strip has.
  if (layer.kind == RecordKind::Strip) {
    const auto vertices =
        static_cast<std::size_t>(layer.particles.count * layer.plan->vertices_each);
    const std::size_t records =
        run(world_.workers.first(), {&layer, layer.particles, range},
            strip_vertices_.subspan(strip_vertices_used_ * sizeof(StripVertex),
                                    vertices * sizeof(StripVertex)));
    strip_vertices_used_ += vertices;
    return records;
  }
  const std::size_t bytes = record_bytes(layer.kind);
  Part rest = {&layer, layer.particles, range};
  while (rest.particles.count != 0) {
    if (part_count_ == parts_.size()) finish();
    Part& part = parts_[part_count_++] = rest;
    if (world_.workers.all().size() == 1 || rest.particles.count < 2 * kJobSize) break;
    std::size_t count = 0;
    while (count < kJobSize) {
      const vm::Page& page = *world_.pools.get<vm::Page>(rest.particles.page);
      count += page.count;
      rest.particles.page = page.next;
    }
    part.particles.count = count;
    rest.particles.count -= count;
    rest.range.records = rest.range.records.subspan(count * bytes);
    if (range.keys != nullptr) rest.range.keys += count;
  }
  return static_cast<std::size_t>(layer.particles.count);
}

void Filler::finish() {
  std::array<std::size_t, std::tuple_size_v<decltype(parts_)> + 1> starts;
  std::size_t jobs = 0;
  std::uint64_t size = kJobSize;
  for (std::size_t part = 0; part < part_count_;
       size += parts_[part++].particles.count + kPartCost) {
    if (size < kJobSize || (jobs != 0 && world_.workers.all().size() == 1)) continue;
    starts[jobs++] = part;
    size = 0;
  }
  starts[jobs] = std::exchange(part_count_, 0);
  world_.workers.share(jobs, [&](Worker& worker, std::size_t job) {
    for (std::span<const Part> coming(&parts_[starts[job]], starts[job + 1] - starts[job]);
         !coming.empty(); coming = coming.subspan(1)) {
      prefetch(coming);
      run(worker, coming[0], {});
    }
    if (streams_) hwy::FlushStream();
  });
}

void Filler::prefetch(std::span<const Part> coming) const {
  if (coming.size() <= 2) return;
  const vm::Pools& pools = world_.pools;
  vm::prefetch_far(coming[2].particles.instance, vm::kInstanceHeaderBytes);
  vm::prefetch_far(coming[2].particles.emitter, vm::kEmitterHeaderBytes + vm::kCacheLine);
  vm::prefetch_far(pools.get<vm::Page>(coming[2].particles.page), 1);
  const DrawnParticles& next = coming[1].particles;
  const vm::Rows rows = vm::page_rows(pools, *pools.get<vm::Page>(next.page));
  if (rows.stride > 2 * kPartCost) return;  // a large page is fetched as it is drawn
  for (const vm::ChannelRun run :
       world_.effect_of(*next.instance).program.emitters[next.emitter->index].drawn_channels) {
    vm::prefetch_far(rows.row(run.first), sizeof(float) * rows.stride * run.count);
  }
  vm::prefetch_far(coming[1].range.records.data(),
                   static_cast<std::size_t>(std::min<std::uint64_t>(next.count, rows.stride)) *
                       record_bytes(coming[1].layer->kind));
}

std::size_t Filler::run(Worker& worker, const Part& part,
                        std::span<std::byte> strip_vertices) const {
  const Layer& layer = *part.layer;
  const FillRange& range = part.range;
  const std::size_t bytes = record_bytes(layer.kind);
  vm::RangeWriter records(range.records);
  const std::size_t key_count =
      range.keys != nullptr
          ? static_cast<std::size_t>(part.particles.count * layer.plan->records_each)
          : 0;
  vm::KeyWriter keys = {vm::RangeWriter(std::as_writable_bytes(std::span(range.keys, key_count))),
                        range.depths.nearest, range.depths.farthest};
  vm::DrawTarget target = {.streams = streams_ && range.keys == nullptr,
                           .op = layer.plan->op,
                           .view = view_,
                           .kind = layer.kind,
                           .material = layer.plan->material,
                           .records = &records,
                           .keys = range.keys != nullptr ? &keys : nullptr};
  if (layer.kind != RecordKind::Strip) {
    run_draw_stream(world_, worker, part.particles, outlook_, target);
    return 0;
  }
  vm::StripWriter strips(target, strip_vertices, static_cast<std::uint32_t>(strip_vertices_used_));
  target.strips = &strips;
  run_draw_stream(world_, worker, part.particles, outlook_, target);
  strips.end();
  return (range.records.size() - records.rest().size()) / bytes;
}

}  // namespace mote
