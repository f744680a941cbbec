// Births that have been decided but not yet made.
//
// Spawn, Burst and Emit log batches while pages update independently. Afterwards the runtime links
// each emitter's batches and posts them to a queue, which hands the births out in order of time.
#pragma once

#include <hwy/base.h>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <glm/vec3.hpp>
#include <new>
#include <span>

#include "vm/src/base/memory.hpp"
#include "vm/src/interpreter/member.hpp"

namespace mote::vm {

// A batch's thread, above its place in that one's log in 8-byte words.
enum class BatchRef : std::uint32_t { None = 0xFFFFFFFF };

// The log holds all that must be put in order once the pages have been updated.
enum class BatchKind : std::uint8_t {
  Births,
  Hit,      // `source` is the surface's tag, and HitValues follow
  Migrant,  // a particle that leaves its cohort: `source` is where for, and its values follow
  Remains,  // only among the flashes: `source` is their place, and LoggedRemains follow
  Event,    // `source` is its index among the effect's, and EventValues follow
};

// In the world's axes and from the anchor, as a world emitter stores its particles.
struct EventValues {
  glm::vec3 position;
  glm::vec3 velocity;
  glm::vec3 normal;
  float value;
  float id;
};

// How a batch gives its births their inherited floats.
enum class Bequest : std::uint8_t {
  Alike,
  Sloped,  // `inherited` slopes follow the `inherited` first values
  Listed,  // they are in rows of `count`, and `inherited` counts them all
};

// Evenly spaced births from one source. Its inherited floats follow it in the log.
struct Batch {
  std::uint64_t count = 0;
  std::uint32_t made = 0;   // the births that have been taken from it
  std::uint32_t order = 0;  // its instance's Block; once it is linked, its place in the step
  double left = 0;          // seconds from its first birth to the end of the step
  double spacing = 0;       // seconds between births
  // A child inherits `first + slope × (seconds since the parent's step began)`.
  float elapsed = 0;          // that time, for the first birth
  float clock = 0;            // the instance's time at the first birth; negative if not known
  std::uint32_t source = 0;   // a random key
  std::uint32_t ordinal = 0;  // of the first birth, among its source's
  std::uint16_t target = 0;   // the emitter
  std::uint16_t inherited = 0;
  std::uint16_t salt = 0;  // an Emit's
  Bequest bequest = Bequest::Alike;
  BatchKind kind = BatchKind::Births;
  BatchRef heap_left = BatchRef::None;
  BatchRef heap_right = BatchRef::None;

  // Until it is posted, it keeps two other things in the fields that the queue needs: its rank,
  // which says where it would be in the log if instances took their steps one by one, and a link.
  [[nodiscard]] std::uint64_t rank() const {
    return static_cast<std::uint64_t>(heap_left) << 32 | static_cast<std::uint64_t>(heap_right);
  }
  void set_rank(std::uint64_t rank) {
    heap_left = BatchRef{static_cast<std::uint32_t>(rank >> 32)};
    heap_right = BatchRef{static_cast<std::uint32_t>(rank)};
  }
  [[nodiscard]] BatchRef link() const { return BatchRef{made}; }
  void set_link(BatchRef next) { made = static_cast<std::uint32_t>(next); }

  // Seconds from the first birth to the one `ahead` of the next. A birth's values come from this
  // alone, so they do not depend on where a page ends.
  [[nodiscard]] double delay(std::int32_t ahead = 0) const { return delay_from(made, ahead); }
  [[nodiscard]] double delay_from(std::uint32_t birth, std::int32_t ahead) const {
    return spacing * (static_cast<double>(birth) + ahead);
  }

  float* first_values() { return reinterpret_cast<float*>(this + 1); }
  [[nodiscard]] const float* first_values() const {
    return reinterpret_cast<const float*>(this + 1);
  }
  float* slopes() { return first_values() + inherited; }
  [[nodiscard]] std::size_t words() const {
    return (sizeof(Batch) + sizeof(float) * inherited * (bequest == Bequest::Sloped ? 2 : 1) + 7) /
           8;
  }
};
static_assert(sizeof(Batch) == 64, "the log must fill at the same point on every platform");

// The words of one kind of log, for all threads.
class LogMemory {
 public:
  static constexpr std::uint32_t kThreadShift = 26;  // in a BatchRef
  static constexpr std::size_t kMostBytes = (std::size_t{8} << kThreadShift) - 8;

