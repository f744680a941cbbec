#include "tools/shaders/description.hpp"

#include <fmt/format.h>

namespace mote::tools {
namespace {

using Description = nlohmann::ordered_json;

// clang-format off
constexpr std::array kFormatNames = {
    "float1", "float2", "float3", "float4", "half2", "half4", "unorm8x4", "snorm8x4", "uint16x4"};
constexpr std::array kFactorNames = {
    "zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
    "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",
    "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate"};
// clang-format on
constexpr std::array kPassNames = {"blended", "opaque", "distorting"};
constexpr std::array kDepthTestNames = {"off", "less_or_equal", "greater_or_equal"};

template <class Names, class Enum>
const char* name_in(const Names& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

// The id is text, since a JSON number need not hold 64 bits.
Description describe_records(const shading::ShaderKey& key) {
  return {{"kind", shading::shader_name({key.kind}).data()},
          {"program",
           key.program != 0 ? Description(fmt::format("{:016x}", key.program)) : Description()}};
}

Description describe_call(const shading::DrawCall& call, const HeaderBlock& block) {
  const shading::PipelineState& state = call.state;
  return {{"copies_picture", call.copies_picture},
          {"finds_nearest", call.finds_nearest},
          {"blend",
           {{"source", name_in(kFactorNames, state.source)},
            {"destination", name_in(kFactorNames, state.destination)},
            {"alpha_source", name_in(kFactorNames, state.alpha_source)},
            {"alpha_destination", name_in(kFactorNames, state.alpha_destination)},
            {"subtracts", state.subtracts},
            {"constant", block.blend.constant}}},
          {"depth",
           {{"test", name_in(kDepthTestNames, state.depth_test)}, {"writes", state.writes_depth}}},
          {"instances_per_record", state.instances_per_record}};
}

}  // namespace

std::vector<shading::ShaderKey> shaders_for(const Frame& frame, const HeaderBlock& block) {
  const std::uint64_t program = shading::shader_key(frame, block).program;
  std::vector<shading::ShaderKey> keys = {{block.kind, program, false}};
  if (block.kind != RecordKind::Billboard && block.program_textures + 1U < kMaxBlockTextures)
    keys.push_back({block.kind, program, true});
  return keys;
}

Description describe_shader(const shading::ShaderKey& key, const HeaderBlock& block) {
  const shading::VertexLayout layout = shading::vertex_layout(block);
  Description shader = describe_records(key);
  shader["many_images"] = key.many_images;
  shader["topology"] = layout.triangle_strip ? "triangle_strip" : "triangle_list";
  for (std::size_t stream = 0; stream < layout.strides.size() && layout.strides[stream] != 0;
       ++stream) {
    shader["streams"].push_back(
        {{"stride", layout.strides[stream]},
         {"step", stream == 0 && layout.instanced ? "instance" : "vertex"}});
  }
  for (const shading::VertexInput& input : layout.inputs()) {
    shader["inputs"].push_back({{"location", input.location},
                                {"stream", input.stream},
                                {"offset", input.offset},
                                {"format", name_in(kFormatNames, input.format)}});
  }
  return shader;
}

Description describe_block(const shading::ViewPlan& view, const Frame& frame,
                           const HeaderBlock& block) {
  Description described = describe_records(shading::shader_key(frame, block));
  described["pass"] = name_in(kPassNames, block.pass);
  for (const shading::ShaderKey& key : shaders_for(frame, block))
    described["shaders"].push_back(shading::shader_name(key).data());
  for (const shading::DrawCall& call : shading::plan_calls(view, frame, block, {}))
    described["calls"].push_back(describe_call(call, block));
  return described;
}

}  // namespace mote::tools
