// The `.mote` file format. docs/bytecode.md specifies it field by field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "mote/result.hpp"
#include "vm/src/program/program.hpp"

namespace mote::vm {

inline constexpr std::string_view kMagic = "MOTE";
inline constexpr std::uint32_t kFormatVersion = 2;
// The first whose emitters state their `longest_step` and `linger`.
inline constexpr std::uint32_t kSubstepsVersion = 2;
// The first whose looks have a layer and a pixel program.
inline constexpr std::uint32_t kPixelsVersion = 2;
// The first that lists triggers, shapes, events and inlets.
inline constexpr std::uint32_t kGameVersion = 2;

// The magic, then three u32: the version, the file's size, and the checksum of all that follows.
inline constexpr std::size_t kFileHeaderBytes = 16;

// CRC-32, as zlib and PNG compute it.
// `so_far` is that of any bytes that come before these.
std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t so_far = 0);

// Decodes and verifies untrusted bytes. The program keeps no reference to them, and no kernel can
// be led out of bounds by it.
Result<Program> load_program(std::span<const std::byte> bytes, const Allocator& allocator = {});

}  // namespace mote::vm
