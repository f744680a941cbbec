// The calls that change a world: they check their arguments and hand on.

#include "mote/world.hpp"

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "runtime/src/frame/builder.hpp"
#include "runtime/src/step.hpp"
#include "vm/src/bytecode.hpp"
#include "vm/src/float_mode.hpp"
#include "vm/src/random.hpp"

namespace mote {
namespace {

constexpr Error kStaleInstance = {ErrorCode::StaleHandle, "the instance has ended"};
constexpr Error kBadPosition = {ErrorCode::InvalidArgument, "the position is not finite"};

WorldSettings resolved(WorldSettings settings) {
  if (settings.isa == Isa::Best) settings.isa = best_isa();
  if (settings.birth_log_bytes == 0) {
    settings.birth_log_bytes = static_cast<std::size_t>(
        std::clamp<std::uint64_t>(settings.memory_limit / 4, 256 << 10, 1 << 30));
  }
  settings.birth_log_bytes = std::min<std::size_t>(settings.birth_log_bytes, 0xFFFFFFFF);
  return settings;
}

bool is_finite(const glm::dvec3& point) {
  return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

std::uint32_t fold_key(std::uint32_t key, std::uint64_t number) {
  return vm::derive_key(vm::derive_key(key, static_cast<std::uint32_t>(number >> 32)),
                        static_cast<std::uint32_t>(number));
}

Instance* find(const WorldState* world, InstanceId id) {
  return world != nullptr ? world->instances.find(id) : nullptr;
}

void destroy(WorldState* world) {
  if (world == nullptr) return;
  const Allocator allocator = world->settings.allocator;
  world->~WorldState();
  vm::release(allocator, world, sizeof(WorldState));
}

}  // namespace

WorldState::WorldState(const WorldSettings& wanted)
    : settings(resolved(wanted)),
      pools(settings.memory_limit, settings.grow_on_demand, settings.allocator),
      log_storage(settings.allocator),
      log(log_storage.reserve<std::uint64_t>(settings.birth_log_bytes / 8)),
      interpreter(settings.isa, settings.allocator, &log),
      effects(settings.allocator),
      instances(pools, settings.allocator) {}

World::World(const WorldSettings& settings) {
  if (!isa_available(settings.isa)) {
    status_ = Error{ErrorCode::Unsupported, "this machine cannot run that instruction set"};
    return;
  }
  if ((settings.allocator.allocate == nullptr) != (settings.allocator.release == nullptr)) {
    status_ = Error{ErrorCode::InvalidArgument, "an allocator needs both of its functions"};
    return;
  }
  void* block = vm::allocate(settings.allocator, sizeof(WorldState));
  if (block != nullptr) state_ = new (block) WorldState(settings);
  if (state_ == nullptr || !state_->pools.ready() || state_->log_storage.failed() ||
      !state_->instances.ready()) {
    destroy(std::exchange(state_, nullptr));
    status_ = Error{ErrorCode::OutOfMemory, "the allocator refused the world's memory"};
  }
}

World::World(World&& other) noexcept
    : state_(std::exchange(other.state_, nullptr)),
      status_(std::exchange(other.status_, Error{ErrorCode::StaleHandle, "the world was moved"})) {}

World& World::operator=(World&& other) noexcept {
  std::swap(state_, other.state_);
  std::swap(status_, other.status_);
  return *this;
}

World::~World() { destroy(state_); }

Result<EffectId> World::load(std::span<const std::byte> bytes) {
  if (state_ == nullptr) return status_.error();
  const vm::IeeeMode mode;
  Result<vm::Program> program = vm::load_program(bytes, state_->settings.allocator);
  if (!program) return program.error();
  if (!state_->interpreter.fit(*program)) {
    return Error{ErrorCode::OutOfMemory, "the allocator refused the effect's scratch memory"};
  }
  return state_->effects.add(std::move(*program));
}

Status World::unload(EffectId effect) {
  Effect* loaded = state_ != nullptr ? state_->effects.find(effect) : nullptr;
  if (loaded == nullptr) return kStaleEffect;
  Instances& instances = state_->instances;
  for (Instance* next = instances.first(); next != nullptr;) {
    Instance& instance = *std::exchange(next, instances.next(*next));
    if (instance.effect == effect.index) instances.destroy(instance, *loaded);
  }
  state_->effects.remove(effect);
  return {};
}

InstanceId World::play(EffectId effect, const PlayOptions& options) {
  if (state_ == nullptr) return {};
  const auto refuse = [&](Error error) {
    state_->last_play_error = error;
    ++state_->plays_refused;
    return InstanceId{};
  };
  const Effect* loaded = state_->effects.find(effect);
  if (loaded == nullptr) return refuse(kStaleEffect);
  if (!is_finite(options.position)) return refuse(kBadPosition);
  const std::uint32_t key = options.seed
                                ? fold_key(1, *options.seed)
                                : fold_key(fold_key(0, state_->settings.seed), state_->plays);
  ++state_->plays;
  const Instance* instance = state_->instances.create(*loaded, effect.index, key, options.position);
  if (instance == nullptr) {
    return refuse({ErrorCode::OutOfMemory, "no room for another instance; raise the memory limit"});
  }
  return instance->id;
}

Status World::stop(InstanceId instance) {
  Instance* playing = find(state_, instance);
  if (playing == nullptr) return kStaleInstance;
  playing->stopped = true;
  return {};
}

Status World::kill(InstanceId instance) {
  Instance* playing = find(state_, instance);
  if (playing == nullptr) return kStaleInstance;
  state_->instances.destroy(*playing, state_->effects.at(playing->effect));
  return {};
}

bool World::alive(InstanceId instance) const { return find(state_, instance) != nullptr; }

Status World::move(InstanceId instance, const glm::dvec3& position) {
  Instance* playing = find(state_, instance);
  if (playing == nullptr) return kStaleInstance;
  if (!is_finite(position)) return kBadPosition;
  playing->destination = position;
  return {};
}

Status World::set(InstanceId instance, std::string_view name, std::span<const float> value) {
  Instance* playing = find(state_, instance);
  if (playing == nullptr) return kStaleInstance;
  const std::span<const vm::Param> params = state_->effects.at(playing->effect).program.params;
  const auto param = std::ranges::find(params, name, &vm::Param::name);
  if (param == params.end()) return Error{ErrorCode::UnknownName, "the effect has no such Param"};
  if (value.size() != param->width && value.size() != 1) {
    return Error{ErrorCode::InvalidArgument, "the value has the wrong number of components"};
  }
  if (!std::ranges::all_of(value, [](float part) { return std::isfinite(part); })) {
    return Error{ErrorCode::InvalidArgument, "the value is not finite"};
  }
  const vm::IeeeMode mode;
  for (std::uint32_t i = 0; i < param->width; ++i) {
    float part = value[value.size() == 1 ? 0 : i];
    if (param->boolean) part = part != 0 ? 1 : 0;
    playing->next_params()[param->first + i] = std::clamp(part, param->min[i], param->max[i]);
  }
  playing->params_changed = true;
  return {};
}

Status World::set_views(std::span<const Camera> views) {
  if (state_ == nullptr) return status_;
  if (views.size() > kMaxViews) return Error{ErrorCode::InvalidArgument, "too many views"};
  std::ranges::copy(views, state_->views.begin());
  state_->view_count = views.size();
  return {};
}

Status World::update(double dt) {
  if (state_ == nullptr) return status_;
  const vm::IeeeMode mode;
  if (!(dt >= 0 && dt <= 3600)) {
    return Error{ErrorCode::InvalidArgument, "dt must be from 0 to 3,600 seconds"};
  }
  step_world(*state_, dt);
  return {};
}

const FrameReport& World::build(const Camera& camera, const FrameMemory& memory, Frame& frame,
                                const BuildOptions& options) {
  const vm::IeeeMode mode;
  FrameWriter writer(frame, camera, memory);
  if (state_ != nullptr) build_frame(*state_, writer, options);
  return frame.report();
}

}  // namespace mote
