// Meshes from glTF files.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "compiler/src/input/mesh_file.hpp"
#include "tests/support/drawn_mesh.hpp"
#include "tools/play/scene.hpp"

namespace mote::test::gltf_tests {
namespace {

using glm::dvec3;
using nlohmann::json;

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

std::string word(std::size_t number) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(number)});
}

// It starts as one triangle, with its right angle at the origin and its front to +Z.
class Gltf : public testing::Test {
 protected:
  void SetUp() override {
    if (!compiler::can_read_gltf()) GTEST_SKIP() << "this build lacks TinyGLTF";
    primitive()["attributes"]["POSITION"] = add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 2, 0});
  }

  json& primitive() { return file["meshes"][0]["primitives"][0]; }

  template <class Number>
  std::size_t add_view(const std::vector<Number>& numbers) {
    const std::string bytes = bytes_of(numbers);
    file["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer += bytes + std::string(-bytes.size() % 4, '\0');
    file["buffers"][0]["byteLength"] = buffer.size();
    return file["bufferViews"].size() - 1;
  }

  // Returns the accessor.
  template <class Number>
  std::size_t add(const char* type, int count, const std::vector<Number>& numbers,
                  bool normalized = false) {
    const int whole_type = 5118 + 2 * std::bit_width(sizeof(Number)) + std::is_unsigned_v<Number>;
    const std::size_t view = add_view(numbers);
    file["accessors"].push_back(
        {{"bufferView", view},
         {"type", type},
         {"count", count},
         {"normalized", normalized},
         {"componentType", std::is_same_v<Number, float> ? 5126 : whole_type}});
    return file["accessors"].size() - 1;
  }

  DrawnMesh drawn(const std::string& settings = "") {
    folder.write("a.gltf", file.dump());
    folder.write("a.bin", buffer);
    return DrawnMesh("mesh='a.gltf'", folder.path, settings);
  }

  [[nodiscard]] std::string glb() const {
    json inner = file;
    inner["buffers"][0].erase("uri");
    std::string text = inner.dump();
    text.append(-text.size() % 4, ' ');
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" +
           text + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
  }

  // What is said to be wrong with a file of these bytes.
  std::string refusal(const std::string& bytes) {
    folder.write("b.gltf", bytes);
    folder.write("a.bin", buffer);
    const Compilation result = compile(burst(1, "<Mesh mesh='b.gltf'/>"), folder.path / "a.xml");
    if (result.ok()) return "";
    const std::string& message = result.diagnostics.at(0).message;
    return message.substr(message.find("b.gltf': ") + 9);
  }

  TempFolder folder;
  std::string buffer;
  json file = json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{}]}], "buffers": [{"uri": "a.bin"}]})");
};

void expect_places(const DrawnMesh& mesh, const std::vector<dvec3>& places) {
  ASSERT_EQ(mesh.vertices.size(), places.size());
  for (std::size_t i = 0; i < places.size(); ++i) EXPECT_WITHIN(mesh.place(i), places[i], 1e-6);
}

const std::vector<dvec3> kTriangle = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};

TEST_F(Gltf, ABufferMayBeAFileAChunkOrText) {
  const DrawnMesh mesh = drawn();
  expect_places(mesh, kTriangle);
  EXPECT_EQ(mesh.normal(1), dvec3(0, 0, 1));
  EXPECT_TRUE(mesh.colors.empty());

  folder.write("B.GLB", glb());
  expect_places(DrawnMesh("mesh='B.GLB'", folder.path), kTriangle);
  for (const std::string type : {"application/octet-stream", "application/gltf-buffer", ""}) {
    file["buffers"][0]["uri"] =
        "data:" + type + ";base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA";
    expect_places(drawn(), kTriangle);
  }
}

