#include "images/inflater.hpp"

#include <fmt/format.h>

#include "images/decoder.hpp"

namespace mote::images {

Inflater::Inflater(std::string_view packed, Wrapper wrapper) {
  stream_.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream_.avail_in = static_cast<uInt>(packed.size());
  const int window_and_wrapper = wrapper == Wrapper::None ? -MAX_WBITS : MAX_WBITS + 32;
  if (inflateInit2(&stream_, window_and_wrapper) != Z_OK) throw ImageError("cannot be unpacked");
}

std::string_view Inflater::next() {
  stream_.next_out = reinterpret_cast<Bytef*>(piece_.data());
  stream_.avail_out = static_cast<uInt>(piece_.size());
  const int status = inflate(&stream_, Z_BLOCK);
  done_ = status == Z_STREAM_END;
  if (status != Z_OK && !done_)
    throw ImageError(
        fmt::format("is damaged ({})", stream_.msg != nullptr ? stream_.msg : "cut short"));
  return {piece_.data(), piece_.size() - stream_.avail_out};
}

}  // namespace mote::images
