#include "tools/edit/spacing.hpp"

#include <algorithm>

#include "compiler/src/input/names.hpp"

namespace mote::tools::edit {
namespace {

// Past the comments that follow `at` on its line.
std::size_t after_remarks(std::string_view text, std::size_t at, std::size_t limit) {
  for (const Span comment : comments_in(text, {at, limit})) {
    const Span space = space_after(text, at);
    if (space.end != comment.begin || count_lines(space.of(text)) != 0) break;
    at = comment.end;
  }
  return at;
}

const Attribute* first_attribute(const Element& element) {
  if (!element.attributes.empty()) return element.attributes.data();
  for (const Element& child : element.children) {
    if (const Attribute* found = first_attribute(child)) return found;
  }
  return nullptr;
}

}  // namespace

Span space_before(std::string_view text, std::size_t at) {
  Span space = {at, at};
  while (space.begin > 0 && compiler::is_space(text[space.begin - 1])) --space.begin;
  return space;
}

Span space_after(std::string_view text, std::size_t at) {
  Span space = {at, at};
  while (space.end < text.size() && compiler::is_space(text[space.end])) ++space.end;
  return space;
}

std::size_t count_lines(std::string_view space) {
  return std::max(std::ranges::count(space, '\n'), std::ranges::count(space, '\r'));
}

std::string_view line_end_near(std::string_view text, std::size_t at) {
  std::size_t found = text.substr(0, at).find_last_of("\r\n");
  if (found == text.npos) found = text.find_first_of("\r\n");
  if (found == text.npos) return "\n";
  if (text[found] == '\r') return text.substr(found).starts_with("\r\n") ? "\r\n" : "\r";
  return found > 0 && text[found - 1] == '\r' ? "\r\n" : "\n";
}

std::string separator_at(std::string_view text, std::size_t at) {
  const Span before = space_before(text, at);
  const std::string_view space = before.of(text);
  const std::size_t line = space.find_last_of("\r\n");
  if (line == space.npos && before.begin != 0) return std::string(space);
  return std::string(line_end_near(text, at)).append(space.substr(line + 1));
}

std::string indent_step(std::string_view text, const Element& root) {
  if (root.children.empty()) return "  ";
  const std::string outer = separator_at(text, root.whole.begin);
  const std::string inner = separator_at(text, root.children[0].whole.begin);
  return count_lines(inner) != 0 && inner.starts_with(outer) ? inner.substr(outer.size()) : "  ";
}

char usual_quote(std::string_view text, const Element& root) {
  const Attribute* first = first_attribute(root);
  return first != nullptr ? text[first->written.end] : '"';
}

Span with_comments(std::string_view text, const Element& parent, std::size_t child) {
  const std::vector<Element>& all = parent.children;
  Span span = all[child].whole;
  const std::size_t previous = child == 0 ? parent.content->begin : all[child - 1].whole.end;
  const std::size_t next =
      child + 1 < all.size() ? all[child + 1].whole.begin : parent.content->end;
  std::vector<Span> above =
      comments_in(text, {after_remarks(text, previous, span.begin), span.begin});
  for (; !above.empty(); above.pop_back()) {
    const Span space = space_before(text, span.begin);
    if (space.begin != above.back().end || count_lines(space.of(text)) > 1) break;
    span.begin = above.back().begin;
  }
  return {span.begin, after_remarks(text, span.end, next)};
}

}  // namespace mote::tools::edit
