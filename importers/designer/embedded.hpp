// The texture inside a .pex or .plist.
#pragma once

#include <string>
#include <string_view>

namespace mote::importer::designer {

// The image's file, out of base64 and gzip where it is in them. Throws ImageError.
std::string unpack_texture(std::string_view data);

}  // namespace mote::importer::designer
