// All the GLSL, against glslang and the rules that Mesa does not enforce.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "render_gl/src/shaders/shader_text.hpp"
#include "tests/shaders/front_ends.hpp"
#include "tests/shaders/spirv_rules.hpp"
#include "tests/support/playback.hpp"

namespace mote::test {
namespace {

constexpr const char* kLightingCode =
    "vec3 game_light(vec3 position, vec3 normal, vec3 light) { return light * normal.y; }";

bool states_precision(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    for (const char* word : {"precision ", "highp ", "mediump ", "lowp "}) {
      if (line.find(word) < line.find("//")) return true;
    }
  }
  return false;
}

void expect_portable(const gl::ShaderKind& kind) {
  SCOPED_TRACE(fmt::format("kind {}, program {:x}, {} images, look {}",
                           static_cast<int>(kind.records), kind.program.id, kind.images,
                           kind.look.key()));
  const auto texts = [&](gl::Dialect dialect) {
    std::array both = {gl::shader_text(kind, gl::ShaderStage::Vertex, dialect),
                       gl::shader_text(kind, gl::ShaderStage::Fragment, dialect)};
    for (const std::string& text : both)
      EXPECT_EQ(states_precision(text), dialect == gl::Dialect::Es300);
    return both;
  };
  expect_gl_takes(texts(gl::Dialect::Gl330));
  expect_gl_takes(texts(gl::Dialect::Es300));
  if (kind.adjustable) return;  // that is for GL alone
  const FragmentTraits traits =
      traits_of_fragment(tools::compile_to_spirv(texts(gl::Dialect::Vulkan))[1]);
  EXPECT_GT(traits.derivatives, 0);
  EXPECT_EQ(traits.unsafe_derivatives, 0);
  EXPECT_EQ(traits.gradient_reads, 0);
  std::set<std::string> for_derivatives = {"middle"};
  if (kind.records == RecordKind::Decal) for_derivatives.insert("point");
  EXPECT_EQ(traits.at_middle, for_derivatives);
}

TEST(Glsl, TheRulesFindEachFault) {
  const auto traits = [](const std::string& body) {
    return traits_of_fragment(
        fragment_spirv("#version 330 core\nuniform sampler2D image; uniform int mode; in vec2 uv; "
                       "centroid in float a; flat in int b; out vec4 result;"
                       "void cut() { if (a < 0.5) discard; } vec4 read() { return texture(image, "
                       "uv); } bool is_big(float x) { return x > 1.0; }"
                       "void main() {" +
                       body + "}"));
  };
  for (const char* unsafe :
       {"if (a < 0.5) discard; result.x = fwidth(uv.x);", "cut(); result = read();",
        "if (b > 0) result = read();", "if (a < 0.5) return; result.xy = dFdx(uv);",
        "bool c = false; if (is_big(a)) c = true; if (c) result.xy = dFdy(uv);",
        "for (int i = 0; i < 4; ++i) { result += read(); if (result.a > 1.0) break; }",
        "result = a > 0.0 ? read() : vec4(0.0);"})
    EXPECT_EQ(traits(unsafe).unsafe_derivatives, 1) << unsafe;
  for (const char* safe : {"result = read(); cut();", "if (mode == 1) return; result = read();",
                           "for (int i = 0; i < mode; ++i) result += read();",
                           "if (a > 0.0) result = textureLod(image, uv, 0.0); result += read();"})
    EXPECT_EQ(traits(safe).unsafe_derivatives, 0) << safe;
  EXPECT_EQ(traits("result = textureGrad(image, uv, uv, uv);").gradient_reads, 1);
  EXPECT_EQ(traits("result = vec4(uv, a, b);").at_middle, std::set<std::string>{"uv"});
  EXPECT_TRUE(states_precision("uniform highp sampler2D a;"));
}

TEST(Glsl, EachKindWithEachPartOfTheLookIsPortable) {
  for (std::size_t index = 0; index < kRecordBytes.size(); ++index) {
    const auto kind = static_cast<RecordKind>(index);
    for (int parts = 0; parts < (kind == RecordKind::Billboard ? 2 : 12); ++parts) {
      expect_portable(
          {.records = kind,
           .images = parts % 3 == 0 ? 1 : kMaxBlockTextures,
           .look = {parts % 2 != 0, static_cast<gl::SunMap>(parts / 4), parts / 2 % 2 != 0},
           .lighting_code = kLightingCode});
    }
  }
}

TEST(Glsl, EachPixelProgramOfTheGalleryAndTheManualIsPortable) {
  std::vector<std::filesystem::path> files = gallery_files();
  files.push_back(project_path("docs/images/pixels.xml"));
  files.push_back(project_path("tests/shaders/sampler.xml"));
  std::set<std::pair<RecordKind, std::uint64_t>> seen;
  std::vector<std::byte> vertices(1 << 20);
  std::vector<std::byte> indices(1 << 20);
  Frame frame;
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file.string());
    Playback playback(bytecode(read_text(file), {}, file));
    ASSERT_TRUE(playback.world.build_blank(playback.effect, {}, {vertices, indices}, frame));
    for (const HeaderBlock& block : frame.blocks()) {
      if (block.program == kNoProgram) continue;
      const PixelProgram& program = frame.programs()[block.program];
      if (!seen.emplace(block.kind, program.id).second) continue;
      expect_portable({.records = block.kind,
                       .program = program,
                       .images = block.program_textures + 1U,
                       .look = gl::LookParts{true, gl::SunMap::Array, true}.for_kind(block.kind),
                       .lighting_code = kLightingCode});
      if (!program.constants.empty() && file.parent_path() != project_path("effects"))
        expect_portable({.records = block.kind,
                         .program = program,
                         .images = kMaxBlockTextures,
                         .adjustable = true});
    }
  }
  EXPECT_GE(seen.size(), 15U);
}

