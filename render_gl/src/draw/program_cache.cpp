#include "render_gl/src/draw/program_cache.hpp"

#include <utility>

namespace mote::gl {

ProgramCache::ProgramCache(const Api& gl, const LogSink& log) : gl_(gl), log_(log) {
  for (std::size_t index = 0; index < 2 * plain_.size(); ++index) {
    const ShaderKind shader = {
        gl.es, static_cast<RecordKind>(index / 2), {}, index % 2 == 0 ? 1 : kMaxBlockTextures};
    if (shader.records == RecordKind::Billboard && shader.images > 1)
      continue;  // it has one material
    Entry& entry = plain_[index / 2][index % 2] = {std::make_unique<BlockProgram>(gl, shader, log)};
    ready_ = ready_ && entry.program->ready();
  }
}

void ProgramCache::begin_view(const ViewUniforms& uniforms) {
  uniforms_ = &uniforms;
  ++view_;
}

ProgramCache::Entry& ProgramCache::find(const ShaderKind& shader) {
  const std::tuple key(shader.records, shader.program.id, shader.images);
  if (const auto found = programmed_.find(key); found != programmed_.end()) return found->second;
  if (programmed_.size() >= kMostKept)
    std::erase_if(programmed_,
                  [&](const auto& each) { return view_ - each.second.last_view >= kIdleViews; });
  ++compiled_;
  return programmed_[key] = {std::make_unique<BlockProgram>(gl_, shader, log_)};
}

BlockProgram* ProgramCache::use(const Frame& frame, const HeaderBlock& block, Form form) {
  const std::size_t fewest = block.program_textures + 1U;
  const bool many = block.kind != RecordKind::Billboard &&
                    (block.texture_count > fewest || form == Form::ForManyTextures);
  Entry& entry = block.program == kNoProgram
                     ? plain_[static_cast<std::size_t>(block.kind)][many ? 1 : 0]
                     : find({gl_.es, block.kind, frame.programs()[block.program],
                             many ? kMaxBlockTextures : fewest});
  const bool has_view = std::exchange(entry.last_view, view_) == view_;
  if (!entry.program->suits(block)) return nullptr;
  entry.program->use();
  if (!has_view) entry.program->set_scene(*uniforms_);
  return entry.program.get();
}

}  // namespace mote::gl
