#include "tools/view/panels.hpp"

#include <imgui.h>
#include <algorithm>

namespace mote::tools {
namespace {

constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav;

void begin_panel(const char* name, ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr, kFixed);
}

void step_by(Desk& desk, Player& player, int steps) {
  desk.paused = true;
  player.seek(player.time() + steps * Player::kStep);
}

void show_side(Desk& desk, Player& player) {
  const auto section = [](const char* name) {
    return ImGui::CollapsingHeader(name, ImGuiTreeNodeFlags_DefaultOpen);
  };
  if (section("Params")) show_params(desk, player);
  if (section("Emitters")) show_emitters(player);
  if (section("Game")) show_game(desk, player);
  if (section("View")) show_view(desk, player);
  if (section("Cost")) show_cost(desk, player);
}

void show_timeline(Desk& desk, Player& player) {
  const float unit = ImGui::GetFontSize();
  if (ImGui::Button("|<")) player.seek(0);
  ImGui::SameLine();
  if (ImGui::Button("<")) step_by(desk, player, -1);
  ImGui::SameLine();
  desk.paused ^= ImGui::Button(desk.paused ? "Play###play" : "Pause###play", {4 * unit, 0});
  ImGui::SameLine();
  if (ImGui::Button(">")) step_by(desk, player, 1);
  ImGui::SameLine();

  // The slider's end stays where it is while it is held.
  if (!desk.scrubbed_length) desk.scrubbed_length = player.length();
  auto time = static_cast<float>(player.time());
  ImGui::SetNextItemWidth(-7 * unit);
  if (ImGui::SliderFloat("##time", &time, 0, static_cast<float>(*desk.scrubbed_length), "%.2f s",
                         ImGuiSliderFlags_NoRoundToFormat))
    player.seek(time);
  if (!ImGui::IsItemActive()) desk.scrubbed_length.reset();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  ImGui::SliderFloat("##speed", &desk.speed, 0.05F, 4, "speed %.2f",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
}

void show_problems(const std::vector<Diagnostic>& problems, ImVec2 corner, ImVec2 room) {
  if (problems.empty()) return;
  const bool broken = std::ranges::count(problems, Severity::Error, &Diagnostic::severity) != 0;
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSizeConstraints({room.x, 0}, {room.x, room.y / 3});
  ImGui::PushStyleColor(ImGuiCol_WindowBg,
                        broken ? ImVec4(0.5F, 0.05F, 0.05F, 1) : ImVec4(0.3F, 0.22F, 0.03F, 1));
  // Taking the focus would end the drag or the typing that caused the problem.
  ImGui::Begin("problems", nullptr,
               kFixed | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_HorizontalScrollbar);
  for (const Diagnostic& problem : problems) {
    // The source line must not wrap, or the caret would miss it.
    const std::string text = format_diagnostic(problem);
    const std::size_t source = text.find('\n') + 1;
    ImGui::TextWrapped("%s", text.substr(0, source - 1).c_str());
    if (source != text.size()) ImGui::TextUnformatted(&text[source]);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

void take_mouse(Orbit& orbit, float view_height) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse) return;
  const glm::dvec2 drag = glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) / double{view_height};
  const auto held = [](ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
  };
  if (held(ImGuiMouseButton_Left)) io.KeyShift ? orbit.pan(drag) : orbit.turn(drag);
  if (held(ImGuiMouseButton_Right) || held(ImGuiMouseButton_Middle)) orbit.pan(drag);
  orbit.zoom(io.MouseWheel);
}

// Typed characters suit any keyboard layout, and none is lost in a slow frame.
void take_keys(Desk& desk, Player& player) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput) return;
  for (const ImWchar typed : io.InputQueueCharacters) {
    const int key = typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed;
    switch (key) {
      case ' ': desk.paused = !desk.paused; break;
      case ',': step_by(desk, player, -1); break;
      case '.': step_by(desk, player, 1); break;
      case 'r': player.seek(0); break;
      default: take_view_key(desk, player, key); break;
    }
  }
}

}  // namespace

Viewport show_panels(Desk& desk, Player& player) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 whole = io.DisplaySize;
  const float side = 22 * ImGui::GetFontSize();
  const float foot = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  const ImVec2 view = {std::max(whole.x - side - desk.editor_width, 1.0F),
                       std::max(whole.y - foot, 1.0F)};

  take_keys(desk, player);
  desk.picture_corner = {side, 0};
  desk.picture_size = {view.x, view.y};
  if (!desk.pointer_is_taken) take_mouse(desk.orbit, view.y);
  begin_panel("side", {0, 0}, {side, whole.y});
  show_side(desk, player);
  ImGui::End();
  begin_panel("timeline", {side, view.y}, {view.x, foot});
  show_timeline(desk, player);
  ImGui::End();
  show_problems(desk.problems, {side, 0}, view);

  const glm::vec2 scale = {io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y};
  return {glm::vec2(side, foot) * scale, glm::max(glm::vec2(view.x, view.y) * scale, 1.0F)};
}

}  // namespace mote::tools
