#include "compiler/src/input/fga.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/vector_relational.hpp>

#include "compiler/src/input/diagnostics.hpp"
#include "compiler/src/input/names.hpp"
#include "compiler/src/input/numbers.hpp"
#include "vm/src/base/limits.hpp"

namespace mote::compiler {
namespace {

class FgaReader {
 public:
  FgaReader(std::string_view text, const std::filesystem::path& path, Location named_at)
      : text_(text), rest_(text), path_(path), named_at_(named_at) {}

  VectorField read() {
    if (text_.substr(0, 2).find('\0') != std::string_view::npos) fail(kUnmarkedTextHint);
    const glm::vec3 cells = header_vector();
    const double count = double{cells.x} * cells.y * cells.z;
    for (const float side : {cells.x, cells.y, cells.z}) {
      if (side < 1 || side != std::floor(side))
        fail(
            fmt::format("it starts with its cells along X, Y and Z, which are whole numbers above "
                        "0, and has {} {} {}; {}",
                        cells.x, cells.y, cells.z, kDecimalPointHint));
    }
    if (count > vm::kMaxFieldCells)
      fail(fmt::format("it has {} cells, and the limit is {}", count, vm::kMaxFieldCells));
    VectorField field = {header_vector(), header_vector(), {cells.x, cells.y, cells.z}};
    const auto wanted = 3 * static_cast<std::size_t>(count);
    std::size_t found = 0;
    for (std::optional<float> number; (number = next()); ++found) {
      if (found < wanted) field.table.push_back(*number);
    }
    if (found != wanted) {
      fail(fmt::format("{} × {} × {} cells need {} numbers after its bounds, and it has {}{}",
                       cells.x, cells.y, cells.z, wanted, found,
                       found > wanted ? fmt::format("; {}", kDecimalPointHint) : ""));
    }
    if (!glm::all(glm::lessThan(field.low, field.high)))
      fail("its low corner is not below its high one along each axis");
    return field;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw SourceError(named_at_, fmt::format("cannot use '{}': {}", path_.string(), cause));
  }

  glm::vec3 header_vector() {
    glm::vec3 vector(0);
    for (glm::length_t axis = 0; axis < 3; ++axis) {
      const std::optional<float> number = next();
      if (!number) fail("it ends before its cells and bounds have been given");
      vector[axis] = *number;
    }
    return vector;
  }

  // Nothing at the end.
  std::optional<float> next() {
    constexpr std::string_view kGaps = ", \t\r\n";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kGaps), rest_.size()));
    if (rest_.empty()) return std::nullopt;
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kGaps));
    const std::optional<double> number = read_number<double>(word);
    if (!number || !(std::abs(*number) < 1e18)) {
      const std::string_view before = text_.substr(0, text_.size() - rest_.size());
      const auto line =
          1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
      const std::string_view shown = word.substr(0, 32);
      fail(fmt::format("in line {}, '{}' is not a finite number", line,
                       shown.substr(0, find_invalid_utf8(shown))));
    }
    rest_.remove_prefix(word.size());
    return static_cast<float>(*number);
  }

  std::string_view text_;
  std::string_view rest_;
  const std::filesystem::path& path_;
  Location named_at_;
};

}  // namespace

VectorField read_fga(std::string_view bytes, const std::filesystem::path& path, Location named_at) {
  const std::string text = decode_text(bytes);
  return FgaReader(text, path, named_at).read();
}

}  // namespace mote::compiler
