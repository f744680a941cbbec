#include "tools/common/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <set>
#include <span>

#include "compiler/src/input/source.hpp"
#include "compiler/src/input/utf8_path.hpp"
#include "compiler/src/tooling.hpp"
#include "tools/common/failure.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReadOnly = "the file is read-only";

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  print_diagnostic({.file = path.string(), .message = cause});
  throw BadInput("");
}

std::set<fs::path>& protected_inputs() {
  static std::set<fs::path> paths;
  return paths;
}

void refuse_an_input(const fs::path& output) {
  std::error_code ignored;
  for (const fs::path& input : protected_inputs()) {
    if (fs::equivalent(output, input, ignored)) {
      refuse(output,
             fmt::format("the output would replace the input '{}'; name another", input.string()));
    }
  }
}

// A rename asks only for the folder's leave, and the superuser may open any file.
bool is_read_only(const fs::path& file) {
  return (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none ||
         !std::ofstream(file, std::ios::app);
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

// Beside its target, so that a rename can replace that at once. It is removed unless it was
// renamed.
struct PartialFile {
  explicit PartialFile(const fs::path& target)
      : path(target.parent_path() / fmt::format(".mote-{:08x}.part", std::random_device()())) {}
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  fs::path path;
};

Compilation translate_file(const fs::path& path, const CompileOptions& options,
                           decltype(&compile) translate) {
  const auto failure = [&](const std::string& cause) {
    return Compilation{.diagnostics = {{.file = path.string(), .message = cause}}};
  };
  protect_input(path);
  const compiler::FileContents contents = compiler::read_file(path);
  if (!contents.bytes) return failure("cannot read the file: " + contents.failure);
  const std::string& text = *contents.bytes;
  const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
  const bool is_compiled = text.starts_with(vm::kMagic) || path.extension() == ".mote";
  Compilation compilation = is_compiled ? Compilation{.bytecode = {bytes.begin(), bytes.end()}}
                                        : translate(text, path, options);
  for (const fs::path& dependency : compilation.dependencies) protect_input(dependency);
  if (!is_compiled && !compilation.ok()) return compilation;

  const Result<vm::Program> program = vm::load_program(compilation.bytecode);
  if (!program) return failure(program.error().message);
  for (const vm::Look& look : program->looks) {
    for (const vm::NamedImage& image : look.images)
      protect_input(path.parent_path() / path_from_utf8(image.name));
  }
  return compilation;
}

Compilation reported(Compilation compilation) {
  for (const Diagnostic& diagnostic : compilation.diagnostics) print_diagnostic(diagnostic);
  if (std::ranges::count(compilation.diagnostics, Severity::Error, &Diagnostic::severity) != 0)
    throw BadInput("");
  return compilation;
}

}  // namespace

void print_diagnostic(const Diagnostic& diagnostic) {
  fmt::print(stderr, "{}", format_diagnostic(diagnostic));
}

Compilation compile_file(const fs::path& path, const CompileOptions& options) {
  return translate_file(path, options, compile);
}

Compilation read_compilation(const fs::path& path, const CompileOptions& options) {
  return reported(compile_file(path, options));
}

Bytecode check_file(const fs::path& path, const CompileOptions& options) {
  return reported(translate_file(path, options, compiler::check)).bytecode;
}

void for_each_file(const std::vector<std::string>& paths,
                   const std::function<void(const fs::path&)>& action) {
  for (const std::string& path : paths) protect_input(path);
  bool failed = false;
  for (const std::string& path : paths) {
    try {
      action(path);
    } catch (const BadInput& fault) {
      if (*fault.what() != '\0') print_diagnostic({.file = path, .message = fault.what()});
      failed = true;
    }
  }
  if (failed) throw BadInput("");
}

void protect_input(const fs::path& path) { protected_inputs().insert(path); }

std::string replace_file(const fs::path& path, const std::function<void(std::ostream&)>& write,
                         Links links) {
  std::error_code ignored;
  const bool is_link = fs::is_symlink(path, ignored);
  const fs::file_status old =
      is_link && links == Links::Replaced ? fs::file_status() : fs::status(path, ignored);
  std::error_code error;
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    error = write_stream(path, write);  // such as /dev/stdout, which must not be renamed over
  } else {
    if (fs::exists(old) && is_read_only(path)) return kReadOnly;
    const fs::path target =
        is_link && links == Links::Followed ? fs::weakly_canonical(path, ignored) : path;
    const PartialFile partial(target);
    error = write_stream(partial.path, write);
    if (fs::exists(old)) fs::permissions(partial.path, old.permissions(), ignored);
    if (!error) fs::rename(partial.path, target, error);
  }
  return error ? "cannot write the file: " + error.message() : "";
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write,
                Links links) {
  if (std::error_code ignored; fs::is_regular_file(path, ignored)) refuse_an_input(path);
  if (const std::string failure = replace_file(path, write, links); !failure.empty())
    refuse(path, failure == kReadOnly ? failure + "; name another, or make it writable" : failure);
}

}  // namespace mote::tools
