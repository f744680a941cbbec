#include "tools/common/starters.hpp"

#include <fmt/format.h>

#include <array>

#include "tools/common/failure.hpp"
#include "tools/common/quoting.hpp"

namespace mote::tools {
namespace {

constexpr std::string_view kBasic = R"xml(
  <Emitter name="motes">
    <!-- Births: so many a second, anywhere in a shape. -->
    <Spawn rate="120"/>
    <InitSphere radius="0.1"/>
    <!-- Values at birth. "a .. b" gives each particle its own. -->
    <InitVelocity speed="2.5 .. 4" direction="0 1 0" spread="20"/>
    <InitSize size="0.08 .. 0.2"/>
    <KillAge age="0.8 .. 1.2"/>
    <!-- Each step. A curve runs from 0, at birth, to 1, at death. -->
    <ForceField force="0 -5 0"/>
    <ColorAge color="0: #ffffff; 0.4: #50b0ff; 1: #6020ff00"/>
    <!-- How it is drawn. -->
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
)xml";

constexpr std::string_view kFire = R"xml(
  <!-- The game can set a Param for each instance. -->
  <Param name="heat" value="1" min="0" max="2"/>

  <Emitter name="flames">
    <Spawn rate="20 * heat"/>
    <InitDisc radius="0.12"/>
    <InitSize size="0.3 .. 0.5"/>
    <!-- Above 1 it glows, in an HDR game. -->
    <InitColor color="1.6 1.35 1 1"/>
    <InitRotation rotation="0 +- 10"/>
    <!-- Hot gas rises. -->
    <ForceField force="0 1.5 0"/>
    <!-- Fading in and out hides each birth and death. -->
    <AlphaAge alpha="0: 0; 0.2: 1; 0.7: 1; 1: 0"/>
    <KillAge age="0.5 .. 0.8"/>
    <!-- A looping flipbook, twice as tall as wide, that stands on the particle. -->
    <Billboard texture="builtin:flame" fps="30" randomStart="true" crossFade="true"
               aspect="0.5" pivot="0 -0.4"/>
  </Emitter>
)xml";

constexpr std::string_view kSmoke = R"xml(
  <!-- The game can set a Param for each instance. -->
  <Param name="wind" value="0.5 0 0"/>

  <Emitter name="smoke">
    <Spawn rate="18"/>
    <InitDisc radius="0.1"/>
    <InitVelocity speed="1 .. 1.5" spread="10"/>
    <InitSize size="0.6 .. 0.9"/>
    <InitColor color="#d0ccc8"/>
    <InitRotation rotation="0 +- 60" spin="0 +- 20"/>
    <!-- Drag brings it to the speed of the air, and turbulence curls it. -->
    <Drag amount="1" wind="wind + vec3(0, 0.6, 0)"/>
    <Turbulence magnitude="0.5" frequency="0.8"/>
    <!-- It thins as it swells. -->
    <SizeAge size="0: 0.4; 1: 2.2"/>
    <AlphaAge alpha="0: 0; 0.05: 0.6; 1: 0"/>
    <KillAge age="3 .. 4"/>
    <!-- Smoke takes the scene's light, and softens where it meets a wall. -->
    <Billboard texture="builtin:cloud" crossFade="true" lit="true" shadow="true" softness="0.3"/>
  </Emitter>
)xml";

constexpr std::string_view kSparks = R"xml(
  <Emitter name="sparks">
    <Spawn rate="200"/>
    <InitSphere center="0 0.5 0" radius="0.02"/>
    <InitVelocity speed="1.5 .. 4" direction="0 1 0" spread="45"/>
    <InitSize size="0.015 .. 0.03"/>
    <ForceField force="0 -9.8 0"/>
    <!-- The instance's own floor. CollideWorld hits the game's geometry. -->
    <CollidePlane radius="size" bounce="0.4"/>
    <!-- Red, green, blue and opacity. Above 1 it glows, in an HDR game. -->
    <ColorAge color="0: 8 4 1 1; 0.6: 4 1 0.2 1; 1: 1 0.2 0 0"/>
    <KillAge age="0.6 .. 1.4"/>
    <!-- Stretched over the distance that it covers in this many seconds. -->
    <Streak stretch="0.04" blend="additive"/>
  </Emitter>
)xml";