  // Each thread's part starts at `bytes`, and doubles as it must up to `most_bytes`.
  LogMemory(const Allocator& allocator, std::uint32_t threads, std::size_t bytes,
            std::size_t most_bytes, std::atomic_flag& allocating);

  [[nodiscard]] bool ready() const { return !first_.failed(); }
  [[nodiscard]] std::size_t most_words() const { return most_words_; }
  [[nodiscard]] std::span<std::uint64_t> part(std::uint32_t thread) const { return parts_[thread]; }

  // On that thread. The part keeps its contents, and pointers into it can still be read from until
  // `settle`. False if it may not be that large, or the allocator refuses.
  bool grow(std::uint32_t thread, std::size_t used, std::size_t words);
  // Between steps: frees what has been outgrown.
  void settle();

 private:
  static constexpr std::size_t kMostThreads = 64;

  Allocator allocator_;
  std::atomic_flag& allocating_;  // held while the allocator is called
  std::size_t most_words_;
  std::array<std::span<std::uint64_t>, kMostThreads> parts_;
  Region first_;
  std::array<Region, kMostThreads> grown_;
  Region outgrown_;
};

struct Refused {
  std::uint64_t hits = 0;
  std::uint64_t events = 0;
};

// Each thread appends to its own part of the memory, and between jobs any can read them all.
class BirthLog {
 public:
  BirthLog(LogMemory& memory, std::uint32_t thread)
      : memory_(memory), thread_(thread), words_(memory.part(thread)) {}

  // Copies `batch` in and leaves room for its inherited floats. Null from the first that does not
  // fit until the log is cleared, so that what is dropped does not depend on who logged what.
  HWY_INLINE Batch* append(const Batch& batch, const Member& sender) {
    if (HWY_UNLIKELY(full_ || batch.words() > words_.size() - used_) && !grow(batch.words())) {
      if (batch.kind == BatchKind::Hit) ++refused_.hits;
      if (batch.kind == BatchKind::Event) ++refused_.events;
      return nullptr;
    }
    auto* copy = new (&words_[used_]) Batch(batch);
    copy->order = static_cast<std::uint32_t>(sender.instance);
    copy->set_rank(sender.rank);
    used_ += static_cast<std::uint32_t>(batch.words());
    return copy;
  }
  // Forgets all that has been logged since `mark` was its `end`.
  void take_back(BatchRef mark) {
    used_ = static_cast<std::uint32_t>(mark) & kPlaceMask;
    full_ = false;
  }
  void clear() { take_back(BatchRef{0}); }

  [[nodiscard]] bool full() const { return full_; }
  // What `append` has ever refused.
  [[nodiscard]] Refused refused() const { return refused_; }

  [[nodiscard]] BatchRef end() const {
    return BatchRef{thread_ << LogMemory::kThreadShift | used_};
  }
  [[nodiscard]] BatchRef after(BatchRef batch) const {
    return BatchRef{static_cast<std::uint32_t>(batch) +
                    static_cast<std::uint32_t>(at(batch).words())};
  }
  [[nodiscard]] Batch& at(BatchRef batch) const {
    const auto bits = static_cast<std::uint32_t>(batch);
    return *reinterpret_cast<Batch*>(
        &memory_.part(bits >> LogMemory::kThreadShift)[bits & kPlaceMask]);
  }

 private:
  static constexpr std::uint32_t kPlaceMask = (1U << LogMemory::kThreadShift) - 1;

  bool grow(std::size_t more);

  LogMemory& memory_;
  std::uint32_t thread_;
  std::span<std::uint64_t> words_;
  std::uint32_t used_ = 0;
  bool full_ = false;
  Refused refused_;
};

// Consecutive births of one batch.
struct BirthRun {
  const Batch* batch;
  std::uint32_t first;
  std::uint32_t count;
};

// One emitter's batches, as a skew heap that is linked through the batches themselves.
class BirthQueue {
 public:
  // Takes `first` and all that it links to.
  BirthQueue(const BirthLog& log, BatchRef first);

  // The births that are still queued.
  [[nodiscard]] std::uint64_t count() const { return count_; }

  // Removes the earliest birth, and up to `most` in all of its batch that come before any other
  // batch's. The queue must not be empty.
  BirthRun take(const BirthLog& log, std::uint32_t most);

 private:
  BatchRef root_ = BatchRef::None;
  std::uint64_t count_ = 0;
};

}  // namespace mote::vm
