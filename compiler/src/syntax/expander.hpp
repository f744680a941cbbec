// Fills a Document from its files' elements: puts names in scopes, and expands templates and
// variants into each emitter's list of ops.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/src/input/limits.hpp"
#include "compiler/src/syntax/document.hpp"
#include "vm/src/base/limits.hpp"

namespace mote::compiler {

// The `name` of an element, if it is fit to be one. Throws SourceError.
std::string declared_name(const Node& node);

// For the whole effect, with all that is nested in it.
struct Expansion {
  Allowance elements = {kMaxElements, "the effect expands to more than {} elements"};
  Allowance text = text_allowance();
  Allowance emitters = {vm::kMaxEmitters, "an effect has at most {} emitters"};
  Allowance emits = {kMaxEmits, "an effect has at most {} Emit ops"};
  std::optional<XmlElement> builtin_library;  // read when a name is first sought there
  std::map<std::string, const XmlElement*> builtin_templates;
};

// For one nest. Every function may throw LimitError.
class Expander {
 public:
  // Reads the file of a further nest into the document, and returns the nest's place there. Throws
  // SourceError.
  using NestReader = std::function<std::size_t(Nest)>;

  // `scope` is the nest's outermost.
  Expander(Document& document, Diagnostics& diagnostics, Expansion& expansion, Scope& scope,
           NestReader read_nest)
      : document_(document),
        diagnostics_(diagnostics),
        expansion_(expansion),
        scope_(scope),
        read_nest_(std::move(read_nest)) {}

  // As `check_element`. Every element comes through here, once for each time that it is used.
  std::optional<Node> take(const XmlElement& element, const DeclarationInfo& parent,
                           const Scope& scope);

  // Anything at a file's top level but an Include. `element` must outlive the Expander's use.
  // Throws SourceError.
  void add(const Node& node, const XmlElement& element);

  // One of these is called once all the files are read. Faults are reported.
  void expand_emitters();
  void check_library();

 private:
  Scope& effect_scope() { return scope_; }
  [[nodiscard]] const std::string& path() const { return document_.nests[scope_.nest].path; }

  void check_unused_templates();
  void check_unused(const XmlElement& holder, const DeclarationInfo& kind, const Scope& outer);
  void check_syntax(const Node& node);

  void declare(const Node& node, Scope& scope, const std::string& prefix);
  [[nodiscard]] std::string unused_name() const;
  void add_emitter(const Node& node, const XmlElement& element);
  void add_variant(EmitterSource& emitter, const Node& node, const XmlElement& element,
                   const Scope& outer);
  void add_contents(EmitterSource& emitter, const XmlElement& holder, const DeclarationInfo& kind,
                    Scope& scope, const std::string& prefix);
  void add_item(EmitterSource& emitter, Node node, const XmlElement& element);
  void add_named(EmitterSource emitter, Location name_location);
  void add_emit(Node& emit, const XmlElement& element);
  void add_firings(const Node& emitter, Nest nest);
  Nest describe_nest(const Node& use, const XmlElement& element);
  const std::map<std::string, const XmlElement*>& builtin_templates();
  void expand(EmitterSource& emitter, const Node& use, const XmlElement& element);
  void bind_arguments(const XmlElement& templ, const Node& use, const XmlElement& use_element,
                      Scope& scope);

  Document& document_;
  Diagnostics& diagnostics_;
  Expansion& expansion_;
  Scope& scope_;
  NestReader read_nest_;
  std::vector<std::pair<Node, const XmlElement*>> emitters_;  // and Plays
  std::size_t expanded_ = 0;                                  // of the emitters alone
  std::map<std::string, int> nest_names_;                     // with the uses of each
  std::vector<Nest> fired_;                                   // by the emitter that is being read
  std::map<std::string, const XmlElement*> templates_;
  std::set<std::string> used_templates_;
  std::vector<std::string> expanding_;
  std::optional<std::size_t> variant_;  // these three are being read
  Node* drawer_ = nullptr;
  std::optional<Location> builtin_use_;
};

}  // namespace mote::compiler
