// An emitter as its files declare it, with its templates expanded.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/src/syntax/node.hpp"

namespace mote::compiler {

// Items are indexed as they are added, so no question about them takes a walk over them all.
class EmitterSource {
 public:
  EmitterSource(Node element, std::string emitter_name)
      : node(std::move(element)), name(std::move(emitter_name)) {}

  // An op, or an Attribute with a name.
  void add(Node item);

  [[nodiscard]] bool has(vm::Stage stage) const { return by_stage_.contains(stage); }
  [[nodiscard]] bool has(vm::Op op) const { return by_op_.contains(op); }
  [[nodiscard]] const Node* first(vm::Op op) const;  // or null

  // Each of these is in written order, and all but the first make a list.
  [[nodiscard]] const std::vector<Node>& items() const { return items_; }
  [[nodiscard]] std::vector<const Node*> in_stage(vm::Stage stage) const;
  [[nodiscard]] std::vector<const Node*> ops(vm::Op op) const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;

  // Whether an Init or a Set, as `op` says, assigns to the built-in `target` or part of it.
  [[nodiscard]] bool assigns(vm::Op op, std::string_view target) const;
  [[nodiscard]] bool assigns(const Node& assignment, std::string_view target) const;
  [[nodiscard]] const Node* find_attribute(std::string_view attribute_name) const;  // or null
  [[nodiscard]] std::size_t attribute_count() const { return attributes_.size(); }

  Node node;
  std::string name;
  std::vector<Node> variants;
  // If no file declares it: each of its particles is one firing of the nest at this place.
  std::optional<std::size_t> fires;

 private:
  template <class Key>
  using Index = std::map<Key, std::vector<std::size_t>>;
  template <class Key>
  std::vector<const Node*> listed(const Index<Key>& index, Key key) const;
  [[nodiscard]] bool names_builtin(std::string_view written, std::string_view target) const;

  std::vector<Node> items_;
  Index<vm::Stage> by_stage_;
  Index<vm::Op> by_op_;
  std::map<std::string, std::size_t, std::less<>> attributes_;
  std::set<std::pair<vm::Op, std::string>> assigned_;  // as written, without any components
};

}  // namespace mote::compiler
