#include "tools/render/picture.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compiler/src/input/names.hpp"
#include "tools/common/failure.hpp"
#include "tools/common/files.hpp"
#include "tools/common/values.hpp"
#include "tools/gl/preview_fog.hpp"
#include "tools/pictures/animation.hpp"
#include "tools/pictures/montage.hpp"
#include "tools/play/scene.hpp"
#include "tools/render/offscreen_renderer.hpp"
#include "tools/render/storyboard.hpp"

namespace mote::tools {
namespace {

Viewpoint parse_viewpoint(const PictureOptions& options, glm::vec2 size) {
  if (!(options.fov > 0 && options.fov < 180))
    throw BadUsage("--fov must be between 0 and 180 degrees");
  const Viewpoint viewpoint = {parse_point("--eye", options.eye),
                               parse_point("--look", options.look),
                               {.fov = options.fov, .aspect = size.x / size.y}};
  if (viewpoint.eye && viewpoint.eye == viewpoint.look)
    throw BadUsage("--eye and --look must differ");
  return viewpoint;
}

PhotoSettings parse_photo_settings(const PictureOptions& options, const Format& format) {
  const std::optional<glm::dvec3> sun_from = parse_point("--sun-from", options.sun_from);
  if (sun_from && !(glm::length(*sun_from) > 0)) throw BadUsage("--sun-from must not be 0,0,0");
  PhotoSettings settings = {
      .size = format.size * options.supersample,
      .ambient = parse_color("--ambient", options.ambient),
      .sun = parse_color("--sun", options.sun),
      .sun_from = sun_from,
      .ground = options.ground ? std::optional(options.ground_level) : std::nullopt,
      .ground_color = parse_color("--ground-color", options.ground_color),
      .scene_color = parse_color("--scene-color", options.scene_color)};
  if (options.background.empty()) {
    if (format.layout != Layout::Flipbook) settings.background = glm::vec3(0);
  } else if (!compiler::same_name(options.background, "transparent")) {
    settings.background = parse_color("--background", options.background);
  } else if (format.layout == Layout::Gif) {
    throw BadUsage(
        "a GIF cannot be partly transparent; make a .webp, or give a --background colour");
  }
  check_exposure(options.exposure);
  settings.fog = parse_fog(options.fog, settings.background.value_or(Fog().color));
  if (!(options.bloom >= 0 && options.bloom <= 10)) throw BadUsage("--bloom must be from 0 to 10");
  if (!std::isfinite(options.ground_level))
    throw BadUsage("--ground-level must be a finite number");
  if (options.hdr) {
    settings.hdr = {options.exposure, options.bloom};
  } else {
    settings.exposure = options.exposure;
  }
  if (options.show_scene) settings.scene = read_scene(options.simulation.scene);
  return settings;
}

void require_encoder(Layout layout) {
  if (layout == Layout::Webp && !kHasWebp)
    throw BadInput("this mote was built without WebP; install libwebp-dev, and build it again");
}

// The effect from its beginning. It gives the same particles each time, so it can be played once to
// place the camera and again to be drawn.
class Take {
 public:
  Take(const PictureOptions& options, const Viewpoint& viewpoint)
      : options_(options), viewpoint_(viewpoint) {
    restart(options.simulation.fps);
  }

  void restart(double fps) {
    SimulationOptions settings = options_.simulation;
    settings.fps = fps;
    simulation_.emplace(settings, 1,
                        simulation_ ? std::optional(simulation_->compilation()) : std::nullopt);
    steps_ = 0;
    if (options_.ground)
      required(world().add_collider({.transform = {.position = {0, options_.ground_level, 0}}}));
    if (viewpoint_.eye) world().set_views(std::array{frame_particles(world(), viewpoint_)});
  }

  // `after_each` is told how many steps have been taken.
  template <class AfterEach>
  void run_to(std::uint64_t step, AfterEach after_each) {
    while (steps_ < step) {
      simulation_->step();
      after_each(++steps_);
    }
  }

  Simulation& simulation() { return *simulation_; }
  World& world() { return simulation_->world(); }
  [[nodiscard]] TextureFiles textures() const { return simulation_->textures(); }

