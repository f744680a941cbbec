// The parts of a ParticleEmitterData datablock, as ops.
#pragma once

#include <span>

#include "importers/torque/particle.hpp"

namespace mote::importer::torque {

// From one birth to the next, on average.
double period_ms(Fields& fields);

// Spawn or Burst.
void add_births(Fields& fields, Element& emitter);

// The direction, as `heading`, and the place and speed along it. `inherit` is an attribute's text.
void add_launch(Fields& fields, double scale, const std::string& inherit, Element& emitter);

// The emitter's own, or else that of the first particle to have one.
Texture choose_texture(Fields& fields, Textures& textures, std::span<const ParticleKind> kinds);

// The drawing op, without its region.
Element drawing_op(Fields& fields, double scale, const ParticleKind& first, const Texture& texture);

void fade_ribbon_ends(Fields& fields, Element& emitter);

// Whether it draws one strip through its particles, which overrides the ways to turn a quad.
bool is_ribbon(Fields& fields);

// Whether its quads lie along a direction.
bool is_oriented(Fields& fields);

// Whether its quads lie along the direction that they were launched in.
bool lies_along_heading(Fields& fields);

}  // namespace mote::importer::torque
