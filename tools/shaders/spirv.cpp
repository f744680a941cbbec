#include "tools/shaders/spirv.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "tools/common/failure.hpp"

namespace mote::tools {
namespace {

// It keeps the tables of built-in functions, which are slow to make.
struct GlslangProcess {
  GlslangProcess() { glslang::InitializeProcess(); }
  ~GlslangProcess() { glslang::FinalizeProcess(); }
};

[[noreturn]] void refuse_shader(std::string words) {
  words.erase(words.find_last_not_of(" \n") + 1);
  throw BadInput("glslang refused a shader:\n" + words);
}

}  // namespace

std::array<Spirv, 2> compile_to_spirv(const std::array<std::string, 2>& texts) {
  static const GlslangProcess process;
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  std::array shaders = {glslang::TShader(EShLangVertex), glslang::TShader(EShLangFragment)};
  glslang::TProgram program;
  for (std::size_t stage = 0; stage < shaders.size(); ++stage) {
    glslang::TShader& shader = shaders[stage];
    const char* const text = texts[stage].data();
    const auto length = static_cast<int>(texts[stage].size());
    shader.setStringsWithLengths(&text, &length, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    if (!shader.parse(GetDefaultResources(), 450, false, rules)) refuse_shader(shader.getInfoLog());
    program.addShader(&shader);
  }
  if (!program.link(rules)) refuse_shader(program.getInfoLog());
  std::array<Spirv, 2> modules;
  for (std::size_t stage = 0; stage < shaders.size(); ++stage)
    glslang::GlslangToSpv(*program.getIntermediate(shaders[stage].getStage()), modules[stage]);
  return modules;
}

}  // namespace mote::tools
