#include "compiler/src/input/gltf_file.hpp"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "compiler/src/input/limits.hpp"
#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

using nlohmann::json;

struct GlbChunks {
  std::string_view text;
  std::string_view binary;
};

GlbChunks split_glb(std::string_view bytes) {
  const auto take = [&](std::size_t count) {
    if (count > bytes.size()) throw GltfError("it is cut short");
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  const auto number = [&] {
    std::uint32_t value = 0;
    std::memcpy(&value, take(4).data(), 4);  // every target is little-endian
    return value;
  };
  const auto chunk = [&](std::string_view type) {
    const std::uint32_t length = number();
    const bool is_wanted = take(4) == type;
    const std::string_view contents = take(length);
    return is_wanted ? contents : std::string_view();
  };
  take(4);
  if (const std::uint32_t version = number(); version != 2)
    throw GltfError(fmt::format("it is glTF {}; export it as glTF 2", version));
  constexpr std::uint32_t kHeaderBytes = 12;
  const std::uint32_t length = std::max(number(), kHeaderBytes);
  bytes = take(length - kHeaderBytes);
  const std::string_view text = chunk("JSON");
  return {text, bytes.empty() ? bytes : chunk({"BIN\0", 4})};
}

// Before it is parsed, since each level takes stack, and each value far more memory than its text.
void check_json_size(std::string_view text) {
  std::ptrdiff_t depth = 0;
  std::size_t objects = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      at += c == '\\' ? 1 : 0;
      continue;
    }
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMaxGltfDepth)
      throw GltfError(fmt::format("its JSON is more than {} levels deep", kMaxGltfDepth));
    if (c == '{' && ++objects > kMaxGltfObjects)
      throw GltfError(fmt::format("its JSON has more than {} objects", kMaxGltfObjects));
    if ((c == ',' || c == '[') && ++values > kMaxGltfValues)
      throw GltfError(fmt::format("its JSON has more than {} values", kMaxGltfValues));
  }
}

json parse_gltf_json(const std::string& text) {
  if (!trim(text).starts_with('{'))
    throw GltfError("it starts with neither '{' nor 'glTF'; is it a glTF file?");
  check_json_size(text);
  try {
    return json::parse(text);
  } catch (const json::exception& fault) {
    // Between the library's code for the error and the text that it had read.
    std::string_view message = fault.what();
    message.remove_prefix(message.find(' ') + 1);
    throw GltfError(
        fmt::format("its JSON is damaged: {}", message.substr(0, message.find("; last read"))));
  }
}

void check_gltf_features(const json& root) {
  const auto asset = root.find("asset");
  if (asset == root.end() || !asset->contains("version"))
    throw GltfError("it has no 'asset' with a 'version'; is it a glTF file?");
  if (const json& version = asset->at("version");
      !version.is_string() || !version.get<std::string>().starts_with("2."))
    throw GltfError(fmt::format("it is glTF {}; export it as glTF 2", version.dump()));
  for (const json& entry : root.value("extensionsRequired", json::array())) {
    const std::string name = entry.is_string() ? entry.get<std::string>() : entry.dump();
    if (name.ends_with("_compression"))
      throw GltfError(fmt::format("it needs {}; export it without compression", name));
    constexpr auto kHarmless = std::to_array<std::string_view>(
        {"KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"});
    if (std::ranges::none_of(kHarmless,
                             [&](std::string_view each) { return name.starts_with(each); }))
      throw GltfError(fmt::format("it needs {}, which Mote does not read", name));
  }
}

constexpr auto kUnreadKeys = std::to_array<std::string_view>(
    {"animations", "cameras", "emissiveTexture", "extras", "images", "metallicRoughnessTexture",
     "normalTexture", "occlusionTexture", "samplers", "skins", "textures"});
constexpr auto kWholeKeys = std::to_array<std::string_view>(
    {"buffer", "bufferView", "byteLength", "byteOffset", "byteStride", "componentType", "count",
     "material", "mesh", "mode", "scene", "skin", "texCoord", "POSITION", "NORMAL", "TEXCOORD_0",
     "TEXCOORD_1", "COLOR_0"});
constexpr auto kNumberListKeys = std::to_array<std::string_view>(
    {"baseColorFactor", "matrix", "rotation", "scale", "translation"});

void screen_whole_number(json& value, const std::string& key) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > std::numeric_limits<int>::max() || number != std::floor(number)) {
    throw GltfError(fmt::format("'{}' has {:.40}, where a whole number should be", key,
                                value.dump(-1, ' ', true)));
  }
  value = static_cast<std::uint32_t>(number);
}

