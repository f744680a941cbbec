#include "compiler/src/images.hpp"

#include <fmt/format.h>

#include <fstream>

#include "vm/src/program/bytecode.hpp"

namespace mote::compiler {
namespace {

constexpr std::size_t kMaxImageFileBytes = std::size_t{1} << 30;  // for the whole effect

// Empty if it can be packed.
std::string fault_in(const DecodedImage& image) {
  if (!image.failure.empty()) return image.failure;
  if (std::min(image.width, image.height) == 0 ||
      std::max(image.width, image.height) > vm::kMaxPackedSide) {
    return fmt::format("it is {}x{}; a side can be from 1 to {}", image.width, image.height,
                       vm::kMaxPackedSide);
  }
  if (image.pixels.size() != std::size_t{4} * image.width * image.height) {
    return fmt::format("its decoder gave {} bytes for {}x{} pixels", image.pixels.size(),
                       image.width, image.height);
  }
  return {};
}

Images pack_images(const Module& module, const CompileOptions& options, Diagnostics& diagnostics) {
  Allowance room(vm::kMaxBytecodeBytes,
                 "a compiled effect has at most {mib} MiB, and a packed pixel takes 4 bytes");
  Images images;
  for (const auto& [name, written] : module.texture_files) {
    ImageIr image = {resolve_path(written)};
    image.packed = options.pack(image.file);
    if (const std::string fault = fault_in(image.packed); !fault.empty()) {
      diagnostics.error(written.location, fmt::format("cannot pack '{}': {}", name, fault));
      continue;
    }
    room.spend(image.packed.pixels.size(), written.location);
    image.digest = vm::checksum(std::as_bytes(std::span(image.packed.pixels)));
    images.emplace(name, std::move(image));
  }
  return images;
}

// It is read in pieces, since an image may be larger than `read_file` takes.
std::optional<std::uint32_t> digest_of(const std::filesystem::path& path, std::uintmax_t bytes) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> piece;
  std::uint32_t digest = 0;
  for (; file && bytes != 0; bytes -= piece.size()) {
    piece.resize(std::min<std::uintmax_t>(bytes, 1 << 16));
    file.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    digest = vm::checksum(std::as_bytes(std::span(piece)), digest);
  }
  return file ? std::optional(digest) : std::nullopt;
}

Images digest_images(const Module& module) {
  Allowance reading(kMaxImageFileBytes, "an effect's textures have at most {mib} MiB of files");
  Images images;
  for (const auto& [name, written] : module.texture_files) {
    const std::filesystem::path file = resolve_path(written);
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file, error);
    if (error) continue;
    reading.spend(std::min<std::uintmax_t>(bytes, kMaxImageFileBytes + 1), written.location);
    if (const auto digest = digest_of(file, bytes)) images.emplace(name, ImageIr{file, *digest});
  }
  return images;
}

}  // namespace

Images read_images(const Module& module, const CompileOptions& options, Diagnostics& diagnostics) {
  return options.pack ? pack_images(module, options, diagnostics) : digest_images(module);
}

}  // namespace mote::compiler
