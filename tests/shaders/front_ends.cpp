#include "tests/shaders/front_ends.hpp"

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/playback.hpp"

namespace mote::test {
namespace {

bool parse(glslang::TShader& shader, const std::string& text, EShMessages rules) {
  static const bool is_ready = glslang::InitializeProcess();
  const char* const start = text.c_str();
  shader.setStrings(&start, 1);
  const bool parsed = is_ready && shader.parse(GetDefaultResources(), 100, false, rules);
  EXPECT_TRUE(parsed) << shader.getInfoLog();
  return parsed;
}

tools::Spirv spirv_of(glslang::TShader& shader, const std::string& text, EShMessages rules) {
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  tools::Spirv module;
  if (!parse(shader, text, rules)) return module;
  glslang::TProgram program;
  program.addShader(&shader);
  EXPECT_TRUE(program.link(rules) && program.mapIO()) << program.getInfoLog();
  glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), module);
  return module;
}

void expect_hlsl_compiles(const std::string& text, EShLanguage stage) {
  glslang::TShader shader(stage);
  shader.setEnvInput(glslang::EShSourceHlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEntryPoint("main");
  const auto rules = static_cast<EShMessages>(EShMsgReadHlsl | EShMsgHlslOffsets | EShMsgSpvRules |
                                              EShMsgVulkanRules);
  EXPECT_GT(spirv_of(shader, text, rules).size(), 1000U);
}

// Direct3D 11 matches them by their order, so the two stages must declare the same.
std::string hlsl_varyings(const std::string& text, const std::string& structure) {
  std::istringstream lines(text.substr(text.find("struct " + structure)));
  std::string found;
  for (std::string line; std::getline(lines, line) && line != "};";) {
    if (line.find(": TEXCOORD") != std::string::npos) found += line + '\n';
  }
  return found;
}

}  // namespace

void expect_gl_takes(const std::array<std::string, 2>& texts) {
  glslang::TShader vertex(EShLangVertex);
  glslang::TShader fragment(EShLangFragment);
  if (!parse(vertex, texts[0], EShMsgDefault) || !parse(fragment, texts[1], EShMsgDefault)) return;
  glslang::TProgram program;
  program.addShader(&vertex);
  program.addShader(&fragment);
  EXPECT_TRUE(program.link(EShMsgDefault)) << program.getInfoLog();
}

tools::Spirv fragment_spirv(const std::string& text) {
  glslang::TShader shader(EShLangFragment);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientOpenGL, 100);
  shader.setEnvClient(glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450);
  shader.setAutoMapLocations(true);
  shader.setAutoMapBindings(true);
  return spirv_of(shader, text, EShMsgSpvRules);
}

void expect_sound_export(const std::filesystem::path& folder) {
  const nlohmann::json shaders =
      nlohmann::json::parse(read_text(folder / "shaders.json")).at("shaders");
  EXPECT_FALSE(shaders.empty());
  for (const auto& each : shaders.items()) {
    SCOPED_TRACE(each.key());
    const std::string stem = (folder / each.key()).string();
    for (const char* stage : {"vert", "frag"}) {
      EXPECT_EQ(std::system(fmt::format("'{}' --target-env vulkan1.0 '{}.{}.spv'", MOTE_SPIRV_VAL,
                                        stem, stage)
                                .c_str()),
                0);
      EXPECT_NE(read_text(fmt::format("{}.{}.metal", stem, stage)).find(" main0("),
                std::string::npos);
    }
    const std::string vertex = read_text(stem + ".vert.hlsl");
    const std::string fragment = read_text(stem + ".frag.hlsl");
    expect_hlsl_compiles(vertex, EShLangVertex);
    expect_hlsl_compiles(fragment, EShLangFragment);
    EXPECT_NE(hlsl_varyings(vertex, "SPIRV_Cross_Output"), "");
    EXPECT_EQ(hlsl_varyings(vertex, "SPIRV_Cross_Output"),
              hlsl_varyings(fragment, "SPIRV_Cross_Input"));
  }
}

std::vector<std::filesystem::path> gallery_files() {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(project_path("effects"))) {
    if (entry.path().extension() == ".xml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  EXPECT_GE(files.size(), 15U);
  return files;
}

}  // namespace mote::test
