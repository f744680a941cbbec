// What the parts of the editor share, and the few things that they all draw.
#pragma once

#include <imgui.h>
#include <array>
#include <functional>
#include <glm/vec2.hpp>

#include "tools/edit/additions.hpp"

namespace mote::tools::edit {

struct Bench {
  explicit Bench(Workspace& edited) : workspace(edited) {}

  Workspace& workspace;
  Address selected;  // an emitter, a Play, a template or a root, which the inspector shows
  Address focused;   // the element that has the gizmo
  bool scrolls_to_focus = false;
  std::string notice;  // why the last edit or save failed
  // Run once all has been drawn, since drawing holds references into the text. It may throw
  // Refusal.
  std::function<void()> pending;

  // Whether it has a line in the list of emitters.
  [[nodiscard]] bool is_listed(const Address& address) const {
    const Element* element = workspace.find(address);
    return element != nullptr &&
           (address.path.empty() ||
            (address.path.size() == 1 &&
             (element->is("Emitter") || element->is("Play") || element->is("Template"))));
  }
  // Selects what shows it.
  void go_to(const Address& address) {
    const Address top = address.path.empty() ? address : Address{address.file, {address.path[0]}};
    selected = is_listed(top) ? top : Address{address.file};
    focused = address;
    scrolls_to_focus = true;
  }
};

inline constexpr ImU32 kErrorInk = IM_COL32(255, 110, 100, 255);
inline constexpr ImU32 kWarningInk = IM_COL32(255, 190, 70, 255);
inline constexpr ImU32 kChosenInk = IM_COL32(255, 220, 90, 255);
// Of X, Y and Z, and a fourth component.
inline constexpr std::array<ImU32, 4> kAxisInks = {
    IM_COL32(240, 80, 80, 255), IM_COL32(110, 210, 80, 255), IM_COL32(80, 140, 255, 255),
    IM_COL32(200, 200, 200, 255)};

inline ImVec2 to_imgui(glm::vec2 point) { return {point.x, point.y}; }
inline glm::vec2 to_glm(ImVec2 point) { return {point.x, point.y}; }
inline ImU32 faded(ImU32 ink, unsigned alpha) {
  return (ink & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}
// The height of the font, which grows with the display's scale.
inline float em() { return ImGui::GetFontSize(); }

// A user's text is never handed to ImGui as a label or a format, where `##` and `%` have meanings.
inline void say(std::string_view words, ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text)) {
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  ImGui::TextWrapped("%s", std::string(words).c_str());
  ImGui::PopStyleColor();
}

// Inside a box as high as a control, and cut off at its end.
inline void write_in(glm::vec2 corner, float width, std::string_view words,
                     ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text)) {
  const ImVec4 clip = {corner.x, corner.y, corner.x + width, corner.y + ImGui::GetFrameHeight()};
  const std::string text(words);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0,
                                      {corner.x, corner.y + ImGui::GetStyle().FramePadding.y}, ink,
                                      text.c_str(), nullptr, 0, &clip);
}

// A line of a menu.
inline bool offer(std::string_view words, bool is_chosen = false) {
  ImGui::PushID(words.data(), words.data() + words.size());
  const float left = ImGui::GetCursorPosX();
  const bool picked = ImGui::Selectable("##line", is_chosen);
  ImGui::SameLine(left);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopID();
  return picked;
}

inline void show_hint(std::string_view words) {
  if (words.empty()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * em());
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

// A tooltip for the last item.
inline void hint(std::string_view words) {
  if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) show_hint(words);
}

}  // namespace mote::tools::edit
