#include "importers/torque/version.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/src/input/utf8_path.hpp"

namespace mote::importer::torque {
namespace {

constexpr double kLeastSpinInDegrees = 10;

// The older engines' games are mods, each with a `data` folder, and `~` stands for the mod.
bool is_older_engines_path(std::string_view path) {
  constexpr std::array<std::string_view, 3> kRoots = {"~", "add-ons", "special"};
  const std::vector<std::string_view> parts = compiler::split(path, '/');
  if (parts.size() < 2) return false;
  const bool may_be_mod = !parts[0].empty() && !parts[0].starts_with('.') && parts[0] != "art";
  return std::ranges::count(kRoots, parts[0]) != 0 || (may_be_mod && parts[1] == "data");
}

}  // namespace

VersionSigns::VersionSigns(const Datablock& block) {
  constexpr std::array<std::string_view, 6> kNewFields = {"textureasset",  "softnessdistance",
                                                          "ambientfactor", "ribbonparticles",
                                                          "highresonly",   "renderreflection"};
  const SourceFile* file = block.location.file;
  only_torque3d = file == nullptr || same_name(to_utf8(file->path.extension()), ".tscript");
  for (const Assignment& assignment : block.assignments) {
    const std::string field = lower_case(assignment.field);
    const std::string value = lower_case(trim(assignment.value.text));
    only_torque3d |= std::ranges::count(kNewFields, field) != 0;
    fast_spin |= field == "spinspeed" && std::abs(number_or_zero(value)) >= kLeastSpinInDegrees;
    if (field != "texturename" && field != "animtexname") continue;
    if (assignment.index > 0 || is_older_engines_path(value)) {
      ++older;
    } else if (value.starts_with("art/") || value.starts_with("core/art/")) {
      ++newer;
    }
  }
}

VersionSigns& VersionSigns::operator+=(const VersionSigns& more) {
  only_torque3d |= more.only_torque3d;
  fast_spin |= more.fast_spin;
  older += more.older;
  newer += more.newer;
  return *this;
}

bool is_before_torque3d(const VersionSigns& own, const VersionSigns& file) {
  for (const VersionSigns& signs : {own, file}) {
    if (signs.only_torque3d) return false;
    if (signs.older + signs.newer > 0) return signs.older >= signs.newer;
  }
  return own.fast_spin || file.fast_spin;
}

}  // namespace mote::importer::torque
