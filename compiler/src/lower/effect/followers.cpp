#include "compiler/src/lower/effect/followers.hpp"

#include <fmt/format.h>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

constexpr std::uint32_t kParentSpace = 2;  // among the keywords of `space`

constexpr std::array<std::pair<std::string_view, Taken Following::*>, 4> kTakenParts = {
    {{"position", &Following::position},
     {"rotation", &Following::rotation},
     {"scale", &Following::scale},
     {"color", &Following::color}}};

void take_listed(const Node& node, std::string_view list, Taken how, Following& following) {
  std::string words = lower_case(node.word(list));
  std::ranges::replace_if(
      words, [](char each) { return each == ',' || each == '\t' || each == '\n' || each == '\r'; },
      ' ');
  for (const std::string_view word : split(words, ' ')) {
    if (word.empty() || word == "none") continue;
    const auto part =
        std::ranges::find_if(kTakenParts, [&](const auto& each) { return each.first == word; });
    if (part == kTakenParts.end()) {
      throw SourceError(node.text(list).location,
                        fmt::format("'{}' is not position, rotation, scale, color or none", word));
    }
    if (following.*part->second == Taken::AtBirth && how == Taken::Always)
      throw SourceError(node.text(list).location, fmt::format("'{}' is in atBirth too", word));
    following.*part->second = how;
  }
}

Following read_following(const EmitterLowering& emitter) {
  const Node& node = emitter.source.node;
  Following following = {
      .parent = emitter.parents[0].parent,
      .dies_with_parent = constant_attribute(emitter.effect, node, "killWithParent") == 1.0F};
  // The default life was left out before the value could be worked out.
  if (!following.dies_with_parent && !emitter.source.has(vm::Stage::Kill)) {
    emitter.effect.diagnostics.error(
        node.text("killWithParent").location,
        "Emitter killWithParent: this comes to false, so give the emitter a kill op");
  }
  for (const auto& list :
       {std::pair("atBirth", Taken::AtBirth), std::pair("follow", Taken::Always)}) {
    if (node.has(list.first))
      emitter.effect.diagnostics.attempt(
          node.context(list.first), [&] { take_listed(node, list.first, list.second, following); });
  }
  for (Taken* part : {&following.position, &following.rotation, &following.scale}) {
    if (*part == Taken::Never && !node.has("follow")) *part = Taken::Always;
  }
  if (following.position == Taken::Never && emitter.firing() != 0) {
    following.position = Taken::AtBirth;
    following.from_origin = true;
  }
  return following;
}

// Throws SourceError.
void check_one_parent(const Family& family, const EmitterLowering& emitter) {
  const EmitterSource& source = emitter.source;
  const Location location = source.node.text("space").location;
  if (emitter.parents.empty())
    throw SourceError(
        location, fmt::format("no Emit names '{}', so it has no parent to follow", source.name));
  if (source.has(vm::Stage::Births)) {
    const Node& births = *source.in_stage(vm::Stage::Births)[0];
    throw SourceError(
        births.location,
        fmt::format(
            "the births of this {} would have no parent to follow; leave them to the parent's Emit",
            births.name));
  }
  if (source.node.has("attach"))
    throw SourceError(source.node.text("attach").location,
                      "a follower has the attach point of its parent");
  const EmitterLowering& parent = family[emitter.parents[0].parent];
  for (const Emission& emission : emitter.parents) {
    if (&family[emission.parent] == &parent) continue;
    throw SourceError(emission.node->location,
                      fmt::format("'{}' follows '{}', so no other emitter can give birth in it",
                                  source.name, parent.source.name));
  }
  if (parent.ir.level >= emitter.ir.level)
    throw SourceError(
        location, fmt::format("'{}' would follow itself, or a descendant of its own", source.name));
}

// Their surfaces and boxes are in the instance's axes, where such a particle does not move.
void refuse_surfaces(const EmitterLowering& emitter) {
  for (const Node& node : emitter.source.items()) {
    if (!node.in_stage(vm::Stage::Collide) && !node.in_stage(vm::Stage::Wrap)) continue;
    emitter.effect.diagnostics.error(
        node.location, fmt::format("{} does not suit an emitter with {}", node.name,
                                   emitter.following ? "space=\"parent\"" : "an Axes offset"));
  }
}

void link_follower(Family& family, EmitterLowering& emitter) {
  Lowering& effect = emitter.effect;
  const Node& node = emitter.source.node;
  if (keyword_attribute(effect, node, "space") != kParentSpace) {
    for (const std::string_view name : {"follow", "atBirth", "killWithParent"}) {
      if (node.has(name))
        effect.diagnostics.error(
            node.text(name).location,
            fmt::format("{}: this is only for space=\"parent\"", node.context(name)));
    }
    return;
  }
  if (!effect.diagnostics.attempt(node.context("space"),
                                  [&] { check_one_parent(family, emitter); }))
    return;
  const Following following = read_following(emitter);
  EmitterLowering& parent = family[following.parent];
  parent.has_followers = true;
  emitter.following = following;
  emitter.ir.pose = parent.ir.pose;
  emitter.fixed_point = parent.fixed_point;
  emitter.ir.local =
      following.position == Taken::Always ? parent.ir.local : following.position == Taken::Never;
}

}  // namespace

void link_followers(Family& family) {
  std::vector<EmitterLowering*> parents_first;
  for (EmitterLowering& emitter : family) parents_first.push_back(&emitter);
  std::ranges::stable_sort(parents_first, {},
                           [](const EmitterLowering* each) { return each->ir.level; });
  for (EmitterLowering* emitter : parents_first) {
    link_follower(family, *emitter);
    if (emitter->is_carried()) refuse_surfaces(*emitter);
  }
}

}  // namespace mote::compiler
