// Fills a Document from its files' elements: puts names in scopes, and expands templates and
// variants into each emitter's list of ops.
#pragma once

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

// Every function may throw LimitError.
class Expander {
 public:
  Expander(Document& document, Diagnostics& diagnostics)
      : document_(document), diagnostics_(diagnostics) {}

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
  Scope& effect_scope() { return document_.scopes.front(); }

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
  const std::map<std::string, const XmlElement*>& builtin_templates();
  void expand(EmitterSource& emitter, const Node& use, const XmlElement& element);
  void bind_arguments(const XmlElement& templ, const Node& use, const XmlElement& use_element,
                      Scope& scope);

  Document& document_;
  Diagnostics& diagnostics_;
  std::vector<std::pair<Node, const XmlElement*>> emitters_;
  std::map<std::string, const XmlElement*> templates_;
  std::set<std::string> used_templates_;
  std::vector<std::string> expanding_;
  std::optional<XmlElement> builtin_library_;  // read when a name is first sought there
  std::map<std::string, const XmlElement*> builtin_templates_;
  std::optional<std::size_t> variant_;  // these three are being read
  Node* drawer_ = nullptr;
  std::optional<Location> builtin_use_;
  Allowance elements_ = {kMaxElements, "the effect expands to more than {} elements"};
  Allowance text_ = text_allowance();
  Allowance emitter_count_ = {vm::kMaxEmitters, "an effect has at most {} emitters"};
  Allowance emits_ = {kMaxEmits, "an effect has at most {} Emit ops"};
};

}  // namespace mote::compiler