constexpr std::string_view kExplosion = R"xml(
  <!-- With only bursts, the instance ends by itself when its last particle dies. -->
  <Emitter name="fireball">
    <Burst count="24"/>
    <InitSphere radius="0.2"/>
    <!-- Fast, with heavy drag: it leaps out, and then hangs. -->
    <InitVelocity speed="2 .. 8"/>
    <Drag amount="6" wind="0 0.8 0"/>
    <InitSize size="1 .. 1.8"/>
    <InitRotation rotation="0 .. 360"/>
    <SizeAge size="0: 0.3; 0.15: 1; 1: 1.3"/>
    <ColorAge color="0: 4 2.5 2 1; 0.4: 1 1 1 1; 1: 1 1 1 0"/>
    <KillAge age="1 .. 1.6"/>
    <!-- A flipbook that cools from fire to soot over each particle's life. -->
    <Billboard texture="builtin:fireball" crossFade="true"/>
  </Emitter>

  <Emitter name="sparks">
    <Burst count="60"/>
    <InitVelocity speed="4 .. 10" spread="180"/>
    <InitSize size="0.04"/>
    <Drag amount="3"/>
    <ColorAge color="0: 8 4 1 1; 1: 1 0.2 0 0"/>
    <KillAge age="0.4 .. 1.1"/>
    <Streak blend="additive"/>
  </Emitter>
)xml";

constexpr std::string_view kBeam = R"xml(
  <!-- The game keeps this on the foe, with World::set_point. -->
  <Param name="target" value="4 0 0"/>

  <!-- Each particle is one whole bolt. -->
  <Emitter name="bolt">
    <Spawn rate="8"/>
    <InitColor color="0.5 0.7 3 1"/>
    <AlphaAge alpha="0: 1; 1: 0.2"/>
    <KillAge age="0.25"/>
    <!-- Its joints stray by up to `jitter` metres, anew `jitterRate` times a second. -->
    <Beam to="target" width="0.12" segments="36" jitter="0.4" jitterRate="15" forks="3"
          texture="builtin:spark" blend="additive"/>
    <Light intensity="0.5" radius="5"/>
  </Emitter>
)xml";

constexpr std::string_view kTrail = R"xml(
  <Emitter name="comets">
    <Spawn rate="4"/>
    <InitVelocity speed="4 .. 5" spread="35"/>
    <InitSize size="0.25"/>
    <InitColor color="#40ffc0 .. #4080ff"/>
    <ForceField force="0 -6 0"/>
    <AlphaAge alpha="0.7: 1; 1: 0"/>
    <KillAge age="1.3"/>
    <!-- Each one gives birth in the other emitter as it flies. -->
    <Emit on="alive" emitter="glitter" rate="60"/>
    <!-- An emitter can be drawn in several ways at once. -->
    <Billboard texture="builtin:spark" blend="additive"/>
    <Trail duration="0.5" width="0.08" segments="12" blend="additive"/>
  </Emitter>

  <Emitter name="glitter">
    <InitVelocity velocity="0 +- 0.25"/>
    <InitColor color="parent.color"/>
    <SizeAge size="0: 1; 1: 0"/>
    <KillAge age="0.4 .. 0.9"/>
    <Billboard texture="builtin:spark" blend="additive"/>
  </Emitter>
)xml";

}  // namespace

std::span<const Starter> starters() {
  static constexpr auto kStarters = std::to_array<Starter>({
      {"basic", "A spray of glowing motes, with each part of an emitter explained", kBasic},
      {"fire", "Flames from a built-in flipbook", kFire},
      {"smoke", "A lit plume in the wind", kSmoke},
      {"sparks", "Streaks that bounce on the floor", kSparks},
      {"explosion", "A burst that ends by itself", kExplosion},
      {"beam", "Lightning to a point that the game sets", kBeam},
      {"trail", "Comets that leave trails and children", kTrail},
  });
  return kStarters;
}

std::string starter_text(const Starter& starter, std::string_view effect_name) {
  const std::optional<std::string> name = xml_attribute(effect_name);
  if (!name) throw BadUsage("NAME must be UTF-8 text with no control characters");
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- {}. Units are metres, seconds and degrees. -->
<Effect name="{}"
        xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="{}">{}</Effect>
)",
                     starter.summary, *name, kSchemaFile, starter.body);
}

}  // namespace mote::tools
