// Makes an effect of each ParticleEmitterData and the particles that it lists.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "importers/common/readers.hpp"
#include "importers/torque/emitter.hpp"

namespace mote::importer::torque {
namespace {

class EffectBuilder {
 public:
  EffectBuilder(Session& session, Draft& draft, const Datablocks& datablocks,
                const Datablock& block)
      : session_(session),
        draft_(draft),
        datablocks_(datablocks),
        block_(block),
        fields_(session, draft, datablocks, block) {}

  void build() {
    read_kinds();
    draft_.effect.set({{"up", "z"}});
    if (any_kind(&ParticleKind::uses_wind)) {
      draft_.effect.add("Param", {{"name", "wind"}, {"value", "0 0 0"}}).comment =
          "The level's wind, which the game sets.";
    }
    if (any_kind(&ParticleKind::follows_emitter)) {
      emitter_.set({{"space", "local"}});
      fields_.note("particles",
                   "constrainPos makes all of the emitter's particles move and turn with it");
    }
    const Texture texture = choose_texture(fields_, session_.textures, kinds_);
    Element drawing = drawing_op(fields_, scale_, kinds_[0], texture);
    for (ParticleKind& kind : kinds_) settle_region(kind, texture);

    const bool inherit_alike = all_alike(&ParticleKind::inherit);
    add_births(fields_, emitter_);
    add_launch(fields_, scale_, inherit_alike ? unless("0", value_text(kinds_[0].inherit)) : "",
               emitter_);
    if (all_alike(&ParticleKind::region)) {
      drawing.set(kinds_[0].region);
      for (ParticleKind& kind : kinds_) kind.region.clear();
    }
    const std::vector<Element> shared = take_shared_ops();
    if (kinds_.size() > 1) add_variants(inherit_alike);
    if (any_kind(&ParticleKind::uses_launch))
      emitter_.add("Attribute", {{"name", "launch"}, {"value", "velocity"}});
    emitter_.append(shared);
    add_fading();
    if (is_ribbon(fields_)) fade_ribbon_ends(fields_, emitter_);
    emitter_.children.push_back(std::move(drawing));
    draft_.effect.children.push_back(std::move(emitter_));
    fields_.note_unread();
  }

 private:
  [[nodiscard]] bool any_kind(bool ParticleKind::*flag) const {
    return std::ranges::any_of(kinds_, flag);
  }

  template <class Member>
  [[nodiscard]] bool all_alike(Member ParticleKind::*member) const {
    return std::ranges::count(kinds_, kinds_[0].*member, member) == std::ssize(kinds_);
  }

  // The engine skips a particle that it does not have, and rejects an emitter with none left.
  // A ribbon has only the first.
  void read_kinds() {
    const std::string list = fields_.text("particles");
    std::vector<std::pair<std::string_view, Note>> faults;
    for (const std::string_view name : words_of(list)) {
      if (!kinds_.empty() && is_ribbon(fields_)) break;
      try {
        add_kind(name);
      } catch (const SourceError& fault) {
        faults.push_back({name, {fault.location, fault.what()}});
      }
    }
    if (list.empty()) throw SourceError(fields_.place_of("particles"), "it lists no particles");
    for (const auto& [name, fault] : faults) {
      if (kinds_.empty()) throw SourceError(fault.location, fault.message);
      draft_.note(fault.location,
                  fmt::format("particle {} is left out: {}", in_quotes(name), fault.message));
    }
  }

  void add_kind(std::string_view name) {
    const auto listed = std::ranges::find_if(
        kinds_, [&](const ParticleKind& kind) { return same_name(kind.name, name); });
    if (listed != kinds_.end()) {
      ++listed->weight;
      return;
    }
    const Datablock* block = datablocks_.find(BlockClass::Particle, name, block_);
    if (block == nullptr) {
      throw SourceError(
          fields_.place_of("particles"),
          fmt::format("no ParticleData named {} is in the files given", in_quotes(name)));
    }
    Fields fields(session_, draft_, datablocks_, *block);
    VersionSigns signs = fields.signs;
    signs += fields_.signs;
    kinds_.push_back(read_particle(
        fields, {.scale = scale_,
                 .spins = !is_ribbon(fields_) && !is_oriented(fields_),
                 .in_ribbon = is_ribbon(fields_),
                 .before_torque3d = is_before_torque3d(signs, datablocks_.signs_around(*block))}));
    kinds_.back().name = block->name;
  }

