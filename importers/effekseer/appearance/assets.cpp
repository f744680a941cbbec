#include "importers/effekseer/appearance/assets.hpp"

#include <fmt/format.h>

#include "compiler/src/input/utf8_path.hpp"
#include "importers/effekseer/appearance/procedural.hpp"
#include "importers/effekseer/file/byte_reader.hpp"

namespace mote::importer::effekseer {
namespace {

// Against kMaxWorkForFile, since a small project can name large files, or ask for large meshes.
constexpr std::size_t kWorkOfMeshVertex = 128;

Texture solid_white() {
  // Rectangles are measured in this many pixels where there is no image.
  return {.name = "builtin:square", .opaque = true, .size = {128, 128}};
}

}  // namespace

template <class Asset, class Read>
const Asset* Assets::from_file(std::map<std::filesystem::path, Asset>& kept, Item path,
                               std::string_view kind, std::string_view extension, Read read) {
  // The editor converts an .fbx or the like, and keeps the result beside it.
  const std::string_view written = path.text();
  const std::size_t dot = written.find_last_of("./\\");
  const bool has_extension = dot != std::string_view::npos && written[dot] == '.';
  const std::string wanted =
      fmt::format("{}{}", has_extension ? written.substr(0, dot) : written, extension);
  try {
    if (written.empty()) throw DamagedFile("is not named");
    const auto found = session_.finder.find(wanted, draft_.location.file->path, {&extension, 1});
    if (!found) throw DamagedFile("cannot be found");
    if (found->elsewhere) {
      path.note(fmt::format("there is no {}; one of that name in another folder is used instead",
                            in_quotes(wanted)));
    }
    if (const auto known = kept.find(found->path); known != kept.end()) return &known->second;
    session_.folder.spare(found->path);
    const compiler::FileContents contents = compiler::read_file(found->path);
    if (!contents.bytes) throw DamagedFile("cannot be read: " + contents.failure);
    session_.spend(path.location(), contents.bytes->size());
    return &kept.emplace(found->path, read(found->path, *contents.bytes)).first->second;
  } catch (const DamagedFile& fault) {
    path.note(fmt::format("{} {} {}, so it is left out", kind,
                          in_quotes(written.empty() ? written : wanted), fault.what()));
    return nullptr;
  }
}

const NamedModel* Assets::procedural(Item reference) {
  const int number = reference.integer(-1);
  if (const auto known = generated_.find(number); known != generated_.end()) return &known->second;
  const std::vector<Item> recipes = project_["ProceduralModel/ProceduralModels"].children();
  try {
    if (number < 0 || number >= std::ssize(recipes)) throw DamagedFile("is not in the project");
    const Item recipe = recipes[static_cast<std::size_t>(number)];
    const std::string_view name = recipe["Name"].text();
    NamedModel made = {std::string(name.empty() ? "model" : name), {generate_model(recipe)}};
    session_.spend(reference.location(), made.frames[0].vertices.size() * kWorkOfMeshVertex);
    return &generated_.emplace(number, std::move(made)).first->second;
  } catch (const DamagedFile& fault) {
    reference.note(fmt::format("procedural model {} {}, so it is left out", number, fault.what()));
    return nullptr;
  }
}

const NamedModel* Assets::model(Item holder) {
  const int source = holder["ModelReference"].choice({0, 1, 2});
  if (source == 1) return procedural(holder["Reference"]);
  if (source == 2) {
    holder["ModelReference"].note("its model is one that the game gives, so it is left out");
    return nullptr;
  }
  return from_file(models_, holder["Model"], "model", ".efkmodel",
                   [](const std::filesystem::path& path, std::string_view bytes) {
                     return NamedModel{to_utf8(path.stem()), read_model(bytes)};
                   });
}

// The effect is compiled as a check, which reads its meshes, so they are written at once.
std::string Assets::write_mesh(std::string_view stem, const Model& model,
                               std::span<const Model::Triangle> triangles) {
  session_.spend(draft_.location, model.vertices.size() + triangles.size() * kWorkOfMeshVertex);
  std::string name = session_.folder.name_texture(stem, ".obj", obj_text(model, triangles));
  session_.folder.write_texture(name);
  return name;
}

const NamedGraph* Assets::material(Item path) {
  return from_file(materials_, path, "material", ".efkmat",
                   [](const std::filesystem::path& file, std::string_view bytes) {
                     return NamedGraph{file, read_graph(bytes)};
                   });
}

const Polyline* Assets::curve(Item path) {
  return from_file(curves_, path, "curve", ".efkcurve",
                   [](const auto& /*file*/, std::string_view bytes) { return read_nurbs(bytes); });
}

Texture Assets::texture(Item path) {
  if (path.text().empty()) return solid_white();
  Texture found = session_.textures.take(draft_, path.text(), path.location());
  if (found.is_builtin()) found.size = solid_white().size;
  return found;
}

Texture Assets::texture_of(const NamedGraph& material, std::string_view written, Item place) {
  if (written.empty()) return solid_white();
  try {
    const auto found = session_.textures.find_from(material.path, written);
    if (!found) throw ImageError("cannot be found");
    return session_.textures.copy(draft_, found->path);
  } catch (const ImageError& fault) {
    place.note(fmt::format("its material's texture {} {}; white is used instead",
                           in_quotes(written), fault.what()));
    return solid_white();
  }
}

}  // namespace mote::importer::effekseer
