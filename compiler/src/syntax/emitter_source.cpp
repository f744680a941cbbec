#include "compiler/src/syntax/emitter_source.hpp"

#include <algorithm>

#include "compiler/src/input/names.hpp"

namespace mote::compiler {
namespace {

std::string assigned_name(const Node& assignment) {
  const std::string target = assignment.has("name") ? assignment.word("name") : "";
  return target.substr(0, target.find('.'));
}

}  // namespace

void EmitterSource::add(Node item) {
  if (item.op == nullptr) {
    attributes_[item.word("name")] = items_.size();
  } else {
    by_stage_[item.op->stage].push_back(items_.size());
    by_op_[item.op->op].push_back(items_.size());
  }
  if (item.is(vm::Op::Init) || item.is(vm::Op::Set))
    assigned_.emplace(item.op->op, assigned_name(item));
  items_.push_back(std::move(item));
}

template <class Key>
std::vector<const Node*> EmitterSource::listed(const Index<Key>& index, Key key) const {
  std::vector<const Node*> nodes;
  if (const auto found = index.find(key); found != index.end()) {
    for (const std::size_t at : found->second) nodes.push_back(&items_[at]);
  }
  return nodes;
}

const Node* EmitterSource::first(vm::Op op) const {
  return has(op) ? &items_[by_op_.at(op).front()] : nullptr;
}

std::vector<const Node*> EmitterSource::in_stage(vm::Stage stage) const {
  return listed(by_stage_, stage);
}

std::vector<const Node*> EmitterSource::ops(vm::Op op) const { return listed(by_op_, op); }

std::vector<std::string> EmitterSource::attribute_names() const {
  std::vector<std::string> names;
  for (const auto& entry : attributes_) names.push_back(entry.first);
  std::ranges::sort(names, {}, [&](const std::string& each) { return attributes_.at(each); });
  return names;
}

bool EmitterSource::names_builtin(std::string_view written, std::string_view target) const {
  return same_name(written, target) && find_attribute(written) == nullptr;
}

bool EmitterSource::assigns(vm::Op op, std::string_view target) const {
  return std::ranges::any_of(assigned_, [&](const auto& each) {
    return each.first == op && names_builtin(each.second, target);
  });
}

bool EmitterSource::assigns(const Node& assignment, std::string_view target) const {
  return names_builtin(assigned_name(assignment), target);
}

const Node* EmitterSource::find_attribute(std::string_view attribute_name) const {
  const auto found = attributes_.find(attribute_name);
  return found != attributes_.end() ? &items_[found->second] : nullptr;
}

}  // namespace mote::compiler
