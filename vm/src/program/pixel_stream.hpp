// What is known of each pixel op, and the verifier of pixel programs.
#pragma once

#include <array>
#include <string_view>

#include "mote/pixels.hpp"
#include "vm/src/program/opcode.hpp"

namespace mote::vm {

inline constexpr std::size_t kCurvePieceFloats = 5;

// clang-format off
inline constexpr auto kPixelInputNames = std::to_array<std::string_view>({
    "color.r", "color.g", "color.b", "color.a",
    "vertexColor.r", "vertexColor.g", "vertexColor.b", "vertexColor.a", "uv.x", "uv.y",
    "position.x", "position.y", "position.z", "normal.x", "normal.y", "normal.z",
    "facing", "eyeDistance", "sceneGap", "screenUv.x", "screenUv.y", "frontFace"});
inline constexpr auto kPixelOutputNames = std::to_array<std::string_view>({
    "uv.x", "uv.y", "color.r", "color.g", "color.b", "alpha", "cover",
    "normal.x", "normal.y", "normal.z",
    "light.right", "light.up", "light.front", "light.left", "light.down", "light.back",
    "distort.x", "distort.y", "offset.x", "offset.y", "offset.z"});
// clang-format on

// The pixel ops from Add to Select are the VM's, in the same order.
constexpr bool is_shared_arithmetic(Op op) { return op >= Op::Add && op <= Op::Select; }
constexpr PixelOp to_pixel_op(Op op) {
  return static_cast<PixelOp>(static_cast<int>(op) - static_cast<int>(Op::Add) +
                              static_cast<int>(PixelOp::Add));
}
static_assert(to_pixel_op(Op::Select) == PixelOp::Select);

std::string_view pixel_op_name(PixelOp op);
// How many of `a`, `b` and `c`, from the first, are earlier instructions.
std::size_t pixel_input_count(PixelOp op);

struct PixelWork {
  std::size_t texture_reads = 0;
  std::size_t curve_pieces = 0;
};
PixelWork count_pixel_work(std::span<const PixelInstruction> stream);

enum class PixelStage : std::uint8_t { Vertex, Pixel };

// Null, or the place and the cause of the first fault. That lasts until this thread's next call.
const char* check_pixel_streams(const PixelProgram& program, std::size_t look);

std::uint64_t pixel_program_id(const PixelProgram& program);

}  // namespace mote::vm
