#include "tools/failure.hpp"
#include "tools/picture.hpp"

namespace mote::tools {

void render_picture(const PictureOptions& /*options*/) {
  throw BadInput(
      "this mote was built without OpenGL; install libegl-dev and libstb-dev, and build it again");
}

}  // namespace mote::tools
