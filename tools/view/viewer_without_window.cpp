#include "tools/failure.hpp"
#include "tools/view/viewer.hpp"

namespace mote::tools {

void run_viewer(const ViewerOptions& /*options*/) {
  throw BadInput(
      "this build has no viewer, which needs MOTE_BUILD_VIEWER, GLFW and Dear ImGui; `mote render` "
      "draws an effect without a window");
}

}  // namespace mote::tools
