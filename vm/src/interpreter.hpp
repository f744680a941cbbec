// Runs an emitter's streams, one page at a time, so that temporaries stay in the L1 cache and
// dispatch is paid once for several hundred particles. It never allocates, except in `fit`.
#pragma once

#include <cstdint>
#include <span>

#include "vm/src/kernel_table.hpp"

namespace mote::vm {

// The data of one emitter of one instance. All of it is borrowed.
struct Binding {
  const Program* program = nullptr;
  std::uint16_t emitter = 0;
  std::uint32_t key = 0;
  const float* params = nullptr;
  const float* step = nullptr;  // step_floats
  float* uniforms = nullptr;
  Counter* counters = nullptr;
  const Space* space = nullptr;
  ParticleCounts* counts = nullptr;  // one for each of the program's emitters
};

// What the newborn need to know beyond their batches.
struct Nursery {
  std::uint64_t first_id = 0;
  double clock = 0;    // the instance's time at the end of the step
  bool wraps = false;  // at the effect's duration
};

class Interpreter {
 public:
  Interpreter(Isa isa, const Allocator& allocator, BirthLog* log);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() = default;

  // Grows the scratch to suit `program`. False if the allocator refuses; the old scratch then
  // stays.
  bool fit(const Program& program);

  // Chooses the emitter that the calls below act on. Its program must have been fitted.
  void bind(const Binding& binding);

  void setup();

  // Logs the births of one tick. Returns whether any Spawn or Burst has more to come.
  bool tick(const Tick& tick);

  // Advances the living by `dt`, logs their children, removes the dead and merges thin neighbours.
  Bounds update(Pools& pools, PageList& list, float dt, const Surroundings& around);

  // Makes the first `room.count` births of `queue`, and advances each to the end of the step.
  void give_birth(Pools& pools, PageList& list, Grant room, BirthQueue& queue, Nursery nursery,
                  const Surroundings& around, Bounds& bounds);

  // Runs the draw stream on the oldest `most` particles.
  void draw(const Pools& pools, const PageList& list, std::uint64_t most, const DrawTarget& target);

  [[nodiscard]] const KernelTable& kernels() const { return kernels_; }

 private:
  void run(Stream stream);
  void run_drawing_op(const Instruction& instruction);
  void bind_rows(Rows rows, std::uint32_t count);
  void look_ahead(const Pools& pools, Block page);
  float* input_row(Input input, std::uint32_t offset = 0);
  void update_pages(Pools& pools, PageList& list);
  void update_run(Pools& pools, PageList& list, Block first, Block end, Block next_run);
  Block update_page(Pools& pools, PageList& list, Block header, Block before, Block upcoming);
  std::uint32_t run_update();
  void save_previous();
  std::uint32_t inspect();
  void take_bounds(Bounds& bounds);
  void move_survivors(Rows to, std::uint32_t to_lane);
  void stage_births(BirthQueue& queue, std::uint32_t count, const Nursery& nursery);

  KernelTable kernels_;
  Allocator allocator_;
  Machine machine_;
  const Emitter* emitter_ = nullptr;
  Bounds inspected_;  // of the pages whose bounds have been taken already
  Rows rows_;         // the channels that are bound
  Rows staging_;      // channels for the newborn, before they join a page

  Region scratch_;
  std::span<float> scratch_rows_;  // inputs, registers, staging, then the previous position
  Region surface_storage_;
  std::span<std::uint8_t> scratch_flags_;
  std::uint8_t shared_flag_ = 0;
  std::uint8_t varying_flag_ = 1;
};

}  // namespace mote::vm
