#include "compiler/src/syntax/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <pugixml.hpp>

#include "compiler/src/input/limits.hpp"
#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

// The character that the entity between '&' and ';' stands for, or 0.
std::uint32_t entity_character(std::string_view entity) {
  constexpr std::array<std::pair<std::string_view, char>, 5> kNamed = {
      {{"lt", '<'}, {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}}};
  for (const auto& [name, character] : kNamed) {
    if (entity == name) return character;
  }
  if (!entity.starts_with('#')) return 0;
  const bool hexadecimal = entity.starts_with("#x");
  const std::string_view digits = entity.substr(hexadecimal ? 2 : 1);
  std::uint32_t code = 0;
  const char* end = digits.data() + digits.size();
  const bool whole = std::from_chars(digits.data(), end, code, hexadecimal ? 16 : 10).ptr == end;
  const bool is_surrogate = code >> 11 == 0xD800 >> 11;
  return whole && code <= 0x10FFFF && !is_surrogate ? code : 0;
}

// An '&' that starts no entity stands for itself, so `a && b` may be written bare. Every line
// break becomes '\n'.
Text decode(std::string_view raw, Location location) {
  if (raw.find_first_of("&\r") == std::string_view::npos) return {std::string(raw), location, {}};
  constexpr std::size_t kLongestEntity = 12;
  Text text = {{}, location, {}};
  for (std::uint32_t at = 0; at < raw.size(); ++at) {
    const std::uint32_t start = at;
    const std::size_t semicolon =
        raw[at] == '&' ? raw.substr(at, kLongestEntity).find(';') : std::string_view::npos;
    const std::uint32_t character = semicolon == std::string_view::npos
                                        ? 0
                                        : entity_character(raw.substr(at + 1, semicolon - 1));
    if (raw[at] == '\r') {
      text.value += '\n';
      at += raw.substr(at).starts_with("\r\n") ? 1 : 0;
    } else if (character == 0) {
      text.value += raw[at];
    } else {
      append_utf8(text.value, character);
      at += static_cast<std::uint32_t>(semicolon);
    }
    text.offsets.resize(text.value.size(), location.offset + start);
  }
  text.offsets.push_back(location.offset + location.length);
  return text;
}

// pugixml parses a copy in place and converts nothing, so each of its strings is still where it is
// in the file.
class XmlReader {
 public:
  XmlReader(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics), buffer_(file.text + '\n') {}

