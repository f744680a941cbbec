#include "vm/src/program/pixel_stream.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <charconv>

#include "vm/src/program/op_table.hpp"

namespace mote::vm {
namespace {

const OpInfo& shared_op_info(PixelOp op) {
  return op_info(static_cast<Op>(static_cast<int>(op) - static_cast<int>(PixelOp::Add) +
                                 static_cast<int>(Op::Add)));
}

// That of the last of these instructions.
void add_work(PixelWork& work, std::span<const PixelInstruction> so_far) {
  const PixelInstruction& last = so_far.back();
  if (last.op == PixelOp::Curve) work.curve_pieces += last.c;
  if (last.op != PixelOp::Sample && last.op != PixelOp::Texel) return;
  const auto reads_there = [&](const PixelInstruction& each) {
    return each.op == last.op && each.a == last.a && each.b == last.b && each.c == last.c;
  };
  if (std::ranges::count_if(so_far, reads_there) == 1) ++work.texture_reads;
}

struct PixelFault {
  const char* cause = nullptr;  // null if there is none
  std::size_t instruction = 0;
};

class PixelVerifier {
 public:
  PixelVerifier(const PixelProgram& program, PixelStage stage)
      : program_(program),
        stage_(stage),
        stream_(stage == PixelStage::Vertex ? program.vertex : program.pixel) {}

  PixelFault run() {
    if (stream_.size() > kMaxPixelInstructions)
      return {"a pixel stream has over 1,024 instructions", kMaxPixelInstructions};
    for (std::size_t at = 0; at < stream_.size(); ++at) {
      if (const char* cause = check(stream_[at], at)) return {cause, at};
    }
    using O = PixelOutput;
    if (!is_whole(O::U, O::V) || !is_whole(O::Red, O::Blue) || !is_whole(O::NormalX, O::NormalZ) ||
        !is_whole(O::LightRight, O::LightBack) || !is_whole(O::DistortX, O::DistortY) ||
        !is_whole(O::OffsetX, O::OffsetZ))
      return {"a pixel stream gives part of a vector", stream_.size() - 1};
    return {};
  }

 private:
  [[nodiscard]] bool is_whole(PixelOutput first, PixelOutput last) const {
    for (auto at = static_cast<std::size_t>(first); at < static_cast<std::size_t>(last); ++at) {
      if (given_[at] != given_[at + 1]) return false;
    }
    return true;
  }

  const char* check(const PixelInstruction& instruction, std::size_t at) {
    if (instruction.op > PixelOp::Output) return "a pixel opcode is unknown";
    const std::array inputs = {instruction.a, instruction.b, instruction.c};
    for (std::size_t input = 0; input < pixel_input_count(instruction.op); ++input) {
      if (inputs[input] >= at) return "a pixel instruction reads one that does not come before it";
    }
    if (!names_something(instruction))
      return "a pixel instruction names something that its stream does not have";
    add_work(work_, stream_.first(at + 1));
    if (work_.curve_pieces > kMaxCurvePieces) return "a pixel stream's curves have over 512 pieces";
    if (work_.texture_reads > kMaxPixelReads) return "a pixel stream has over 16 reads of textures";
    if (instruction.op != PixelOp::Output) return nullptr;
    if (given_[instruction.part]) return "a pixel stream gives an output twice";
    given_[instruction.part] = true;
    return nullptr;
  }

  [[nodiscard]] bool names_something(const PixelInstruction& instruction) const {
    const auto& [op, part, a, b, c] = instruction;
    const bool in_vertex = stage_ == PixelStage::Vertex;
    switch (op) {
      case PixelOp::Constant: return a < program_.constants.size();
      case PixelOp::Value: return a < program_.values;
      case PixelOp::Input:
        return PixelInput{part} <= (in_vertex ? PixelInput::EyeDistance : PixelInput::FrontFace);
      case PixelOp::Curve: return c != 0 && b + kCurvePieceFloats * c <= program_.constants.size();
      case PixelOp::Sample: return part < 4 && c < program_.textures.size();
      case PixelOp::Texel: return part < 4 && c <= 2;
      case PixelOp::Output:
        return part < given_.size() && in_vertex == (PixelOutput{part} >= PixelOutput::OffsetX);
      default: return true;
    }
  }

  const PixelProgram& program_;
  PixelStage stage_;
  std::span<const PixelInstruction> stream_;
  std::bitset<kPixelOutputNames.size()> given_;
  PixelWork work_;
};

}  // namespace

std::string_view pixel_op_name(PixelOp op) {
  switch (op) {
    case PixelOp::Constant: return "Constant";
    case PixelOp::Value: return "Value";
    case PixelOp::Input: return "Input";
    case PixelOp::Noise: return "Noise";
    case PixelOp::Curve: return "Curve";
    case PixelOp::Sample: return "Sample";
    case PixelOp::Texel: return "Texel";
    case PixelOp::Output: return "Output";
    default: return shared_op_info(op).name;
  }
}

std::size_t pixel_input_count(PixelOp op) {
  if (op < PixelOp::Add) return 0;
  if (op < PixelOp::Noise) return shared_op_info(op).attributes.size();
  if (op == PixelOp::Noise) return 3;
  return op == PixelOp::Sample || op == PixelOp::Texel ? 2 : 1;
}

PixelWork count_pixel_work(std::span<const PixelInstruction> stream) {
  PixelWork work;
  for (std::size_t count = 1; count <= stream.size(); ++count) add_work(work, stream.first(count));
  return work;
}

const char* check_pixel_streams(const PixelProgram& program, std::size_t look) {
  for (const PixelStage stage : {PixelStage::Vertex, PixelStage::Pixel}) {
    const PixelFault fault = PixelVerifier(program, stage).run();
    if (fault.cause == nullptr) continue;
    thread_local std::array<char, 160> message;
    char* end = message.data();
    const auto add = [&](std::string_view words) {
      end = std::copy(words.begin(), words.end(), end);
    };
    const auto add_number = [&](std::size_t number) {
      end = std::to_chars(end, end + 8, number).ptr;
    };
    add("look ");
    add_number(look);
    add(stage == PixelStage::Vertex ? ", vertex instruction " : ", pixel instruction ");
    add_number(fault.instruction);
    add(": ");
    add(fault.cause);
    *end = '\0';
    return message.data();
  }
  return nullptr;
}

// FNV-1a, a byte at a time.
std::uint64_t pixel_program_id(const PixelProgram& program) {
  std::uint64_t hash = 0xCBF29CE484222325;
  const auto add = [&](auto... numbers) {
    for (const std::uint32_t number : {static_cast<std::uint32_t>(numbers)...}) {
      for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (number >> shift & 0xFF)) * 0x100000001B3;
    }
  };
  add(program.values, program.textures.size(), program.constants.size(), program.vertex.size());
  for (const PixelTexture& each : program.textures) add(each.wrap, each.filter, each.data);
  for (const float each : program.constants) add(std::bit_cast<std::uint32_t>(each));
  for (const auto stream : {program.vertex, program.pixel}) {
    for (const PixelInstruction& each : stream) add(each.op, each.part, each.a, each.b, each.c);
  }
  return hash;
}

}  // namespace mote::vm
