// Edits an XML file at random, beside a plain tree that is edited in the same way.
#pragma once

#include <cstdint>
#include <string>

namespace mote::test {

// Gives the bytes afterwards. Throws std::logic_error if an edit has done other than it says, or
// has touched anything else, and lets a Refusal through.
std::string edit_at_random(const std::string& bytes, std::uint32_t seed, int edits);

}  // namespace mote::test
