// XML → located tree → document → IR → passes → bytecode.

#include <fmt/format.h>

#include "compiler/src/analysis/longest_step.hpp"
#include "compiler/src/analysis/population.hpp"
#include "compiler/src/analysis/specialize.hpp"
#include "compiler/src/analysis/warnings.hpp"
#include "compiler/src/encode.hpp"
#include "compiler/src/input/limits.hpp"
#include "compiler/src/lower/effect/effect.hpp"
#include "compiler/src/passes/passes.hpp"
#include "compiler/src/syntax/default_ops.hpp"
#include "compiler/src/tooling.hpp"
#include "mote/compiler.hpp"
#include "vm/src/base/float_mode.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote {
namespace {

using namespace compiler;  // NOLINT(google-build-using-namespace)

enum class Libraries : std::uint8_t { Refused, Checked };

Compilation translate(std::string_view source, const std::filesystem::path& path,
                      const CompileOptions& options, Libraries libraries,
                      const SourceReader& reader, Diagnostics& diagnostics) {
  std::optional<Document> document = read_document(path, source, diagnostics, reader);
  if (!document) return {};
  if (document->is_library()) {
    if (libraries == Libraries::Checked) return {};
    throw SourceError(document->effect.location,
                      "a Library is for including; compile an Effect that includes it");
  }
  add_default_ops(*document);
  Module module = lower_effect(*document, diagnostics);
  if (diagnostics.has_errors()) return {};
  warn_of_traps(*document, module, diagnostics);
  find_lingering(module);
  choose_longest_steps(module);
  specialize(module);
  follow_substeps(module);
  keep_age_precise(module);
  keep_counts_precise(module);
  keep_time_precise(module);
  if (options.optimize) optimize(module);
  const Images images = read_images(module, options, diagnostics);
  if (diagnostics.has_errors()) return {};
  Compilation encoded = encode(module, images, options.optimize);
  for (const auto& [name, image] : images) encoded.dependencies.push_back(image.file);
  if (const Result<vm::Program> loaded = vm::load_program(encoded.bytecode); !loaded) {
    throw SourceError(module.location,
                      std::string("a fault in the compiler: ") + loaded.error().message);
  }
  return encoded;
}

Compilation translate_and_report(std::string_view source, const std::filesystem::path& path,
                                 const CompileOptions& options, Libraries libraries,
                                 const SourceReader& reader = read_file) {
  if (source.size() > kMaxXmlBytes) {
    return {{},
            {{.file = path.string(),
              .message = fmt::format("the file is larger than {} MiB", kMaxXmlBytes >> 20)}}};
  }
  const vm::IeeeMode mode;
  Diagnostics diagnostics;
  Compilation result;
  try {
    diagnostics.attempt(
        "", [&] { result = translate(source, path, options, libraries, reader, diagnostics); });
  } catch (const LimitError& fault) {
    diagnostics.stop(fault);
  }
  result.diagnostics = diagnostics.in_source_order();
  std::set<std::filesystem::path> files = diagnostics.dependencies();
  files.insert(result.dependencies.begin(), result.dependencies.end());
  result.dependencies.assign(files.begin(), files.end());
  return result;
}

}  // namespace

Compilation compile(std::string_view source, const std::filesystem::path& path,
                    const CompileOptions& options) {
  return translate_and_report(source, path, options, Libraries::Refused);
}

Compilation compiler::compile_through(const SourceReader& reader, std::string_view source,
                                      const std::filesystem::path& path,
                                      const CompileOptions& options) {
  return translate_and_report(source, path, options, Libraries::Refused, reader);
}

Compilation compiler::check(std::string_view source, const std::filesystem::path& path,
                            const CompileOptions& options) {
  return translate_and_report(source, path, options, Libraries::Checked);
}

}  // namespace mote
