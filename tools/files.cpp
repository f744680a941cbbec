#include "tools/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <span>

#include "compiler/src/syntax/source.hpp"
#include "tools/failure.hpp"
#include "vm/src/bytecode.hpp"

namespace mote::tools {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  fmt::print(stderr, "{}", format_diagnostic({.file = path.string(), .message = cause}));
  throw BadInput("");
}

std::error_code write_stream(const fs::path& path,
                             const std::function<void(std::ostream&)>& write) {
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  if (file) write(file);
  file.close();
  if (file) return {};
  return {errno != 0 ? errno : EIO, std::generic_category()};
}

}  // namespace

Compilation compile_file(const fs::path& path, const CompileOptions& options) {
  const auto failure = [&](const std::string& cause) {
    return Compilation{.diagnostics = {{.file = path.string(), .message = cause}}};
  };
  const compiler::FileContents contents = compiler::read_file(path);
  if (!contents.bytes) return failure("cannot read the file: " + contents.failure);
  const std::string& text = *contents.bytes;
  if (!text.starts_with(vm::kMagic) && path.extension() != ".mote")
    return compile(text, path, options);

  const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
  if (const Result<vm::Program> program = vm::load_program(bytes); !program)
    return failure(program.error().message);
  return {.bytecode = {bytes.begin(), bytes.end()}};
}

Compilation read_compilation(const fs::path& path, const CompileOptions& options) {
  Compilation compilation = compile_file(path, options);
  for (const Diagnostic& diagnostic : compilation.diagnostics)
    fmt::print(stderr, "{}", format_diagnostic(diagnostic));
  if (!compilation.ok()) throw BadInput("");
  return compilation;
}

void for_each_file(const std::vector<std::string>& paths,
                   const std::function<void(const fs::path&)>& action) {
  bool failed = false;
  for (const std::string& path : paths) {
    try {
      action(path);
    } catch (const BadInput&) {
      failed = true;
    }
  }
  if (failed) throw BadInput("");
}

void write_file(const fs::path& path, const fs::path& source,
                const std::function<void(std::ostream&)>& write) {
  std::error_code ignored;
  if (fs::equivalent(path, source, ignored))
    refuse(path, "the output would replace the input; name another");
  std::error_code error;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    error = write_stream(path, write);  // such as /dev/stdout, which must not be renamed over
  } else {
    const fs::path target =
        fs::is_symlink(path, ignored) ? fs::weakly_canonical(path, ignored) : path;
    const fs::path partial =
        target.parent_path() / fmt::format(".mote-{:08x}.part", std::random_device()());
    error = write_stream(partial, write);
    if (!error) fs::rename(partial, target, error);
    if (error) fs::remove(partial, ignored);
  }
  if (error) refuse(path, "cannot write the file: " + error.message());
}

}  // namespace mote::tools
