// Makes an effect of each `particle_system`.

#include <fmt/format.h>

#include <algorithm>

#include "importers/common/limits.hpp"
#include "importers/common/readers.hpp"
#include "importers/ogre/appearance.hpp"
#include "importers/ogre/family.hpp"
#include "vm/src/base/limits.hpp"

namespace mote::importer::ogre {
namespace {

class SystemBuilder {
 public:
  SystemBuilder(Session& session, Library& library, Draft& draft, const Statement& block)
      : session_(session), library_(library), draft_(draft), system_(draft, block) {}

  void build() {
    const Measures measures = read_measures();
    const std::vector<Emitter> emitters = read_emitters(measures);
    members_ = arrange_family(system_, emitters);
    local_ = system_.flag("local_space");
    const AffectorContext context = {session_, draft_, measures, emitters, local_};
    const Affectors affectors = read_affectors(context, parts("affector"));
    const Appearance appearance =
        read_appearance(context, system_, affectors, read_material(session_, library_, system_));

    const auto visible =
        std::ranges::count_if(members_, [](const Member& each) { return !each.carries; });
    const auto motion = share_ops("motion", affectors.motion.children, members_.size() > 1);
    const auto looks = share_ops("appearance", appearance.ops.children, visible > 1);
    for (const Member& member : members_) {
      Element& emitter = add_emitter(member, appearance.shows_birth_color);
      emitter.append(motion);
      member.carries ? add_carried(member, emitter) : emitter.append(looks);
    }
    system_.find("cull_each");  // culling changes nothing that can be seen
    if (system_.number("nonvisible_update_timeout", 0) > 0)
      system_.note("nonvisible_update_timeout",
                   "the game's settings decide when an unseen effect sleeps");
    system_.note_unread();
  }

 private:
  Measures read_measures() {
    Measures measures = {session_.options.scale.value_or(1)};
    if (const double interval = system_.number("iteration_interval", 0); interval > 0) {
      system_.note("iteration_interval", "the world's own steps are used");
      measures.step = interval;
    }
    return measures;
  }

  std::vector<Emitter> read_emitters(Measures measures) {
    std::vector<Emitter> emitters;
    const auto read = [&](const Statement& block) {
      Properties properties(draft_, block);
      if (std::optional<Emitter> emitter = read_emitter(properties, measures))
        emitters.push_back(*emitter);
    };
    const std::vector<const Statement*> blocks = parts("emitter");
    for (const Statement* block : blocks) read(*block);
    if (emitters.empty() && !(blocks.empty() && parts("affector").empty())) {
      draft_.note({}, "the game supplies this system's emitters, so a default Point stands in");
      read({.words = {{"emitter", draft_.location}, {"Point", draft_.location}}});
    }
    return emitters;
  }

  std::vector<const Statement*> parts(const std::string& keyword) {
    std::vector<const Statement*> blocks = system_.blocks(keyword);
    if (blocks.size() > vm::kMaxEmitters) {
      throw SourceError(blocks[vm::kMaxEmitters]->location(),
                        fmt::format("a system may have {} {}s", vm::kMaxEmitters, keyword));
    }
    return blocks;
  }

  // The ops themselves, or a Use of a template that holds them.
  std::vector<Element> share_ops(const std::string& name, const std::vector<Element>& ops,
                                 bool is_shared) {
    if (!is_shared || ops.empty()) return ops;
    session_.spend(draft_.location, members_.size() * ops.size() * kWorkOfSharedOp);
    draft_.effect.add("Template", {{"name", name}}).append(ops);
    return {{"Use", {{"template", name}}}};
  }

  Element& add_emitter(const Member& member, bool shows_color) {
    const Emitter& source = member.emitter;
    const bool needs_name = members_.size() > 1 || member.carries || !source.name.empty();
    Element& emitter =
        draft_.effect.add("Emitter", {{"name", needs_name ? member.name : ""},
                                      {"capacity", fmt::format("{:.0f}", member.capacity)},
                                      {"space", local_ ? "local" : ""},
                                      {"visible", member.carries ? "false" : ""}});
    if (!member.is_carried) add_births(source, emitter);
    add_shape(source, emitter);
    add_velocity(source, emitter);
    if (shows_color && !member.carries) {
      const bool opaque = source.color_start.a == 1 && source.color_end.a == 1;
      const auto text = [&](const glm::dvec4& color) {
        return opaque ? color_text(color) : value_text(color);
      };
      const bool fixed = source.color_start == source.color_end;
      emitter.add_color(text(source.color_start) + (fixed ? "" : " .. " + text(source.color_end)),
                        false);
    }
    emitter.add("KillAge", {{"age", value_text(source.life)}});
    return emitter;
  }

  void add_carried(const Member& carrier, Element& emitter) {
    const Member& carried = members_[*carrier.carries];
    if (carrier.closes_cycle) {
      draft_.note(
          carrier.emitter.emits_location,
          fmt::format("emitters that emit each other stop after {} generations", vm::kMaxDepth));
    }
    add_emission(draft_, carried.emitter,
                 {{"emitter", carried.name},
                  {"maxDepth", carrier.closes_cycle ? value_text(vm::kMaxDepth) : ""}},
                 carrier.capacity, emitter);
  }

  Session& session_;
  Library& library_;
  Draft& draft_;
  Properties system_;
  std::vector<Member> members_;
  bool local_ = false;
};

// A brace too many ends a system early, and leaves the rest of it at the top of the file.
void warn_of_strays(Session& session, const Script& script) {
  for (const Statement& each : script.statements) {
    if (each.is_part() || (!each.is_block && each.keyword() != "import" && each.keyword() != "set"))
      session.warn(each.location(),
                   in_quotes(each.keyword()) + " is outside any particle system, and is ignored");
    if (each.keyword() == "system" && each.is_block)
      session.warn(each.location(),
                   "this is for the Particle Universe plug-in, and is not imported");
  }
}

}  // namespace

void import_scripts(Session& session, std::span<const SourceFile* const> files) {
  Library library(session);
  std::vector<const Script*> scripts;
  for (const SourceFile* file : files) {
    try {
      scripts.push_back(&library.add(*file));
    } catch (const SourceError& fault) {
      session.fail(fault.location, fault.what());
    }
  }
  for (const Script* script : scripts) {
    warn_of_strays(session, *script);
    for (const Definition& each : script->definitions) {
      if (each.kind != "particle_system" || each.is_abstract) continue;
      session.add_effect(each.name, each.block->location(), "OGRE", [&](Draft& draft) {
        if (each.block->lacks_last_brace)
          draft.note({}, "the file ends before this system's '}', so it may be cut short");
        const Statement whole = library.resolve(*each.block, each.kind);
        SystemBuilder(session, library, draft, whole).build();
      });
    }
  }
}

}  // namespace mote::importer::ogre
