#include "runtime/src/frame/batches.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/src/frame/writer.hpp"

namespace mote {
namespace {

constexpr std::size_t kMostSlices = 56;
constexpr std::uint64_t kSamples = 64;  // of a group's records, and one of each item that is picked

// Picks among many items, each as often as it is large. One that is picked stands for those that
// were passed over since the last.
class ItemSampler {
 public:
  // How many times it counts; 0 if it is not picked. `reach` is on the screen.
  float times(const DrawItem& item, float reach) {
    constexpr float kOneIn = 16;  // of the usual size
    constexpr float kAlways = 32;
    const float size = reach * reach * static_cast<float>(item.filled);
    if (!(size > 1e-20F && size < 1e20F)) return 1;
    total_ += size;
    if (++seen_ <= kAlways) return 1;
    owed_ += size;
    return owed_ * seen_ < kOneIn * total_ ? 0 : std::min(std::exchange(owed_, 0) / size, 1e3F);
  }

 private:
  float seen_ = 0;
  float total_ = 0;
  float owed_ = 0;
};

}  // namespace

// One sweep from far to near, in which each batch may join the last of its kind. Either is moved to
// the other, past what lies between.
class Batches::Merger {
 public:
  Merger(OrderRoom& room, std::size_t count, std::optional<Pass> pass)
      : room_(room), list_(room.batches), count_(count), pass_(pass) {}

  // Makes at most `wanted` fewer, by merges that cost at most `price` for each call that they save.
  // Returns how many are left.
  std::size_t sweep(float price, std::size_t wanted) {
    kept_ = refused_ = 0;
    for (std::size_t at = 0; at < count_; ++at) {
      const DrawBatch batch = list_[at];
      const bool next_rejoins =
          kept_ != 0 && at + 1 < count_ && is_like(list_[at + 1], list_[kept_ - 1]);
      if (kept_ != 0 && is_like(batch, list_[kept_ - 1])) {
        absorb(list_[kept_ - 1], batch);
      } else if (wanted == 0 || !counts(batch)) {
        list_[kept_++] = batch;
      } else if (batch.cost > price) {
        refuse(batch, batch.cost);
      } else {
        wanted -= std::min(wanted, merge(batch, price, next_rejoins));
      }
    }
    return count_ = kept_;
  }

  // How many of those that count there are.
  [[nodiscard]] std::size_t counted() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        list_.first(count_), [&](const DrawBatch& batch) { return counts(batch); }));
  }

  // What the latest sweep would have had to pay for each merge that it did not make.
  [[nodiscard]] std::span<float> refused() const { return std::span(room_.costs).first(refused_); }

 private:
  static bool is_like(const DrawBatch& a, const DrawBatch& b) { return a.kind == b.kind; }

  [[nodiscard]] bool counts(const DrawBatch& batch) const {
    return !pass_ || room_.kinds[batch.kind].block.pass == pass_;
  }

  void absorb(DrawBatch& earlier, const DrawBatch& later) const {
    room_.clutter[earlier.clutter].add(room_.clutter[later.clutter]);
    earlier.limit = later.limit;
    earlier.sorted += later.sorted;
  }

  void refuse(DrawBatch batch, float cost) {
    room_.costs[refused_++] = batch.cost = cost;
    list_[kept_++] = batch;
  }

  // It stops once it is past `most`.
  [[nodiscard]] float cost_of_passing(const DrawBatch& batch, std::span<const DrawBatch> others,
                                      float most) const {
    const Clutter& own = room_.clutter[batch.clutter];
    const std::uint8_t blend = room_.kinds[batch.kind].blend;
    float cost = 0;
    for (const DrawBatch& other : others) {
      cost += own.clash(room_.clutter[other.clutter], room_.kinds[other.kind].blend == blend);
      if (cost > most) break;
    }
    return cost;
  }

  // Or else keeps it. Returns how many fewer count.
  std::size_t merge(const DrawBatch& batch, float price, bool next_rejoins) {
    std::size_t after = kept_;  // the last of its kind
    while (after != 0 && !is_like(list_[after - 1], batch)) --after;
    if (after == 0) {
      list_[kept_++] = batch;
      return 0;
    }
    const std::size_t last = after - 1;
    const std::span<DrawBatch> between = list_.subspan(after, kept_ - after);
    const bool gap_closes = last != 0 && is_like(list_[last - 1], between[0]);
    const float back_saves = !pass_ && next_rejoins ? 2 : 1;
    const float on_saves = !pass_ && gap_closes ? 2 : 1;
    const float back =
        cost_of_passing(batch, between, price > 0 ? 16 * price : kEndless) / back_saves;
    const float on =
        back == 0 ? back : cost_of_passing(list_[last], between, back * on_saves) / on_saves;
    if (std::min(back, on) > price) {
      refuse(batch, std::min(back, on));
      return 0;
    }
    absorb(list_[last], batch);
    if (back <= on) return static_cast<std::size_t>(back_saves);
    std::rotate(&list_[last], between.data(), between.data() + between.size());
    if (gap_closes) {
      absorb(list_[last - 1], list_[last]);
      std::shift_left(&list_[last], &list_[kept_--], 1);
    }
    return static_cast<std::size_t>(on_saves);
  }

  OrderRoom& room_;
  std::span<DrawBatch> list_;
  std::size_t count_;
  std::optional<Pass> pass_;
  std::size_t kept_ = 0;
  std::size_t refused_ = 0;
};

