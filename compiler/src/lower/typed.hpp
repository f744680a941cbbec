// A value of the expression language: a bool, a float, or a vector of up to four.
#pragma once

#include <optional>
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

  [[nodiscard]] Shape shape() const { return {parts.size(), boolean, color}; }
};

// One number fills a vector. Throws SourceError for any other mismatch.
Typed convert(Typed value, Shape wanted, Location location);

// The components that letters such as "xz" or "rgb" pick. Throws SourceError.
std::vector<std::size_t> swizzle(std::string_view letters, Shape shape, Location location);

}  // namespace mote::compiler
