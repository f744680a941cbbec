// A value of the expression language: a bool, a float, or a vector of up to four.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "compiler/src/ir/ir.hpp"

namespace mote::compiler {

struct Shape {
  std::size_t width = 1;
  bool boolean = false;
  bool color = false;  // four wide, and takes a vec3 as opaque

  [[nodiscard]] std::string name() const;
  static Shape of(vm::Type type);
  // The values of the `type` attribute, by their index.
  static Shape of_keyword(std::uint32_t keyword);
};

struct Typed {
  Values parts;
  bool boolean = false;
  bool color = false;  // written with '#', or declared so; a range of two such makes one draw
  // Where it, or one of its ends or keys, was written in numbers that as a colour look like 0 to
  // 255.
  std::optional<Location> like_bytes;

  void share_doubt(const Typed& part) { like_bytes = like_bytes ? like_bytes : part.like_bytes; }
  [[nodiscard]] Shape shape() const { return {parts.size(), boolean, color}; }
};

// One number fills a vector. Throws SourceError for any other mismatch.
Typed convert(Typed value, Shape wanted, Location location);

// Whether these would make a colour that is far more likely out of 255 than so bright.
bool looks_like_bytes(std::span<const float> channels);
// Throws SourceError if `value`, which is to be a colour, was written so.
void refuse_byte_color(const Typed& value);

// The components that letters such as "xz" or "rgb" pick. Throws SourceError.
std::vector<std::size_t> swizzle(std::string_view letters, Shape shape, Location location);

}  // namespace mote::compiler
