// Takes the draw stream through a list's pages, oldest first.
#pragma once

#include <hwy/cache_control.h>

#include "vm/src/interpreter/kernel_table.hpp"
#include "vm/src/interpreter/machine.hpp"

namespace mote::vm {

// The draw stream has no inputs of its own, so two of those rows serve `look_back`.
inline constexpr Operand kDtInput = input_operand(Input::Dt);
inline constexpr Operand kLagInput = input_operand(Input::Time);
// Two more are for trails: the age before `look_back`, and the seconds since a particle died.
inline constexpr Operand kSteppedAgeInput = input_operand(Input::Source);
inline constexpr Operand kGoneInput = input_operand(Input::Ordinal);

class PageWalk {
 public:
  PageWalk(const Pools& pools, Block first, const Emitter& emitter, std::uint64_t most,
           const KernelTable& kernels, Rows staging)
      : pools_(pools),
        emitter_(emitter),
        kernels_(kernels),
        staging_(staging),
        next_(first),
        left_(most) {}

  // Binds the machine to the next page that has particles. False at the end.
  bool advance(Machine& machine) {
    const Page* page = nullptr;
    for (machine.count = 0; machine.count == 0; next_ = page->next) {
      if (next_ == Block::None || left_ == 0) return false;
      page = pools_.get<Page>(next_);
      machine.bind_rows(page_rows(pools_, *page),
                        static_cast<std::uint32_t>(std::min<std::uint64_t>(page->count, left_)));
    }
    left_ -= machine.count;
    if (machine.drawing.looks_back) {
      kernels_.look_back(machine, staging_);
      machine.bind_rows(staging_, machine.count);
    }
    // A prefetch is only a hint, which write-combined memory ignores.
    if (const DrawTarget& target = *machine.drawing.target;
        target.records != nullptr && !target.uncached) {
      machine.ahead.add(target.records->rest().data(), machine.count * record_bytes(target.kind));
    }
    if (next_ == Block::None || left_ == 0) return true;
    const Page& coming = *pools_.get<Page>(next_);
    if (coming.next != Block::None) hwy::Prefetch(pools_.get<Page>(coming.next));
    const Rows rows = page_rows(pools_, coming);
    for (const ChannelRun run : emitter_.drawn_channels) {
      machine.ahead.add(rows.row(run.first), sizeof(float) * rows.stride * run.count);
    }
    return true;
  }

 private:
  const Pools& pools_;
  const Emitter& emitter_;
  const KernelTable& kernels_;
  Rows staging_;
  Block next_;
  std::uint64_t left_;
};

}  // namespace mote::vm
