#include "tools/listing.hpp"

#include <fmt/format.h>

#include "compiler/src/syntax/names.hpp"
#include "tools/failure.hpp"
#include "tools/values.hpp"

namespace mote::tools {
namespace {

// `query(index)` fails past the last.
template <class Query>
auto all_of(Query query) {
  std::vector<std::remove_cvref_t<decltype(*query(0))>> all;
  for (std::uint32_t index = 0; const auto item = query(index); ++index) all.push_back(*item);
  return all;
}

}  // namespace

std::vector<EmitterInfo> emitters_of(const World& world, EffectId effect) {
  return all_of([&](std::uint32_t index) { return world.emitter_info(effect, index); });
}

std::vector<ParamInfo> params_of(const World& world, EffectId effect) {
  return all_of([&](std::uint32_t index) { return world.param_info(effect, index); });
}

std::set<std::string_view> textures_of(const World& world, EffectId effect) {
  const auto names = all_of([&](std::uint32_t index) { return world.texture_name(effect, index); });
  return {names.begin(), names.end()};
}

Assignment parse_assignment(const std::string& text, std::span<const ParamInfo> params) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw BadUsage(fmt::format("--set '{}': expected NAME=VALUE", text));
  const std::string name(compiler::trim(std::string_view(text).substr(0, equals)));
  std::vector<float> value = parse_constant("--set " + name, text.substr(equals + 1));

  std::vector<std::string_view> names;
  for (const ParamInfo& param : params) {
    names.push_back(param.name);
    if (param.name != name) continue;
    if (param.width == 4 && value.size() == 3) value.push_back(1);  // an opaque colour
    if (param.width == 3 && value.size() == 4 && text.find('#') != std::string::npos)
      value.pop_back();
    if (value.size() == 1) value.resize(param.width, float{value[0]});
    if (value.size() != param.width) {
      throw BadInput(fmt::format("--set {}: it takes {} number{}, not {}", name, param.width,
                                 param.width == 1 ? "" : "s", value.size()));
    }
    return {name, value};
  }
  throw BadInput(fmt::format("--set {}: the effect has no such Param{}", name,
                             compiler::nearest_or_all(name, names)));
}

}  // namespace mote::tools