// The library takes a value of the wrong type to be absent, even the 4.0 that glTF allows for 4.
void screen_members(json& object, const std::string& parent) {
  for (const std::string_view key : kUnreadKeys) object.erase(std::string(key));
  if (parent != "baseColorTexture") object.erase("extensions");
  for (auto member = object.begin(); member != object.end(); ++member) {
    const std::string& key = member.key();
    json& value = *member;
    if (key == "extensions") continue;
    const bool lists_nodes = key == "children" || (key == "nodes" && !parent.empty());
    const bool lists_numbers = std::ranges::count(kNumberListKeys, key) != 0;
    if (lists_nodes || lists_numbers) {
      if (!value.is_array() || !std::ranges::all_of(value, &json::is_number))
        throw GltfError(fmt::format("'{}' is not a list of numbers", key));
      if (lists_numbers) continue;
      for (json& node : value) screen_whole_number(node, key);
    } else if (std::ranges::count(kWholeKeys, key) != 0 ||
               (key == "indices" && parent != "sparse")) {
      screen_whole_number(value, key);
    } else if (value.is_object()) {
      screen_members(value, key);
    } else if (value.is_array()) {
      for (json& entry : value) {
        if (entry.is_object()) screen_members(entry, key);
      }
    }
  }
}

// From a URI, in which a byte may be written as % and two hexadecimal digits.
std::string buffer_file_name(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const char* digits = uri.data() + at + 1;
    unsigned char byte = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += escaped ? static_cast<char>(byte) : uri[at];
    at += escaped ? 2 : 0;
  }
  const std::string_view start = trim(name).substr(0, trim(name).find_first_of("/\\"));
  if (start.empty() || start.find(':') != std::string_view::npos ||
      name.find('\0') != std::string::npos || find_invalid_utf8(name) != std::string_view::npos)
    throw GltfError(fmt::format("a buffer is at '{:.80}', which is no path from its folder", uri));
  return name;
}

std::string decode_data_uri(const std::string& uri) {
  const std::size_t comma = uri.find(',');
  std::vector<unsigned char> bytes;
  std::string type;
  // The library knows only some of the types that exporters write.
  if (comma == std::string::npos || !std::string_view(uri).substr(0, comma).ends_with(";base64") ||
      !tinygltf::DecodeDataURI(
          &bytes, type, "data:application/octet-stream;base64" + uri.substr(comma), 0, false))
    throw GltfError("a buffer's data is not in base64");
  return {bytes.begin(), bytes.end()};
}

}  // namespace

GltfFile::GltfFile(std::string_view bytes, const ReadBuffer& read_buffer)
    : read_buffer_(read_buffer) {
  const GlbChunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : GlbChunks{bytes, {}};
  binary_chunk_ = chunks.binary;
  describe(decode_text(chunks.text));
}

void GltfFile::describe(const std::string& text) {
  json root = parse_gltf_json(text);
  check_gltf_features(root);
  screen_members(root, "");
  for (const json& buffer : root["buffers"]) {
    if (!buffer.contains("byteLength")) throw GltfError("a buffer has no 'byteLength'");
    const json uri = buffer.value("uri", json(""));
    if (!uri.is_string()) throw GltfError("a buffer's 'uri' is not text");
    buffers_.push_back({uri.get<std::string>(), buffer.at("byteLength").get<std::size_t>()});
  }
  root.erase("buffers");

  const std::string screened = root.dump();
  std::string errors;
  std::string warnings;
  // It leaves out a primitive that it finds fault with, and still succeeds.
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &errors, &warnings, screened.data(),
                                                static_cast<unsigned>(screened.size()), "") ||
      !errors.empty())
    throw GltfError(fmt::format("it is damaged: {}", errors.substr(0, errors.find('\n'))));
}

std::string GltfFile::load(const Buffer& buffer) {
  if (buffer.uri.starts_with("data:")) return decode_data_uri(buffer.uri);
  const std::string name = buffer_file_name(buffer.uri);
  FileContents contents = read_buffer_(name);
  if (!contents.bytes)
    throw GltfError(fmt::format("its buffer '{}' cannot be read: {}", name, contents.failure));
  loaded_bytes_ += contents.bytes->size();
  if (loaded_bytes_ > kMaxMeshBytes)
    throw GltfError(fmt::format("its buffers have more than {} MiB", kMaxMeshBytes >> 20));
  return std::move(*contents.bytes);
}

std::string_view GltfFile::view_bytes(int index) {
  const tinygltf::BufferView& view = gltf_entry(model_.bufferViews, index, "buffer view");
  Buffer& buffer = gltf_entry(buffers_, view.buffer, "buffer");
  if (buffer.uri.empty() && (view.buffer != 0 || binary_chunk_.empty()))
    throw GltfError(fmt::format("buffer {} has neither a 'uri' nor a binary chunk", view.buffer));
  if (!buffer.uri.empty() && !buffer.bytes) buffer.bytes = load(buffer);
  const std::string_view bytes = buffer.bytes ? std::string_view(*buffer.bytes) : binary_chunk_;
  if (bytes.size() < buffer.length) {
    throw GltfError(fmt::format("buffer {} is cut short: it has {} of {} bytes", view.buffer,
                                bytes.size(), buffer.length));
  }
  if (view.byteOffset > buffer.length || view.byteLength > buffer.length - view.byteOffset)
    throw GltfError(fmt::format("buffer view {} runs past the end of its buffer", index));
  return bytes.substr(view.byteOffset, view.byteLength);
}

}  // namespace mote::compiler
