// The shaders for each kind of record, with no pixel program and with each that it has had. Every
// one has two forms, since choosing among a block's textures costs each pixel something.
#pragma once

#include <map>
#include <memory>

#include "render_gl/src/draw/block_program.hpp"

namespace mote::gl {

// Whether a block whose records all have one texture gets the form that is made for that.
enum class Form : std::uint8_t { Cheapest, ForManyTextures };

// It cannot know when an effect is unloaded. So once it has `kMostKept` of pixel programs, making
// another deletes those that have long been idle.
class ProgramCache {
 public:
  static constexpr std::size_t kMostKept = 256;
  static constexpr std::uint64_t kIdleViews = 1024;

  // Compiles those that have no pixel program.
  ProgramCache(const Api& gl, const LogSink& log);

  [[nodiscard]] bool ready() const { return ready_; }
  [[nodiscard]] std::uint64_t compiled() const { return compiled_; }

  // `uniforms` must last until the next call.
  void begin_view(const ViewUniforms& uniforms);
  // Makes the block's shader current, with that view. Null if GL has refused it.
  BlockProgram* use(const Frame& frame, const HeaderBlock& block, Form form);

 private:
  struct Entry {
    std::unique_ptr<BlockProgram> program;
    std::uint64_t last_view = 0;
  };

  Entry& find(const ShaderKind& shader);

  const Api& gl_;
  LogSink log_;
  std::array<std::array<Entry, 2>, kRecordBytes.size()> plain_;  // for one texture, and for many
  std::map<std::tuple<RecordKind, std::uint64_t, std::size_t>, Entry> programmed_;
  const ViewUniforms* uniforms_ = nullptr;
  std::uint64_t view_ = 0;
  std::uint64_t compiled_ = 0;
  bool ready_ = true;
};

}  // namespace mote::gl