 private:
  const PictureOptions& options_;
  Viewpoint viewpoint_;
  std::optional<Simulation> simulation_;
  std::uint64_t steps_ = 0;
};

// When the effect finishes, or if it goes on, a few seconds after the start and the last cue.
double natural_end(Take& take, const PictureOptions& options, Progress& progress) {
  constexpr double kLongestWait = 10;
  constexpr double kEndlessLength = 3;
  const double start = options.start.value_or(0);
  const double fps = options.simulation.fps;
  if (!(start >= 0 && start * fps <= 1e9))
    throw BadUsage("--start must be 0 or more, and at most 1,000,000,000 updates");
  const double last_cue = take.simulation().director().last_cue();
  if (last_cue * fps > 1e9)
    throw BadUsage("the last cue is over 1,000,000,000 updates away; give a --time");
  const auto last = static_cast<std::uint64_t>(std::ceil((last_cue + kLongestWait) * fps));
  for (std::uint64_t step = 1; step <= last; ++step) {
    take.run_to(step,
                [&](std::uint64_t done) { progress.report("finding the end, step", done, last); });
    if (take.world().stats().instances == 0) return static_cast<double>(step) / fps;
  }
  return std::max(start, last_cue) + kEndlessLength;
}

void load_textures(const TextureFiles& files, OffscreenRenderer& offscreen) {
  TextureReader reader;
  for (const auto& [name, path] : files) {
    try {
      offscreen.add_texture(name, reader.read(path));
    } catch (const BadInput& fault) {
      fmt::print(stderr, "{}: warning: {}; drawing a placeholder\n", path.string(), fault.what());
    }
  }
}

void warn_of_losses(const World& world, const SimulationOptions& options) {
  const ParticleCounts counts = world.stats().particles;
  const std::uint64_t lost =
      counts.lost_to(DropCause::Memory) + counts.lost_to(DropCause::BirthLog);
  if (lost != 0) {
    fmt::print(stderr, "{}: warning: {} births found no room; raise --memory\n", options.file,
               lost);
  }
  if (counts.non_finite != 0) {
    fmt::print(stderr, "{}: warning: {} particles turned NaN or infinite, and so died\n",
               options.file, counts.non_finite);
  }
}

// The loop starts as what would have followed its end, and fades to its own first frames.
void close_loop(std::vector<Image>& shots, const Storyboard& board) {
  for (int frame = 0; frame < board.overlap; ++frame) {
    shots[frame] =
        cross_fade(shots[board.frames + frame], shots[frame],
                   static_cast<float>(frame + 1) / static_cast<float>(board.overlap + 1));
  }
  shots.resize(board.frames);
}

void save(std::vector<Image>& frames, const PictureOptions& options, const Format& format,
          const Storyboard& board, Progress& progress) {
  const Animation animation = {frames, board.frame_seconds()};
  std::string encoded;
  if (format.layout == Layout::Gif) encoded = encode_gif(animation, progress);
  if constexpr (kHasWebp) {
    if (format.layout == Layout::Webp)
      encoded = encode_webp(animation, options.quality.value_or(80), progress);
  }
  for (int frame = 0; frame < board.frames; ++frame) {
    if (format.layout == Layout::Flipbook) bleed_colors(frames[frame]);
    if (format.layout != Layout::Sheet) continue;
    add_caption(frames[frame], fmt::format("{:.{}f} s", board.time_of(frame),
                                           board.frame_seconds() < 0.05 ? 3 : 2));
    add_border(frames[frame]);
  }
  progress.wipe();
  write_file(options.output, [&](std::ostream& out) {
    if (format.is_animation()) {
      out << encoded;
    } else {
      write_png(arrange(frames, format.grid), out);
    }
  });
}

}  // namespace

void render_picture(const PictureOptions& options) {
  const Format format = choose_format(options);
  const Viewpoint viewpoint = parse_viewpoint(options, format.size);
  PhotoSettings settings = parse_photo_settings(options, format);
  require_encoder(format.layout);

  Take take(options, viewpoint);
  Progress progress(options.progress);
  const bool is_still = format.layout == Layout::Still;
  const double end = is_still || options.time_given ? options.simulation.time
                                                    : natural_end(take, options, progress);
  const Storyboard board = plan_storyboard(options, format, end);

  // One camera serves all the frames, so it is placed before any is drawn.
  if (!is_still) take.restart(board.fps);
  Framing framing(viewpoint);
  const std::uint64_t steps = board.step_of(board.shots() - 1);
  for (int shot = 0; shot < board.shots(); ++shot) {
    take.run_to(board.step_of(shot),
                [&](std::uint64_t done) { progress.report("simulating step", done, steps); });
    framing.add(take.world());
  }
  progress.wipe();
  take.simulation().warn_of_refusals();
  warn_of_losses(take.world(), options.simulation);
  if (framing.empty()) {
    fmt::print(stderr, "{}: warning: there is nothing to draw {} --time {:g}\n",
               options.simulation.file, is_still ? "at" : "up to", end);
  }

  if (!is_still) take.restart(board.fps);
  OffscreenRenderer offscreen(std::move(settings));
  load_textures(take.textures(), offscreen);
  std::vector<Image> shots;
  for (int shot = 0; shot < board.shots(); ++shot) {
    const auto report = [&](std::uint64_t) {
      progress.report("drawing frame", shot, board.shots());
    };
    take.run_to(board.step_of(shot), report);
    shots.push_back(shrink(offscreen.shoot(take.world(), framing), options.supersample));
    progress.report("drawing frame", shot + 1, board.shots());
  }
  close_loop(shots, board);
  save(shots, options, format, board, progress);
}

}  // namespace mote::tools
