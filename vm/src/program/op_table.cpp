#include "vm/src/program/op_table.hpp"

#include "vm/src/program/op_rows.hpp"

namespace mote::vm {
namespace {

constexpr bool rows_follow_opcodes() {
  for (std::size_t row = 0; row < rows::kTable.size(); ++row) {
    if (static_cast<std::size_t>(rows::kTable[row].op) != row) return false;
  }
  return true;
}
static_assert(rows_follow_opcodes());

}  // namespace

std::span<const OpInfo> op_table() { return rows::kTable; }

std::uint32_t input_offset(const OpInfo& info, std::string_view name) {
  std::uint32_t offset = 0;
  bool found = false;
  for_each_input(info, [&](const Attribute& input) {
    found = found || input.name == name;
    if (!found) offset += operand_width(input.type);
  });
  return offset;
}

bool allowed_in(const OpInfo& info, Stream stream) {
  switch (info.effect) {
    case SideEffect::None: return true;
    case SideEffect::Counts: return stream == Stream::Tick;
    case SideEffect::Collides:
    case SideEffect::Measures:
    case SideEffect::Kills: return stream == Stream::Update;
    case SideEffect::Emits:
      return stream == Stream::Update || (stream == Stream::Init && info.op != Op::TimedEmit);
    case SideEffect::Draws: return stream == Stream::Draw;
    case SideEffect::Senses:
      if (info.op == Op::FindParent || info.op == Op::ParentValue) return stream == Stream::Update;
      return info.op == Op::ShapePoint ? stream == Stream::Init : stream != Stream::Setup;
  }
  return false;
}

}  // namespace mote::vm
