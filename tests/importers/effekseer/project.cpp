#include "tests/importers/effekseer/project.hpp"

#include <map>

#include "tests/support/text.hpp"

namespace mote::test {
namespace {

void set_field(ProjectField& field, const std::string& value) {
  if (const std::size_t comma = value.find(','); comma != value.npos && field.name != "Code") {
    const std::size_t second = value.find(',', comma + 1);
    set_field(field.make("X"), value.substr(0, comma));
    set_field(field.make("Y"), value.substr(comma + 1, second - comma - 1));
    set_field(field.make("Z"), value.substr(second + 1));
  } else if (const std::size_t dots = value.find(".."); dots != value.npos) {
    field.make("Min").text = value.substr(0, dots);
    field.make("Max").text = value.substr(dots + 2);
  } else {
    field.text = replaced(value, "~", " ");
  }
}

void apply_settings(ProjectField& field, const std::string& settings) {
  for (const std::string_view word : importer::words_of(settings)) {
    const std::size_t equals = word.find('=');
    set_field(field.make(word.substr(0, equals)), std::string(word.substr(equals + 1)));
  }
}

std::string little_endian(std::size_t number, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(number >> 8 * i);
  return text;
}

using TextTable = std::map<std::string, std::size_t>;

std::string packed_list(const std::vector<ProjectField>& fields, TextTable& names,
                        TextTable& values) {
  const auto id = [](TextTable& table, const std::string& text) {
    return little_endian(table.try_emplace(text, table.size()).first->second, 2);
  };
  std::string bytes = little_endian(fields.size(), 2);
  for (const ProjectField& field : fields) {
    bytes += id(names, field.name) + little_endian(field.text.empty() ? 0 : 1, 4);
    if (!field.text.empty()) bytes += id(values, field.text);
    bytes += little_endian(field.children.empty() ? 0 : 1, 4);
    if (!field.children.empty()) bytes += packed_list(field.children, names, values);
  }
  return bytes;
}

}  // namespace

ProjectField efk_node(const std::string& settings, const std::vector<ProjectField>& children) {
  ProjectField node = {"Node"};
  apply_settings(node, settings);
  node.make("Children").children = children;
  return node;
}

ProjectField efk_project(const std::vector<ProjectField>& nodes, const std::string& settings) {
  ProjectField project = {"EffekseerProject"};
  project.make("Root/Children").children = nodes;
  apply_settings(project, "ToolVersion=1.80 Version=3 " + settings);
  return project;
}

std::string efkproj(const ProjectField& project) {
  std::string text =
      "<" + project.name + ">" + replaced(replaced(project.text, "&", "&amp;"), "<", "&lt;");
  for (const ProjectField& child : project.children) text += efkproj(child);
  return text + "</" + project.name + ">\n";
}

std::string edit_chunk(const ProjectField& project) {
  std::array<TextTable, 2> tables;
  const std::string list = packed_list({project}, tables[0], tables[1]);
  std::string bytes;
  for (const TextTable& table : tables) {
    bytes += little_endian(table.size(), 2);
    for (const auto& [text, id] : table)
      bytes += little_endian(text.size(), 2) + text + little_endian(id, 2);
  }
  return bytes + list;
}

std::string efkefc(const std::string& chunk) {
  const std::string packed = deflated(chunk);
  return "EFKE" + little_endian(0, 4) + "INFO" + little_endian(2, 4) + "..EDIT" +
         little_endian(packed.size(), 4) + packed;
}

ImportedProject::ImportedProject(const std::vector<ProjectField>& nodes,
                                 const std::string& settings) {
  give("fx.efkproj", efkproj(efk_project(nodes, settings))).run();
}

std::vector<Particle> ImportedProject::at_frame(int frame, std::uint32_t emitter_index) const {
  return Playback(compiled()).start().wait(frame / 60.0).particles(emitter_index);
}

glm::dvec3 ImportedProject::place_at(int frame, std::uint32_t emitter_index) const {
  return position(Playback(compiled()).start().wait(frame / 60.0).only(emitter_index));
}

}  // namespace mote::test
