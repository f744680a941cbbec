#include "compiler/src/syntax/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <pugixml.hpp>

#include "compiler/src/syntax/names.hpp"

namespace mote::compiler {
namespace {

constexpr int kMaxElementDepth = 32;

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
  return whole && code <= 0x10FFFF ? code : 0;
}

// An '&' that starts no entity stands for itself, so `a && b` may be written bare.
Text decode(std::string_view raw, Location location) {
  if (raw.find('&') == std::string_view::npos) return {std::string(raw), location, {}};
  constexpr std::size_t kLongestEntity = 12;
  Text text = {{}, location, {}};
  for (std::uint32_t at = 0; at < raw.size(); ++at) {
    const std::uint32_t start = at;
    const std::size_t semicolon =
        raw[at] == '&' ? raw.substr(at, kLongestEntity).find(';') : std::string_view::npos;
    const std::uint32_t character = semicolon == std::string_view::npos
                                        ? 0
                                        : entity_character(raw.substr(at + 1, semicolon - 1));
    if (character == 0) {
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
      diagnostics_.error(at(nul), "this is not a text file: it holds a zero byte");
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

  void report(const pugi::xml_parse_result& result) {
    const Location where = at(static_cast<std::size_t>(result.offset));
    std::string message = lower_case(result.description());
    if (result.status == pugi::status_end_element_mismatch) {
      const pugi::xml_node open = unclosed(where.offset);
      message = open.empty() ? "this end tag closes nothing"
                             : fmt::format("<{0}> is still open here; end it with '/>' or </{0}>",
                                           open.name());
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

  XmlElement convert(pugi::xml_node node, int depth) {
    XmlElement element = {node.name(), locate(node.name()), {}, {}};
    std::set<std::string> seen;
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (name == "xmlns" || name.find(':') != std::string_view::npos) continue;
      if (!seen.insert(lower_case(name)).second) {
        diagnostics_.error(locate(name), fmt::format("{} has '{}' twice", element.name, name));
        continue;
      }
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
};

}  // namespace

std::optional<XmlElement> read_xml(const SourceFile& file, Diagnostics& diagnostics) {
  return XmlReader(file, diagnostics).read();
}

}  // namespace mote::compiler
