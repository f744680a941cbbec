#include "compiler/src/analysis/unreached_keys.hpp"

#include <fmt/format.h>

#include <cmath>

namespace mote::compiler {
namespace {

// What a curve is read by, which runs from 0 to `end`. Only clocks count: any other input may well
// be meant to use a part of a palette, and a plain `age` a part of a curve in seconds.
struct CurveClock {
  enum class Kind : std::uint8_t { Other, Fraction, Time, ScaledAge };
  Kind kind = Kind::Other;
  float end = kInfinity;
};

using SourcePlace = std::pair<std::filesystem::path, std::uint32_t>;

SourcePlace source_place(Location location) {
  return {location.file != nullptr ? location.file->path : "", location.offset};
}

float longest_age(const Module& module, const Ranges& ranges, std::size_t emitter) {
  float longest = kInfinity;
  for (const Instruction& op : module.emitters[emitter][Stream::Update].instructions) {
    if (op.op == Op::KillAge)
      longest = std::min(longest, ranges.of(emitter, Stream::Update, op, "age").high);
  }
  return longest;
}

class KeyChecker {
 public:
  KeyChecker(const Module& module, const Ranges& ranges) : module_(module), ranges_(ranges) {
    for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter) {
      life_ = longest_age(module, ranges, emitter);
      age_ = module.emitters[emitter].channel("age");
      for (const Stream stream : vm::kStreams) note_readers(emitter, stream);
    }
  }

  // A key of a named curve or a template may be reached by any of its uses.
  void report(Diagnostics& diagnostics) const {
    std::map<SourcePlace, std::pair<const WrittenCurve*, CurveClock>> widest;
    for (const WrittenCurve& curve : module_.written_curves) {
      if (curve.keys.empty()) continue;
      const CurveClock clock = clock_of(curve);
      auto& known =
          widest.try_emplace(source_place(curve.keys[0].location), &curve, clock).first->second;
      if (clock.end > known.second.end) known.second = clock;
    }
    for (const auto& [place, use] : widest) {
      const auto& [curve, clock] = use;
      const auto key = std::ranges::find_if(curve->keys, [end = clock.end](const auto& each) {
        return each.input < 0 || each.input > 1.0001F * end;
      });
      if (key != curve->keys.end() && std::isfinite(clock.end))
        diagnostics.warning(key->location, message(key->input, clock));
    }
  }

 private:
  using Kind = CurveClock::Kind;

  void note_readers(std::size_t emitter, Stream stream) {
    for (const Instruction& op : module_.emitters[emitter][stream].instructions) {
      if (op.op != Op::Curve && op.op != Op::Gradient) continue;
      const CurveClock clock = clock_of(emitter, stream, op.inputs[1]);
      CurveClock& known =
          readers_.try_emplace({op.location.file, op.location.offset, op.inputs[0].index}, clock)
              .first->second;
      if (clock.end > known.end) known = clock;
    }
  }

  [[nodiscard]] CurveClock clock_of(std::size_t emitter, Stream stream, Value input) const {
    if (input == step_value(vm::StepValue::Time) || input == input_value(vm::Input::Time)) {
      if (module_.loop || stream == Stream::Tick) return {Kind::Time, module_.duration};
    }
    if (!input.is_temp()) return {};
    const Code& code = module_.emitters[emitter][stream];
    const Instruction& source = code.instructions[code.producer(input)];
    if (source.op == Op::LifeFraction) return {Kind::Fraction, 1};
    const auto is_new_age = [&](const Store& store) {
      return store.slot == age_ && store.value == source.inputs[0];
    };
    if (source.op != Op::Mul ||
        (source.inputs[0] != age_ && std::ranges::none_of(code.stores, is_new_age)))
      return {};
    const Interval factor = ranges_.of(emitter, stream, source.inputs[1]);
    return factor.low > 0 ? CurveClock{Kind::ScaledAge, life_ * factor.high} : CurveClock();
  }

  [[nodiscard]] CurveClock clock_of(const WrittenCurve& curve) const {
    std::optional<CurveClock> widest;
    for (const std::uint32_t table : curve.tables) {
      const auto found = readers_.find({curve.op.file, curve.op.offset, table});
      if (found == readers_.end()) return {};  // as in a pixel program
      if (!widest || found->second.end > widest->end) widest = found->second;
    }
    return widest.value_or(CurveClock());
  }

  static std::string message(float key, const CurveClock& clock) {
    const std::string start =
        fmt::format("this curve's key at {:g} is never reached: its input is ", key);
    if (clock.kind == Kind::Fraction) {
      return start +
             "'t', which runs from 0 at birth to 1 at death; keep the keys within that, or for "
             "seconds, call a named Curve on 'age'";
    }
    if (clock.kind == Kind::Time) {
      return start + fmt::format(
                         "'time', which here runs from 0 to the duration, {:g} s; move the key, or "
                         "lengthen the effect",
                         clock.end);
    }
    return start + fmt::format(
                       "a multiple of 'age', which runs from 0 to {:g} at most; move the key, or "
                       "lengthen the KillAge",
                       clock.end);
  }

  const Module& module_;
  const Ranges& ranges_;
  float life_ = kInfinity;  // these two are of the emitter that is being read
  std::optional<Value> age_;
  // By the place of the op, and the table.
  std::map<std::tuple<const SourceFile*, std::uint32_t, std::uint32_t>, CurveClock> readers_;
};

}  // namespace

void warn_of_unreached_keys(const Module& module, const Ranges& ranges, Diagnostics& diagnostics) {
  KeyChecker(module, ranges).report(diagnostics);
}

}  // namespace mote::compiler
