// The shaders: one for each kind of record, and one more for each pixel program that it has had.
#pragma once

#include <map>
#include <memory>

#include "render_gl/src/draw/block_program.hpp"

namespace mote::gl {

// It cannot know when an effect is unloaded. So once it has `kMostKept` of pixel programs, making
// another deletes those that have long been idle.
class ProgramCache {
 public:
  static constexpr std::size_t kMostKept = 256;
  static constexpr std::uint64_t kIdleViews = 1024;

  // Compiles those that have no pixel program.
  ProgramCache(const Api& gl, const LogSink& log);

  [[nodiscard]] bool ready() const;
  [[nodiscard]] std::uint64_t compiled() const { return compiled_; }

  // `uniforms` must last until the next call.
  void begin_view(const ViewUniforms& uniforms);
  // Makes the block's shader current, with that view. Null if GL has refused it.
  BlockProgram* use(const Frame& frame, const HeaderBlock& block);

 private:
  struct Entry {
    std::unique_ptr<BlockProgram> program;
    std::uint64_t last_view = 0;
  };

  Entry& find(RecordKind kind, const PixelProgram& program);

  const Api& gl_;
  LogSink log_;
  std::array<Entry, kRecordBytes.size()> plain_;
  std::map<std::pair<RecordKind, std::uint64_t>, Entry> programmed_;
  const ViewUniforms* uniforms_ = nullptr;
  std::uint64_t view_ = 0;
  std::uint64_t compiled_ = 0;
};

}  // namespace mote::gl
