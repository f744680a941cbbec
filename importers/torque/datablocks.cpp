#include "importers/torque/datablocks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "importers/common/file_finder.hpp"
#include "importers/common/limits.hpp"

namespace mote::importer::torque {
namespace {

// What Torque's editor derives every new particle from.
Datablock stock_particle() {
  Datablock block = {BlockClass::Particle, "DefaultParticle"};
  for (const auto& [field, value] : {std::pair("textureName", "core/art/defaultParticle"),
                                     {"lifetimeMS", "1313"},
                                     {"lifetimeVarianceMS", "500"},
                                     {"dragCoefficient", "0.498534"},
                                     {"inheritedVelFactor", "0.499022"},
                                     {"spinRandomMin", "-360"},
                                     {"spinRandomMax", "360"},
                                     {"useInvAlpha", "1"}}) {
    block.assignments.push_back({field, 0, {value}});
  }
  int index = 0;
  for (const auto& [time, size, color] : {std::tuple("0", "0", "0.992126 0.00787402 0.0314961 1"),
                                          {"0.247059", "0.497467", "1 0.834646 0 0.645669"},
                                          {"0.494118", "0.73857", "1 0.299213 0 0.330709"},
                                          {"1", "0.997986", "0.732283 1 0 0"}}) {
    block.assignments.push_back({"times", index, {time}});
    block.assignments.push_back({"sizes", index, {size}});
    block.assignments.push_back({"colors", index++, {color}});
  }
  return block;
}

Datablock stock_emitter() {
  Datablock block = {BlockClass::Emitter, "DefaultEmitter"};
  for (const auto& [field, value] : {std::pair("particles", "DefaultParticle"),
                                     {"blendStyle", "ADDITIVE"},
                                     {"ejectionPeriodMS", "50"},
                                     {"ejectionOffset", "0.2"},
                                     {"ejectionVelocity", "1"},
                                     {"velocityVariance", "0"},
                                     {"thetaMax", "40"}}) {
    block.assignments.push_back({field, 0, {value}});
  }
  return block;
}

}  // namespace

Datablocks::Datablocks() {
  add(stock_particle());
  add(stock_emitter());
}

const Datablock& Datablocks::add(Datablock block) {
  const SourceFile* file = block.location.file;
  signs_[file] += VersionSigns(block);
  const Entry& entry = entries_.emplace_back(
      Entry{std::move(block), file != nullptr ? absolute_path(file->path) : ""});
  std::vector<const Entry*>& namesakes = by_name_[{entry.block.of, lower_case(entry.block.name)}];
  if (namesakes.size() < kMaxEffectsInFile) namesakes.push_back(&entry);
  return entry.block;
}

bool Datablocks::has(std::string_view name) const {
  return by_name_.contains({BlockClass::Particle, lower_case(name)}) ||
         by_name_.contains({BlockClass::Emitter, lower_case(name)});
}

const Datablock* Datablocks::find(BlockClass of, std::string_view name,
                                  const Datablock& user) const {
  const auto found = by_name_.find({of, lower_case(name)});
  if (found == by_name_.end()) return nullptr;
  const Location here = user.location;
  const std::filesystem::path file = here.file != nullptr ? absolute_path(here.file->path) : "";
  constexpr std::size_t kOwnFile = SIZE_MAX;
  const Datablock* best = nullptr;
  std::pair<bool, std::size_t> best_rank;
  for (const Entry* entry : found->second) {
    const Location there = entry->block.location;
    const std::pair rank(there.file == here.file && there.offset < here.offset,
                         there.file == here.file ? kOwnFile : nearness(entry->file, file));
    if (&entry->block == &user || rank < best_rank) continue;
    best = &entry->block;
    best_rank = rank;
  }
  return best;
}

std::vector<const Datablock*> Datablocks::lineage(const Datablock& block) const {
  std::vector<const Datablock*> line = {&block};
  for (;;) {
    const Datablock& child = *line.back();
    if (child.fault) throw SourceError(child.fault->location, child.fault->message);
    if (child.parent.empty()) return {line.rbegin(), line.rend()};
    const Datablock* parent = find(child.of, child.parent, child);
    const auto refuse = [&](const std::string& cause) {
      throw SourceError(child.location, in_quotes(child.name) + cause);
    };
    if (parent == nullptr ? same_name(child.parent, child.name)
                          : std::ranges::count(line, parent) != 0)
      refuse(" inherits from itself");
    if (parent == nullptr) {
      refuse(fmt::format(" inherits from {}, and no {} of that name is in the files given",
                         in_quotes(child.parent), class_name(child.of)));
    }
    if (line.size() > kMaxNesting) refuse(fmt::format(" is more than {} parents up", kMaxNesting));
    line.push_back(parent);
  }
}

}  // namespace mote::importer::torque