  std::optional<XmlElement> read() {
    if (const std::size_t nul = file_.text.find('\0'); nul != std::string::npos) {
      diagnostics_.error(at(nul),
                         "this is not a text file: it holds a zero byte; save it as UTF-8");
      return std::nullopt;
    }
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        buffer_.data(), buffer_.size(), pugi::parse_cdata | pugi::parse_fragment,
        pugi::encoding_utf8);
    if (!result) {
      report(result);
      return std::nullopt;
    }
    XmlElement top;
    add_children(document_, top, 0);
    if (top.children.empty()) {
      diagnostics_.error(at(0), "there is no <Effect> element");
      return std::nullopt;
    }
    if (top.children.size() > 1) {
      diagnostics_.error(top.children[1].location, "a file has one root element; this is a second");
    }
    return std::move(top.children.front());
  }

 private:
  [[nodiscard]] Location at(std::size_t offset, std::size_t length = 1) const {
    return {&file_, static_cast<std::uint32_t>(std::min(offset, file_.text.size())),
            static_cast<std::uint32_t>(length)};
  }

  [[nodiscard]] Location locate(std::string_view parsed) const {
    return at(static_cast<std::size_t>(parsed.data() - buffer_.data()), parsed.size());
  }

  // The innermost element that is still open at `end`.
  [[nodiscard]] pugi::xml_node unclosed(std::size_t end) const {
    pugi::xml_node open;
    pugi::xml_node node = document_.last_child();
    for (int depth = 0; node.type() == pugi::node_element && depth < kMaxElementDepth; ++depth) {
      const pugi::xml_attribute last = node.last_attribute();
      const Location before_close = locate(last.empty() ? node.name() : last.value());
      const std::string_view rest =
          std::string_view(file_.text)
              .substr(0, end)
              .substr(std::min<std::size_t>(before_close.offset + before_close.length, end));
      const std::size_t close = rest.find('>');
      const bool closes_itself =
          close != std::string_view::npos && close > 0 && rest[close - 1] == '/';
      if (closes_itself || rest.find(fmt::format("</{}>", node.name())) != std::string_view::npos)
        break;
      open = node;
      node = node.last_child();
    }
    return open;
  }

  // The first in the tag that `where` is in. One that closes a value derails the parser further on.
  [[nodiscard]] std::optional<Location> curly_quote_near(Location where) const {
    const std::string_view text = file_.text;
    const std::size_t quote = text.rfind('=', where.offset);
    const std::size_t value = quote == 0 ? quote : text.rfind('=', quote - 1);
    const std::size_t begin = std::min<std::size_t>(text.rfind('<', value), where.offset);
    const std::string_view near = text.substr(begin, where.offset - begin + kCurlyQuotes[0].size());
    std::size_t first = std::string_view::npos;
    for (const std::string_view each : kCurlyQuotes) first = std::min(first, near.find(each));
    return first != std::string_view::npos ? std::optional(at(begin + first)) : std::nullopt;
  }

  void report(const pugi::xml_parse_result& result) {
    Location where = at(static_cast<std::size_t>(result.offset));
    const std::optional<Location> curly = curly_quote_near(where);
    std::string message = lower_case(result.description());
    if (result.status == pugi::status_end_element_mismatch) {
      const pugi::xml_node open = unclosed(where.offset);
      message = open.empty() ? "this end tag closes nothing"
                             : fmt::format("<{0}> is still open here; end it with '/>' or </{0}>",
                                           open.name());
    } else if (curly) {
      where = *curly;
      message =
          "this is a curly quote; an attribute is written name=\"value\", with straight quotes";
    } else if (result.status == pugi::status_bad_attribute) {
      message = "an attribute is written name=\"value\", with straight quotes";
    } else if (result.status == pugi::status_bad_start_element) {
      message = "this tag does not end with '>' or '/>', or a quote in it is unmatched";
    }
    diagnostics_.error(where, "malformed XML: " + message);
  }

  void add_children(pugi::xml_node parent, XmlElement& element, int depth) {
    for (const pugi::xml_node node : parent.children()) {
      if (node.type() != pugi::node_element) {
        if (const std::string_view text = trim(node.value()); !text.empty()) {
          diagnostics_.error(locate(text), "text does not belong here; values go in attributes");
        }
      } else if (depth == kMaxElementDepth) {
        diagnostics_.error(locate(node.name()),
                           fmt::format("elements are nested more than {} deep", kMaxElementDepth));
      } else {
        element.children.push_back(convert(node, depth));
      }
    }
  }

  // Whether it is XML's own, or another vocabulary's under a prefix that the file declares.
  [[nodiscard]] bool is_foreign(std::string_view name) const {
    const std::size_t colon = name.find(':');
    if (colon == std::string_view::npos) return same_name(name, "xmlns");
    return prefixes_.contains(lower_case(name.substr(0, colon)));
  }

  void check_value(const XmlElement& element, pugi::xml_attribute attribute) {
    const std::string_view value = attribute.value();
    const Location where = locate(value);
    if (value.size() > kMaxValueBytes)
      throw LimitError(where, fmt::format("a value has at most {} KiB", kMaxValueBytes >> 10));
    const std::size_t invalid = find_invalid_utf8(value);
    if (invalid == std::string_view::npos) return;
    diagnostics_.error(
        at(where.offset + invalid),
        fmt::format("{} {}: this is not UTF-8; save the file as UTF-8, or if it is Latin-1, "
                    "start it with <?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>",
                    element.name, attribute.name()));
  }

  XmlElement convert(pugi::xml_node node, int depth) {
    XmlElement element = {node.name(), locate(node.name()), {}, {}};
    elements_.spend(1, element.location);
    Allowance attributes(kMaxXmlAttributes, "an element has at most {} attributes");
    for (const pugi::xml_attribute attribute : node.attributes()) {
      attributes.spend(1, locate(attribute.name()));
      const std::string name = lower_case(attribute.name());
      if (name.starts_with("xmlns:")) prefixes_.insert(name.substr(name.find(':') + 1));
    }
    std::set<std::string> seen;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (is_foreign(name)) continue;
      if (!seen.insert(lower_case(name)).second) {
        diagnostics_.error(locate(name), fmt::format("{} has '{}' twice", element.name, name));
        continue;
      }
      check_value(element, attribute);
      element.attributes.push_back(
          {std::string(name), locate(name), decode(attribute.value(), locate(attribute.value()))});
    }
    add_children(node, element, depth + 1);
    return element;
  }

  const SourceFile& file_;
  Diagnostics& diagnostics_;
  std::string buffer_;
  pugi::xml_document document_;
  std::set<std::string> prefixes_ = {"xml", "xmlns", "xsi"};
  Allowance elements_ = {kMaxElements, "a file has at most {} elements"};
};

}  // namespace

std::optional<XmlElement> read_xml(const SourceFile& file, Diagnostics& diagnostics) {
  return XmlReader(file, diagnostics).read();
}

}  // namespace mote::compiler