// OpenGL ES 3.0 promises 15 varyings of four numbers.
TEST(Glsl, NoNumberOfValuesTakesTooManyVaryings) {
  const std::array<PixelInstruction, 2> stream = {
      {{PixelOp::Value}, {PixelOp::Output, static_cast<std::uint8_t>(PixelOutput::Alpha)}}};
  for (const RecordKind kind :
       {RecordKind::Quad, RecordKind::Mesh, RecordKind::Strip, RecordKind::Decal}) {
    for (const std::uint32_t values : {4U, 8U, 12U, std::uint32_t{kMaxPixelValues}}) {
      const gl::ShaderKind shader = {.records = kind,
                                     .program = {.values = values, .pixel = stream}};
      // This would overlap any that went past the fifteenth.
      EXPECT_NO_THROW(tools::compile_to_spirv(
          {gl::shader_text(shader, gl::ShaderStage::Vertex, gl::Dialect::Vulkan) +
               "layout(location = 15) out vec4 spare[8];",
           gl::shader_text(shader, gl::ShaderStage::Fragment, gl::Dialect::Vulkan)}))
          << "kind " << static_cast<int>(kind) << " with " << values;
    }
  }
}

// Each raw string that has a `main` is a whole shader.
TEST(Glsl, ThoseOfTheToolsAndExamplesKeepTheRules) {
  int fragments = 0;
  for (const char* part : {"tools", "examples"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project_path(part))) {
      if (!entry.path().extension().string().ends_with("pp")) continue;
      const std::string source = read_text(entry.path());
      for (std::size_t at = source.find("R\"("); at != std::string::npos;
           at = source.find("R\"(", at + 1)) {
        std::string text = source.substr(at + 3, source.find(")\"", at) - at - 3);
        if (text.find("void main()") == std::string::npos) continue;
        SCOPED_TRACE(entry.path().string() + ":\n" + text);
        if (text.starts_with("#version 300 es")) continue;
        EXPECT_FALSE(states_precision(text));
        if (text.find("gl_Position") != std::string::npos) continue;
        if (!text.starts_with("#version")) text.insert(0, "#version 330 core\n");
        const FragmentTraits traits = traits_of_fragment(fragment_spirv(text));
        EXPECT_EQ(traits.unsafe_derivatives, 0);
        EXPECT_EQ(traits.gradient_reads, 0);
        ++fragments;
      }
    }
  }
  EXPECT_GE(fragments, 6);
}

}  // namespace
}  // namespace mote::test