Batches::Batches(const Build& build, std::span<DrawItem> items, std::span<const Group> groups,
                 const Sequence& whole, bool apart)
    : build_(build),
      room_(*build.writer.arena().ordering),
      items_(items),
      whole_(whole),
      zoom_(build.volume.zoom()) {
  for (const Group& group : groups)
    room_.kinds[kind_count_++] = {group.block, {group.keys(), group.order(), group.ranks()}};
  share_out(apart);
  for (Kind& kind : kinds()) {
    while (room_.kinds[kind.blend].block.blend != kind.block.blend) ++kind.blend;
  }
}

// The last takes all that fit no other.
std::uint8_t Batches::kind_for(const DrawItem& item) {
  std::uint8_t& index = item.plan->whole_kind;
  if (index < kind_count_ && join_block(room_.kinds[index].block, item)) return index;
  index = 0;
  while (index < kind_count_ && !join_block(room_.kinds[index].block, item)) ++index;
  if (index == kMaxKinds) return --index;
  if (index == kind_count_) room_.kinds[kind_count_++] = {block_for(item)};
  return index;
}

void Batches::share_out(bool apart) {
  std::array<std::uint32_t, kMaxKinds> places{};
  for (const std::uint32_t index : whole_.order) items_[index].plan->whole_kind = kMaxKinds;
  if (apart) room_.kinds[kind_count_++] = {};
  const auto last = static_cast<std::uint8_t>(kind_count_ - 1);
  for (const std::uint32_t index : whole_.order)
    ++places[items_[index].group = apart ? last : kind_for(items_[index])];
  const std::span<std::uint32_t> by_kind = build_.writer.arena().items.array(ItemArray::Spare);
  std::uint32_t first = 0;
  for (std::size_t kind = 0; kind < kind_count_; ++kind) {
    room_.kinds[kind].whole = {whole_.keys, by_kind.subspan(first, places[kind])};
    first += std::exchange(places[kind], first);
  }
  for (const std::uint32_t index : whole_.order) by_kind[places[items_[index].group]++] = index;
}

// Each batch runs to the next of another kind, or if that is later, to the end of its slice.
bool Batches::cut(std::span<const Turn> slice_ends) {
  std::array<Turn, kMaxKinds> heads;
  const auto find_head = [&](std::size_t kind) {
    heads[kind] =
        std::min(room_.sequences[2 * kind].next_turn(), room_.sequences[2 * kind + 1].next_turn());
  };
  for (std::size_t kind = 0; kind < kind_count_; ++kind) {
    room_.sequences[2 * kind] = room_.kinds[kind].sorted;
    room_.sequences[2 * kind + 1] = room_.kinds[kind].whole;
    find_head(kind);
  }
  const std::span<Turn> due = std::span(heads).first(kind_count_);
  for (count_ = 0;; ++count_) {
    const auto kind = static_cast<std::size_t>(std::ranges::min_element(due) - due.begin());
    const Turn first = std::exchange(due[kind], kNoTurn);
    if (first == kNoTurn) return true;
    if (count_ == kMaxBatches) return false;
    while (!slice_ends.empty() && slice_ends[0] <= first) slice_ends = slice_ends.subspan(1);
    const Turn limit = std::max(std::ranges::min(due), slice_ends.empty() ? 0 : slice_ends[0]);
    const std::size_t sorted = room_.sequences[2 * kind].take_before(limit).size();
    room_.sequences[2 * kind + 1].take_before(limit);
    find_head(kind);
    room_.batches[count_] = {limit, static_cast<std::uint32_t>(sorted),
                             static_cast<std::uint16_t>(kind)};
  }
}

