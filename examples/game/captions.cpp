#include "captions.hpp"

#include <array>
#include <cmath>

namespace game {

void Captions::listen(float dt, std::span<const mote::Event> events, const mote::Camera& listener) {
  constexpr float kSecondsShown = 1.5F;
  for (Caption& caption : shown_) caption.age += dt;
  std::erase_if(shown_, [](const Caption& caption) { return caption.age > kSecondsShown; });
  for (const mote::Event& event : events) {
    const glm::vec3 offset = event.position - listener.position;
    if (event.repeat || glm::length(offset) > event.value) continue;
    const float side = glm::dot(offset, listener.orientation[0]);
    const float ahead = -glm::dot(offset, listener.orientation[2]);
    std::string text(event.name);
    if (std::abs(side) > ahead / 2) text.insert(side < 0 ? 0 : text.size(), side < 0 ? "< " : " >");
    shown_.push_back({text, event.ago});
    ++heard_;
  }
}

std::vector<std::string> Captions::lines() const {
  std::vector<std::string> all;
  all.reserve(shown_.size());
  for (const Caption& caption : shown_) all.push_back(caption.text);
  return all;
}

int glyph_of(char letter) {
  // In octal, a digit is a row.
  constexpr std::array<int, 26> kLetters = {025755, 065656, 034443, 065556, 074647, 074644, 034553,
                                            055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                            025552, 065644, 025573, 065655, 034216, 072222, 055557,
                                            055552, 055775, 055255, 055222, 071247};
  if (letter >= 'a' && letter <= 'z') return kLetters[letter - 'a'];
  if (letter == '<') return 012421;
  return letter == '>' ? 042124 : 0;
}

}  // namespace game
