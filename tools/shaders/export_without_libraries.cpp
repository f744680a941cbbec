#include "tools/common/failure.hpp"
#include "tools/shaders/export.hpp"

namespace mote::tools {

std::size_t export_shaders(const ShaderExport& /*options*/) {
  throw BadInput(
      "this mote was built without `shaders`, which needs MOTE_BUILD_ALL_COMMANDS, glslang and "
      "SPIRV-Cross");
}

}  // namespace mote::tools
