#include "tools/common/failure.hpp"
#include "tools/render/picture.hpp"

namespace mote::tools {

void render_picture(const PictureOptions& /*options*/) {
  throw BadInput(
      "this mote was built without OpenGL; `render` needs MOTE_BUILD_ALL_COMMANDS, libegl-dev and "
      "libstb-dev");
}

}  // namespace mote::tools
