// The functions of <mote/c/compiler.h>.
#include <memory>

#include "capi/src/calls.hpp"
#include "mote/c/compiler.h"
#include "mote/compiler.hpp"

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

struct mote_compilation {  // NOLINT(readability-identifier-naming): the C API names it
  Compilation own;
  std::vector<std::string> formatted;  // for each diagnostic
  std::vector<std::u8string> dependencies;
};

mote_code mote_compile(const char* source, size_t length, const char* path,
                       mote_compilation** compilation) {
  if (compilation != nullptr) *compilation = nullptr;
  if (any_null(source, compilation)) return null_pointer();
  try {
    const std::string_view name = path != nullptr ? path : "effect.xml";
    auto made = std::make_unique<mote_compilation>();
    made->own = compile({source, length}, std::u8string(name.begin(), name.end()));
    for (const Diagnostic& diagnostic : made->own.diagnostics)
      made->formatted.push_back(format_diagnostic(diagnostic));
    for (const std::filesystem::path& file : made->own.dependencies)
      made->dependencies.push_back(file.u8string());
    *compilation = made.release();
  } catch (const std::bad_alloc&) {
    return fail(MOTE_ERROR_OUT_OF_MEMORY, "the compiler ran out of memory");
  } catch (const std::exception&) {
    return invalid("the path cannot be used on this system");
  }
  return (*compilation)->own.ok()
             ? MOTE_OK
             : fail(MOTE_ERROR_COMPILE, "the effect has errors; see the diagnostics");
}

void mote_compilation_destroy(mote_compilation* compilation) { delete compilation; }

mote_code mote_compilation_get_info(const mote_compilation* compilation,
                                    mote_compilation_info* info) {
  if (compilation == nullptr) return null_pointer();
  const Compilation& own = compilation->own;
  return write({.diagnostics = static_cast<std::uint32_t>(own.diagnostics.size()),
                .dependencies = static_cast<std::uint32_t>(own.dependencies.size()),
                .bytecode = own.ok() ? own.bytecode.data() : nullptr,
                .bytecode_bytes = own.bytecode.size()},
               info);
}

mote_code mote_compilation_get_diagnostic(const mote_compilation* compilation, uint32_t index,
                                          mote_diagnostic* diagnostic) {
  if (compilation == nullptr) return null_pointer();
  if (index >= compilation->formatted.size()) return no_such_index();
  const Diagnostic& own = compilation->own.diagnostics[index];
  return write({.is_error = truth(own.severity == Severity::Error),
                .line = own.line,
                .column = own.column,
                .file = own.file.c_str(),
                .message = own.message.c_str(),
                .source_line = own.source_line.c_str(),
                .formatted = compilation->formatted[index].c_str()},
               diagnostic);
}

mote_code mote_compilation_get_dependency(const mote_compilation* compilation, uint32_t index,
                                          const char** path) {
  if (any_null(compilation, path)) return null_pointer();
  if (index >= compilation->dependencies.size()) return no_such_index();
  *path = reinterpret_cast<const char*>(compilation->dependencies[index].c_str());
  return MOTE_OK;
}
