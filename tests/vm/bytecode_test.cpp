// The loader and the verifier.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include <cstring>
#include <random>

#include "tests/support/playback.hpp"
#include "tests/support/sealing.hpp"
#include "vm/src/bytecode.hpp"
#include "vm/src/verifier.hpp"

namespace mote::test::bytecode_tests {
namespace {

using Bytes = std::vector<std::byte>;

std::string refusal(std::span<const std::byte> bytes) {
  World world({.memory_limit = 1 << 16});
  return world.load(bytes).error().message;
}

TEST(Bytecode, TheChecksumIsCrc32) {
  const std::string_view standard_check = "123456789";
  EXPECT_EQ(vm::checksum(std::as_bytes(std::span(standard_check))), 0xCBF43926);
}

TEST(Bytecode, EveryTruncationIsRefusedWithItsCause) {
  const Bytes whole = project_effect("effects/fireworks.xml");
  EXPECT_EQ(refusal(whole), "");
  EXPECT_EQ(refusal({}), "the file is empty");
  for (std::size_t size = 1; size < whole.size(); ++size) {
    Bytes cut(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(size));
    ASSERT_NE(refusal(cut).find("truncated"), std::string::npos) << size;
    if (size < vm::kFileHeaderBytes) continue;
    seal_bytecode(cut);
    ASSERT_EQ(refusal(cut), "a field runs past the end of the effect") << size;
  }
}

TEST(Bytecode, EveryFlippedBitIsRefused) {
  Bytes bytes = project_effect("effects/sparks.xml");
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
    ASSERT_FALSE(vm::load_program(bytes)) << bit;
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
  }
}

TEST(Bytecode, OtherFilesAreToldApart) {
  Bytes bytes = project_effect("effects/sparks.xml");
  bytes.push_back({});
  EXPECT_EQ(refusal(bytes), "the file is longer than its header says");
  bytes[4] = std::byte{vm::kFormatVersion + 1};
  EXPECT_EQ(vm::load_program(bytes).error().code, ErrorCode::NewerVersion);
  const std::string xml = emitter("");
  EXPECT_NE(refusal(std::as_bytes(std::span(xml))).find("not a compiled Mote effect"),
            std::string::npos);
}

TEST(Verifier, NamesEachKindOfBadOperand) {
  using vm::Bank;
  using vm::Stream;
  struct Case {
    Stream stream;
    vm::Op op;
    std::size_t operand;
    vm::Operand replacement;
    std::string cause;
  };
  const std::string unreadable = "an instruction reads a value that its stream does not have";
  const std::string unwritable = "an instruction writes where its stream may not";
  const std::string unnamed = "an instruction names something that the effect does not have";
  const std::vector<Case> cases = {
      {Stream::Update, vm::Op::KillAge, 0, {Bank::Channel, 99}, unreadable},
      {Stream::Update, vm::Op::KillAge, 0, {Bank::Constant, 999}, unreadable},
      {Stream::Update, vm::Op::KillAge, 0, {Bank::Register, 0}, unreadable},
      {Stream::Tick, vm::Op::Spawn, 0, {Bank::Channel, 0}, unreadable},
      {Stream::Init, vm::Op::Hash, 0, {Bank::Channel, 0}, unreadable},
      {Stream::Update, vm::Op::Integrate, 12, {Bank::Constant, 0}, unwritable},
      {Stream::Update, vm::Op::Integrate, 12, {Bank::Uniform, 0}, unwritable},
      {Stream::Draw, vm::Op::Curve, 2, {Bank::Channel, 0}, unwritable},
      {Stream::Draw, vm::Op::Curve, 0, {Bank::Immediate, 1}, unnamed},  // curve 1 is four wide
      {Stream::Draw, vm::Op::Billboard, 3, {Bank::Immediate, 5}, unnamed},
      {Stream::Tick, vm::Op::Spawn, 7, {Bank::Immediate, 1}, unnamed},
      {Stream::Init,
       vm::Op::FinalizeInit,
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
                           "docs/images/kinds.xml"}) {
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
}  // namespace mote::test::bytecode_tests
