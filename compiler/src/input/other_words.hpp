// Mote's words for those of Unity, Unreal, Godot, Effekseer, HLSL and GLSL.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mote::compiler {

enum class WordKind : std::uint8_t { Element, Attribute, Keyword, Function, Name };

// A row has Mote's word, an example, or both.
struct OtherWords {
  WordKind kind;
  std::string_view others;  // between spaces; letter case and underscores do not count
  std::string_view own;     // it is offered only where it can stand
  std::string_view example = {};
};

// In order of preference.
std::span<const OtherWords> other_words();

// The end of a message about an unknown word: what Mote has for it, or else the nearest of the
// candidates, which are the words that could stand there. If there is neither, it lists them for an
// attribute or a keyword, and is empty for the rest.
std::string suggestion(WordKind kind, std::string_view word,
                       const std::vector<std::string_view>& candidates);

}  // namespace mote::compiler