bool Batches::cut_exactly() { return cut({}); }

// Of those that cover and are not of the longest sequence, the one with the largest records on the
// screen. Null if none reaches a step.
const DrawItem* Batches::most_striking(const Sequence& longest) const {
  const DrawItem* found = nullptr;
  float largest = 1;
  for (const DrawItem& item : items_) {
    if (!item.mingles || room_.kinds[item.group].sorted.keys == longest.keys || item.plan->commutes)
      continue;
    const float steps = reach_in_steps(item, zoom_, build_.volume.view().perspective);
    if (item.filled != 0 && steps > largest) std::tie(found, largest) = std::pair(&item, steps);
  }
  return found;
}

// Half of the slices may start at whole items that cover, which are often the ground of an effect,
// and half of the rest at the most striking item's records. The others follow every sequence but
// the longest, which lies all round those.
void Batches::cut_roughly() {
  const std::size_t most = std::min(kMostSlices, kMaxBatches / kind_count_) - 1;
  std::array<Turn, kMostSlices> ends;
  std::size_t found = 0;
  for (std::size_t left = whole_.order.size(); left-- > 0 && found < most / 2;) {
    const std::uint32_t index = whole_.order[left];
    if (!items_[index].plan->commutes) ends[found++] = whole_.turn(index);
  }

  std::size_t count = 0;
  for (const Kind& kind : kinds()) {
    for (const Sequence& each : {kind.sorted, kind.whole}) {
      if (!each.order.empty()) room_.sequences[count++] = each;
    }
  }
  std::span<Sequence> sequences = std::span(room_.sequences).first(count);
  std::ranges::sort(sequences, {}, [](const Sequence& each) {
    return std::pair(each.order.size(), each.next_turn());
  });
  if (const DrawItem* item = most_striking(sequences.back())) {
    const Sequence& own = room_.kinds[item->group].sorted;
    const std::size_t cuts = std::min<std::size_t>(item->filled, (most - found) / 2);
    for (Turn cut = 0; cut < cuts; ++cut)
      ends[found++] = own.turn(item->first + static_cast<std::uint32_t>(cut * item->filled / cuts));
  }
  sequences = sequences.first(count - 1);
  // Where those are sparse, as near the eye, cuts by count would leave slices that are very deep.
  Turn farthest = kNoTurn >> 32;
  Turn nearest = 0;
  for (const Sequence& each : sequences) {
    farthest = std::min<Turn>(farthest, each.keys[each.order.front()]);
    nearest = std::max<Turn>(nearest, each.keys[each.order.back()]);
  }
  const Turn even_cuts = farthest <= nearest ? (most - found + 2) / 3 : 0;
  for (Turn cut = 1; cut <= even_cuts; ++cut)
    ends[found++] = (farthest + (nearest - farthest) * cut / even_cuts + 1) << 32;
  for (std::size_t left = sequences.size(); const Sequence& each : sequences) {
    const std::size_t cuts = std::min(each.order.size(), (most - found) / left--);
    for (Turn cut = 0; cut < cuts; ++cut)
      ends[found++] =
          each.turn(each.order[static_cast<std::size_t>(cut * each.order.size() / cuts)]);
  }
  ends[found++] = kNoTurn;
  std::ranges::sort(std::span(ends).first(found));
  cut(std::span(ends).first(found));
}