TEST_F(Gltf, DependsOnTheBuffersThatItUsesAndOnNoImage) {
  file["buffers"][0]["uri"] = "data/caf%C3%A9%20a+b.bin";
  file["buffers"].push_back({{"uri", "animation.bin"}, {"byteLength", 4}});
  file["images"] = {{{"uri", "missing.png"}}, {{"bufferView", 99}}};
  std::filesystem::create_directories(folder.path / "in/data");
  const auto named = folder.write("in/a.gltf", file.dump());
  const std::filesystem::path data = folder.path / "in/data/café a+b.bin";
  const auto compiled = [&] {
    return compile(burst(1, "<Mesh mesh='in\\a.gltf'/>"), folder.path / "a.xml");
  };
  EXPECT_FALSE(compiled().ok());
  EXPECT_EQ(compiled().dependencies, (std::vector{named, data}))
      << "so that its arrival is noticed";
  folder.write("in/data/café a+b.bin", buffer);
  EXPECT_TRUE(compiled().ok());
  EXPECT_EQ(compiled().dependencies, (std::vector{named, data}));
}

TEST_F(Gltf, NodesScaleThenTurnThenMoveAndThenTheirParentsDo) {
  primitive()["attributes"]["NORMAL"] = add<float>("VEC3", 3, {0.6F, 0, 0.8F, 0, 0, 0, NAN, 0, 1});
  file["nodes"] = json::parse(R"([
      {"children": [1], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,5,1]},
      {"mesh": 0, "scale": [3, 1, 4], "rotation": [0, 0, 0.70710678, 0.70710678], "translation": [1, 0, 0]}])");
  const DrawnMesh mesh = drawn();
  expect_places(mesh, {{2, 0, 5}, {2, 6, 5}, {-2, 0, 5}});
  EXPECT_WITHIN(mesh.normal(0), glm::normalize(dvec3(0, 0.6 / 3, 0.8 / 4)), 1e-6);
  EXPECT_EQ(mesh.normal(1), dvec3(0, 0, 1));
  EXPECT_EQ(mesh.normal(2), dvec3(0, 0, 1));

  file["nodes"][1]["skin"] = 0;
  expect_places(drawn(), kTriangle);
}

TEST_F(Gltf, AMirroredNodeKeepsItsFront) {
  primitive()["attributes"]["NORMAL"] = add<float>("VEC3", 3, {0.6F, 0, 0.8F, 0, 0, 1, 0, 0, 1});
  file["nodes"][0]["scale"] = {-1, 1, 1};
  const DrawnMesh mesh = drawn();
  expect_places(mesh, {{0, 0, 0}, {0, 2, 0}, {-1, 0, 0}});
  EXPECT_WITHIN(mesh.normal(0), dvec3(-0.6, 0, 0.8), 1e-6);
}

