#include "compiler/src/lower/draw/flipbook.hpp"

#include <fmt/format.h>

#include <numeric>

#include "compiler/src/ir/pools.hpp"
#include "compiler/src/syntax/lists.hpp"

namespace mote::compiler {
namespace {

constexpr std::array<std::string_view, 3> kTimings = {"fps", "frameTime", "frame"};

class Flipbook {
 public:
  Flipbook(ParticleEnvironment& environment, const Style& style, std::uint32_t tiles)
      : environment_(environment),
        builder_(environment.builder),
        style_(style),
        timing_(std::ranges::any_of(kTimings,
                                    [&](std::string_view name) { return style.variant.has(name); })
                    ? style.variant
                    : style.drawer) {
    const Node& listed = style.source("frames");
    frames_.resize(listed.has("frames") ? 1 : tiles);
    std::iota(frames_.begin(), frames_.end(), 0.0F);
    if (!listed.has("frames")) return;
    environment.effect.diagnostics.attempt(listed.context("frames"), [&] {
      const std::vector<std::uint32_t> numbers =
          parse_frames(environment.effect.spend(listed.text("frames")));
      frames_.clear();
      for (const std::uint32_t number : numbers)
        frames_.push_back(static_cast<float>(number % tiles));
    });
  }

  Values lower() {
    environment_.effect.frames.spend(frames_.size(), timing_.location);
    std::vector<std::string_view> timings;
    std::ranges::copy_if(kTimings, std::back_inserter(timings),
                         [&](std::string_view name) { return timing_.has(name); });
    if (timings.size() > 1) {
      environment_.effect.diagnostics.error(
          timing_.text(timings[1]).location,
          fmt::format("{}: give this or {}, not both", timing_.context(timings[1]), timings[0]));
    }
    const bool random_start = flag("randomStart");
    const bool fades = flag("crossFade");
    Value place = constant(0);
    environment_.effect.diagnostics.attempt(
        timing_.context(timings.empty() ? "frames" : timings[0]),
        [&] { place = find_place(random_start); });
    if (frames_.size() == 1) return {constant(frames_[0]), constant(frames_[0]), constant(0)};

    const bool loops = random_start || !timings.empty();
    const Value whole = builder_(Op::Floor, place);
    const Value tile = tile_at(whole, loops);
    if (!fades) return {tile, tile, constant(0)};
    return {tile, tile_at(builder_(Op::Add, whole, constant(1)), loops),
            builder_(Op::Sub, place, whole)};
  }

 private:
  bool flag(std::string_view name) {
    return constant_attribute(environment_.effect, style_.source(name), name) == 1.0F;
  }

  [[nodiscard]] Value count() const { return constant(static_cast<float>(frames_.size())); }

  // An age is a float sum, which may be a hair short of the moment that a frame begins.
  Value age() {
    return builder_(Op::Mul, environment_.state.fields.at(ParticleField::Age)[0],
                    constant(1 / vm::kFullLife));
  }

  Value random_below(Value limit) {
    return builder_(Op::Random, constant(0), limit,
                    environment_.state.fields.at(ParticleField::Key)[0],
                    environment_.effect.salt(style_.drawer.identity + ".randomStart"));
  }

  // In frames from the start of the list.
  Value find_place(bool random_start) {
    builder_.location = style_.drawer.location;
    if (timing_.has("frameTime")) return by_frame_times(timing_.text("frameTime"), random_start);
    Value place = constant(0);
    if (timing_.has("frame")) {
      place = attribute_operands(environment_, timing_, "frame")[0];
    } else if (timing_.has("fps")) {
      place = builder_(Op::Mul, {age(), attribute_operands(environment_, timing_, "fps")[0]});
    } else if (frames_.size() > 1) {
      if (!environment_.emitter.has_life) {
        throw SourceError(timing_.location,
                          "they play over the life, which needs a KillAge; add one, or give fps");
      }
      const Value t = environment_.builtin("t", timing_.location).parts[0];
      place = builder_(Op::Mul, t, constant(count().number() / vm::kFullLife));
    }
    return random_start ? builder_(Op::Add, place, builder_(Op::Floor, random_below(count())))
                        : place;
  }

  Value by_frame_times(const Text& text, bool random_start) {
    const std::vector<float> times = parse_numbers(environment_.effect.spend(text));
    if (times.size() != 1 && times.size() != frames_.size()) {
      throw SourceError(text.location,
                        fmt::format("give one time, or one for each of the {} frames, not {}",
                                    frames_.size(), times.size()));
    }
    if (times.size() >= vm::kMaxCurveKeys) {
      throw SourceError(text.location, fmt::format("at most {} frames can have times of their own",
                                                   vm::kMaxCurveKeys - 1));
    }
    CurveIr place_at_time = {.keys = {0, 0}};
    float period = 0;
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
      if (!(times[frame] >= 1e-6F && times[frame] <= 1e6F))
        throw SourceError(text.location, "each time must be from 0.000001 to 1,000,000");
      const auto frames_so_far = static_cast<float>(times.size() == 1 ? frames_.size() : frame + 1);
      period = times.size() == 1 ? times[0] * frames_so_far : period + times[frame];
      place_at_time.keys.insert(place_at_time.keys.end(), {period, frames_so_far});
    }
    const Value clock =
        random_start ? builder_(Op::Add, {age(), random_below(constant(period))}) : age();
    return builder_(Op::Curve, {immediate(add_curve(builder_.module(), place_at_time)),
                                builder_(Op::Mod, clock, constant(period))});
  }

  Value tile_at(Value whole, bool loops) {
    const Value index = loops ? builder_(Op::Mod, whole, count())
                              : builder_(Op::Min, whole, constant(count().number() - 1));
    const auto jumps = [](float frame, float next) { return next != frame + 1; };
    if (std::ranges::adjacent_find(frames_, jumps) == frames_.end()) {
      return frames_[0] == 0 ? index : builder_(Op::Add, index, constant(frames_[0]));
    }
    return builder_(Op::Lookup, immediate(add_table(builder_.module(), frames_)), index);
  }

  ParticleEnvironment& environment_;
  Builder& builder_;
  const Style& style_;
  std::vector<float> frames_;  // tiles
  const Node& timing_;         // a variant that gives any of kTimings takes none from the op
};

}  // namespace

Values lower_flipbook(ParticleEnvironment& environment, const Style& style, std::uint32_t tiles) {
  return Flipbook(environment, style, tiles).lower();
}

}  // namespace mote::compiler
