// What a snapshot says of an effect, so that its instances can be read without it.
#pragma once

#include "runtime/src/snapshot/reader.hpp"

namespace mote::snapshot {

// The parts of a vm::Program that give the form of an instance. The rest are left as they are
// default-made, and so is the name of each channel.
struct Layout {
  bool z_up = false;
  std::span<const vm::Param> params;
  std::span<const vm::AttachPoint> attach_points;
  std::span<const std::string_view> triggers;
  std::span<const std::string_view> shapes;
  std::span<vm::Emitter> emitters;

  // It cannot be run. Each uniform is a constant in it, and so is passed over.
  [[nodiscard]] vm::Program as_program() const;
};

// These borrow from their first argument and from `memory`, which may fail.
Layout read_layout(Reader& in, std::size_t emitters, vm::Region& memory);
Layout layout_of(const vm::Program& program, bool interpolated, vm::Region& memory);

bool describes(const Layout& layout, const vm::Program& program);

}  // namespace mote::snapshot
