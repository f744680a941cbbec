// The calls that look at a world and change nothing that can be observed.

#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "runtime/src/world_state.hpp"
#include "vm/src/float_mode.hpp"

namespace mote {
namespace {

const Effect* find(const WorldState* world, EffectId id) {
  return world != nullptr ? world->effects.find(id) : nullptr;
}

// Every step is one to one in both the state and the word, so changing one word changes the hash.
class StateHasher {
 public:
  void add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
  }
  void add(double value) { add(std::bit_cast<std::uint64_t>(value)); }
  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0x6D6F7465;
};

}  // namespace

void World::visit_particles(void* user, ParticleVisitor visit) {
  if (state_ == nullptr) return;
  const vm::IeeeMode mode;
  state_->for_each_live_emitter(
      [&](const Effect&, const Instance& instance, EmitterState& emitter) {
        auto forward = [&](const Particle& particle) {
          visit(user, instance.id, emitter.index, particle);
        };
        vm::DrawTarget target = {.observe =
                                     [](void* context, const Particle& particle) {
                                       (*static_cast<decltype(forward)*>(context))(particle);
                                     },
                                 .user = &forward};
        state_->draw(emitter, emitter.segment.pages.live, {}, target);
      });
}

std::uint64_t World::state_hash() {
  StateHasher hasher;
  for_each_particle([&](InstanceId, std::uint32_t emitter, const Particle& particle) {
    hasher.add(std::uint64_t{emitter});
    hasher.add(particle.age);
    for (const double coordinate : particle.position) hasher.add(coordinate);
    for (const float speed : particle.velocity) hasher.add(speed);
    hasher.add(particle.size);
    for (const float channel : particle.color) hasher.add(channel);
  });
  return hasher.value();
}

WorldStats World::stats() const {
  if (state_ == nullptr) return {};
  return {.particles = state_->effects.total_counts(),
          .instances = state_->instances.count(),
          .plays_refused = state_->plays_refused,
          .memory_used = state_->pools.bytes_in_use(),
          .memory_peak = state_->pools.peak_bytes()};
}

Error World::last_play_error() const {
  return state_ != nullptr ? state_->last_play_error : status_.error();
}

Isa World::isa() const { return state_ != nullptr ? state_->settings.isa : Isa::Best; }

Result<EffectInfo> World::effect_info(EffectId effect) const {
  const Effect* loaded = find(state_, effect);
  if (loaded == nullptr) return kStaleEffect;
  const vm::Program& program = loaded->program;
  return EffectInfo{.name = program.name,
                    .emitters = static_cast<std::uint32_t>(program.emitters.size()),
                    .params = static_cast<std::uint32_t>(program.params.size()),
                    .textures = static_cast<std::uint32_t>(program.looks.size()),
                    .duration = program.duration,
                    .loop = program.loop};
}

Result<EmitterInfo> World::emitter_info(EffectId effect, std::uint32_t index) const {
  const Effect* loaded = find(state_, effect);
  if (loaded == nullptr) return kStaleEffect;
  if (index >= loaded->program.emitters.size()) {
    return Error{ErrorCode::InvalidArgument, "the effect has no emitter of that index"};
  }
  const vm::Emitter& emitter = loaded->program.emitters[index];
  const std::span<const DrawPlan> drawings = loaded->plans[index].drawings;
  return EmitterInfo{.name = emitter.name,
                     .texture = drawings.empty() ? "" : drawings[0].look->texture,
                     .particle_bytes = 4 * emitter.channel_count(),
                     .counts = loaded->counts[index]};
}

Result<std::string_view> World::texture_name(EffectId effect, std::uint32_t index) const {
  const Effect* loaded = find(state_, effect);
  if (loaded == nullptr) return kStaleEffect;
  if (index >= loaded->program.looks.size()) {
    return Error{ErrorCode::InvalidArgument, "the effect has no texture of that index"};
  }
  return loaded->program.looks[index].texture;
}

Result<ParamInfo> World::param_info(EffectId effect, std::uint32_t index) const {
  const Effect* loaded = find(state_, effect);
  if (loaded == nullptr) return kStaleEffect;
  if (index >= loaded->program.params.size()) {
    return Error{ErrorCode::InvalidArgument, "the effect has no Param of that index"};
  }
  const vm::Param& param = loaded->program.params[index];
  return ParamInfo{.name = param.name,
                   .width = param.width,
                   .value = glm::make_vec4(param.value.data()),
                   .min = glm::make_vec4(param.min.data()),
                   .max = glm::make_vec4(param.max.data())};
}

}  // namespace mote
