// Unpacks deflated data a piece at a time, so that the caller can stop at its own limit.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <string_view>

namespace mote::images {

class Inflater {
 public:
  enum class Wrapper : bool { None, GzipOrZlib };

  // It borrows `packed`. Both throw ImageError.
  Inflater(std::string_view packed, Wrapper wrapper);
  // A piece ends where a block does, so it may be empty. It is valid until the next.
  std::string_view next();

  [[nodiscard]] bool done() const { return done_; }

  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

 private:
  z_stream stream_{};
  std::array<char, 32 << 10> piece_{};
  bool done_ = false;
};

}  // namespace mote::images
