#pragma once

#include <string>

namespace mote::test {

// An effect whose one emitter has these attributes.
inline std::string emitter_with(const std::string& attributes, const std::string& ops,
                                const std::string& declarations = "") {
  return "<Effect>" + declarations + "<Emitter name='e' " + attributes + ">" + ops +
         "</Emitter></Effect>";
}

}  // namespace mote::test
