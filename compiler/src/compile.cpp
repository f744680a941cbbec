// XML → located tree → document → IR → passes → bytecode.

#include "compiler/src/analysis/population.hpp"
#include "compiler/src/analysis/specialize.hpp"
#include "compiler/src/analysis/warnings.hpp"
#include "compiler/src/encode.hpp"
#include "compiler/src/lower/effect.hpp"
#include "compiler/src/passes/passes.hpp"
#include "mote/compiler.hpp"
#include "vm/src/bytecode.hpp"
#include "vm/src/float_mode.hpp"

namespace mote {
namespace {

using namespace compiler;  // NOLINT(google-build-using-namespace)

Compilation translate(const SourceFile& file, const CompileOptions& options,
                      Diagnostics& diagnostics) {
  std::optional<Document> document = read_document(file, diagnostics);
  if (!document) return {};
  add_default_ops(*document);
  Module module = lower_effect(*document, diagnostics);
  if (diagnostics.has_errors()) return {};
  warn_of_traps(*document, module, diagnostics);
  module.linger = static_cast<float>(longest_lingering(module));
  specialize(module);
  keep_time_precise(module);
  if (options.optimize) optimize(module);
  Compilation encoded = encode(module, options.optimize);
  if (const Result<vm::Program> loaded = vm::load_program(encoded.bytecode); !loaded) {
    throw SourceError(module.location,
                      std::string("a fault in the compiler: ") + loaded.error().message);
  }
  return encoded;
}

}  // namespace

Compilation compile(std::string_view source, const std::filesystem::path& path,
                    const CompileOptions& options) {
  if (source.size() > kMaxFileBytes) {
    return {{}, {{.file = path.string(), .message = "the file is larger than 64 MiB"}}};
  }
  const vm::IeeeMode mode;
  Diagnostics diagnostics;
  Compilation result;
  const SourceFile& file = diagnostics.add_file(path, source);
  diagnostics.attempt("", [&] { result = translate(file, options, diagnostics); });
  result.diagnostics = diagnostics.in_source_order();
  result.dependencies.assign(diagnostics.dependencies().begin(), diagnostics.dependencies().end());
  return result;
}

}  // namespace mote
