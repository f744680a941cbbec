// How a file is laid out, for edits to follow.
#pragma once

#include "tools/edit/outline.hpp"

namespace mote::tools::edit {

// The white space that ends at `at`, and that which starts there.
Span space_before(std::string_view text, std::size_t at);
Span space_after(std::string_view text, std::size_t at);

std::size_t count_lines(std::string_view space);

// The last one before `at`, or else the first, or else "\n".
std::string_view line_end_near(std::string_view text, std::size_t at);

// What starts a line that is indented as the text at `at` is. If that starts no line, it is the
// space before it.
std::string separator_at(std::string_view text, std::size_t at);

// What each level adds to the indentation.
std::string indent_step(std::string_view text, const Element& root);

// That of the file's first attribute.
char usual_quote(std::string_view text, const Element& root);

// A child with the comments on the lines just above it, and those that follow on its last line.
Span with_comments(std::string_view text, const Element& parent, std::size_t child);

}  // namespace mote::tools::edit
