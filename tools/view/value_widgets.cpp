#include "tools/view/value_widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compiler/src/input/encoding.hpp"
#include "compiler/src/input/names.hpp"

namespace mote::tools::edit {
namespace {

using Form = Term::Form;

constexpr ImU32 kNumberInk = IM_COL32(130, 200, 255, 255);

void draw_frame_of_item() {
  const ImGuiCol color = ImGui::IsItemActive()    ? ImGuiCol_FrameBgActive
                         : ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered
                                                  : ImGuiCol_FrameBg;
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(color),
                                            ImGui::GetStyle().FrameRounding);
}

float text_width(std::string_view text) {
  return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

void write_centred(std::string_view words, ImU32 ink = ImGui::GetColorU32(ImGuiCol_Text)) {
  const float width = ImGui::GetItemRectSize().x;
  const float gap = std::max(std::floor((width - text_width(words)) / 2), 2.0F);
  write_in(to_glm(ImGui::GetItemRectMin()) + glm::vec2(gap, 0), width - gap, words, ink);
}

ImU32 ink_of(const glm::vec4& color) {
  return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1});
}

ImU32 legible_on(const glm::vec4& color) {
  return glm::dot(glm::min(glm::vec3(color), 1.0F), glm::vec3(0.3F, 0.6F, 0.1F)) > 0.5F
             ? IM_COL32_BLACK
             : IM_COL32_WHITE;
}

// A word, a sign or a literal of an expression, which is never broken across lines.
struct Run {
  Span span;
  std::optional<std::size_t> literal;
  glm::vec2 corner{0};
  float width = 0;
};

std::vector<Run> lay_out(std::string_view text, const Term& term, float room) {
  constexpr std::size_t kMostRuns = 400;
  const auto is_word = [](char byte) {
    return compiler::is_letter(byte) || compiler::is_digit(byte);
  };
  std::vector<Run> runs;
  glm::vec2 pen(0);
  std::size_t next = 0;
  for (std::size_t at = term.span.begin; at < term.span.end && runs.size() < kMostRuns;) {
    Run run = {{at, at + 1}};
    if (next < term.literals.size() && term.literals[next].span.begin == at) {
      run = {term.literals[next].span, next};
      ++next;
    } else {
      const std::size_t limit =
          next < term.literals.size() ? term.literals[next].span.begin : term.span.end;
      while (run.span.end < limit && (compiler::is_utf8_tail(text[run.span.end]) ||
                                      (is_word(text[at]) && is_word(text[run.span.end]))))
        ++run.span.end;
    }
    at = run.span.end;
    if (compiler::is_space(text[run.span.begin])) {
      if (!runs.empty() && runs.back().span.end == run.span.begin) pen.x += text_width(" ");
      continue;
    }
    run.width = text_width(run.span.of(text));
    if (pen.x > 0 && pen.x + run.width > room) pen = {0, pen.y + em() * 1.2F};
    run.corner = glm::floor(pen);
    pen.x += run.width;
    runs.push_back(run);
  }
  return runs;
}

}  // namespace

// For the last item. `peers` is the size of the numbers beside it.
std::optional<float> ValueWidgets::drag(float number, float peers, bool stops_at_zero,
                                        bool is_whole) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActivated()) {
    const double size = std::max(std::abs(number), peers);
    hold_.start.x = number;
    hold_.travel.x = 0;
    hold_.has_moved.x = false;
    hold_.pace = field_.info.unit == "°"
                     ? 0.5
                     : std::max(size != 0 ? size / 100 : 0.01, is_whole ? 0.1 : 0.0);
    return std::nullopt;
  }
  if (!ImGui::IsItemActive()) return std::nullopt;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  constexpr double kLayoutFont = 13;
  const double haste = io.KeyShift ? 0.1 : io.KeyCtrl ? 10 : 1;
  hold_.travel.x += io.MouseDelta.x * haste * kLayoutFont / em();
  hold_.has_moved.x |= ImGui::IsMouseDragging(ImGuiMouseButton_Left, em() / 4);
  if (!hold_.has_moved.x || io.MouseDelta.x == 0) return std::nullopt;
  const bool counts = is_whole && hold_.start.x == std::floor(hold_.start.x);
  const float result = rounded(hold_.start.x + hold_.travel.x * hold_.pace,
                               counts ? 1 : round_step(hold_.pace * std::min(haste, 1.0)));
  return stops_at_zero && hold_.start.x > 0 ? std::max(result, 0.0F) : result;
}

