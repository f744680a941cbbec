#include "compiler/src/analysis/warnings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/analysis/opacity.hpp"
#include "compiler/src/analysis/unreached_keys.hpp"
#include "vm/src/program/drawing.hpp"

namespace mote::compiler {
namespace {

class TrapFinder {
 public:
  TrapFinder(const Document& document, const Module& module, Diagnostics& diagnostics)
      : document_(document),
        module_(module),
        diagnostics_(diagnostics),
        ranges_(module, kInfinity),
        has_births_(module.emitters.size()) {}

  void run() {
    for (std::size_t emitter = 0; emitter < has_births_.size(); ++emitter) {
      const auto& tick = module_.emitters[emitter][Stream::Tick].instructions;
      if (std::ranges::any_of(tick,
                              [&](const Instruction& each) { return can_spawn(emitter, each); })) {
        mark_births(emitter);
      }
    }
    for (std::size_t emitter = 0; emitter < has_births_.size(); ++emitter) {
      if (!has_births_[emitter]) {
        warn(emitter,
             "never spawns anything: check its rate, count, start time and capacity, and "
             "any Emit that names it; for births from the game, give it a Receive");
      }
      if (!can_die(emitter))
        warn(emitter, "has particles that never die: none of its kill ops can happen");
      if (const char* cause = invisibility(emitter)) {
        warn(emitter,
             fmt::format("is always invisible: {}; if that is meant, write visible=\"false\"",
                         cause));
      }
    }
    warn_of_opacity(document_, module_, ranges_, diagnostics_);
    warn_of_unreached_keys(module_, ranges_, diagnostics_);
  }

 private:
  void warn(std::size_t emitter, std::string_view trap) {
    const EmitterIr& ir = module_.emitters[emitter];
    diagnostics_.warning(ir.location, fmt::format("Emitter '{}' {}", ir.name, trap));
  }

  [[nodiscard]] bool can_spawn(std::size_t emitter, const Instruction& op) const {
    const auto range = [&](std::string_view name) {
      return ranges_.of(emitter, Stream::Tick, op, name);
    };
    if (op.op == Op::Spawn) {
      const float start = range("start").low;
      const bool repeats = std::isfinite(range("pause").low) && range("duration").high > 0;
      const float left = module_.duration - start;
      const float window = repeats ? left : std::min(range("duration").high, left);
      const bool per_second = op.input("per")[0] == immediate(vm::SpawnPer::Second);
      return range("rate").high > 0 && window > 0 &&
             (module_.loop || !per_second || range("rate").high * window > 0.99F);
    }
    if (op.op == Op::Receive) return true;
    if (op.op == Op::TriggeredBurst) return range("count").high > 0 && range("cycles").high >= 1;
    return op.op == Op::Burst && range("count").high > 0 && range("cycles").high >= 1 &&
           range("time").low < module_.duration;
  }

  void mark_births(std::size_t emitter) {
    if (has_births_[emitter] || module_.emitters[emitter].capacity == 0) return;
    has_births_[emitter] = true;
    for_each_emit(module_.emitters[emitter], [&](Stream stream, const Instruction& emit) {
      if (ranges_.of_any(emitter, stream, emit_amount(emit)).high > 0)
        mark_births(emit_target(emit));
    });
  }

  [[nodiscard]] bool can_move(std::size_t emitter) const {
    const EmitterSource& source = document_.emitters[emitter];
    const auto& update = module_.emitters[emitter][Stream::Update].instructions;
    const Instruction& integrate = *std::ranges::find(update, Op::Integrate, &Instruction::op);
    return source.assigns(Op::Set, "position") ||
           !std::ranges::all_of(integrate.input("velocity"), [&](Value speed) {
             return ranges_.of(emitter, Stream::Update, speed).within(0, 0);
           });
  }

  [[nodiscard]] bool can_die(std::size_t emitter) const {
    const bool moves = can_move(emitter);
    return std::ranges::any_of(
        module_.emitters[emitter][Stream::Update].instructions, [&](const Instruction& op) {
          const auto range = [&](std::string_view name) {
            return ranges_.of(emitter, Stream::Update, op, name);
          };
          switch (op.op) {
            // A float age stops growing long before this.
            case Op::KillAge: return range("age").low < 1e7F;
            case Op::KillIf: return range("test").high > 0;
            case Op::KillFaint: return range("faint").low < range("below").high;
            case Op::KillDistance: return moves;
            case Op::Collide:
              return std::ranges::any_of(document_.emitters[emitter].in_stage(vm::Stage::Collide),
                                         [](const Node* each) { return each->has("kill"); });
            default: return false;
          }
        });
  }

  [[nodiscard]] const char* invisibility(std::size_t emitter) const {
    const char* cause = nullptr;
    for (const Instruction& op : module_.emitters[emitter][Stream::Draw].instructions) {
      if (op.info().stage != vm::Stage::Draw) continue;
      cause = invisibility(emitter, op);
      if (cause == nullptr) break;
    }
    return cause;
  }

  [[nodiscard]] const char* invisibility(std::size_t emitter, const Instruction& op) const {
    const auto none = [&](std::string_view name, std::size_t component) {
      return ranges_.of(emitter, Stream::Draw, op, name, component).high <= 0;
    };
    for (const Instruction& kill : module_.emitters[emitter][Stream::Update].instructions) {
      if (kill.op == Op::KillAge && ranges_.of(emitter, Stream::Update, kill, "age").high < 1e-6F) {
        return "its particles die as they are born";
      }
    }
    const bool has_width = vm::draws_strips(op.op) && op.op != Op::Ring;
    const bool is_sheet =
        op.op == Op::Ribbon && op.input("form")[0].index >= static_cast<int>(vm::RibbonForm::Sheet);
    if (!is_sheet && none(has_width ? "width" : "size", 0) &&
        (op.op != Op::Ring || none("innerRadius", 0)))
      return "its size is never above 0";
    const LookIr& look = module_.looks[op.input("look")[0].index];
    if (!look.program.pixel.empty()) return nullptr;
    const Blend blend = look.materials[0].blend;
    if ((blend == Blend::Alpha || blend == Blend::Additive) && none("color", 3)) {
      return "its opacity is never above 0";
    }
    const bool black = none("color", 0) && none("color", 1) && none("color", 2);
    return blend == Blend::Additive && black ? "it adds black" : nullptr;
  }

  const Document& document_;
  const Module& module_;
  Diagnostics& diagnostics_;
  Ranges ranges_;
  std::vector<bool> has_births_;
};

}  // namespace

void warn_of_traps(const Document& document, const Module& module, Diagnostics& diagnostics) {
  TrapFinder(document, module, diagnostics).run();
}

}  // namespace mote::compiler
