// Finds the models, materials and textures that a project names, and reads each once.
#pragma once

#include <map>

#include "importers/common/session.hpp"
#include "importers/effekseer/appearance/graph.hpp"
#include "importers/effekseer/appearance/model.hpp"
#include "importers/effekseer/file/item.hpp"
#include "importers/effekseer/file/nurbs.hpp"

namespace mote::importer::effekseer {

struct NamedModel {
  std::string name;
  std::vector<Model> frames;
};

struct NamedGraph {
  std::filesystem::path path;
  Graph graph;
};

// One for each effect. What cannot be had gets a note at the item that names it.
class Assets {
 public:
  Assets(Session& session, Draft& draft, Item project)
      : session_(session), draft_(draft), project_(project) {}

  // `holder` has `Model`, or `ModelReference` and `Reference`. Null if there is none.
  const NamedModel* model(Item holder);
  // Writes an OBJ file of those triangles beside the effect, and gives its name.
  std::string write_mesh(std::string_view stem, const Model& model,
                         std::span<const Model::Triangle> triangles);

  const NamedGraph* material(Item path);
  const Polyline* curve(Item path);

  // With no path, it is solid white, as in Effekseer.
  Texture texture(Item path);
  // One that a material names, for the node of `place`.
  Texture texture_of(const NamedGraph& material, std::string_view written, Item place);

  // Metres in one of Effekseer's units.
  [[nodiscard]] double unit() const { return session_.options.scale.value_or(1); }

 private:
  template <class Asset, class Read>
  const Asset* from_file(std::map<std::filesystem::path, Asset>& kept, Item path,
                         std::string_view kind, std::string_view extension, Read read);
  const NamedModel* procedural(Item reference);

  Session& session_;
  Draft& draft_;
  Item project_;
  std::map<std::filesystem::path, NamedModel> models_;
  std::map<int, NamedModel> generated_;
  std::map<std::filesystem::path, NamedGraph> materials_;
  std::map<std::filesystem::path, Polyline> curves_;
};

}  // namespace mote::importer::effekseer
