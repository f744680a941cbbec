#include "compiler/src/syntax/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/src/limits.hpp"
#include "compiler/src/syntax/names.hpp"
#include "compiler/src/syntax/parser.hpp"

namespace mote::compiler {
namespace {

const DeclarationInfo kFile = {"a file's top level", "", {}, "Effect|Library"};

std::filesystem::path file_identity(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path canonical = std::filesystem::weakly_canonical(path, error);
  return error ? path : canonical;
}

std::string declared_name(const Node& node) {
  std::string name = node.word("name");
  if (name.size() > kMaxNameBytes)
    throw SourceError(node.text("name").location,
                      fmt::format("a name has 1 to {} bytes", kMaxNameBytes));
  if (!is_identifier(name)) {
    throw SourceError(node.text("name").location,
                      fmt::format("'{}' cannot be a name, which is letters, digits and '_', and "
                                  "starts with no digit",
                                  name));
  }
  return name;
}

void check_attribute(const EmitterSource& emitter, const Node& node) {
  const std::string name = declared_name(node);
  if (emitter.find_attribute(name) != nullptr) {
    throw SourceError(node.text("name").location, fmt::format("'{}' is already declared", name));
  }
  if (emitter.attribute_count() == kMaxAttributes)
    throw LimitError(node.location,
                     fmt::format("an emitter has at most {} Attributes", kMaxAttributes));
}

void check_variant_item(const Node& node) {
  if (!node.variant || !(node.in_stage(vm::Stage::Births) || node.in_stage(vm::Stage::Draw)))
    return;
  throw SourceError(node.location,
                    "an emitter's variants share this op, so it belongs outside them");
}

class DocumentReader {
 public:
  explicit DocumentReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  std::optional<Document> read(const std::filesystem::path& path, std::string_view bytes) {
    document_.scopes.emplace_back();
    const SourceFile& file = diagnostics_.add_file(path, bytes);
    xml_bytes_.spend(bytes.size(), {&file});
    std::optional<Node> root = read_top_level(file);
    if (!root) return std::nullopt;
    document_.effect = std::move(*root);
    if (document_.is_library()) {
      for (const auto& [node, element] : emitters_)
        check_unused(*element, node.name, effect_scope());
      for (const auto& [name, element] : templates_)
        check_unused(*element, "Template", effect_scope());
      for (const Node& node : document_.params) check_syntax(node);
      for (const Node& node : document_.attach_points) check_syntax(node);
      return std::move(document_);
    }
    for (const auto& [node, element] : emitters_) {
      diagnostics_.attempt("Emitter",
                           [&, &node = node, element = element] { add_emitter(node, *element); });
    }
    check_axes();
    for (const auto& [name, element] : templates_) {
      if (!used_templates_.contains(name)) check_unused(*element, "Template", effect_scope());
    }
    if (emitters_.empty() && !diagnostics_.has_errors()) {
      diagnostics_.error(document_.effect.location, "the effect has no Emitter");
    }
    return std::move(document_);
  }

 private:
  Scope& effect_scope() { return document_.scopes.front(); }

  // Every element comes through here, once for each time that it is used.
  std::optional<Node> take(const XmlElement& element, const DeclarationInfo& parent,
                           const Scope& scope) {
    elements_.spend(1, element.location);
    std::optional<Node> node = check_element(element, parent, scope, diagnostics_);
    if (!node) return node;
    std::size_t written = 0;
    for (const XmlAttribute& each : element.attributes)
      written += each.name.size() + each.text.value.size();
    std::size_t with_arguments = 0;
    for (const auto& [name, text] : node->written) with_arguments += text.value.size();
    text_.spend(std::max(written, with_arguments), element.location);
    if (node->is(vm::Op::Emit)) emits_.spend(1, element.location);
    return node;
  }

