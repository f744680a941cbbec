#include "vm/src/interpreter/strands.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <span>
#include <utility>

namespace mote::vm {
namespace {

constexpr std::uint64_t kLastStrandKey = ~std::uint64_t{0};

}  // namespace

std::uint64_t Strands::key_of(std::uint32_t lane) const {
  return std::uint64_t{std::bit_cast<std::uint32_t>(lanes.teleports[lane])} << 32 |
         std::bit_cast<std::uint32_t>(lanes.strand[lane]);
}

std::uint32_t Strands::end_of_run(std::uint32_t lane, std::uint32_t end) const {
  const std::uint64_t key = key_of(lane);
  if (++lane < end && key_of(lane) != key) return lane;
  // Whole blocks first, which the compiler compares a vector at a time.
  constexpr std::size_t kBlock = 32;
  const auto strand = static_cast<std::uint32_t>(key);
  const auto teleports = static_cast<std::uint32_t>(key >> 32);
  for (; lane + kBlock <= end; lane += kBlock) {
    std::uint32_t differences = 0;
    for (std::size_t at = 0; at < kBlock; ++at) {
      differences |= (std::bit_cast<std::uint32_t>(lanes.strand[lane + at]) ^ strand) |
                     (std::bit_cast<std::uint32_t>(lanes.teleports[lane + at]) ^ teleports);
    }
    if (differences != 0) break;
  }
  while (lane < end && key_of(lane) == key) ++lane;
  return lane;
}

// The key's, or else the empty one that it would take.
std::uint16_t Strands::slot_of(std::uint64_t key) const {
  constexpr int kSlotBits = std::countr_zero(2 * kMost);
  auto slot = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15 >> (64 - kSlotBits));
  while (slots_[slot] != 0 && strands_[slots_[slot] - 1].key != key)
    slot = (slot + 1) % slots_.size();
  return static_cast<std::uint16_t>(slot);
}

void Strands::forget_strands() {
  for (const Strand& strand : std::span(strands_).first(count_)) slots_[strand.slot] = 0;
  count_ = 0;
}

void Strands::keep_lower_half() {
  forget_strands();
  std::ranges::sort(strands_, {}, &Strand::key);
  for (Strand& strand : std::span(strands_).first(kMost / 2)) {
    strand.slot = slot_of(strand.key);
    slots_[strand.slot] = static_cast<std::uint16_t>(++count_);
  }
  most_key_ = strands_[count_].key - 1;
}

// Null if it is another survey's.
Strands::Strand* Strands::find_or_add(std::uint64_t key) {
  if (key < least_key_ || key > most_key_) return nullptr;
  std::uint16_t slot = slot_of(key);
  if (slots_[slot] != 0) return &strands_[slots_[slot] - 1];
  if (count_ == kMost) {
    keep_lower_half();
    if (key > most_key_) return nullptr;
    slot = slot_of(key);
  }
  Strand& added = strands_[count_] = {.key = key, .slot = slot};
  slots_[slot] = static_cast<std::uint16_t>(++count_);
  return &added;
}

// Every pass sums the same steps in the same order, so a strand's newest is at exactly its length.
// Leaves the metres from its oldest in `along`.
void Strands::walk(Strand& strand, std::uint32_t first, std::uint32_t end) {
  const std::uint32_t before = std::exchange(strand.taken, strand.taken + end - first);
  if (!lanes.measured) return;
  if (lanes.counted) {
    for (std::uint32_t lane = first; lane < end; ++lane)
      lanes.along[lane] = strand.covered = static_cast<float>(before + lane - first);
    return;
  }
  const auto point = [&](std::uint32_t lane) {
    return glm::vec3(lanes.point[0][lane], lanes.point[1][lane], lanes.point[2][lane]);
  };
  float covered = before == 0 ? 0 : strand.covered + glm::distance(strand.last, point(first));
  lanes.along[first] = covered;
  for (std::uint32_t lane = first + 1; lane < end; ++lane)
    lanes.along[lane] = covered += lanes.step[lane];
  strand.covered = covered;
  strand.last = point(end - 1);
}

void Strands::begin() {
  forget_strands();
  least_key_ = 0;
  most_key_ = kLastStrandKey;
  passed_ = batch_end_ = 0;
}

void Strands::choose_batch() {
  batch_first_ = batch_end_;
  batch_joints_ = batch_placed_ = batch_newest_ = 0;
  batch_oldest_ = strands_[batch_first_].oldest;
  for (; batch_end_ < count_; ++batch_end_) {
    Strand& strand = strands_[batch_end_];
    if (batch_joints_ != 0 && batch_joints_ + strand.count > kMostJoints) break;
    strand.place = batch_joints_;
    strand.taken = 0;
    batch_joints_ += strand.count;
    batch_oldest_ = std::min(batch_oldest_, strand.oldest);
    batch_newest_ = std::max(batch_newest_, strand.newest);
  }
}

bool Strands::next_pass() {
  passed_ = 0;
  if (batch_end_ < count_) {
    choose_batch();
    return true;
  }
  if (most_key_ == kLastStrandKey) return false;
  const std::uint64_t next_key = most_key_ + 1;
  begin();
  least_key_ = next_key;
  return true;
}

bool Strands::skip(std::uint32_t count) {
  if (surveys() || (passed_ <= batch_newest_ && passed_ + count > batch_oldest_)) return false;
  passed_ += count;
  return true;
}

void Strands::survey(std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t lane = first, end = 0; lane < first + count; lane = end) {
    end = end_of_run(lane, first + count);
    Strand* const strand = find_or_add(key_of(lane));
    if (strand == nullptr) continue;
    if (strand->count == 0) strand->oldest = passed_ + lane - first;
    walk(*strand, lane, end);
    strand->newest = passed_ + end - 1 - first;
    strand->count = strand->taken;
    strand->length = strand->covered;
  }
  passed_ += count;
}

// A strand that is alone in its batch is ready as it comes. Several are ready once all have come.
Strands::Placed Strands::place(std::uint32_t first, std::uint32_t count, std::uint32_t waiting) {
  const bool alone = batch_end_ - batch_first_ == 1;
  std::uint32_t joints = 0;
  std::uint32_t links = 0;
  for (std::uint32_t lane = first, end = 0; lane < first + count; lane = end) {
    end = end_of_run(lane, first + count);
    const std::uint32_t run = end - lane;
    const std::uint32_t number = slots_[slot_of(key_of(lane))];
    if (number <= batch_first_ || number > batch_end_) {
      std::fill_n(&lanes.place[lane], run, StrandLanes::kNoPlace);
      continue;
    }
    Strand& strand = strands_[number - 1];
    const bool starts = strand.taken == 0;
    const std::uint32_t place = waiting + (alone ? joints : strand.place + strand.taken);
    walk(strand, lane, end);
    const float length = strand.length;
    const bool measured = lanes.measured;
    for (std::size_t at = lane; at < end; ++at) {
      lanes.place[at] = static_cast<std::int32_t>(place + at - lane);
      lanes.starts[at] = 0;
      lanes.along[at] = measured ? length - lanes.along[at] : 0;
      lanes.length[at] = length;
    }
    lanes.starts[lane] = starts ? 1 : 0;
    joints += run;
    links += run - (starts ? 1 : 0);
  }
  passed_ += count;
  batch_placed_ += joints;
  if (alone) return {joints, links};
  return {joints != 0 && batch_placed_ == batch_joints_ ? batch_joints_ : 0, links};
}

}  // namespace mote::vm