TEST_F(Gltf, TakesEveryPrimitiveOfTheChosenScene) {
  file["meshes"][0]["primitives"] = json::parse(R"([{"attributes": {"POSITION": 0}},
      {"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {}}, {"attributes": {"POSITION": 0}}])");
  file["nodes"] = json::parse(R"([{"mesh": 0}, {"mesh": 0, "children": [2]}, {"mesh": 0}])");
  file["scenes"].push_back({{"nodes", {1}}});
  EXPECT_EQ(drawn().vertices.size(), 6U);
  file["scene"] = 1;
  EXPECT_EQ(drawn().vertices.size(), 12U);
  file.erase("scenes");
  EXPECT_EQ(drawn().vertices.size(), 18U);
}

TEST_F(Gltf, ListsStripsAndFansAreAllWoundAlike) {
  primitive()["attributes"]["POSITION"] =
      add<float>("VEC3", 4, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  const dvec3 a(0), b(1, 0, 0), c(0, 1, 0), d(1, 1, 0);
  primitive()["mode"] = 5;
  expect_places(drawn(), {a, b, c, b, d, c});
  primitive()["mode"] = 6;
  primitive()["indices"] = add<std::uint8_t>("SCALAR", 4, {0, 1, 3, 2});
  expect_places(drawn(), {a, b, d, a, d, c});
  primitive()["mode"] = 4;
  primitive()["indices"] = add<std::uint16_t>("SCALAR", 3, {3, 2, 0});
  expect_places(drawn(), {d, c, a});
  primitive()["indices"] = add<std::uint32_t>("SCALAR", 3, {1, 3, 2});
  expect_places(drawn(), {b, d, c});
}

TEST_F(Gltf, ReadsInterleavedQuantizedAndSparseAccessors) {
  file["extensionsRequired"] = {"KHR_mesh_quantization", "KHR_materials_unlit"};
  const std::size_t places = add<std::int16_t>(
      "VEC3", 3, {9, 9, 0, 0, 0, 9, 9, 9, 32767, 0, 0, 9, 9, 9, 0, -32768, 0, 9}, true);
  file["accessors"][places]["byteOffset"] = 4.0;
  file["bufferViews"][places]["byteStride"] = 12;
  primitive()["attributes"]["POSITION"] = places;
  expect_places(drawn(), {{0, 0, 0}, {1, 0, 0}, {0, -1, 0}});

  const json sparse = {
      {"count", 2},
      {"indices", {{"bufferView", add_view<std::uint8_t>({0, 2})}, {"componentType", 5121}}},
      {"values", {{"bufferView", add_view<float>({0, 0, 3, 0, 4, 0})}}}};
  primitive()["attributes"]["POSITION"] = 0;
  file["accessors"][0]["sparse"] = sparse;
  expect_places(drawn(), {{0, 0, 3}, {1, 0, 0}, {0, 4, 0}});
  file["accessors"][0].erase("bufferView");
  expect_places(drawn(), {{0, 0, 3}, {0, 0, 0}, {0, 4, 0}});
}

TEST_F(Gltf, ColoursAreMultipliedInLinearLightAndThenMadeSrgb) {
  const auto expect_color = [](const glm::vec4& found, const glm::dvec4& linear) {
    for (glm::length_t i = 0; i < 3; ++i) {
      EXPECT_NEAR(
          found[i],
          linear[i] < 0.0031308 ? 12.92 * linear[i] : 1.055 * std::pow(linear[i], 1 / 2.4) - 0.055,
          2e-7);
    }
    EXPECT_NEAR(found.a, linear.a, 1e-7);
  };
  primitive()["attributes"]["COLOR_0"] =
      add<float>("VEC3", 3, {0.5F, 0.002F, 1, 0.0032F, 0.9F, 0, 2, -1, 0});
  const std::vector<glm::vec4> colors = drawn().colors;
  expect_color(colors.at(0), {0.5, 0.002, 1, 1});
  expect_color(colors.at(1), {0.0032, 0.9, 0, 1});
  expect_color(colors.at(2), {1, 0, 0, 1});

  file["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {0.5, 1, 0.25, 0.5};
  primitive()["material"] = 0;
  primitive()["attributes"]["COLOR_0"] =
      add<std::uint8_t>("VEC4", 3, {255, 51, 102, 204, 0, 0, 0, 0, 0, 0, 0, 0}, true);
  expect_color(drawn().colors.at(0), {0.5, 0.2, 0.1, 0.4});
  primitive()["attributes"].erase("COLOR_0");
  expect_color(drawn().colors.at(2), {0.5, 1, 0.25, 0.5});
}

TEST_F(Gltf, UvsAreThoseOfTheBaseColoursTexture) {
  const auto uv = [&] {
    const auto [u, v] = drawn().vertices.at(1).uv;
    return dvec3(u, v, 0);
  };
  primitive()["attributes"]["TEXCOORD_0"] = add<float>("VEC2", 3, {0, 0, 0.25F, 1, 0, 0});
  primitive()["attributes"]["TEXCOORD_1"] =
      add<std::uint16_t>("VEC2", 3, {0, 0, 65535, 13107, 0, 0}, true);
  EXPECT_EQ(uv(), dvec3(0.25, 1, 0));
  primitive()["material"] = 0;
  json& texture = file["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
  texture = {{"index", 0}, {"texCoord", 1}};
  EXPECT_WITHIN(uv(), dvec3(1, 0.2, 0), 1e-6);
  texture["extensions"]["KHR_texture_transform"] = {
      {"scale", {2, 5}}, {"rotation", std::acos(0.6)}, {"offset", {3, 4}}};
  EXPECT_WITHIN(uv(), dvec3(3 + 0.6 * 2 + 0.8, 4 - 0.8 * 2 + 0.6, 0), 1e-5);
}

TEST_F(Gltf, StandsUpInAZUpEffect) {
  const DrawnMesh mesh = drawn("up='z'");
  expect_places(mesh, {{0, 0, 0}, {1, 0, 0}, {0, 0, 2}});
  EXPECT_EQ(mesh.normal(0), dvec3(0, -1, 0));
  for (const char* settings : {"", "up='z'"}) {
    Playback playback(
        bytecode(emitter("<Burst count='1000'/><InitMesh mesh='a.gltf'/>", "", settings), {},
                 folder.path / "a.xml"));
    dvec3 mean(0);
    for (const Particle& particle : playback.start().particles())
      mean += position(particle) / 1000.0;
    EXPECT_WITHIN(mean, dvec3(1, 2, 0) / 3.0, 0.05);
  }
  EXPECT_EQ(tools::read_scene(folder.path / "a.gltf").at(2), glm::vec3(0, 2, 0));
}

TEST_F(Gltf, AFaultIsNamed) {
  add<std::uint8_t>("SCALAR", 3, {2, 1, 3});
  add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, INFINITY, 0});
  const std::string first = "/meshes/0/primitives/0/";
  const std::string sparse =
      R"({"count": 2, "values": {"bufferView": 0}, "indices": {"bufferView": 1, "componentType": )";
  const std::vector<std::array<std::string, 3>> cases = {
      {"/asset/version", R"("1.0")", R"(it is glTF "1.0"; export it as glTF 2)"},
      {"/asset", "3", "it has no 'asset' with a 'version'; is it a glTF file?"},
      {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])",
       "it needs KHR_draco_mesh_compression; export it without compression"},
      {"/extensionsRequired", R"(["EXT_mesh_gpu_instancing"])",
       "it needs EXT_mesh_gpu_instancing, which Mote does not read"},
      {"/buffers/0/uri", R"("x:a.bin")",
       "a buffer is at 'x:a.bin', which is no path from its folder"},
      {"/buffers/0/uri", R"("%2Fa.bin")",
       "a buffer is at '%2Fa.bin', which is no path from its folder"},
      {"/buffers/0/uri", R"(".")", "its buffer '.' cannot be read: Is a directory"},
      {"/buffers/0/uri", R"("data:,abc")", "a buffer's data is not in base64"},
      {"/buffers/0/uri", R"("")", "buffer 0 has neither a 'uri' nor a binary chunk"},
      {"/buffers/0/byteLength", "77", "buffer 0 is cut short: it has 76 of 77 bytes"},
      {"/buffers", "[3]", "a buffer has no 'byteLength'"},
      {"/bufferViews/0/byteOffset", "41", "buffer view 0 runs past the end of its buffer"},
      {"/bufferViews/0/byteOffset", "-4", "'byteOffset' has -4, where a whole number should be"},
      {"/bufferViews/0/byteStride", "8", "accessor 0 has elements that overlap"},
      {"/bufferViews/0/byteStride", "16", "accessor 0 runs past the end of its buffer view"},
      {"/bufferViews/0/buffer", "1", "it names buffer 1, which it does not have"},
      {"/accessors/0/byteOffset", "4", "accessor 0 runs past the end of its buffer view"},
      {"/accessors/0/count", "4", "accessor 0 runs past the end of its buffer view"},
      {"/accessors/0/count", "2", "a list of triangles has 2 corners"},
      {"/accessors/0/type", R"("VEC2")", "a POSITION has 2 components"},
      {"/accessors/0/type", R"("MAT2")", "accessor 0 holds matrices"},
      {"/accessors/0/componentType", "5124", "glTF has no 'componentType' 5124"},
      {"/accessors/0/sparse", sparse + "5121}}",
       "accessor 0 has sparse indices that do not rise within it"},
      {"/accessors/0/sparse", sparse + "5125}}", "accessor 0 runs past the end of its buffer view"},
      {"/accessors/0", R"({"type": "VEC3", "componentType": 5126, "count": 2147483646})",
       "it has more than 16384 triangles"},
      {first + "indices", "1", "a triangle names vertex 3 of only 3"},
      {first + "indices", "0", "accessor 0 does not hold indices"},
      {first + "attributes/POSITION", "2", "a vertex's position is not finite"},
      {first + "attributes/COLOR_0", "2", "a vertex's colour is not finite"},
      {first + "attributes/NORMAL", "9", "it names accessor 9, which it does not have"},
      {first + "material", "0", "it names material 0, which it does not have"},
      {first + "mode", "0", "its scene has no triangles with any area"},
      {"/meshes/0/primitives/1", "{}",
       "it is damaged: 'attributes' property is missing in Primitive."},
      {"/nodes/0/children", "[0]", "node 0 is in its scene twice"},
      {"/nodes/0/mesh", R"("0")", R"('mesh' has "0", where a whole number should be)"},
      {"/nodes/0/scale", "[1, 2]", "a node's 'scale' has 2 numbers, not 3"},
      {"/nodes/0/scale", "2", "'scale' is not a list of numbers"},
      {"/nodes/0/scale", "[1e300, 1, 1]", "a vertex's position is not finite"},
      {"/scene", "1", "it names scene 1, which it does not have"}};
  for (const auto& [where, value, message] : cases) {
    json changed = file;
    changed[json::json_pointer(where)] = json::parse(value);
    EXPECT_EQ(refusal(changed.dump()), message) << where;
  }
  EXPECT_EQ(refusal("v 0 0 0"), "it starts with neither '{' nor 'glTF'; is it a glTF file?");
  EXPECT_EQ(refusal("glTF" + word(1)), "it is glTF 1; export it as glTF 2");
  EXPECT_TRUE(refusal("{\n,}").starts_with("its JSON is damaged: parse error at line 2"));
}

