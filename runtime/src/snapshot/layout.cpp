#include "runtime/src/snapshot/layout.hpp"

#include <algorithm>

#include "vm/src/program/given.hpp"

namespace mote::snapshot {
namespace {

constexpr const char* kBadLayout = "an effect in the snapshot is out of range";
constexpr std::array<float, 1> kNoConstants{};
constexpr std::array<std::string_view, vm::kMaxChannels> kNamelessChannels{};

// Calls `read()` for each of up to `most`.
template <class T, class Read>
std::span<const T> read_list(Reader& in, std::size_t most, vm::Region& memory, Read read) {
  const auto count = in.next<std::uint16_t>();
  const std::span<T> items =
      memory.make<T>(in.require(count <= std::min(most, in.bytes_left()), kBadLayout) ? count : 0);
  std::ranges::generate(items, read);
  return items;
}

void pass_over_uniforms(std::span<vm::Emitter> emitters, vm::Region& memory) {
  std::uint32_t most = 0;
  for (const vm::Emitter& code : emitters) most = std::max(most, code.uniforms);
  const std::span<vm::Operand> constants = memory.make<vm::Operand>(most);
  for (vm::Emitter& code : emitters)
    code.uniform_places = constants.first(std::min<std::size_t>(code.uniforms, constants.size()));
}

std::uint32_t floats_in(std::span<const vm::Param> params) {
  return params.empty() ? 0 : params.back().first + params.back().width;
}

}  // namespace

vm::Program Layout::as_program() const {
  const auto is_given = [](const vm::Param& param) {
    return param.name.starts_with(vm::kGivenMark);
  };
  return {.z_up = z_up,
          .constants = kNoConstants,
          .params = {params.begin(), std::ranges::find_if(params, is_given)},
          .all_params = params,
          .param_floats = floats_in(params),
          .attach_points = attach_points,
          .emitters = emitters,
          .triggers = triggers,
          .shapes = shapes};
}

Layout read_layout(Reader& in, std::size_t emitters, vm::Region& memory) {
  Layout layout = {.z_up = in.next<bool>()};
  std::uint32_t floats = 0;
  layout.params = read_list<vm::Param>(in, vm::kMaxParamFloats, memory, [&] {
    const vm::Param param = {.name = in.name(), .first = floats, .width = in.next<std::uint8_t>()};
    floats += param.width;
    in.require(param.width >= 1 && param.width <= 4 && floats <= vm::kMaxParamFloats, kBadLayout);
    return param;
  });
  layout.attach_points = read_list<vm::AttachPoint>(in, vm::kMaxAttachPoints, memory,
                                                    [&] { return vm::AttachPoint{in.name()}; });
  layout.triggers =
      read_list<std::string_view>(in, vm::kMaxTriggers, memory, [&] { return in.name(); });
  layout.shapes =
      read_list<std::string_view>(in, vm::kMaxShapes, memory, [&] { return in.name(); });
  if (!in.require(
          emitters >= 1 && emitters <= std::min<std::size_t>(vm::kMaxEmitters, in.bytes_left()),
          kBadLayout))
    return layout;
  layout.emitters = memory.make<vm::Emitter>(emitters);
  for (vm::Emitter& code : layout.emitters) {
    code.counters = in.next<std::uint16_t>();
    code.uniforms = in.next<std::uint16_t>();
    const auto channels = in.next<std::uint8_t>();
    code.saved_channels = in.next<std::uint8_t>();
    code.inherited = in.next<std::uint8_t>();
    code.receives = code.inherited != 0;
    if (!in.require(code.counters <= vm::kMaxCounters && code.uniforms <= vm::kMaxUniforms &&
                        channels <= vm::kMaxChannels,
                    kBadLayout))
      return layout;
    code.channels = std::span(kNamelessChannels).first(channels);
  }
  pass_over_uniforms(layout.emitters, memory);
  return layout;
}

Layout layout_of(const vm::Program& program, bool interpolated, vm::Region& memory) {
  const std::span<vm::Emitter> emitters = memory.make<vm::Emitter>(program.emitters.size());
  std::copy_n(program.emitters.begin(), emitters.size(), emitters.begin());
  for (vm::Emitter& code : emitters)
    code.saved_channels = interpolated ? vm::channels_to_save(code) : 0;
  pass_over_uniforms(emitters, memory);
  return {program.z_up,     program.all_params, program.attach_points,
          program.triggers, program.shapes,     emitters};
}

bool describes(const Layout& layout, const vm::Program& program) {
  const auto same_form = [](const vm::Emitter& saved, const vm::Emitter& code) {
    return saved.counters == code.counters && saved.uniforms == code.uniforms &&
           saved.channels.size() == code.channels.size() &&
           saved.inherited == (code.receives ? code.inherited : 0) &&
           (saved.saved_channels == 0 || saved.saved_channels == vm::channels_to_save(code));
  };
  return layout.z_up == program.z_up && floats_in(layout.params) == program.param_floats &&
         layout.attach_points.size() == program.attach_points.size() &&
         layout.shapes.size() == program.shapes.size() &&
         std::ranges::equal(layout.emitters, program.emitters, same_form);
}

}  // namespace mote::snapshot
