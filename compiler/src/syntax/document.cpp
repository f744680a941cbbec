// Reads an effect's file and those that it includes. The Expander makes sense of their elements.

#include "compiler/src/syntax/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/src/input/limits.hpp"
#include "compiler/src/syntax/expander.hpp"

namespace mote::compiler {
namespace {

const DeclarationInfo kFile = {"a file's top level", "", {}, "Effect|Library"};

std::filesystem::path file_identity(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical;
}

class DocumentReader {
 public:
  explicit DocumentReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  std::optional<Document> read(const std::filesystem::path& path, std::string_view bytes) {
    document_.scopes.emplace_back();
    const SourceFile& file = diagnostics_.add_file(path, bytes);
    xml_bytes_.spend(bytes.size(), {&file});
    std::optional<Node> root = read_top_level(file, 0);
    if (!root) return std::nullopt;
    document_.effect = std::move(*root);
    if (document_.is_library()) {
      expander_.check_library();
    } else {
      expander_.expand_emitters();
      check_axes();
      if (document_.emitters.empty() && !diagnostics_.has_errors())
        diagnostics_.error(document_.effect.location, "the effect has no Emitter");
    }
    return std::move(document_);
  }

 private:
  // `part` is the one that includes it.
  std::optional<Node> read_top_level(const SourceFile& file, std::size_t part) {
    const std::filesystem::path identity = file_identity(file.path);
    included_.insert(identity);
    std::optional<XmlElement> parsed = read_xml(file, diagnostics_);
    if (!parsed) return std::nullopt;
    const XmlElement& root = roots_.emplace_back(std::move(*parsed));
    std::optional<Node> root_node = expander_.take(root, kFile, document_.scopes.front());
    if (!root_node) return std::nullopt;
    if (root_node->name == "Effect" || document_.parts.empty()) {
      document_.parts.push_back({*root_node, part});
      part = document_.parts.size() - 1;
    }
    document_.part_of_file[&file] = part;
    including_.push_back(identity);
    for (const XmlElement& element : root.children) {
      const std::optional<Node> node =
          expander_.take(element, *find_declaration(root_node->name), document_.scopes.front());
      if (!node) continue;
      diagnostics_.attempt(std::string(node->name), [&] {
        node->name == "Include" ? include(node->text("file"), part) : expander_.add(*node, element);
      });
    }
    including_.pop_back();
    return root_node;
  }

  void include(const Text& written, std::size_t part) {
    const std::filesystem::path path = resolve_path(written);
    const std::filesystem::path identity = file_identity(path);
    if (std::ranges::count(including_, identity) != 0) {
      throw SourceError(written.location, fmt::format("'{}' includes itself", path.string()));
    }
    if (included_.contains(identity)) return;
    if (including_.size() > kMaxIncludeDepth) {
      throw SourceError(written.location,
                        fmt::format("includes go more than {} deep", kMaxIncludeDepth));
    }
    const FileContents contents = read_file(diagnostics_.depend_on(written));
    if (!contents.bytes) {
      throw SourceError(written.location,
                        fmt::format("cannot read '{}': {}", path.string(), contents.failure));
    }
    xml_bytes_.spend(contents.bytes->size(), written.location);
    const std::optional<Node> root =
        read_top_level(diagnostics_.add_file(path, *contents.bytes), part);
    if (root && (root->name == "Effect" || root->has("up")))
      included_axes_.emplace_back(*root, written.location);
  }

  // Expressions name their axes, so one file's cannot be turned into another's.
  void check_axes() {
    for (const auto& [root, location] : included_axes_) {
      diagnostics_.attempt("Include", [&, &root = root, location = location] {
        if (root.keyword("up") == document_.effect.keyword("up")) return;
        throw SourceError(location,
                          fmt::format("that file's up axis is {}, and this effect's is {}",
                                      root.word("up"), document_.effect.word("up")));
      });
    }
  }

  Diagnostics& diagnostics_;
  Document document_;
  Expander expander_ = {document_, diagnostics_};
  std::deque<XmlElement> roots_;  // which the expander points into
  std::set<std::filesystem::path> included_;
  std::vector<std::filesystem::path> including_;
  std::vector<std::pair<Node, Location>> included_axes_;  // roots that have one, and their Includes
  Allowance xml_bytes_ = {kMaxXmlBytes, "an effect and its includes have at most {mib} MiB"};
};

}  // namespace

std::optional<Document> read_document(const std::filesystem::path& path, std::string_view bytes,
                                      Diagnostics& diagnostics) {
  return DocumentReader(diagnostics).read(path, bytes);
}

}  // namespace mote::compiler
