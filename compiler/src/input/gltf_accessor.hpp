// Reads the elements of a glTF accessor. All its bounds are checked when it is made.
#pragma once

#include "compiler/src/input/gltf_file.hpp"

namespace mote::compiler {

class GltfAccessor {
 public:
  // It borrows the file's buffers. Throws GltfError.
  GltfAccessor(GltfFile& file, int index);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int width() const { return base_.width; }  // components, from 1 to 4
  [[nodiscard]] bool holds_indices() const;
  [[nodiscard]] std::size_t replaced() const { return replaced_.size(); }  // if it is sparse

  // Components that it lacks are 1. `element` must be less than its size.
  [[nodiscard]] glm::dvec4 at(std::size_t element) const;

 private:
  struct Elements {
    std::string_view bytes;  // if there are none, each is 0
    std::size_t stride = 0;
    int component_type = 0;
    int width = 1;
    bool normalized = false;

    [[nodiscard]] glm::dvec4 at(std::size_t element) const;
  };

  // Sets the bytes and the stride.
  void place(GltfFile& file, Elements& elements, int view, std::size_t offset,
             std::size_t count) const;
  void read_sparse(GltfFile& file, const tinygltf::Accessor& accessor);
  [[noreturn]] void fail(std::string_view cause) const;

  int index_;
  std::size_t size_ = 0;
  Elements base_;
  std::vector<std::uint32_t> replaced_;  // rising
  Elements replacements_;
};

}  // namespace mote::compiler
