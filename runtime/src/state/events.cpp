#include "runtime/src/state/events.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "runtime/src/base/fingerprint.hpp"
#include "vm/src/base/random.hpp"

namespace mote {
namespace {

// An event's identity picks a set of places, in which it takes that of the oldest.
constexpr std::size_t kToldSets = 1024;
constexpr std::size_t kToldInSet = 8;

// Seconds by which a rollback may move an event that is still the same one.
constexpr double kSameMoment = 0.25;

}  // namespace

Events::Events(std::uint32_t limit, const Allocator& allocator)
    : list_(limit, allocator), allocator_(allocator), storage_(allocator) {}

std::string_view Events::keep_name(std::string_view name) {
  for (const Name* kept = names_; kept != nullptr; kept = kept->next) {
    if (kept->text == name) return kept->text;
  }
  vm::Region more(allocator_);
  const std::span<Told> told = told_.empty() ? more.make<Told>(kToldSets * kToldInSet) : told_;
  const std::span<char> text = more.make<char>(name.size() + 1);
  const std::span<Name> kept = more.make<Name>(1);
  if (more.failed()) return {};
  storage_.adopt(std::move(more));
  told_ = told;
  std::ranges::copy(name, text.begin());
  kept[0] = {{text.data(), name.size()}, std::exchange(names_, kept.data())};
  return names_->text;
}

void Events::begin_update() { list_.clear(); }

void Events::begin_step(double dt) {
  for (Event& event : list_.all()) event.ago += static_cast<float>(dt);
  earlier_ = list_.all().size();
}

void Events::end_step(double time) {
  const std::span<Event> latest = list_.all().subspan(earlier_);
  // Any that are equal in all of this are equal to the game.
  std::ranges::sort(latest, {}, [](const Event& each) {
    return std::tuple(-each.ago, each.instance.index, each.emitter, each.particle, each.name,
                      each.value, each.position.x, each.position.y, each.position.z,
                      each.velocity.x, each.velocity.y, each.velocity.z);
  });
  for (Event& event : latest) event.repeat = remember(event, time);
}

// Returns whether it had been told and then undone.
bool Events::remember(const Event& event, double time) {
  Fingerprint hash;
  hash.add(std::uint64_t{event.instance.index} << 32 | event.instance.generation);
  hash.add(std::uint64_t{vm::derive_key(event.emitter, event.name)});
  hash.add(event.particle);
  const std::span<Told> set = told_.subspan(hash.value() % kToldSets * kToldInSet, kToldInSet);
  const auto distance = [&](const Told& each) {
    return each.undone && each.identity == hash.value() ? std::abs(each.time - time)
                                                        : 2 * kSameMoment;
  };
  const auto nearest = std::ranges::min_element(set, {}, distance);
  const bool is_repeat = distance(*nearest) <= kSameMoment;
  *(is_repeat ? nearest : std::ranges::min_element(set, {}, &Told::time)) = {hash.value(), time};
  return is_repeat;
}

void Events::take_back_to(double time) {
  list_.clear();
  for (Told& each : told_) each.undone = each.undone || each.time > time;
}

void Events::forget_all() {
  list_.clear();
  std::ranges::fill(told_, Told());
}

}  // namespace mote
