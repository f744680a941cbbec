#include "tools/pictures/packing.hpp"

namespace mote::tools {

DecodedImage decode_for_packing(const std::filesystem::path& /*file*/) {
  return {.failure =
              "this mote was built without its image decoder; install libgif-dev, libjpeg-dev, "
              "libspng-dev, libstb-dev and zlib1g-dev, and build it again"};
}

}  // namespace mote::tools
