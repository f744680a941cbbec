// The verifier, on altered effects and on files that no compiler would write.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "tests/support/playback.hpp"
#include "tests/support/sealing.hpp"
#include "vm/src/program/bytecode.hpp"
#include "vm/src/program/verifier.hpp"

namespace mote::test::verifier_tests {
namespace {

using Bytes = std::vector<std::byte>;
using vm::Bank;
using vm::Op;
using vm::Stream;

struct Line {
  Op op;
  std::vector<vm::Operand> inputs;
  std::vector<vm::Operand> outputs;
};
using Lines = std::vector<Line>;

// It reads the first constant, names the first of everything, and writes the first registers.
Line line(Op op, std::size_t repeated = 0) {
  Line result = {op, {}, {}};
  vm::for_each_input(vm::op_info(op), [&](const vm::Attribute& input) {
    if (input.since > 1) return;  // the files here are of version 1
    result.inputs.insert(result.inputs.end(), vm::operand_width(input.type),
                         {vm::is_immediate(input.type) ? Bank::Immediate : Bank::Constant, 0});
  });
  result.inputs.resize(result.inputs.size() + repeated);
  for (std::uint32_t i = 0; i < vm::output_count(vm::op_info(op)); ++i)
    result.outputs.push_back({Bank::Register, static_cast<std::uint16_t>(i)});
  return result;
}

Line with_first_input(Line changed, Bank bank, std::uint16_t index) {
  changed.inputs[0] = {bank, index};
  return changed;
}

Lines operator+(Lines lines, const Line& last) {
  lines.push_back(last);
  return lines;
}

// An effect of one emitter, which has `code` in one stream. It is written from docs/bytecode.md.
class HandMade {
 public:
  HandMade(Stream stream, const Lines& code, std::size_t table_floats) {
    put(1, {'M', 'O', 'T', 'E'}).put(4, {1, 0, 0});
    put(2, {1, 0}).put(2, {0});                                  // one string, which is the name
    put(4, {kOne}).put(1, {0}).put(4, {0, 0}).put(1, {0});       // duration to z up
    put(2, {1}).put(4, {kOne}).put(2, {0, 0, 0});                // a constant; no params to meshes
    put(2, {1}).put(4, {table_floats}).zeros(4 * table_floats);  // a table
    put(2, {1}).zeros(23).put(1, {1}).zeros(32).put(2, {1, 1}).zeros(5);  // a look of one tile
    put(1, {0}).put(2, {1});            // no attach points; an emitter
    zeros(9).put(2, {0, 1, 0, 32, 0});  // with a counter and 32 registers
    for (const Stream each : vm::kStreams) {
      const Lines own = each == stream ? code : Lines();
      put_stream(each == Stream::Draw ? own + line(Op::Observe) : own);
    }
    seal_bytecode(bytes);
  }

  Bytes bytes;

 private:
  static constexpr std::size_t kOne = std::bit_cast<std::uint32_t>(1.0F);

  HandMade& put(std::size_t width, std::initializer_list<std::size_t> values) {
    for (const std::size_t value : values) {
      for (std::size_t i = 0; i < width; ++i)
        bytes.push_back(static_cast<std::byte>(value >> 8 * i));
    }
    return *this;
  }

  HandMade& zeros(std::size_t count) {
    bytes.resize(bytes.size() + count);
    return *this;
  }

