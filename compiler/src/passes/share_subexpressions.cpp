#include "compiler/src/ir/transplant.hpp"
#include "compiler/src/passes/passes.hpp"

namespace mote::compiler {

void share_subexpressions(Code& code) {
  std::optional<Appender> appender;
  rewrite(code, [&](Code& out, const Instruction& instruction) {
    if (!appender) appender.emplace(out);
    return appender->append(instruction);
  });
}

}  // namespace mote::compiler
