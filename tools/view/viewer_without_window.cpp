#include "tools/common/failure.hpp"
#include "tools/view/viewer.hpp"

namespace mote::tools {

void run_viewer(const ViewerOptions& /*options*/) {
  throw BadInput(
      "this mote was built without `view`, which needs MOTE_BUILD_ALL_COMMANDS, GLFW and Dear "
      "ImGui");
}

}  // namespace mote::tools
