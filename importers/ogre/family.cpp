#include "importers/ogre/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace mote::importer::ogre {
namespace {

std::string unused_name(const std::string& written, const std::vector<Member>& members) {
  constexpr std::size_t kLongestName = 60;
  std::string base = written.empty() ? "emitter" : written.substr(0, kLongestName);
  std::ranges::replace_if(
      base, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  std::string name = written.empty() ? fmt::format("{}{}", base, members.size() + 1) : base;
  for (int number = 2; std::ranges::count(members, name, &Member::name) != 0; ++number)
    name = fmt::format("{}_{}", base, number);
  return name;
}

// Follows each emitter that runs by itself down the chain of those that it emits.
std::vector<Member> gather(Draft& draft, std::span<const Emitter> emitters) {
  std::vector<Member> members;
  std::map<const Emitter*, std::size_t> places;
  const auto named = [&](const std::string& name) -> const Emitter* {
    const auto found = std::ranges::find(emitters, name, &Emitter::name);
    return name.empty() || found == emitters.end() ? nullptr : &*found;
  };
  for (const Emitter& root : emitters) {
    if (!root.name.empty() && std::ranges::count(emitters, root.name, &Emitter::emits) != 0)
      continue;
    const std::size_t first = members.size();
    for (const Emitter* next = &root; next != nullptr;) {
      const auto [place, is_new] = places.try_emplace(next, members.size());
      if (next != &root) {
        members.back().carries = place->second;
        members.back().closes_cycle = !is_new && place->second >= first;
      }
      if (!is_new) break;
      members.push_back({*next, unused_name(next->name, members), next != &root});
      if (next != &root) members.back().emitter.position = {};  // that of its carrier replaces it
      const Emitter* emitted = named(next->emits);
      if (emitted == nullptr && !next->emits.empty()) {
        draft.note(next->emits_location,
                   fmt::format("no emitter is named {}, so this one emits nothing, as in OGRE",
                               in_quotes(next->emits)));
        members.back().emitter.rate = 0;
      }
      next = emitted;
    }
  }
  for (const Emitter& each : emitters) {
    if (!places.contains(&each))
      draft.note(each.location, "no emitter that runs emits this one, so it is left out");
  }
  return members;
}

struct Claim {
  Member* member;
  double demand;  // the particles that it would have with no limit
};

// OGRE has one limit for them all. Where they would reach it, each gets its share of their demand.
void share(Properties& system, const std::string& name, double quota,
           const std::vector<Claim>& claims) {
  double total = 0;
  for (const Claim& claim : claims) total += claim.demand;
  const bool divides = claims.size() > 1 && total > quota;
  if (divides)
    system.note(name, "each emitter has a fixed share of it, in proportion to its demand");
  for (const auto& [member, demand] : claims)
    member->capacity = divides ? std::max(std::round(quota * demand / total), 1.0) : quota;
}

double read_quota(Properties& system, const std::string& name, double fallback) {
  return std::floor(system.held(name, system.number(name, fallback), 0, kMostParticles));
}

}  // namespace

std::vector<Member> arrange_family(Properties& system, std::span<const Emitter> emitters) {
  std::vector<Member> members = gather(system.draft, emitters);
  if (members.empty()) throw SourceError(system.block.location(), "it has no emitter that runs");
  const auto carried = static_cast<double>(std::ranges::count_if(members, &Member::is_carried));
  const double pool =
      std::floor(read_quota(system, "emit_emitter_quota", 3) / std::max(carried, 1.0));

  // A carrier comes before what it carries, unless another carries that too.
  std::vector<double> copies(members.size());
  std::map<std::optional<std::size_t>, std::vector<Claim>> claims;  // by what they carry
  for (std::size_t i = 0; i < members.size(); ++i) {
    Member& member = members[i];
    const double demand =
        peak_population(member.emitter) * (member.is_carried ? std::min(copies[i], pool) : 1);
    if (member.carries) copies[*member.carries] += demand;
    claims[member.carries].push_back({&member, demand});
  }
  const double quota = read_quota(system, "quota", 10);
  for (const auto& [carries, group] : claims)
    share(system, carries ? "emit_emitter_quota" : "quota", carries ? pool : quota, group);
  return members;
}

}  // namespace mote::importer::ogre
