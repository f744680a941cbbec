// The two XML forms: a .pex file's elements, and a property list's dictionary.

#include <fmt/format.h>

#include <pugixml.hpp>

#include "importers/common/limits.hpp"
#include "importers/designer/settings.hpp"

namespace mote::importer::designer {
namespace {

class XmlDocumentReader {
 public:
  explicit XmlDocumentReader(const SourceFile& file) : file_(file) {}

  Document read() {
    // Stray text may follow the root.
    const std::string lower = lower_case(file_.text);
    std::size_t length = lower.size();
    for (const std::string_view end : {"</plist>", "</particleemitterconfig>"}) {
      if (const std::size_t at = lower.rfind(end); at != std::string::npos)
        length = at + end.size();
    }
    const pugi::xml_parse_result result =
        xml_.load_buffer(file_.text.data(), length, pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_bad_attribute)
      throw SourceError(
          at(result.offset, 1),
          "malformed XML: an attribute is written name=\"value\", with straight quotes");
    if (!result)
      throw SourceError(at(result.offset, 1), "malformed XML: " + lower_case(result.description()));
    const pugi::xml_node root = xml_.document_element();
    document_.is_plist = !same_name(root.name(), "particleEmitterConfig");
    if (!document_.is_plist) {
      for (const pugi::xml_node element : root.children()) read_element(element);
    } else {
      read_dictionary(same_name(root.name(), "dict") ? root : root.first_child());
    }
    return std::move(document_);
  }

 private:
  [[nodiscard]] Location at(std::ptrdiff_t offset, std::size_t length) const {
    const auto held = std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(file_.text));
    return {&file_, static_cast<std::uint32_t>(held), static_cast<std::uint32_t>(length)};
  }

  void add(std::string_view name, std::string_view suffix, std::string text, Location location) {
    if (document_.settings.size() == kMaxItemsInFile)
      throw SourceError(location, fmt::format("a file may hold {} fields", kMaxItemsInFile));
    document_.settings.push_back(
        {fmt::format("{}{}", name.substr(0, kMaxTextBytes), suffix), std::move(text), location});
  }

  void read_element(pugi::xml_node element) {
    if (element.type() != pugi::node_element) return;
    const std::string_view name = element.name();
    const Location location = at(element.offset_debug(), name.size());
    if (element.first_attribute().empty()) add(name, "", element.text().get(), location);
    for (const pugi::xml_attribute attribute : element.attributes()) {
      std::string_view suffix = attribute.name();
      if (same_name(suffix, "value")) suffix = "";
      if (same_name(name, "texture") && same_name(suffix, "name")) suffix = "FileName";
      if (same_name(name, "texture") && same_name(suffix, "data")) suffix = "ImageData";
      add(name, suffix, attribute.value(), location);
    }
  }

  void read_dictionary(pugi::xml_node dictionary) {
    for (const pugi::xml_node key : dictionary.children()) {
      if (!same_name(key.name(), "key")) continue;
      const pugi::xml_node value = key.next_sibling();
      const std::string_view name = key.text().get();
      const bool is_flag = same_name(value.name(), "true") || same_name(value.name(), "false");
      if (value.empty() || same_name(value.name(), "key"))
        throw SourceError(at(key.offset_debug(), 3),
                          fmt::format("key {} has no value", in_quotes(name)));
      add(trim(name), "", is_flag ? value.name() : value.text().get(),
          at((name.empty() ? key : key.first_child()).offset_debug(), name.size()));
    }
  }

  const SourceFile& file_;
  pugi::xml_document xml_;
  Document document_;
};

}  // namespace

Document read_xml_document(const SourceFile& file) { return XmlDocumentReader(file).read(); }

}  // namespace mote::importer::designer