  void settle_region(ParticleKind& kind, const Texture& texture) {
    if (!kind.images.empty() && kind.images != kinds_[0].images)
      draft_.note(kind.region_location, "only the first particle's images are animated");
    if (!texture.sheet.empty()) {
      kind.region = texture.sheet;
      kind.region.push_back({"fps", value_text(kind.images.empty() ? 0 : kind.fps)});
    }
    kind.region = region_attributes(draft_, texture, kind.region_location, kind.region);
    if (!kind.animated || !is_oriented(fields_)) return;
    const Element turn = {
        "InitRotation", {{"rotation", "90"}}, {}, "A tile leads with its right edge."};
    kind.ops.children.insert(kind.ops.children.begin(), turn);
  }

  // Those that every kind has.
  std::vector<Element> take_shared_ops() {
    std::vector<Element> shared;
    for (const Element& op : std::vector(kinds_[0].ops.children)) {
      const auto has_it = [&](const ParticleKind& kind) {
        return std::ranges::count(kind.ops.children, op) != 0;
      };
      if (!std::ranges::all_of(kinds_, has_it)) continue;
      shared.push_back(op);
      for (ParticleKind& kind : kinds_) std::erase(kind.ops.children, op);
    }
    return shared;
  }

  void add_variants(bool inherit_alike) {
    for (const ParticleKind& kind : kinds_) {
      Element& variant =
          emitter_.add("Variant", {{"weight", unless("1", value_text(kind.weight))}});
      variant.comment = kind.name;
      variant.set(kind.region);
      if (!inherit_alike && kind.inherit != 0)
        variant.add("InitVelocity", {{"inherit", value_text(kind.inherit)}});
      variant.append(kind.ops.children);
    }
  }

  void add_fading() {
    const std::size_t before = emitter_.children.size();
    if (fields_.flag("fadeSize")) emitter_.add("SizeAge", {{"size", "fade"}});
    if (fields_.flag("fadeColor")) emitter_.add("ColorAge", {{"color", "vec4(vec3(fade), 1)"}});
    if (fields_.flag("fadeAlpha")) emitter_.add("AlphaAge", {{"alpha", "fade"}});
    if (emitter_.children.size() == before) return;
    draft_.effect.add("Param", {{"name", "fade"}, {"value", "1"}, {"min", "0"}, {"max", "1"}})
        .comment = "The owner's fade amount, which the game sets.";
  }

  Session& session_;
  Draft& draft_;
  const Datablocks& datablocks_;
  const Datablock& block_;
  Fields fields_;
  double scale_ = session_.options.scale.value_or(1);
  std::vector<ParticleKind> kinds_;
  Element emitter_ = {"Emitter"};
};

}  // namespace

void import_scripts(Session& session, std::span<const SourceFile* const> files) {
  Variables variables;
  const auto read = [&](const SourceFile& file) -> std::optional<Script> {
    try {
      return read_script(file, variables);
    } catch (const SourceError& fault) {
      session.fail(fault.location, fault.what());
      return std::nullopt;
    }
  };
  // The order that the game runs its files in is not known, so a first reading gathers all globals.
  std::vector<const SourceFile*> readable;
  for (const SourceFile* file : files) {
    if (read(*file)) readable.push_back(file);
  }
  Datablocks datablocks;
  std::vector<const Datablock*> emitters;
  std::vector<DistantChange> changes;
  for (const SourceFile* file : readable) {
    Script script = read(*file).value_or(Script());
    for (const Note& note : script.skipped) session.warn(note.location, note.message);
    std::ranges::move(script.distant_changes, std::back_inserter(changes));
    for (Datablock& block : script.datablocks) {
      const Datablock& added = datablocks.add(std::move(block));
      if (added.of == BlockClass::Emitter) emitters.push_back(&added);
    }
  }
  for (const DistantChange& change : changes) {
    if (!datablocks.has(change.name)) continue;
    session.warn(change.location,
                 fmt::format("this change to {} is ignored: move it below the datablock, in the "
                             "same file",
                             in_quotes(change.name)));
  }
  for (const Datablock* emitter : emitters) {
    session.add_effect(emitter->name, emitter->location, "Torque", [&](Draft& draft) {
      EffectBuilder(session, draft, datablocks, *emitter).build();
    });
  }
}

}  // namespace mote::importer::torque
