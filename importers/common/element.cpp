#include "importers/common/element.hpp"

#include <algorithm>
#include <utility>

#include "importers/common/text.hpp"

namespace mote::importer {
namespace {

constexpr std::size_t kColumns = 100;

// On one line, and with '?' for what is no character of XML.
std::string printable(std::string_view text) {
  std::string clean;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, std::max<std::size_t>(utf8_length(text), 1));
    const bool allowed = utf8_length(text) != 0 && static_cast<unsigned char>(text[0]) >= ' ' &&
                         character != "\xEF\xBF\xBE" && character != "\xEF\xBF\xBF";
    clean += allowed ? character : is_space(text[0]) ? " " : "?";
    text.remove_prefix(character.size());
  }
  return clean;
}

std::string escaped(const Attribute& attribute) {
  // A bare '>' is allowed, and is easier to read in an expression.
  const bool is_text = attribute.name == "name";
  std::string text;
  for (const char c : printable(attribute.value)) {
    switch (c) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += is_text ? "&gt;" : ">"; break;
      case '"': text += "&quot;"; break;
      default: text += c;
    }
  }
  return text;
}

class XmlWriter {
 public:
  std::string write(const Element& root, std::span<const std::string> comments) {
    text_ = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";
    write_element(root, 0, comments);
    return std::move(text_) + '\n';
  }

 private:
  void new_line(std::size_t indent) {
    text_ += '\n';
    line_start_ = text_.size();
    text_.append(indent, ' ');
  }

  // After a space, or on a new line if it would not fit.
  void flow(std::string_view piece, std::size_t indent) {
    const std::size_t column = text_.size() - line_start_;
    if (column > indent && column + piece.size() + 3 > kColumns) {
      new_line(indent);
    } else {
      text_ += ' ';
    }
    text_ += piece;
  }

  void write_comment(std::string_view comment, std::size_t indent) {
    std::string clean;
    for (const char c : printable(comment)) {
      if (c == '-' && clean.ends_with('-')) clean += ' ';  // "--" may not stand in a comment
      clean += c;
    }
    new_line(indent);
    text_ += "<!--";
    // What is in double quotes stays on one line, to be copied out.
    std::string piece;
    for (const std::string_view word : words_of(clean)) {
      piece.append(piece.empty() ? "" : " ").append(word);
      if (std::ranges::count(piece, '"') % 2 == 0) flow(std::exchange(piece, {}), indent + 5);
    }
    if (!piece.empty()) flow(piece, indent + 5);
    text_ += " -->";
  }

  // A long curve breaks between its keys.
  void write_attribute(const Attribute& attribute, std::size_t indent) {
    const std::string whole = attribute.name + "=\"" + escaped(attribute) + '"';
    const bool is_curve =
        attribute.name == "color" || attribute.name == "size" || attribute.name == "keys";
    std::string_view rest = whole;
    for (std::size_t end = 0; is_curve && (end = rest.find("; ")) != std::string_view::npos;) {
      flow(rest.substr(0, end + 1), indent);
      rest.remove_prefix(end + 2);
    }
    flow(rest, indent);
  }

  void write_element(const Element& element, std::size_t indent,
                     std::span<const std::string> comments = {}) {
    if (!element.comment.empty()) write_comment(element.comment, indent);
    new_line(indent);
    text_ += '<' + element.name;
    for (const Attribute& attribute : element.attributes)
      write_attribute(attribute, indent + element.name.size() + 2);
    if (element.children.empty() && comments.empty()) {
      text_ += "/>";
      return;
    }
    text_ += '>';
    for (const std::string& comment : comments) write_comment(comment, indent + 2);
    for (const Element& child : element.children) write_element(child, indent + 2);
    new_line(indent);
    text_ += "</" + element.name + '>';
  }

  std::string text_;
  std::size_t line_start_ = 0;
};

}  // namespace

Element& Element::add(std::string child_name, const Attributes& child_attributes) {
  children.push_back({std::move(child_name)});
  children.back().set(child_attributes);
  return children.back();
}

void Element::set(const Attributes& more) {
  for (const Attribute& attribute : more) {
    if (!attribute.value.empty()) attributes.push_back(attribute);
  }
}

void Element::append(const std::vector<Element>& more) {
  children.insert(children.end(), more.begin(), more.end());
}

void Element::add_size(const std::string& size, bool changes) {
  if (changes || size != "0.1") add("InitSize", {{"size", changes ? "1" : size}});
  if (changes) add("SizeAge", {{"size", size}});
}

void Element::add_color(const std::string& color, bool changes) {
  if (color != "1 1 1") add(changes ? "ColorAge" : "InitColor", {{"color", color}});
}

std::string xml_text(const Element& root, std::span<const std::string> comments) {
  return XmlWriter().write(root, comments);
}

}  // namespace mote::importer