TEST_F(Gltf, HasLimits) {
  const auto with_extras = [&](const std::string& text) {
    return refusal("{\"extras\":" + text + "," + file.dump().substr(1));
  };
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  const auto list = [](const std::string& entry, int count) {
    return fmt::format("[{}]", fmt::join(std::vector(count, entry), ","));
  };
  EXPECT_EQ(with_extras(nested(63)), "");
  EXPECT_EQ(with_extras(R"("\")" + nested(99) + '"'), "");
  EXPECT_EQ(with_extras(nested(64)), "its JSON is more than 64 levels deep");
  EXPECT_EQ(with_extras(list("{}", 100'000)), "its JSON has more than 100000 objects");
  EXPECT_EQ(with_extras(list("0", 1'000'000)), "its JSON has more than 1000000 values");
}

TEST_F(Gltf, EveryTruncationIsRefusedAndNoChangedByteFaults) {
  primitive()["indices"] = add<std::uint8_t>("SCALAR", 3, {0, 1, 2});
  const std::string whole = glb();
  ASSERT_EQ(refusal(whole), "");
  for (std::size_t at = 4; at < whole.size(); ++at) {
    EXPECT_EQ(refusal(whole.substr(0, at)), "it is cut short");
    std::string changed = whole;
    changed[at] = at % 2 == 0 ? '9' : '\xFF';
    EXPECT_NO_THROW(refusal(changed));
  }
}

}  // namespace
}  // namespace mote::test::gltf_tests
