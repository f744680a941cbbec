// An Emit of an effect gives birth to an unseen particle for each firing. That works out what the
// fired file is to have, and every particle of the file is handed it in turn.
#pragma once

#include "compiler/src/lower/streams/emit.hpp"

namespace mote::compiler {

// These are for the init stream of any emitter: before its birthplace is found, and once it has its
// first fields.
void take_firing(EmitterLowering& emitter);
void number_within_firing(EmitterLowering& emitter);

// Ends the init stream of an emitter of firings.
void begin_firing(EmitterLowering& firings, const Family& family, const Birthplace& birthplace);

}  // namespace mote::compiler
