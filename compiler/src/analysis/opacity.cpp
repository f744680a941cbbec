#include "compiler/src/analysis/opacity.hpp"

#include <fmt/format.h>

#include "compiler/src/analysis/moment.hpp"

namespace mote::compiler {
namespace {

// How a blend that does not fade by opacity can be faded.
struct OtherFade {
  std::string_view fault;
  std::string_view cure;
  std::optional<float> neutral;  // the colour that has no effect, in each channel
  bool only_at_end = false;      // a low opacity means something else to it, until death
  bool is_custom = false;        // so any change of colour may be its fade
};

bool reads_alpha(BlendFactor factor) {
  return factor == BlendFactor::SrcAlpha || factor == BlendFactor::OneMinusSrcAlpha ||
         factor == BlendFactor::SrcAlphaSaturate;
}

// Nothing if opacity fades it, or may.
std::optional<OtherFade> other_fade(const LookIr& look) {
  constexpr std::string_view kToBlack = "fade the colour to black with ColorAge instead";
  if (!look.program.pixel.empty()) return std::nullopt;
  const BlendFunction& function = look.settings.function;
  switch (look.materials[0].blend) {
    case Blend::Subtractive:
      return OtherFade{R"(blend="subtractive" ignores opacity)", kToBlack, 0};
    case Blend::Multiply:
      return OtherFade{R"(blend="multiply" ignores opacity)",
                       "fade the colour to white with ColorAge instead", 1};
    case Blend::Premultiplied:
      return OtherFade{R"(with blend="premultiplied", opacity 0 still adds the whole colour)",
                       "fade the colour to black along with it", 0, true};
    case Blend::Opaque:
      // A texture's soft edge is eaten away, which is a fade of a kind.
      if (look.images[0] != "builtin:square") return std::nullopt;
      return OtherFade{
          R"(blend="opaque" is whole down to opacity 0.5, and then gone)",
          R"(shrink it with SizeAge, use the erosion template, or write blend="alpha" depthWrite="true")"};
    case Blend::Custom:
      if (reads_alpha(function.source) || reads_alpha(function.destination)) return std::nullopt;
      return OtherFade{"this srcBlend and dstBlend ignore opacity",
                       "fade the colour with ColorAge instead, or use SRC_ALPHA",
                       function.destination == BlendFactor::Zero ? 1 : 0, false, true};
    default: return std::nullopt;
  }
}

class OpacityChecker {
 public:
  OpacityChecker(const EmitterSource& source, const Module& module, const Ranges& ranges,
                 std::size_t emitter, Diagnostics& diagnostics)
      : source_(source),
        module_(module),
        ranges_(ranges),
        emitter_(emitter),
        diagnostics_(diagnostics) {
    for (const Instruction& op : ir_[Stream::Draw].instructions) {
      if (op.info().stage == vm::Stage::Draw) drawers_.push_back(&op);
    }
  }

  // `work` is how many instructions may still be run, so that a huge file stays quick.
  void run(std::size_t& work) {
    if (drawers_.empty()) return;
    const bool may_exceed = ranges_.of(emitter_, Stream::Draw, color(3)).high > kMost;
    const std::optional<OtherFade> fade = fade_of_all();
    if ((!may_exceed && !fade) || !sample(work)) return;
    if (may_exceed) check_excess();
    if (fade) check_fade(*fade);
  }

 private:
  static constexpr float kMost = 1.01F;

  [[nodiscard]] Value color(std::size_t part) const { return drawers_[0]->input("color")[part]; }
  [[nodiscard]] Interval alpha(const Moment& moment) const {
    return moment.of(Stream::Draw, color(3));
  }

  // Nothing if anything goes by the opacity: another drawing op, a light, a shadow or a child.
  [[nodiscard]] std::optional<OtherFade> fade_of_all() const {
    bool is_inherited = false;
    for_each_emit(ir_, [&](Stream, const Instruction& emit) {
      for (const Value value : emit.input("inherited")) is_inherited |= !value.is_constant();
    });
    std::optional<OtherFade> fade;
    if (source_.has(Op::Light) || is_inherited) return fade;
    for (const Instruction* drawer : drawers_) {
      const LookIr& look = module_.looks[drawer->input("look")[0].index];
      fade = other_fade(look);
      if (!fade || (look.settings.casts_shadow && fade->neutral)) return std::nullopt;
    }
    return fade;
  }

  // From birth to death, and at the keys of its curves, where their peaks are.
  bool sample(std::size_t& work) {
    constexpr std::size_t kMostTimes = 24;
    std::set<float> times = {0, 0.125F, 0.25F, 0.375F, 0.5F, 0.625F, 0.75F, 0.875F, 1};
    std::size_t ops = module_.params.size();
    for (const Code& code : ir_.streams) {
      ops += code.instructions.size();
      for (const Instruction& op : code.instructions) {
        if (op.op != Op::Curve && op.op != Op::Gradient) continue;
        const vm::Curve curve = module_.curves[op.inputs[0].index].view();
        for (std::size_t key = 0; key < curve.key_count() && times.size() < kMostTimes; ++key)
          times.insert(std::clamp(curve.input(key), 0.0F, 1.0F));
        if (times.size() == kMostTimes) break;
      }
    }
    if (2 * times.size() * ops > work) return false;
    work -= 2 * times.size() * ops;
    for (const Moment::Draws draws : {Moment::Draws::Low, Moment::Draws::High}) {
      std::vector<Moment>& life = lives_.emplace_back();
      for (const float t : times) life.emplace_back(module_, ranges_, emitter_, t, draws);
    }
    return true;
  }

