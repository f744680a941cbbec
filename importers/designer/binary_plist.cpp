// A binary property list, which is what Xcode makes of a .plist in a built game.

#include <fmt/format.h>
#include <plist/plist.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>

#include "importers/common/limits.hpp"
#include "importers/designer/settings.hpp"

namespace mote::importer::designer {
namespace {

[[noreturn]] void refuse_plist(Location location) {
  throw SourceError(location, "this binary property list is damaged");
}

// libplist copies an object for each reference to it, and has no limits. So a few hundred bytes
// could take all memory, or all the stack. This walks the references first.
class ExpansionLimit {
 public:
  ExpansionLimit(std::string_view bytes, Location location) : bytes_(bytes), location_(location) {}

  void check() { visit(number(trailer_ + 16, 8), 0); }

 private:
  [[nodiscard]] std::uint64_t number(std::uint64_t at, std::uint64_t size) const {
    if (at > bytes_.size() || size > bytes_.size() - at) refuse_plist(location_);
    std::uint64_t big_endian = 0;
    for (const char byte : bytes_.substr(at, size))
      big_endian = big_endian << 8 | static_cast<unsigned char>(byte);
    return big_endian;
  }

  void visit(std::uint64_t object, std::size_t depth) {
    constexpr std::uint64_t kData = 0x4, kArray = 0xA, kDictionary = 0xD, kLongCount = 0xF;
    const std::uint64_t offset_size = number(trailer_ + 6, 1);
    const std::uint64_t reference_size = number(trailer_ + 7, 1);
    std::uint64_t at = number(number(trailer_ + 24, 8) + object * offset_size, offset_size);
    const std::uint64_t type = number(at, 1) >> 4;
    std::uint64_t count = number(at++, 1) & 0xF;
    if (type >= kData && count == kLongCount) {
      const std::uint64_t size = std::uint64_t{1} << (number(at, 1) & 0x3);
      count = number(at + 1, size);
      at += 1 + size;
    }
    if (count > bytes_.size() || (copied_ += count) > 2 * kMaxInputBytes ||
        ++objects_ > 2 * kMaxItemsInFile || depth > kMaxNesting)
      refuse_plist(location_);
    const std::uint64_t references = type < kArray ? 0 : type == kDictionary ? 2 * count : count;
    for (std::uint64_t index = 0; index < references; ++index)
      visit(number(at + index * reference_size, reference_size), depth + 1);
  }

  std::string_view bytes_;
  Location location_;
  std::uint64_t trailer_ = bytes_.size() - 32;
  std::uint64_t copied_ = 0;
  std::uint64_t objects_ = 0;
};

std::string plist_text(plist_t node) {
  std::uint64_t whole = 0;
  double real = 0;
  switch (plist_get_node_type(node)) {
    case PLIST_BOOLEAN: return plist_bool_val_is_true(node) != 0 ? "true" : "false";
    case PLIST_UINT:
      plist_get_uint_val(node, &whole);
      return std::to_string(static_cast<std::int64_t>(whole));
    case PLIST_REAL:
      plist_get_real_val(node, &real);
      // One that was stored as a float is written as short as it was typed.
      return std::abs(real) <= std::numeric_limits<float>::max() && static_cast<float>(real) == real
                 ? fmt::format("{}", static_cast<float>(real))
                 : fmt::format("{}", real);
    case PLIST_STRING: return plist_get_string_ptr(node, nullptr);
    case PLIST_DATA: {
      const char* data = plist_get_data_ptr(node, &whole);
      return {data, static_cast<std::size_t>(whole)};
    }
    default: return {};
  }
}

}  // namespace

Document read_binary_plist(std::string_view bytes, Location location) {
  ExpansionLimit(bytes, location).check();
  plist_t top = nullptr;
  plist_from_bin(bytes.data(), static_cast<std::uint32_t>(bytes.size()), &top);
  const std::unique_ptr<void, void (*)(plist_t)> owner(top, plist_free);
  if (top == nullptr) refuse_plist(location);

  Document document = {.is_plist = true};
  plist_dict_iter entries = nullptr;
  if (plist_get_node_type(top) == PLIST_DICT) plist_dict_new_iter(top, &entries);
  const std::unique_ptr<void, void (*)(void*)> iterator(entries, std::free);
  while (entries != nullptr) {
    char* key = nullptr;
    plist_t value = nullptr;
    plist_dict_next_item(top, entries, &key, &value);
    const std::unique_ptr<char, void (*)(void*)> name(key, std::free);
    if (value == nullptr) break;
    document.settings.push_back({key, plist_text(value), location});
  }
  return document;
}

}  // namespace mote::importer::designer
