#include "compiler/src/syntax/scope.hpp"

namespace mote::compiler {

const Declared* Scope::find_local(std::string_view name, const Declared* hidden) const {
  for (const Scope* scope = this; scope->parent != nullptr; scope = scope->parent) {
    const auto found = scope->names.find(name);
    if (found != scope->names.end() && &found->second != hidden) return &found->second;
  }
  return nullptr;
}

}  // namespace mote::compiler