  std::optional<Node> read_top_level(const SourceFile& file) {
    included_.insert(file_identity(file.path));
    std::optional<XmlElement> parsed = read_xml(file, diagnostics_);
    if (!parsed) return std::nullopt;
    const XmlElement& root = roots_.emplace_back(std::move(*parsed));
    std::optional<Node> root_node = take(root, kFile, effect_scope());
    if (!root_node) return std::nullopt;
    including_.push_back(file_identity(file.path));
    for (const XmlElement& element : root.children) {
      const std::optional<Node> node =
          take(element, *find_declaration(root_node->name), effect_scope());
      if (node)
        diagnostics_.attempt(std::string(node->name), [&] { add_top_level(*node, element); });
    }
    including_.pop_back();
    return root_node;
  }

  void add_top_level(const Node& node, const XmlElement& element) {
    if (node.name == "Include") {
      include(node.text("file"));
    } else if (node.name == "Emitter") {
      emitter_count_.spend(1, node.location);
      emitters_.emplace_back(node, &element);
    } else if (node.name != "Template") {
      declare(node, effect_scope(), "");
    } else if (!templates_.emplace(declared_name(node), &element).second) {
      throw SourceError(node.text("name").location, "there is already a Template of this name");
    }
  }

  void include(const Text& written) {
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
    const std::optional<Node> root = read_top_level(diagnostics_.add_file(path, *contents.bytes));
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

  // The names and syntax in what no effect uses. Its values have no types until one does.
  void check_unused(const XmlElement& holder, std::string_view kind, const Scope& outer) {
    Scope scope = {&outer};
    for (const bool arguments : {true, false}) {
      for (const XmlElement& element : holder.children) {
        if (same_name(element.name, "Arg") != arguments) continue;
        const std::optional<Node> node = take(element, *find_declaration(kind), scope);
        if (!node) continue;
        check_syntax(*node);
        if (node->name == "Variant") check_unused(element, node->name, scope);
        if (node->name != "Arg") continue;
        diagnostics_.attempt("Arg",
                             [&] { add_name(*node, scope, "").kind = Declared::Kind::Argument; });
      }
    }
  }

  void check_syntax(const Node& node) {
    for (const auto& [name, text] : node.written) {
      diagnostics_.attempt(node.context(name), [&, name = name, &text = text] {
        const vm::Type type = node.attribute(name).type;
        if (type < vm::Type::Keyword) parse_value(text);
        // An argument has no text yet.
        if (type == vm::Type::Keyword && !text.value.empty()) static_cast<void>(node.keyword(name));
      });
    }
  }

  static Declared& add_name(const Node& node, Scope& scope, const std::string& prefix) {
    const std::string name = declared_name(node);
    const auto [entry, added] = scope.names.try_emplace(name);
    if (!added) {
      throw SourceError(node.text("name").location, fmt::format("'{}' is already declared", name));
    }
    entry->second = {
        .value = {{}, node.location}, .scope = &scope, .identity = prefix + '=' + name};
    return entry->second;
  }

  // A Param, Let or Curve. Its name stands even if the rest is faulty, so that uses add no errors.
  void declare(const Node& node, Scope& scope, const std::string& prefix) {
    Declared& declared = add_name(node, scope, prefix);
    if (node.name == "AttachPoint") {
      declared.kind = Declared::Kind::AttachPoint;
      declared.param = document_.attach_points.size();
      document_.attach_points.push_back(node);
      return;
    }
    if (node.name == "Param") {
      declared.kind = Declared::Kind::Param;
      declared.param = document_.params.size();
      document_.params.push_back(node);
      return;
    }
    const std::string_view attribute = node.name == "Curve" ? "keys" : "value";
    if (node.name == "Curve") declared.kind = Declared::Kind::Curve;
    diagnostics_.attempt(node.context(attribute), [&] {
      declared.value = node.text(attribute);
      const Expr value = parse_value(declared.value);
      if (node.name != "Curve") return;
      if (value.kind != Expr::Kind::Curve) {
        throw SourceError(declared.value.location, "keys are written 'input: value; input: value'");
      }
      declared.interpolation = static_cast<vm::Interpolation>(node.keyword("interpolation"));
    });
  }

  [[nodiscard]] std::string unused_name() const {
    std::string name = fmt::format("emitter{}", document_.emitters.size() + 1);
    const auto has_it = [&](const auto& each) {
      return each.first.has("name") && each.first.word("name") == name;
    };
    while (std::ranges::any_of(emitters_, has_it)) name += '_';
    return name;
  }

  void add_emitter(const Node& node, const XmlElement& element) {
    EmitterSource emitter = {node, node.has("name") ? node.word("name") : unused_name()};
    const Location name_location = node.has("name") ? node.text("name").location : node.location;
    if (emitter.name.empty() || emitter.name.size() > kMaxNameBytes) {
      throw SourceError(name_location, fmt::format("a name has 1 to {} bytes", kMaxNameBytes));
    }
    if (std::ranges::count(document_.emitters, emitter.name, &EmitterSource::name) != 0) {
      diagnostics_.error(name_location,
                         fmt::format("there is already an Emitter named '{}'", emitter.name));
    }
    emitter.node.identity = emitter.name;
    Scope& scope = document_.scopes.emplace_back(Scope{&effect_scope()});
    add_contents(emitter, element, "Emitter", scope, emitter.name);
    document_.emitters.push_back(std::move(emitter));
  }

  void add_variant(EmitterSource& emitter, const Node& node, const XmlElement& element,
                   const Scope& outer) {
    if (variant_) throw SourceError(node.location, "one Variant cannot hold another");
    if (emitter.variants.size() == vm::kMaxVariants) {
      throw SourceError(node.location,
                        fmt::format("an emitter has at most {} variants", vm::kMaxVariants));
    }
    variant_ = emitter.variants.size();
    emitter.variants.push_back(node);
    Scope& scope = document_.scopes.emplace_back(Scope{&outer});
    diagnostics_.attempt("Variant",
                         [&] { add_contents(emitter, element, "Variant", scope, node.identity); });
    variant_.reset();
  }

  // `kind` is Emitter, Template or Variant.
  void add_contents(EmitterSource& emitter, const XmlElement& holder, std::string_view kind,
                    Scope& scope, const std::string& prefix) {
    std::map<std::string_view, int> seen;
    for (const XmlElement& element : holder.children) {
      if (kind == "Template" && same_name(element.name, "Arg")) continue;  // bound already
      std::optional<Node> node = take(element, *find_declaration(kind), scope);
      if (!node || node->name == "Arg") continue;
      node->identity = fmt::format("{}/{}{}", prefix, node->name, seen[node->name]++);
      diagnostics_.attempt(std::string(node->name), [&] {
        if (node->name == "Use") {
          expand(emitter, *node, element);
        } else if (node->name == "Variant") {
          add_variant(emitter, *node, element, scope);
        } else if (node->name == "Let" || node->name == "Curve") {
          declare(*node, scope, prefix);
        } else {
          if (node->name == "Attribute") check_attribute(emitter, *node);
          node->variant = variant_;
          check_variant_item(*node);
          emitter.add(*node);
        }
      });
    }
  }

  void expand(EmitterSource& emitter, const Node& use, const XmlElement& element) {
    const std::string name = use.word("template");
    const auto found = templates_.find(name);
    if (found == templates_.end()) {
      std::vector<std::string_view> names;
      add_candidates(names, templates_);
      throw SourceError(
          use.text("template").location,
          fmt::format("there is no Template named '{}'{}", name, did_you_mean(name, names)));
    }
    if (std::ranges::count(expanding_, name) != 0)
      throw SourceError(use.location, fmt::format("'{}' uses itself", name));
    if (expanding_.size() == kMaxTemplateDepth)
      throw SourceError(use.location,
                        fmt::format("templates go more than {} deep", kMaxTemplateDepth));
    used_templates_.insert(name);
    Scope& scope = document_.scopes.emplace_back(Scope{&effect_scope()});
    bind_arguments(*found->second, use, element, scope);
    expanding_.push_back(name);
    diagnostics_.attempt(
        "Use", [&] { add_contents(emitter, *found->second, "Template", scope, use.identity); });
    expanding_.pop_back();
  }

  void bind_arguments(const XmlElement& templ, const Node& use, const XmlElement& use_element,
                      Scope& scope) {
    std::vector<const XmlAttribute*> unused;
    for (const XmlAttribute& given : use_element.attributes) {
      if (!same_name(given.name, "template")) unused.push_back(&given);
    }
    std::vector<std::string> missing;
    std::set<std::string> spellings;  // in lower case, since a Use may write its attributes in any
    for (const XmlElement& element : templ.children) {
      if (!same_name(element.name, "Arg")) continue;
      const std::optional<Node> arg = take(element, *find_declaration("Template"), scope);
      if (!arg) continue;
      Declared& declared = add_name(*arg, scope, use.identity);
      declared.kind = Declared::Kind::Argument;
      const std::string name = arg->word("name");
      if (!spellings.insert(lower_case(name)).second) {
        throw SourceError(arg->text("name").location,
                          fmt::format("Arg '{}' differs from another only in letter case, which a "
                                      "Use's attributes ignore",
                                      name));
      }
      const auto given = std::ranges::find_if(
          unused, [&](const XmlAttribute* attribute) { return same_name(attribute->name, name); });
      if (given != unused.end()) {
        declared.value = (*given)->text;
        declared.scope = use.scope;
        unused.erase(given);
      } else if (!arg->has("value")) {
        missing.push_back(name);
      } else {
        declared.value = arg->text("value");
        // A text default is taken as it is, so that `$a` cannot lead back to itself.
        if (trim(declared.value.value).starts_with('$')) declared.scope = scope.parent;
      }
    }
    std::vector<std::string_view> names;
    add_candidates(names, scope.names);
    for (const XmlAttribute* extra : unused) {
      diagnostics_.error(extra->location,
                         fmt::format("Template '{}' has no Arg '{}'{}", use.word("template"),
                                     extra->name, nearest_or_all(extra->name, names)));
    }
    if (!missing.empty()) {
      throw SourceError(use.location, fmt::format("Template '{}' needs the argument '{}'",
                                                  use.word("template"), missing.front()));
    }
  }

  Diagnostics& diagnostics_;
  Document document_;
  std::deque<XmlElement> roots_;
  std::set<std::filesystem::path> included_;
  std::vector<std::filesystem::path> including_;
  std::map<std::string, const XmlElement*> templates_;
  std::set<std::string> used_templates_;
  std::vector<std::pair<Node, Location>> included_axes_;  // roots that have one, and their Includes
  std::vector<std::string> expanding_;
  std::vector<std::pair<Node, const XmlElement*>> emitters_;  // expanded once all files are read
  Allowance xml_bytes_ = {kMaxXmlBytes, "an effect and its includes have at most {mib} MiB"};
  Allowance elements_ = {kMaxElements, "the effect expands to more than {} elements"};
  Allowance text_ = text_allowance();
  Allowance emitter_count_ = {vm::kMaxEmitters, "an effect has at most {} emitters"};
  Allowance emits_ = {kMaxEmits, "an effect has at most {} Emit ops"};
  std::optional<std::size_t> variant_;  // the one being read
};

}  // namespace

const Declared* Scope::find_local(std::string_view name, const Declared* hidden) const {
  for (const Scope* scope = this; scope->parent != nullptr; scope = scope->parent) {
    const auto found = scope->names.find(name);
    if (found != scope->names.end() && &found->second != hidden) return &found->second;
  }
  return nullptr;
}

std::optional<Document> read_document(const std::filesystem::path& path, std::string_view bytes,
                                      Diagnostics& diagnostics) {
  return DocumentReader(diagnostics).read(path, bytes);
}

}  // namespace mote::compiler