  void put_stream(const Lines& code) {
    std::vector<vm::Operand> operands;
    for (const Line& each : code) {
      operands.insert(operands.end(), each.inputs.begin(), each.inputs.end());
      operands.insert(operands.end(), each.outputs.begin(), each.outputs.end());
    }
    put(4, {operands.size()});
    for (const auto [bank, index] : operands)
      put(1, {static_cast<std::size_t>(bank)}).put(2, {index});
    put(2, {code.size()});
    for (const Line& each : code)
      put(1, {static_cast<std::size_t>(each.op)}).put(2, {each.inputs.size()});
  }
};

// Empty if the file loads.
std::string refusal(Stream stream, const Lines& code, std::size_t table_floats = 1) {
  return vm::load_program(HandMade(stream, code, table_floats).bytes).error().message;
}

TEST(Verifier, HoldsTheNumbersOfOpsToTheirLimits) {
  EXPECT_EQ(refusal(Stream::Tick, Lines(256, line(Op::Burst))), "");
  EXPECT_EQ(refusal(Stream::Tick, Lines(256, line(Op::Burst)) + line(Op::Spawn)),
            "an emitter has too many Spawn and Burst ops");
  EXPECT_EQ(refusal(Stream::Update, Lines(16, line(Op::CollidePlane))), "");
  EXPECT_EQ(refusal(Stream::Update, Lines(16, line(Op::CollidePlane)) + line(Op::CollideWorld)),
            "an emitter has too many collision ops");
  EXPECT_EQ(refusal(Stream::Update, Lines(1, line(Op::Collide))), "");
  EXPECT_EQ(refusal(Stream::Update, Lines(2, line(Op::Collide))),
            "an emitter has more than one Collide");
  EXPECT_EQ(refusal(Stream::Draw, Lines(8, line(Op::Sprite))), "");
  EXPECT_EQ(refusal(Stream::Draw, Lines(8, line(Op::Sprite)) + line(Op::Light)),
            "an emitter has too many drawing ops");
  EXPECT_EQ(refusal(Stream::Draw, {line(Op::Observe)}), "a draw stream needs one Observe");
}

TEST(Verifier, HoldsTrailsAndMeshesToTheirLimits) {
  const auto trail = [](std::size_t segments) {
    return refusal(Stream::Draw, {line(Op::Trail, 3 * (segments + 1))});
  };
  EXPECT_EQ(trail(0), "an instruction lacks its points");
  EXPECT_EQ(trail(1), "");
  EXPECT_EQ(trail(32), "");
  EXPECT_EQ(trail(33), "a Trail has too many segments");

  constexpr std::size_t kTriangle = 24;  // floats
  const Lines mesh = {line(Op::Mesh)};
  EXPECT_EQ(refusal(Stream::Draw, mesh, 16384 * kTriangle), "");
  EXPECT_EQ(refusal(Stream::Draw, mesh, 16385 * kTriangle), "a drawn mesh has too many triangles");
  EXPECT_EQ(refusal(Stream::Draw, mesh, kTriangle + 8), "a drawn mesh has part of a triangle");
}

TEST(Verifier, ACollideHasAMaterialForEachSurfaceAndAHitOnlyIfItIsNoted) {
  const Lines surfaces(2, line(Op::CollideSphere));
  EXPECT_EQ(refusal(Stream::Update, surfaces + line(Op::Collide, 8)), "");
  for (const std::size_t floats : {4, 9, 12}) {
    EXPECT_EQ(refusal(Stream::Update, surfaces + line(Op::Collide, floats)),
              "a Collide does not give a material for each surface");
  }
  const auto read_output = [](std::uint16_t noted, std::uint16_t output) {
    return refusal(Stream::Update, {with_first_input(line(Op::Collide), Bank::Immediate, noted),
                                    with_first_input(line(Op::KillIf), Bank::Register, output)});
  };
  EXPECT_EQ(read_output(0, 6), "");
  EXPECT_EQ(read_output(0, 7), "an instruction reads a value that its stream does not have");
  EXPECT_EQ(read_output(1, 17), "");
}

TEST(Verifier, OnlyAnEmitOnBirthIsInTheInitStream) {
  const std::string misplaced = "an Emit is in a stream where its event does not happen";
  for (std::uint16_t on = 0; on < 4; ++on) {
    const Lines emit = {with_first_input(line(Op::Emit), Bank::Immediate, on)};
    EXPECT_EQ(refusal(Stream::Init, emit), on == 0 ? "" : misplaced);
    EXPECT_EQ(refusal(Stream::Update, emit), on == 0 ? misplaced : "");
  }
}

TEST(Verifier, NamesEachKindOfBadOperand) {
  struct Case {
    Stream stream;
    Op op;
    std::size_t operand;
    vm::Operand replacement;
    std::string cause;
  };
  const std::string unreadable = "an instruction reads a value that its stream does not have";
  const std::string unwritable = "an instruction writes where its stream may not";
  const std::string unnamed = "an instruction names something that the effect does not have";
  const std::vector<Case> cases = {
      {Stream::Update, Op::KillAge, 0, {Bank::Channel, 99}, unreadable},
      {Stream::Update, Op::KillAge, 0, {Bank::Constant, 999}, unreadable},
      {Stream::Update, Op::KillAge, 0, {Bank::Register, 0}, unreadable},
      {Stream::Tick, Op::Spawn, 0, {Bank::Channel, 0}, unreadable},
      {Stream::Init, Op::Hash, 0, {Bank::Channel, 0}, unreadable},
      {Stream::Update, Op::Integrate, 12, {Bank::Constant, 0}, unwritable},
      {Stream::Update, Op::Integrate, 12, {Bank::Uniform, 0}, unwritable},
      {Stream::Draw, Op::Curve, 2, {Bank::Channel, 0}, unwritable},
      {Stream::Draw, Op::Curve, 0, {Bank::Immediate, 1}, unnamed},  // curve 1 is four wide
      {Stream::Draw, Op::Billboard, 4, {Bank::Immediate, 5}, unnamed},
      {Stream::Tick, Op::Spawn, 7, {Bank::Immediate, 1}, unnamed},
      {Stream::Init,
       Op::FinalizeInit,
       6,
       {Bank::Register, 0},
       "the init stream leaves a channel unwritten"},
  };
  for (const Case& each : cases) {
    const Result<vm::Program> program =
        vm::load_program(project_effect("bench/workloads/fountain.xml"));
    const auto stream = program->emitters[0].stream(each.stream);
    const auto instruction = std::ranges::find(stream, each.op, &vm::Instruction::op);
    ASSERT_NE(instruction, stream.end());
    const_cast<vm::Operand&>(instruction->operands[each.operand]) = each.replacement;
    EXPECT_EQ(vm::verify(*program).error().message, each.cause) << vm::op_info(each.op).name;
  }
}

// Most telling under the `sanitize` preset.
TEST(Verifier, WhateverItAcceptsRunsWithItsCountsInOrder) {
  std::mt19937 random(3);
  std::vector<std::byte> vertices(1 << 16);
  std::vector<std::byte> indices(1 << 14);
  Frame frame;
  int accepted = 0;
  for (const char* name : {"effects/fireworks.xml", "effects/wall_of_fire.xml", "effects/flame.xml",
                           "docs/images/kinds.xml", "tests/fuzz/seeds/followers.xml"}) {
    const Bytes original = project_effect(name);
    for (int trial = 0; trial < 700; ++trial) {
      Bytes bytes = original;
      const auto value = static_cast<std::byte>(random() % (trial % 2 == 0 ? 8 : 256));
      bytes[vm::kFileHeaderBytes + random() % (bytes.size() - vm::kFileHeaderBytes)] = value;
      seal_bytecode(bytes);
      if (!vm::load_program(bytes)) continue;
      ++accepted;
      Playback playback(bytes, {.memory_limit = 256 << 10});
      playback.run(1, 5).world.build({}, {vertices, indices}, frame, {.cull = false});
      const ParticleCounts counts = playback.world.stats().particles;
      ASSERT_EQ(counts.born, counts.live + counts.died);
      ASSERT_TRUE(effect_cost(bytes) && disassemble(bytes));
    }
  }
  EXPECT_GT(accepted, 200);
}

}  // namespace
}  // namespace mote::test::verifier_tests