std::size_t Batches::cut_of(const Kind& kind, Turn turn) const {
  std::size_t first = kind.first_cut;
  for (std::size_t left = kind.cuts; left > 1; left -= left / 2)
    first += room_.limits[first + left / 2 - 1] <= turn ? left / 2 : 0;
  return first;
}

void Batches::weigh(bool every_record) {
  for (const DrawBatch& batch : list()) ++room_.kinds[batch.kind].cuts;
  std::uint16_t first = 0;
  for (Kind& kind : kinds())
    kind.first_cut = std::exchange(first, first + std::exchange(kind.cuts, 0));
  for (DrawBatch& batch : std::span(room_.batches).first(count_)) {
    Kind& kind = room_.kinds[batch.kind];
    batch.clutter = static_cast<std::uint16_t>(kind.first_cut + kind.cuts++);
    room_.limits[batch.clutter] = batch.limit;
    room_.clutter[batch.clutter] = {};
  }

  // The parts of one effect lie on each other, far more than their cells can tell.
  constexpr float kOwnParts = 4;
  const bool perspective = build_.volume.view().perspective;
  std::array<std::array<ItemSampler, 2>, kMaxGroups> samplers;
  for (std::uint32_t index = 0, end = 0; index < items_.size();) {
    const DrawItem& first_part = items_[index];
    bool is_mixed = false;
    for (; end < items_.size() && items_[end].particles.instance == first_part.particles.instance;
         ++end)
      is_mixed = is_mixed || items_[end].group != first_part.group;
    for (; index < end; ++index) {
      const DrawItem& item = items_[index];
      float times = is_mixed ? kOwnParts : 1;
      if (!is_mixed && !every_record && item.mingles)
        times = samplers[item.group][item.plan->commutes ? 1 : 0].times(
            item, reach_in_steps(item, zoom_, perspective));
      if (times != 0) weigh_item(index, times, every_record);
    }
  }
}

void Batches::weigh_item(std::uint32_t index, float times, bool every_record) {
  // One record of it stands for all, so a wrong turn moves the whole at once.
  constexpr float kWhole = 4;
  const DrawItem& item = items_[index];
  if (item.mingles ? item.filled == 0 : item.written) return;
  const Kind& kind = room_.kinds[item.group];
  const Footprint footprint(item, zoom_, build_.volume.view().perspective);
  if (!item.mingles) {
    // The last kind's blend function is not that of all its items.
    const bool commutes = item.plan->commutes && item.plan->function == kind.block.blend;
    return room_.clutter[cut_of(kind, whole_.turn(index))].add(
        footprint, commutes ? times : times * kWhole, commutes);
  }
  // An item that fills much of the screen gets more than its share of the samples.
  constexpr float kStepsForEach = 256;
  const auto by_count =
      static_cast<std::uint32_t>(kSamples * item.filled / kind.sorted.order.size());
  const auto by_size =
      static_cast<std::uint32_t>(std::min(footprint.shown() / kStepsForEach, 32.0F));
  const std::uint32_t samples =
      every_record ? item.filled : std::clamp(std::max(by_count, by_size), 1U, item.filled);
  const std::size_t apart = item.filled / samples;
  const std::uint32_t* key = kind.sorted.keys + item.first + apart / 2;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    room_.clutter[cut_of(kind, turn_of(key[sample * apart], index))].add(
        footprint, times / static_cast<float>(samples), item.plan->commutes);
  }
}

void Batches::merge_freely() { count_ = Merger(room_, count_, {}).sweep(0, count_); }

// The price rises until enough merges are worth it.
void Batches::merge_down_to(std::size_t most, std::optional<Pass> pass) {
  Merger merger(room_, count_, pass);
  float price = 0;
  for (std::size_t left = merger.counted(); left > most;) {
    count_ = merger.sweep(price, left - most);
    left = merger.counted();
    const std::span<float> refused = merger.refused();
    if (left <= most || refused.empty()) return;
    const auto next = refused.begin() +
                      static_cast<std::ptrdiff_t>(std::min((left - most) / 2, refused.size() / 2));
    std::ranges::nth_element(refused, next);
    price = std::max(*next, 1.5F * price);
  }
}

}  // namespace mote
