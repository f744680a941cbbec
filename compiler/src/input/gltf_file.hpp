// A glTF file's description and its buffers. TinyGLTF reads the description, once that is screened.
// It is shown no buffer or image, since it would open their files and copy them without limit.
#pragma once

#include <fmt/format.h>
#include <tiny_gltf.h>

#include "compiler/src/input/gltf.hpp"

namespace mote::compiler {

// Every function throws GltfError.
class GltfFile {
 public:
  // It borrows both.
  GltfFile(std::string_view bytes, const ReadBuffer& read_buffer);

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  // The bytes of a buffer view. Its buffer is read when it is first needed.
  std::string_view view_bytes(int index);

 private:
  struct Buffer {
    std::string uri;  // empty for the binary chunk
    std::size_t length = 0;
    std::optional<std::string> bytes = {};
  };

  void describe(const std::string& text);
  std::string load(const Buffer& buffer);

  const ReadBuffer& read_buffer_;
  std::string_view binary_chunk_;
  std::vector<Buffer> buffers_;
  std::size_t loaded_bytes_ = 0;
  tinygltf::Model model_;
};

// An entry of one of the file's lists, such as a "node".
template <class List>
auto& gltf_entry(List& list, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= list.size())
    throw GltfError(fmt::format("it names {} {}, which it does not have", kind, index));
  return list[static_cast<std::size_t>(index)];
}

}  // namespace mote::compiler
