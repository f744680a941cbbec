#include "render_gl/src/draw/program_cache.hpp"

#include <algorithm>
#include <utility>

namespace mote::gl {

ProgramCache::ProgramCache(const Api& gl, const LogSink& log) : gl_(gl), log_(log) {
  for (std::size_t kind = 0; kind < plain_.size(); ++kind)
    plain_[kind].program =
        std::make_unique<BlockProgram>(gl, static_cast<RecordKind>(kind), PixelProgram(), log);
}

bool ProgramCache::ready() const {
  return std::ranges::all_of(plain_, [](const Entry& each) { return each.program->ready(); });
}

void ProgramCache::begin_view(const ViewUniforms& uniforms) {
  uniforms_ = &uniforms;
  ++view_;
}

ProgramCache::Entry& ProgramCache::find(RecordKind kind, const PixelProgram& program) {
  const std::pair key(kind, program.id);
  if (const auto found = programmed_.find(key); found != programmed_.end()) return found->second;
  if (programmed_.size() >= kMostKept)
    std::erase_if(programmed_,
                  [&](const auto& each) { return view_ - each.second.last_view >= kIdleViews; });
  ++compiled_;
  return programmed_[key] = {std::make_unique<BlockProgram>(gl_, kind, program, log_)};
}

BlockProgram* ProgramCache::use(const Frame& frame, const HeaderBlock& block) {
  Entry& entry = block.program == kNoProgram ? plain_[static_cast<std::size_t>(block.kind)]
                                             : find(block.kind, frame.programs()[block.program]);
  const bool has_view = std::exchange(entry.last_view, view_) == view_;
  if (!entry.program->suits(block)) return nullptr;
  entry.program->use();
  if (!has_view) entry.program->set_scene(*uniforms_);
  return entry.program.get();
}

}  // namespace mote::gl