// With no `stripe` it is an amount, and one drag takes it no lower than 0.
std::optional<float> ValueWidgets::number(float shown, Span place, float width, ImU32 stripe,
                                          float peers, bool is_whole) {
  const bool is_released =
      ImGui::InvisibleButton("number", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
  draw_frame_of_item();
  const ImVec2 corner = ImGui::GetItemRectMin();
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner, {corner.x + std::floor(em() / 6), ImGui::GetItemRectMax().y}, stripe);
  write_centred(fmt::format("{}", shown),
                ImGui::GetColorU32(field_.is_written ? ImGuiCol_Text : ImGuiCol_TextDisabled));
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (is_released && !hold_.has_moved.x) touch.to_type = place;
  return drag(shown, peers, stripe == 0, is_whole);
}

void ValueWidgets::numbers(const Literal& literal, std::size_t count, float width) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  std::vector<float> shown;
  float peers = 0;
  for (std::size_t index = 0; index < count; ++index)
    peers = std::max(peers, std::abs(shown.emplace_back(literal.at(index))));
  for (std::size_t index = 0; index < count; ++index) {
    if (index != 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(index));
    const Span place = literal.places.size() == count ? literal.places[index] : literal.span;
    const float each = std::floor((width + gap) / static_cast<float>(count)) - gap;
    if (const std::optional<float> dragged = number(
            shown[index], place, each, count > 1 ? kAxisInks.at(index) : 0, peers, field_.is_whole);
        dragged && *dragged != shown[index]) {
      shown[index] = *dragged;
      touch.splices = value_.set_numbers(literal, shown);
    }
    ImGui::PopID();
  }
}

void ValueWidgets::open_picker(const Literal& literal) {
  const glm::vec4 color = literal.color();
  hold_.brightness = std::max({color.r, color.g, color.b, 1.0F});
  hold_.color = glm::clamp(glm::vec4(glm::vec3(color) / hold_.brightness, color.a), 0.0F, 1.0F);
  ImGui::OpenPopup("picker");
}

