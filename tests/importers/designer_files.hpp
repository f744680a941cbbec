// Particle Designer files, made of a few fields.
#pragma once

#include <fmt/format.h>

#include <map>

#include "tests/importers/importing.hpp"

namespace mote::test::designer_tests {

using Fields = std::map<std::string, std::string>;

inline Fields with_defaults(Fields fields) {
  fields.insert({{"maxParticles", "101"},
                 {"particleLifespan", "2"},
                 {"duration", "-1"},
                 {"startParticleSize", "10"},
                 {"blendFuncSource", "770"},
                 {"blendFuncDestination", "1"}});
  return fields;
}

inline std::string plist_text(const Fields& fields) {
  std::string text = "<?xml version=\"1.0\"?>\n<!DOCTYPE plist>\n<plist version=\"1.0\"><dict>\n";
  for (const auto& [key, value] : with_defaults(fields))
    text += fmt::format("<key>{}</key><real>{}</real>\n", key, value);
  return text + "</dict></plist> stray <text";
}

// In zlib's wrapper, and with no padding.
inline std::string embedded(const std::string& bytes) {
  const std::string zipped = deflated(bytes);
  const std::size_t size = zipped.size();
  std::vector<std::uint8_t> packed(zipped.begin(), zipped.end());
  packed.push_back(0);
  std::string text;
  for (std::size_t bit = 0; bit < 8 * size; bit += 6) {
    const int pair = packed[bit / 8] << 8 | packed[bit / 8 + 1];
    text +=
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) &
                                                                           63];
  }
  return text;
}

}  // namespace mote::test::designer_tests
