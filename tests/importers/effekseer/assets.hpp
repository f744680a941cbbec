// Writes Effekseer's models and materials, and projects of one node that use them.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/importers/effekseer/project.hpp"

namespace mote::test::effekseer_assets {

template <class Value>
std::string raw(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct FileVertex {
  glm::vec3 position{0};
  glm::vec2 uv{0};
  glm::u8vec4 color{255};
};

// Its normals are +Z.
inline std::string model_frame(int version, const std::vector<FileVertex>& vertices,
                               const std::vector<glm::ivec3>& triangles) {
  std::string bytes = raw(static_cast<std::int32_t>(vertices.size()));
  for (const FileVertex& vertex : vertices) {
    bytes += raw(vertex.position) + raw(glm::vec3(0, 0, 1)) + std::string(24, 0) + raw(vertex.uv);
    if (version >= 6) bytes += raw(glm::vec2(9));
    if (version >= 1) bytes += raw(vertex.color);
  }
  bytes += raw(static_cast<std::int32_t>(triangles.size()));
  for (const glm::ivec3& triangle : triangles) bytes += raw(triangle);
  return bytes;
}

inline std::string model_file(int version, const std::vector<std::string>& frames) {
  std::string bytes = raw(version) + (version == 2 || version >= 5 ? raw(7.0F) : "") + raw(1);
  if (version >= 5) bytes += raw(static_cast<std::int32_t>(frames.size()));
  for (const std::string& frame : frames) bytes += frame;
  return bytes;
}

// A square of side 1 about (x, 0, 0), whose outside is +Z and whose image is upright.
inline std::string square_frame(int version, float x = 0, glm::u8vec4 color = glm::u8vec4(255)) {
  return model_frame(version,
                     {{{x - 0.5F, 0.5, 0}, {0, 0}, color},
                      {{x + 0.5F, 0.5, 0}, {1, 0}, color},
                      {{x + 0.5F, -0.5, 0}, {1, 1}, color},
                      {{x - 0.5F, -0.5, 0}, {0, 1}, color}},
                     {{0, 1, 2}, {0, 2, 3}});
}

inline std::string material_file(const std::string& json) {
  return "EFKM" + raw(1710) + std::string(8, 0) + "DESC" + raw(2) + "ab" + "DATA" +
         raw(static_cast<std::int32_t>(json.size() + 1)) + json + '\0';
}

class GraphFile {
 public:
  using Json = nlohmann::json;
  struct Pin {
    int node = 0;
    std::string name = "Output";
    Pin operator[](const char* other) const { return {node, other}; }
  };
  using Inputs = std::vector<std::pair<std::string, Pin>>;

  static Json numbers(const std::vector<double>& values) {
    Json property;
    for (std::size_t i = 0; i < values.size(); ++i)
      property[fmt::format("Value{}", i + 1)] = values[i];
    return property;
  }
  static Json value(const Json& given) { return {{"Value", given}}; }

  Pin add(const std::string& type, const Inputs& inputs = {},
          const std::vector<Json>& properties = {}) {
    const int id = 100 + static_cast<int>(json["Nodes"].size());
    json["Nodes"].push_back({{"GUID", id}, {"Type", type}, {"Props", properties}});
    for (const auto& [name, from] : inputs) link(from, {id, name});
    return {id};
  }
  void link(const Pin& from, const Pin& to) {
    json["Links"].push_back({{"OutputGUID", from.node},
                             {"OutputPin", from.name},
                             {"InputGUID", to.node},
                             {"InputPin", to.name}});
  }
  // So that the importer cannot fold it.
  Pin parameter(const std::vector<double>& values, const std::string& name = "p") {
    return add(fmt::format("Parameter{}", values.size()), {},
               {value(name), value(1), numbers(values)});
  }
  std::string finish(const Inputs& outputs, bool is_lit = false) {
    add("Output", outputs, {value(is_lit ? 0 : 1)});
    return material_file(json.dump());
  }

  Json json = {{"Nodes", Json::array()}, {"Links", Json::array()}};
};

// Puts `name` before each of the settings, which are as `efk_node` takes them.
inline std::string group(const char* name, const std::string& settings) {
  std::string all;
  for (const std::string_view word : importer::words_of(settings))
    all += fmt::format("{}/{} ", name, word);
  return all;
}

inline std::string project_of(const std::vector<std::string>& nodes,
                              const std::string& settings = "ToolVersion=1.70 Version=3") {
  std::vector<ProjectField> fields;
  fields.reserve(nodes.size());
  for (const std::string& node : nodes) fields.push_back(efk_node(node));
  return efkproj(efk_project(fields, settings));
}

}  // namespace mote::test::effekseer_assets
