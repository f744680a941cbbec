#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {
namespace {

void simplify(Module& module) {
  for (EmitterIr& emitter : module.emitters) {
    for (Code& code : emitter.streams) {
      fold_constants(module, code);
      share_subexpressions(code);
    }
  }
  remove_dead_channels(module);
}

}  // namespace

void optimize(Module& module) {
  simplify(module);
  // Unstoring one channel can show that another never changes, so it goes round twice.
  for (auto* pass : {unstore_constants, unstore_constants, sink_draw_work, hoist_uniform_work}) {
    std::ranges::for_each(module.emitters, pass);
    simplify(module);
  }
  for (EmitterIr& emitter : module.emitters) {
    for (Code& code : emitter.streams) {
      join_multiply_adds(code);
      remove_dead_ops(code);
    }
  }
}

}  // namespace mote::compiler
