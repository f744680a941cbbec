// Fuzzes the reader of Effekseer's materials, and the templates that they become. An input that
// starts with a brace is the graph alone, so that a change need not keep its chunk's size right.
#include "importers/effekseer/appearance/material.hpp"
#include "importers/effekseer/file/byte_reader.hpp"
#include "tests/fuzz/exercise.hpp"

namespace {

namespace effekseer = mote::importer::effekseer;
using mote::importer::Element;

// A graph may ask for more than a pixel program holds, but its expressions are always sound.
void check_pass(const effekseer::MaterialPass& pass) {
  using Role = effekseer::MaterialPass::Role;
  Element effect = {"Effect", {}, {pass.definition}};
  Element& op = effect.add("Emitter").add(
      "Sprite", {{"lit", "true"}, {"blend", pass.role == Role::Refraction ? "distort" : ""}});
  Element& use = op.add("Use", {{"template", pass.definition.attributes[0].value}});
  for (const effekseer::GraphArgument& argument : pass.arguments) {
    if (argument.kind == effekseer::GraphArgument::Kind::Texture)
      use.set({{argument.name, "builtin:noise"}});
  }
  for (const mote::Diagnostic& each : mote::compile(xml_text(effect, {}), "a.xml").diagnostics) {
    const auto says = [&](const char* words) {
      return each.message.find(words) != std::string::npos;
    };
    mote::test::require(each.severity != mote::Severity::Error || says("at most") ||
                            says("more than") || says("too ") || says("finite"),
                        each.message.c_str());
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  if (bytes.starts_with('{')) {
    std::string header = "EFKM" + std::string(12, 0) + "DATA";
    for (int shift = 0; shift < 32; shift += 8) header += static_cast<char>(size >> shift);
    bytes.insert(0, header);
  }
  try {
    const effekseer::Graph graph = effekseer::read_graph(bytes);
    for (const effekseer::MaterialPass& pass : effekseer::write_material(graph, "material", 1))
      check_pass(pass);
  } catch (const effekseer::DamagedFile& fault) {
    mote::test::require(*fault.what() != 0, "a refusal has a cause");
  }
  return 0;
}
