// What the fuzzers do with whatever a parser accepts. Each aborts where a promise is broken.
#pragma once

#include <span>

#include "mote/world.hpp"

namespace mote::test {

void require(bool holds, const char* promise);

// Updates it, builds frames, and saves and restores it.
void exercise_world(World& world);

// Does nothing if the verifier refuses it, and returns false. The bytes also choose the kind of
// world.
bool exercise_effect(std::span<const std::byte> bytecode);

}  // namespace mote::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
