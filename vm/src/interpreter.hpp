// Runs an emitter's streams, one page at a time, so that temporaries stay in the L1 cache and
// dispatch is paid once for several hundred particles. It never allocates, except in `fit`.
#pragma once

#include <cstdint>
#include <span>

#include "mote/profiler.hpp"
#include "vm/src/kernel_table.hpp"

namespace mote::vm {

// The data of one emitter of one instance. All of it is borrowed.
struct Binding {
  const Program* program = nullptr;
  std::uint16_t emitter = 0;
  std::uint32_t key = 0;
  std::uint32_t owner = 0;  // for the log
  const float* params = nullptr;
  const float* step = nullptr;  // step_floats
  float* uniforms = nullptr;
  Counter* counters = nullptr;
  const Space* space = nullptr;
  ParticleCounts* counts = nullptr;  // one for each of the program's emitters
};

// Births of one emitter that go on the end of one page, which has room for them.
struct Litter {
  Binding binding;
  Block page = Block::None;
  std::uint32_t count = 0;
  std::span<const BirthRun> runs;
  std::uint64_t first_id = 0;
  double clock = 0;    // the instance's time at the end of the step
  bool wraps = false;  // at the effect's duration

  std::uint32_t survivors = 0;  // of their first step; the page's count then includes them
  Bounds bounds;
};

// The most births that litters of different instances can have together.
inline constexpr std::uint32_t kMixedLanes = 64;

class Interpreter {
 public:
  Interpreter(Isa isa, const Allocator& allocator, BirthLog* log);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() = default;

  // Grows the scratch to suit `program`. False if the allocator refuses; the old scratch then
  // stays.
  bool fit(Program& program);

  // Chooses the emitter that the calls below act on. Its program must have been fitted.
  void bind(const Binding& binding);

  void setup();

  // Logs the births of one tick. Returns whether any Spawn or Burst has more to come.
  bool tick(const Tick& tick);

  // Advances the living by `dt`, logs their children, removes the dead and merges thin neighbours.
  // Pages that it empties go to `emptied`. `upcoming` is a page to prefetch at the end, or None.
  Bounds update(const Pools& pools, PageList& list, float dt, const Surroundings& around,
                PageList& emptied, Block upcoming = Block::None);

  // Initialises the newborn, and advances each to the end of the step. It binds for itself. Several
  // litters must be of one emitter whose litters mix, in a world without rooms.
  void give_birth(const Pools& pools, std::span<Litter> litters, const Surroundings& around);

  // Runs the draw stream on `count` particles, from the start of a page on.
  void draw(const Pools& pools, Block first, std::uint64_t count, const DrawTarget& target);

  Profiler profiler;

  [[nodiscard]] const KernelTable& kernels() const { return kernels_; }

 private:
  void run(Stream stream);
  std::size_t execute(const Instruction& instruction);
  void run_profiled(Stream stream);
  void run_drawing_op(const Instruction& instruction);
  void look_ahead(const Pools& pools, Block page);
  float* input_row(Input input);
  std::uint32_t update_page(const Pools& pools, Page& page, Page* older);
  std::uint32_t run_update();
  void save_previous();
  std::uint32_t inspect();
  void take_bounds(Bounds& bounds);
  void move_survivors(Rows to, std::uint32_t to_lane);
  void stage_births(const Litter& litter, std::uint32_t first_lane);
  void bind_mixed(std::span<const Litter> litters);
  void deliver_mixed(const Pools& pools, std::span<Litter> litters);

  KernelTable kernels_;
  Allocator allocator_;
  Machine machine_;
  const Emitter* emitter_ = nullptr;
  Bounds inspected_;  // of the pages whose bounds have been taken already
  Rows staging_;      // channels for the newborn, before they join a page

  Region scratch_;
  std::span<float> scratch_rows_;  // inputs, registers, staging, then the previous position
  Region fixed_storage_;
  std::span<float> mixed_rows_;  // params, uniforms and step values, lane by lane
  std::array<std::uint8_t, kMaxMixedFloats> mixed_flags_{};
  std::span<std::uint8_t> scratch_flags_;
  std::uint8_t shared_flag_ = 0;
  std::uint8_t varying_flag_ = 1;
};

}  // namespace mote::vm
