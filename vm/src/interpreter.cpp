#include "vm/src/interpreter.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "vm/src/collision/surfaces.hpp"
#include "vm/src/page_walk.hpp"

namespace mote::vm {
namespace {

Operand input_operand(Input input) { return {Bank::Input, static_cast<std::uint16_t>(input)}; }

// std::popcount is a call to a library where the build cannot assume the instruction.
std::uint32_t count_bits(std::uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  return static_cast<std::uint32_t>(
      ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

}  // namespace

Interpreter::Interpreter(Isa isa, const Allocator& allocator, BirthLog* log)
    : kernels_(make_kernel_table(isa)), allocator_(allocator), fixed_storage_(allocator) {
  machine_.log = log;
  for (Machine::BankView& bank : machine_.banks) bank.varies = &shared_flag_;
  machine_.bank(Bank::Channel).varies = &varying_flag_;
  for (auto& lanes : machine_.spread.low) lanes.fill(Bounds::kFar);
  for (auto& lanes : machine_.spread.high) lanes.fill(-Bounds::kFar);
}

bool Interpreter::fit(Program& program) {
  std::size_t floats = scratch_rows_.size();
  std::size_t flags = scratch_flags_.size();
  for (Emitter& emitter : program.emitters) {
    emitter.scratch_stride =
        std::max(page_capacity(Grade::Large, emitter.channel_count()), kTickLanes);
    const std::size_t rows = emitter.input_rows() + emitter.registers;
    floats = std::max(floats, (rows + emitter.channel_count() + 3) * emitter.scratch_stride);
    if (emitter.collides && machine_.surfaces == nullptr)
      machine_.surfaces = fixed_storage_.make<Surfaces>(1).data();
    if (emitter.collides && machine_.surfaces == nullptr) return false;
    if (emitter.litters_mix && mixed_rows_.empty())
      mixed_rows_ = fixed_storage_.make<float>(std::size_t{kMaxMixedFloats} * kMixedLanes);
    if (emitter.litters_mix && mixed_rows_.empty()) return false;
    flags = std::max(flags, rows);
  }
  if (floats == scratch_rows_.size() && flags == scratch_flags_.size()) return true;
  Region larger(allocator_);
  const std::span<float> rows = larger.make<float>(floats);
  const std::span<std::uint8_t> row_flags = larger.make<std::uint8_t>(flags);
  if (larger.failed()) return false;
  scratch_ = std::move(larger);
  scratch_rows_ = rows;
  scratch_flags_ = row_flags;
  emitter_ = nullptr;
  return true;
}

void Interpreter::bind(const Binding& binding) {
  emitter_ = &binding.program->emitters[binding.emitter];
  const Rows scratch = {scratch_rows_.data(), emitter_->scratch_stride};
  const std::uint32_t inputs = emitter_->input_rows();
  machine_.bank(Bank::Input) = {scratch.first, scratch.stride, 1, scratch_flags_.data()};
  machine_.bank(Bank::Register) = {scratch.row(inputs), scratch.stride, 1,
                                   scratch_flags_.data() + inputs};
  staging_ = {scratch.row(inputs + emitter_->registers), scratch.stride};
  machine_.log->owner = binding.owner;

  // The verifier has checked that no instruction writes to these three.
  machine_.bank(Bank::Constant).first = const_cast<float*>(binding.program->constants.data());
  machine_.bank(Bank::Param).first = const_cast<float*>(binding.params);
  machine_.bank(Bank::Step).first = const_cast<float*>(binding.step);
  machine_.bank(Bank::Uniform).first = binding.uniforms;
  machine_.program = binding.program;
  machine_.emitter = binding.emitter;
  machine_.key = binding.key;
  machine_.counters = binding.counters;
  machine_.space = binding.space;
  machine_.counts = binding.counts;
}

// Returns the number of instructions that it has run.
inline std::size_t Interpreter::execute(const Instruction& instruction) {
  if (instruction.starts != Fusion::None && kernels_[instruction.starts](machine_, &instruction))
    return instruction.fused;
  if (instruction.draws) {
    run_drawing_op(instruction);
  } else {
    kernels_[instruction.op](machine_, instruction);
  }
  return 1;
}

void Interpreter::run(Stream stream) {
  if (profiler.begin != nullptr) return run_profiled(stream);
  const std::span<const Instruction> code = emitter_->stream(stream);
  for (std::size_t at = 0; at < code.size();) at += execute(code[at]);
}

void Interpreter::run_profiled(Stream stream) {
  const std::span<const Instruction> code = emitter_->stream(stream);
  OpRun run = {machine_.program->name, machine_.emitter, static_cast<std::uint32_t>(stream)};
  for (; run.first < code.size(); run.first += run.count) {
    profiler.begin(profiler.user);
    run.count = static_cast<std::uint32_t>(execute(code[run.first]));
    profiler.end(profiler.user, run);
  }
}

void Interpreter::run_drawing_op(const Instruction& instruction) {
  const DrawTarget& target = *machine_.target;
  if (target.op != &instruction) return;
  const bool plain = instruction.op == Op::Billboard && target.kind == RecordKind::Billboard;
  (plain ? kernels_.plain_billboards : kernels_[instruction.op])(machine_, instruction);
}

void Interpreter::look_ahead(const Pools& pools, Block page) {
  if (page == Block::None) return;
  const Page& header = *pools.get<Page>(page);
  if (header.next != Block::None) hwy::Prefetch(pools.get<Page>(header.next));
  const Rows next = page_rows(pools, header);
  machine_.ahead.add(next.first, sizeof(float) * next.stride * emitter_->channel_count());
}

float* Interpreter::input_row(Input input) { return machine_.write_row(input_operand(input)); }

void Interpreter::setup() {
  machine_.bind_rows(staging_, 1);
  run(Stream::Setup);
}

bool Interpreter::tick(const Tick& tick) {
  if (emitter_->stream(Stream::Tick).empty()) return false;
  const double first_cell = floor_of(tick.from * kCellsPerSecond);
  const double cells = floor_of(tick.to * kCellsPerSecond) - first_cell + 1;
  machine_.bind_rows(staging_,
                     static_cast<std::uint32_t>(std::clamp<double>(cells, 1, kTickLanes)));
  float* middles = input_row(Input::Time);
  float* lefts = input_row(Input::Dt);
  for (std::uint32_t cell = 0; emitter_->ticks_by_cell && cell < machine_.count; ++cell) {
    const double middle = (first_cell + cell + 0.5) / kCellsPerSecond;
    middles[cell] = static_cast<float>(middle);
    lefts[cell] = static_cast<float>(tick.to - middle);
  }
  machine_.tick = &tick;
  machine_.births_to_come = false;
  run(Stream::Tick);
  machine_.tick = nullptr;
  return machine_.births_to_come;
}

// Keeps the position from before the step: in the page where frames are drawn between steps, or
// else in scratch for `inspect`.
void Interpreter::save_previous() {
  const Rows rows = machine_.channels();
  machine_.previous = {};
  if (emitter_->saved_channels != 0) {
    machine_.previous = {rows.row(emitter_->channels.size()), rows.stride};
  } else if (machine_.surroundings->inspect != nullptr) {
    machine_.previous = {staging_.row(emitter_->channel_count()), staging_.stride};
  } else {
    return;
  }
  for (std::uint32_t saved = 0; saved < std::max(emitter_->saved_channels, 3U); ++saved) {
    std::copy_n(rows.row(saved < 3 ? saved : emitter_->known.rotation), pad_row(machine_.count),
                machine_.previous.row(saved));
  }
}

std::uint32_t Interpreter::inspect() {
  Bounds page;
  kernels_.take_bounds(machine_, page);
  inspected_.add(page);
  return machine_.surroundings->inspect(machine_.surroundings->user, machine_, page);
}

void Interpreter::take_bounds(Bounds& bounds) {
  kernels_.take_bounds(machine_, bounds);
  if (machine_.surroundings->inspect != nullptr) bounds.add(std::exchange(inspected_, {}));
}

// Returns the number of survivors.
std::uint32_t Interpreter::run_update() {
  if (machine_.any_dead) machine_.dead = machine_.non_finite = {};
  machine_.any_dead = false;
  machine_.surface_count = 0;
  save_previous();
  run(Stream::Update);
  if (machine_.previous.first != nullptr) kernels_.measure(machine_, machine_.previous);
  std::uint32_t gone = 0;
  if (machine_.any_dead) {
    for (std::uint32_t first = 0; first < machine_.count; first += 64) {
      std::uint64_t word = 0;
      std::memcpy(&word, &machine_.dead[first / kRowAlign], sizeof word);
      gone += count_bits(word);
    }
    count_deaths(machine_.counts[machine_.emitter], gone);
  }
  if (machine_.surroundings->inspect != nullptr) gone += inspect();
  return machine_.count - gone;
}

void Interpreter::move_survivors(Rows to, std::uint32_t to_lane) {
  if (profiler.begin != nullptr) profiler.begin(profiler.user);
  kernels_.compact({machine_.channels(), to, to_lane, machine_.count, emitter_->channel_count(),
                    &machine_.dead});
  if (profiler.begin != nullptr)
    profiler.end(profiler.user, {machine_.program->name, machine_.emitter,
                                 static_cast<std::uint32_t>(Stream::Update)});
}

// The page is bound, and its survivors may join `older`. Returns the number that have gone.
std::uint32_t Interpreter::update_page(const Pools& pools, Page& page, Page* older) {
  const std::uint32_t survivors = page.count == 0 ? 0 : run_update();
  const std::uint32_t gone = std::exchange(page.count, survivors) - survivors;
  const bool has_deaths = gone != 0;

  // Survivors that must move anyway fill the page before, so dying particles stay tightly packed.
  const std::uint32_t room = older == nullptr ? 0 : older->capacity - older->count;
  if (survivors != 0 && room != 0 && (has_deaths || survivors <= room)) {
    move_survivors(page_rows(pools, *older), older->count);
    older->count += std::min(room, survivors);
    page.count -= std::min(room, survivors);
  } else if (survivors != 0 && has_deaths) {
    move_survivors(machine_.channels(), 0);
  }
  return gone;
}

Bounds Interpreter::update(const Pools& pools, PageList& list, float dt, const Surroundings& around,
                           PageList& emptied, Block upcoming) {
  machine_.surroundings = &around;
  machine_.write_shared(input_operand(Input::Dt), dt);
  for (Block next = list.first, before = Block::None; next != Block::None;) {
    const Block header = std::exchange(next, pools.get<Page>(next)->next);
    Page& page = *pools.get<Page>(header);
    machine_.bind_rows(page_rows(pools, page), page.count);
    look_ahead(pools, next != Block::None ? next : upcoming);
    list.live -=
        update_page(pools, page, before == Block::None ? nullptr : pools.get<Page>(before));
    if (page.count != 0) {
      before = header;
    } else {
      unlink_page(pools, list, header);
      link_page(pools, emptied, header);
    }
  }
  Bounds bounds;
  take_bounds(bounds);
  return bounds;
}

void Interpreter::draw(const Pools& pools, Block first, std::uint64_t count,
                       const DrawTarget& target) {
  machine_.target = &target;
  PageWalk walk(pools, first, *emitter_, count, kernels_, staging_);
  machine_.walk = &walk;
  while (walk.advance(machine_)) run(Stream::Draw);
  machine_.walk = nullptr;
  machine_.target = nullptr;
}

}  // namespace mote::vm
