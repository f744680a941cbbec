#include "tools/edit/encoded_text.hpp"

#include <algorithm>

#include "compiler/src/input/encoding.hpp"
#include "compiler/src/input/transcode.hpp"

namespace mote::tools::edit {

using compiler::transcode;

EncodedText::EncodedText(std::string bytes)
    : bytes_(std::move(bytes)), text_(compiler::decode_text(bytes_)) {
  const std::string encoding = compiler::encoding_of(bytes_);
  const compiler::Transcoded read =
      encoding.empty() ? compiler::Transcoded() : transcode(bytes_, encoding, "UTF-8");
  is_verbatim_ = !read.whole;
  mark_ = (is_verbatim_ ? bytes_ : read.text).size() - text_.size();
  if (!is_verbatim_) {
    encoding_ = encoding;
  } else if (std::ranges::all_of(bytes_, [](char byte) { return (byte & 0x80) == 0; })) {
    // Its declaration will count once it holds a byte that is not UTF-8.
    encoding_ = compiler::encoding_of(bytes_ + '\xFF');
    if (transcode("<a/>", "UTF-8", encoding_).text != "<a/>") encoding_.clear();
  }
}

// The fewest bytes that read as so much text.
std::size_t EncodedText::byte_at(std::size_t offset) const {
  if (is_verbatim_) return mark_ + offset;
  if (offset == text_.size()) return bytes_.size();
  std::size_t low = 0;
  for (std::size_t high = bytes_.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (transcode(bytes_.substr(0, middle), encoding_, "UTF-8").text.size() < mark_ + offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::optional<std::string> EncodedText::join(const std::vector<Piece>& pieces) const {
  std::string bytes = bytes_.substr(0, byte_at(0));
  std::string text;
  for (const Piece& piece : pieces) {
    if (const Span* kept = std::get_if<Span>(&piece)) {
      text += kept->of(text_);
      bytes += Span{byte_at(kept->begin), byte_at(kept->end)}.of(bytes_);
    } else {
      const auto& fresh = std::get<std::string>(piece);
      text += fresh;
      bytes += encoding_.empty() ? fresh : transcode(fresh, "UTF-8", encoding_).text;
    }
  }
  return compiler::decode_text(bytes) == text ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace mote::tools::edit
