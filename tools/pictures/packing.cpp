#include "tools/pictures/packing.hpp"

#include "tools/common/failure.hpp"
#include "tools/pictures/image.hpp"

namespace mote::tools {

DecodedImage decode_for_packing(const std::filesystem::path& file) {
  try {
    Image image = TextureReader().read(file);
    return {static_cast<std::uint32_t>(image.width), static_cast<std::uint32_t>(image.height),
            std::move(image.pixels)};
  } catch (const BadInput& fault) {
    return {.failure = fault.what()};
  }
}

}  // namespace mote::tools
