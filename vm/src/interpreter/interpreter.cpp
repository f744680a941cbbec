// The interpreter's scratch and dispatch, and the streams that have no particles.
#include "vm/src/interpreter/interpreter.hpp"

#include <algorithm>
#include <utility>
#include "vm/src/interpreter/parents.hpp"

#include "vm/src/collision/surfaces.hpp"

namespace mote::vm {
namespace {

// A shared page has a few more lanes than `lanes`, its idle tenants are staged from a new vector
// on, and a copy may run a vector past them.
std::uint32_t scratch_stride(const Emitter& emitter) { return emitter.lanes + 3 * kRowAlign; }

constexpr std::size_t kPreviousRows = 3;
constexpr std::size_t kPlacementRows = 4;
constexpr std::size_t kMostPrefetchedOperands = 4096;  // bytes

std::size_t start_rows(const Emitter& emitter) {
  return emitter.flashes ? emitter.channel_count() + 1 : 0;
}

std::uint16_t cells_of(const Tick& tick) {
  const double cells =
      floor_of(tick.to * kCellsPerSecond) - floor_of(tick.from * kCellsPerSecond) + 1;
  return static_cast<std::uint16_t>(std::clamp<double>(cells, 1, kTickLanes));
}

// Gives lanes to as many of the members as can run together, and returns those.
template <class Lanes>
std::span<Member> take_members(std::span<Member> members, const Emitter& emitter, Lanes lanes_of) {
  const std::size_t most = std::min<std::size_t>(members.size(), emitter.joins ? kMaxMembers : 1);
  std::size_t taken = 0;
  for (std::uint16_t lane = 0; taken < most; ++taken) {
    Member& member = members[taken];
    member.first = lane;
    member.count = lanes_of(taken);
    lane += member.count;
    if (lane > emitter.lanes) break;
  }
  return members.first(taken);
}

}  // namespace

Interpreter::Interpreter(Isa isa, const Allocator& allocator, BirthLog* log, BirthLog* flashes)
    : kernels_(make_kernel_table(isa)),
      allocator_(allocator),
      flashes_(flashes),
      surface_storage_(allocator),
      strand_storage_(allocator) {
  machine_.binding.log = log;
  machine_.bounds.extremes = extremes_.data();
  for (Machine::BankView& bank : machine_.banks) bank.varies = &shared_flag_;
  machine_.bank(Bank::Channel).varies = &varying_flag_;
  for (auto& lanes : machine_.bounds.spread.low) lanes.fill(Bounds::kFar);
  for (auto& lanes : machine_.bounds.spread.high) lanes.fill(-Bounds::kFar);
}

bool Interpreter::fit(const Program& program) {
  if (!fit_strips(program)) return false;
  std::size_t floats = scratch_rows_.size();
  std::size_t flags = scratch_flags_.size();
  for (const Emitter& emitter : program.emitters) {
    const std::size_t flagged = emitter.input_rows() + emitter.registers;
    const std::size_t rows = flagged + emitter.channel_count() + kPreviousRows + kPlacementRows +
                             start_rows(emitter) +
                             (emitter.joins ? member_floats(program, emitter) : 0);
    floats = std::max(floats, rows * scratch_stride(emitter));
    flags = std::max(flags, flagged);
    if (emitter.collides && machine_.contact.surfaces == nullptr)
      machine_.contact.surfaces = surface_storage_.make<Surfaces>(1).data();
    if (emitter.collides && machine_.contact.surfaces == nullptr) return false;
    if (emitter.follows && machine_.parents == nullptr)
      machine_.parents = surface_storage_.make<FoundParents>(1).data();
    if (emitter.follows && machine_.parents == nullptr) return false;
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

void Interpreter::bind(const Program& program, std::uint16_t emitter, ParticleCounts* counts) {
  emitter_ = &program.emitters[emitter];
  Rows rest = {scratch_rows_.data(), scratch_stride(*emitter_)};
  const auto take = [&](std::size_t rows) {
    return std::exchange(rest, {rest.row(rows), rest.stride});
  };
  const std::uint32_t inputs = emitter_->input_rows();
  machine_.bank(Bank::Input) = {take(inputs).first, rest.stride, 1, scratch_flags_.data()};
  machine_.bank(Bank::Register) = {take(emitter_->registers).first, rest.stride, 1,
                                   scratch_flags_.data() + inputs};
  staging_ = take(emitter_->channel_count());
  previous_ = take(kPreviousRows);
  starts_ = take(start_rows(*emitter_));
  machine_.drawing.placements = take(kPlacementRows);
  member_rows_ = rest;

  // The verifier has checked that no instruction writes to constants, params or step values.
  machine_.bank(Bank::Constant).first = const_cast<float*>(program.constants.data());
  machine_.binding.program = &program;
  machine_.binding.emitter = emitter;
  machine_.binding.counts = counts;
}

void Interpreter::seat(std::span<Member> members, Rows rows, std::uint32_t lanes) {
  machine_.binding.members = members;
  machine_.bind_rows(rows, lanes);
  indexed_ = false;
  const auto bind_bank = [&](Bank bank, const float* own, std::size_t first_row) {
    machine_.bank(bank) = machine_.alone()
                              ? Machine::BankView{const_cast<float*>(own), 1, 0, &shared_flag_}
                              : Machine::BankView{member_rows_.row(first_row), member_rows_.stride,
                                                  1, &member_flags_[first_row]};
  };
  const std::size_t params = machine_.binding.program->param_floats;
  bind_bank(Bank::Param, members[0].params, 0);
  bind_bank(Bank::Uniform, members[0].uniforms, params);
  bind_bank(Bank::Step, members[0].step, params + emitter_->kept_uniforms);
}

void Interpreter::spread_to(float* row) {
  if (!std::exchange(indexed_, true)) kernels_.index_members(machine_, member_indices_.data());
  kernels_.spread(member_floats_.data(), member_indices_.data(), machine_.count, row);
}

void Interpreter::spread_member_values(Stream stream, Purposes purpose) {
  const Member* const members = machine_.binding.members.data();
  for (const MemberValue& value : emitter_->member_values[static_cast<std::size_t>(stream)]) {
    if ((value.serves & purpose) == 0) continue;
    const std::size_t at = value.operand.index;
    if (value.operand.bank == Bank::Param) {
      spread(value.operand, [=](std::size_t index) { return members[index].params[at]; });
    } else if (value.operand.bank == Bank::Uniform) {
      spread(value.operand, [=](std::size_t index) { return members[index].uniforms[at]; });
    } else {
      spread(value.operand, [=](std::size_t index) { return members[index].step[at]; });
    }
  }
}

// Returns the number of instructions that it has run.
inline std::size_t Interpreter::execute(const Instruction& instruction, Purposes purpose) {
  if (instruction.starts != Fusion::None &&
      ((&instruction)[instruction.fused - 1].serves & purpose) != 0) {
    if (const std::size_t done = kernels_[instruction.starts](machine_, &instruction); done != 0)
      return done;
  }
  const bool plain =
      instruction.op == Op::Billboard && machine_.drawing.target->kind == RecordKind::Billboard;
  (plain ? kernels_.plain_billboards : kernels_[instruction.op])(machine_, instruction);
  return 1;
}

void Interpreter::run(Stream stream, Purposes purpose) {
  const std::span<const Instruction> code = emitter_->stream(stream);
  // Among many effects, a stream has left the caches since it last ran.
  if (!code.empty() && code.data() != std::exchange(latest_stream_, code.data())) {
    prefetch_far(code.data(), code.size_bytes());
    // The operands are in one array, but for those of ops that have gained some since the file's
    // version. Then this is no size, and most likely out of range.
    const std::uintptr_t bytes = reinterpret_cast<std::uintptr_t>(code.back().outputs()) -
                                 reinterpret_cast<std::uintptr_t>(code.front().operands);
    if (bytes <= kMostPrefetchedOperands) prefetch_far(code.front().operands, bytes);
  }
  if (!machine_.alone()) spread_member_values(stream, purpose);
  for (std::size_t at = 0, done = 0; at < code.size(); at += done) {
    done = 1;
    if ((code[at].serves & purpose) != 0)
      profiled(stream, at, [&] { return done = execute(code[at], purpose); });
  }
}

// Hands each of several members what the stream has written for it.
void Interpreter::keep_uniforms(Stream stream) {
  if (machine_.alone()) return;
  for (const Operand uniform : emitter_->written_uniforms[static_cast<std::size_t>(stream)]) {
    const Lanes values = machine_.read(uniform);
    for (const Member& member : machine_.binding.members)
      member.uniforms[uniform.index] = values[member.first];
  }
}

void Interpreter::setup(std::span<Member> members) {
  for (; !members.empty(); members = members.subspan(machine_.binding.members.size())) {
    const std::span<Member> taken =
        take_members(members, *emitter_, [](std::size_t) { return std::uint16_t{1}; });
    seat(taken, staging_, static_cast<std::uint32_t>(taken.size()));
    run(Stream::Setup);
    keep_uniforms(Stream::Setup);
  }
}

void Interpreter::fill_cells() {
  float* const middles = machine_.write_row(input_operand(Input::Time));
  float* const lefts = machine_.write_row(input_operand(Input::Dt));
  const Ticking* ticking = machine_.binding.ticking;
  for (const Member& member : machine_.binding.members) {
    const Tick& tick = *ticking++->tick;
    const double first_cell = floor_of(tick.from * kCellsPerSecond);
    for (std::uint32_t cell = 0; cell < member.count; ++cell) {
      const double middle = (first_cell + cell + 0.5) / kCellsPerSecond;
      middles[member.first + cell] = static_cast<float>(middle);
      lefts[member.first + cell] = static_cast<float>(tick.to - middle);
    }
  }
}

void Interpreter::tick(std::span<Member> members, Ticking* ticking) {
  if (emitter_->stream(Stream::Tick).empty()) return;
  const bool by_cell = emitter_->ticks_by_cell;
  while (!members.empty()) {
    const std::span<Member> taken = take_members(members, *emitter_, [&](std::size_t index) {
      return by_cell ? cells_of(*ticking[index].tick) : std::uint16_t{1};
    });
    seat(taken, staging_, taken.back().first + taken.back().count);
    machine_.binding.ticking = ticking;
    if (emitter_->reads_cells) fill_cells();
    run(Stream::Tick);
    keep_uniforms(Stream::Tick);
    members = members.subspan(taken.size());
    ticking += taken.size();
  }
}

}  // namespace mote::vm