void ValueWidgets::picker(const Term& term, const Literal& literal) {
  if (!ImGui::IsPopupOpen("picker")) return;
  // Beside the panel, where it hides no part of a gradient.
  const float lowest = std::max(ImGui::GetIO().DisplaySize.y - 21 * em(), 0.0F);
  ImGui::SetNextWindowPos({std::max(ImGui::GetWindowPos().x - 18 * em(), 0.0F),
                           std::clamp(ImGui::GetItemRectMin().y - 4 * em(), 0.0F, lowest)},
                          ImGuiCond_Appearing);
  if (!ImGui::BeginPopup("picker")) return;
  // A value of any type must keep its width, and a range of `#` colours its one draw.
  const bool has_alpha = field_.width == 4 || literal.numbers.size() == 4 || value_.has_hex();
  const bool can_glow = term.form == Form::Plain || !literal.is_hex();
  ImGui::PushItemWidth(16 * em());
  bool changed = ImGui::ColorPicker4(
      "##color", &hold_.color.r,
      ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
          ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_DisplayRGB |
          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_Float |
          (has_alpha ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha));
  if (can_glow) {
    changed |= ImGui::SliderFloat("##brightness", &hold_.brightness, 1, 32, "brightness %.2f",
                                  ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  }
  ImGui::PopItemWidth();
  if (changed) {
    hold_.color = glm::clamp(hold_.color, 0.0F, 1.0F);
    touch.splices =
        value_.set_color(literal, {glm::vec3(hold_.color) * hold_.brightness, hold_.color.a});
  }
  ImGui::EndPopup();
}

void ValueWidgets::swatch(const Term& term, const Literal& literal, float width) {
  const glm::vec4 color = literal.color();
  if (ImGui::InvisibleButton("swatch", {std::max(width, 1.0F), ImGui::GetFrameHeight()}))
    open_picker(literal);
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(low, high, ink_of(color));
  const float bar = high.y - std::floor(em() / 6);  // shows the opacity
  list.AddRectFilled({low.x, bar}, high, IM_COL32_BLACK);
  list.AddRectFilled({low.x, bar}, {low.x + width * std::clamp(color.a, 0.0F, 1.0F), high.y},
                     IM_COL32_WHITE);
  write_centred(literal.span.of(value_.text()), legible_on(color));
  picker(term, literal);
}

bool ValueWidgets::is_color(const Term& term) const {
  return term.form != Form::Spread && (field_.kind == Field::Kind::Color ||
                                       std::ranges::any_of(term.literals, &Literal::is_hex));
}

void ValueWidgets::term(const Term& term, std::optional<Span> fault) {
  const bool has_hex = std::ranges::any_of(term.literals, &Literal::is_hex);
  if (term.form == Form::Expression || (has_hex && term.form == Form::Spread))
    return expression(term, fault);
  const std::size_t count = std::max(term.width(), field_.width);
  const char* sign = term.form == Form::Range ? ".." : "±";
  const float sign_width = std::floor(1.7F * em());
  const bool is_pair = term.form != Form::Plain;
  const bool stacks = is_pair && count > 1 && !is_color(term);
  const float width = !is_pair ? room()
                      : stacks ? room() - sign_width
                               : std::floor((room() - sign_width) / 2);
  ImGui::BeginGroup();
  for (std::size_t end = 0; end < term.literals.size(); ++end) {
    ImGui::PushID(static_cast<int>(end));
    if (end == 1 && !stacks) ImGui::SameLine(0, 0);
    if (end == 1 || stacks) {
      ImGui::Dummy({sign_width, ImGui::GetFrameHeight()});
      write_centred(end == 1 ? sign : "");
      ImGui::SameLine(0, 0);
    }
    is_color(term) ? swatch(term, term.literals[end], width)
                   : numbers(term.literals[end], count, width);
    ImGui::PopID();
  }
  ImGui::EndGroup();
}

// Its text, in which each number can be dragged and each colour picked.
void ValueWidgets::expression(const Term& term, std::optional<Span> fault) {
  const glm::vec2 padding = to_glm(ImGui::GetStyle().FramePadding);
  const float width = room();
  const std::vector<Run> runs = lay_out(value_.text(), term, width - 2 * padding.x);
  const bool is_released = ImGui::InvisibleButton(
      "text", {width, ImGui::GetFrameHeight() + (runs.empty() ? 0 : runs.back().corner.y)});
  draw_frame_of_item();
  const glm::vec2 origin = to_glm(ImGui::GetItemRectMin()) + padding;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::size_t hovered = term.literals.size();
  for (const Run& run : runs) {
    const glm::vec2 low = origin + run.corner;
    const glm::vec2 high = low + glm::vec2(run.width, em());
    ImU32 ink = ImGui::GetColorU32(field_.is_written ? ImGuiCol_Text : ImGuiCol_TextDisabled);
    if (run.literal) {
      const Literal& literal = term.literals[*run.literal];
      ink = literal.is_hex() ? legible_on(literal.color()) : kNumberInk;
      if (literal.is_hex())
        list.AddRectFilled(to_imgui(low), to_imgui(high), ink_of(literal.color()));
      if (ImGui::IsItemHovered() &&
          ImGui::IsMouseHoveringRect(to_imgui(low - padding), to_imgui(high + padding)))
        hovered = *run.literal;
    }
    write_in({low.x, low.y - padding.y}, width - padding.x - run.corner.x,
             run.span.of(value_.text()), ink);
    if (fault && run.span.end > fault->begin &&
        run.span.begin < std::max(fault->end, fault->begin + 1))
      list.AddRectFilled({low.x, high.y}, {high.x, high.y + std::floor(em() / 6)}, kErrorInk);
  }
  if (ImGui::IsItemActivated()) hold_.part = hovered;
  if (ImGui::IsItemHovered())
    ImGui::SetMouseCursor(hovered < term.literals.size() ? ImGuiMouseCursor_ResizeEW
                                                         : ImGuiMouseCursor_TextInput);
  if (hold_.part >= term.literals.size()) {
    if (is_released) touch.to_type = Span{term.span.end, term.span.end};
    return;
  }
  const Literal& held = term.literals[hold_.part];
  if (held.is_hex()) {
    if (is_released) open_picker(held);
    return picker(term, held);
  }
  if (is_released && !hold_.has_moved.x) touch.to_type = held.span;
  if (const std::optional<float> dragged = drag(held.numbers[0], 0, true, false)) {
    std::vector<float> changed = held.numbers;
    changed[0] = *dragged;
    touch.splices = value_.set_numbers(held, changed);
  }
}

}  // namespace mote::tools::edit
