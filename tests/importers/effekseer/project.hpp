// Makes Effekseer projects for tests.
#pragma once

#include "importers/effekseer/file/field.hpp"
#include "tests/importers/importing.hpp"

namespace mote::test {

using ProjectField = importer::effekseer::Field;

// `settings` are words such as "CommonValues/Life=30". `1,2,3` gives X, Y and Z, and `1..2` a Min
// and a Max. A `~` stands for a space.
ProjectField efk_node(const std::string& settings, const std::vector<ProjectField>& children = {});
ProjectField efk_project(const std::vector<ProjectField>& nodes, const std::string& settings = "");

std::string efkproj(const ProjectField& project);
std::string edit_chunk(const ProjectField& project);  // before it is deflated
std::string efkefc(const std::string& chunk);

// A project that has been imported, as "fx.efkproj".
struct ImportedProject : Importing {
  explicit ImportedProject(const std::vector<ProjectField>& nodes,
                           const std::string& settings = "");

  // Of one emitter at that frame of Effekseer's. There may be none.
  [[nodiscard]] std::vector<Particle> at_frame(int frame, std::uint32_t emitter_index = 0) const;
  [[nodiscard]] glm::dvec3 place_at(int frame, std::uint32_t emitter_index = 0) const;
};

}  // namespace mote::test