  // The last op for which `blames(own)` holds, where `own(moment)` is its own opacity. Or else the
  // last that sets the colour at all.
  template <class Blames>
  [[nodiscard]] const Node* culprit(Blames blames) const {
    const Node* last = nullptr;
    for (const Op op : {Op::Init, Op::Set}) {
      for (const Node* node : source_.ops(op)) last = source_.assigns(*node, "color") ? node : last;
    }
    const Instruction* blamed = nullptr;
    for (const Stream stream : {Stream::Init, Stream::Draw}) {
      for (const Instruction& op : ir_[stream].instructions) {
        if (op.op != Op::AlphaAge && op.op != Op::ColorAge && op.op != Op::InitColor) continue;
        const Value own = op.inputs[op.op == Op::AlphaAge ? 0 : 3];
        if (blames([&](const Moment& moment) { return moment.of(stream, own); })) blamed = &op;
      }
    }
    if (blamed == nullptr) return last;
    for (const Node* node : source_.ops(blamed->op)) {
      const Location place = blamed->location;
      if (node->location.file == place.file && node->location.offset == place.offset) return node;
    }
    return last;
  }

  void warn(const Node* node, const std::string& message) const {
    if (node == nullptr) return;
    const std::string_view name = node->has("value") ? "value" : node->op->attributes.begin()->name;
    diagnostics_.warning(node->used_at.value_or(node->text(name).location),
                         fmt::format("{}: {}", node->context(name), message));
  }

  void check_excess() const {
    const Moment* peak = &lives_[0][0];
    for (const std::vector<Moment>& life : lives_) {
      for (const Moment& moment : life)
        peak = alpha(moment).low > alpha(*peak).low ? &moment : peak;
    }
    if (!(alpha(*peak).low > kMost)) return;
    warn(
        culprit([&](auto own) { return own(*peak).low > 1; }),
        fmt::format("this takes the alpha up to {:.3g}, but above 1 it is drawn as 1; keep it from "
                    "0 to 1, and for more light raise only red, green and blue, as in 3 * "
                    "#ff8000.rgb",
                    alpha(*peak).low));
  }

  // Whether it certainly has a colour that shows.
  template <class ColorOf>
  static bool shows(const OtherFade& fade, ColorOf color_of) {
    constexpr float kFaint = 0.1F;
    bool any = !fade.neutral;
    for (std::size_t part = 0; part < 3 && !any; ++part) {
      const Interval range = color_of(part);
      any = range.low > *fade.neutral + kFaint || range.high < *fade.neutral - kFaint;
    }
    return any;
  }

  void check_fade(const OtherFade& fade) const {
    const std::string message =
        fmt::format("this does not fade it, since {}; {}", fade.fault, fade.cure);
    const auto always = [&](std::size_t part) {
      return ranges_.of(emitter_, Stream::Draw, color(part));
    };
    for (const Instruction& op : ir_[Stream::Update].instructions) {
      if (op.op == Op::AlphaRate && ranges_.of(emitter_, Stream::Update, op, "rate").high < 0 &&
          shows(fade, always))
        warn(source_.first(Op::AlphaRate), message);
    }
    for (const std::vector<Moment>& life : lives_) {
      const Moment* clearest = &life.back();
      const Moment* fullest = &life.back();
      for (const Moment& moment : life) {
        if (!fade.only_at_end && alpha(moment).high < alpha(*clearest).high) clearest = &moment;
        if (alpha(moment).low > alpha(*fullest).low) fullest = &moment;
      }
      const float left = fade.only_at_end ? 0.02F : 0.75F;
      if (!(alpha(*clearest).high < left * std::min(alpha(*fullest).low, 1.0F)) ||
          !shows(fade, [&](std::size_t part) { return clearest->of(Stream::Draw, color(part)); }))
        continue;
      const Node* node = culprit([&](auto own) { return own(*clearest).high < own(*fullest).low; });
      const auto changes = [&](std::size_t part) {
        return clearest->of(Stream::Draw, color(part)).low !=
               fullest->of(Stream::Draw, color(part)).low;
      };
      const bool may_fade = fade.is_custom && (changes(0) || changes(1) || changes(2));
      if (!may_fade || (node != nullptr && node->is(Op::AlphaAge))) warn(node, message);
    }
  }

  const EmitterSource& source_;
  const Module& module_;
  const Ranges& ranges_;
  std::size_t emitter_;
  const EmitterIr& ir_ = module_.emitters[emitter_];
  Diagnostics& diagnostics_;
  std::vector<const Instruction*> drawers_;
  std::vector<std::vector<Moment>> lives_;  // of two particles
};

}  // namespace

void warn_of_opacity(const Document& document, const Module& module, const Ranges& ranges,
                     Diagnostics& diagnostics) {
  std::size_t work = 200'000;
  for (std::size_t emitter = 0; emitter < module.emitters.size(); ++emitter)
    OpacityChecker(document.emitters[emitter], module, ranges, emitter, diagnostics).run(work);
}

}  // namespace mote::compiler
