// Turns XML effects into bytecode, and describes bytecode. For tools; a game need not link it.
// Every function may be called from any thread. Bad input is reported in the result; only running
// out of memory throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mote/result.hpp"

namespace mote {

enum class Severity : std::uint8_t { Error, Warning };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string file;
  std::uint32_t line = 0;    // from 1; 0 if it concerns the whole file
  std::uint32_t column = 0;  // from 1, in characters
  std::uint32_t length = 0;  // characters to underline
  std::string message;
  std::string source_line;
};

// "file:line:column: error: message", then the source line and a caret. Ends with a newline.
std::string format_diagnostic(const Diagnostic& diagnostic);

// The pixels of an image file, or the reason that there are none.
struct DecodedImage {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::vector<std::uint8_t> pixels;  // sRGB and straight alpha, a byte each, top row first
  std::string failure;
};

struct CompileOptions {
  bool optimize = true;  // the particles are the same either way
  // If set, it is called once for each texture's file, and the pixels are packed into the bytecode.
  std::function<DecodedImage(const std::filesystem::path& file)> pack;
};

// Where an instruction came from. One that the compiler added has its emitter's place.
struct SourceLine {
  std::string file;
  std::uint32_t line = 0;

  friend bool operator==(const SourceLine&, const SourceLine&) = default;
};

struct Compilation {
  std::vector<std::byte> bytecode;      // empty if there is any error
  std::vector<Diagnostic> diagnostics;  // in source order
  // For a Profiler: by emitter, stream and instruction.
  std::vector<std::vector<std::vector<SourceLine>>> lines;
  // The includes and meshes that it read or could not read, and the images that it read, each once:
  // those to watch for a change.
  std::vector<std::filesystem::path> dependencies;

  [[nodiscard]] bool ok() const { return !bytecode.empty(); }
};

// Compiles `source`. `path` names it in diagnostics, and includes, meshes and textures are found
// relative to it; the file itself need not exist. The same sources give the same bytes.
Compilation compile(std::string_view source, const std::filesystem::path& path,
                    const CompileOptions& options = {});

// The op streams, as text. Fails on bytecode that a world would refuse, as does `effect_cost`.
Result<std::string> disassemble(std::span<const std::byte> bytecode);

// A worst case, or the reason that there is none.
struct Bound {
  std::optional<std::uint64_t> value;
  std::string unbounded_because;
};

struct EmitterCost {
  struct StreamCost {
    std::string name;
    std::size_t ops = 0;
  };

  // Of one drawing op's pixel program.
  struct PixelCost {
    std::string op;
    std::size_t vertex_ops = 0;
    std::size_t pixel_ops = 0;
    std::size_t texture_reads = 0;  // in the two streams
    std::size_t values = 0;         // 4 bytes each, for each record or vertex of a strip
  };

  std::string name;
  std::vector<std::string> channels;  // 4 bytes a particle each
  std::vector<StreamCost> streams;
  Bound particles;
  Bound memory;  // bytes of blocks
  std::vector<PixelCost> pixels;
};

// The most that one instance can use, for any seed and any parameters within their limits.
// Memory is for steps of at most a quarter of a second, with or without a fixed tick.
struct EffectCost {
  std::string name;
  std::vector<EmitterCost> emitters;
  Bound particles;
  Bound memory;  // a `WorldSettings::memory_limit` that it cannot fill
};

// A world with rooms keeps particles apart by place: `places` is the most rooms and doorways that
// one instance's are in at a time, or 0 for a world with none.
Result<EffectCost> effect_cost(std::span<const std::byte> bytecode, std::uint32_t places = 0);

// An XSD of the language, for editors.
std::string schema();

}  // namespace mote
