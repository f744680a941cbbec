// Makes up valid effects, for property tests. Call it inside a RapidCheck property.
#pragma once

#include <string>

namespace mote::test {

// Its Params are `gain`, from 0 to 2, and `aim`, a vec3 from −5 to 5.
std::string random_effect();

}  // namespace mote::test
