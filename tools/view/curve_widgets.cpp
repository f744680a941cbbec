// The plot of a curve, and the bar of a gradient.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "tools/view/value_widgets.hpp"

namespace mote::tools::edit {
namespace {

bool is_known(const Key& key) { return key.value.form != Term::Form::Expression; }

// One component through the keys that are numbers, as the VM interpolates it.
class Trace {
 public:
  template <class Component>
  Trace(const std::vector<Key>& keys, vm::Interpolation interpolation, Component component) {
    for (const Key& key : keys) {
      if (is_known(key)) keys_.insert(keys_.end(), {key.at(), component(key.value)});
    }
    if (keys_.empty()) keys_ = {0, 0.5F};
    curve_ = {interpolation, 1, keys_};
    table_.resize(curve_.table_floats());
    vm::prepare_curve(curve_, table_);
  }
  Trace(const Trace&) = delete;
  Trace& operator=(const Trace&) = delete;

  [[nodiscard]] float at(float input) const {
    std::size_t key = 0;
    while (key + 1 < curve_.key_count() && curve_.input(key + 1) <= input) ++key;
    const float past = std::max(input - curve_.input(key), 0.0F);
    float sum = 0;
    for (std::size_t row = curve_.terms(); row > 0; --row)
      sum = sum * past + table_[row * vm::pad_row(curve_.key_count()) + key];
    return sum;
  }

 private:
  std::vector<float> keys_;
  std::vector<float> table_;
  vm::Curve curve_;
};

// From 0 to 1 at least, and from the lowest value to a little over the highest.
std::pair<glm::vec2, glm::vec2> extent_of(const std::vector<Key>& keys, std::size_t width) {
  glm::vec2 low(std::min(keys.front().at(), 0.0F), 0);
  glm::vec2 high(std::max(keys.back().at(), 1.0F), 0);
  for (const Key& key : keys) {
    for (std::size_t component = 0; component < width && is_known(key); ++component) {
      const auto [first, last] = key.value.bounds(component);
      low.y = std::min({low.y, first, last});
      high.y = std::max({high.y, first, last});
    }
  }
  if (high.y == low.y) high.y = 1;
  constexpr float kWidest = 1e30F;
  return {glm::max(low, -kWidest),
          glm::min(glm::vec2(high.x, high.y + (high.y - low.y) / 5), kWidest)};
}

void choose_key(std::size_t key) {
  ImGui::GetStateStorage()->SetInt(ImGui::GetID("key"), static_cast<int>(key));
}

float input_step(float span) { return static_cast<float>(round_step(span / 100)); }

}  // namespace

std::size_t ValueWidgets::chosen_key(const Value& value) {
  return std::min<std::size_t>(ImGui::GetStateStorage()->GetInt(ImGui::GetID("key")),
                               value.keys().size() - 1);
}

void ValueWidgets::grab_key(std::size_t key) {
  choose_key(key);
  hold_.part = key;
  hold_.has_moved = glm::bvec2(false);
}

// Sideways. Each way wakes by itself, so that a key can be raised and stay at its input.
Splices ValueWidgets::drag_key(float width, float span) {
  const float travel = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0).x;
  hold_.has_moved.x |= std::abs(travel) > em() / 3;
  if (!hold_.has_moved.x) return {};
  const float input = rounded(hold_.start.x + travel / width * span, input_step(span));
  return value_.move_key(hold_.part, std::clamp(input, hold_.low.x, hold_.high.x));
}

void ValueWidgets::plot(vm::Interpolation interpolation) {
  const std::vector<Key>& keys = value_.keys();
  std::size_t width = 1;
  for (const Key& key : keys) width = std::max(width, key.value.width());
  ImGui::InvisibleButton("plot", {room(), 6 * em()});
  glm::vec2 low;
  glm::vec2 high;
  std::tie(low, high) = extent_of(keys, width);
  if (ImGui::IsItemActivated()) std::tie(hold_.low, hold_.high) = std::pair(low, high);
  if (ImGui::IsItemActive()) std::tie(low, high) = std::pair(hold_.low, hold_.high);
  const float inset = std::floor(em() / 2);
  const glm::vec2 corner = {ImGui::GetItemRectMin().x + inset, ImGui::GetItemRectMax().y - inset};
  const glm::vec2 size =
      glm::max(to_glm(ImGui::GetItemRectSize()) - 2 * inset, 1.0F) * glm::vec2(1, -1);
  const auto on_screen = [&](glm::vec2 point) {
    return corner + glm::clamp((point - low) / (high - low), 0.0F, 1.0F) * size;
  };
  const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos);
  const float pointed_input =
      std::clamp(low.x + (pointer.x - corner.x) / size.x * (high.x - low.x), low.x, high.x);

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), IM_COL32(14, 14, 16, 255),
                     ImGui::GetStyle().FrameRounding);
  const auto level = static_cast<float>(round_step(std::max(high.y, -low.y)));
  for (const float mark : {0.0F, high.y >= level ? level : -level}) {
    const glm::vec2 start = on_screen({low.x, mark});
    list.AddLine(to_imgui(start), to_imgui(on_screen({high.x, mark})), IM_COL32(60, 60, 66, 255));
    if (mark != 0)
      list.AddText(to_imgui(start + glm::vec2(inset, 0)), IM_COL32(110, 110, 118, 255),
                   fmt::format("{:g}", mark).c_str());
  }
  std::optional<glm::vec2> on_line;
  std::size_t line_component = 0;
  for (std::size_t component = 0; component < width; ++component) {
    for (const bool upper : {false, true}) {
      const Trace trace(keys, interpolation, [&](const Term& term) {
        return upper ? term.bounds(component).second : term.bounds(component).first;
      });
      constexpr int kPieces = 128;
      for (int piece = 0; piece <= kPieces; ++piece) {
        const float input = std::lerp(low.x, high.x, static_cast<float>(piece) / kPieces);
        list.PathLineTo(to_imgui(on_screen({input, trace.at(input)})));
      }
      list.PathStroke(width == 1 ? IM_COL32(130, 200, 255, 255) : kAxisInks.at(component), 0,
                      em() / 9);
      const glm::vec2 point = {pointed_input, trace.at(pointed_input)};
      if (std::abs(on_screen(point).y - pointer.y) > inset) continue;
      on_line = point;
      line_component = component;
    }
  }

  std::optional<Hold> nearest;
  float least = 0.7F * em();
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const Term& term = keys[key].value;
    const ImU32 ink = key == chosen_key(value_) ? kChosenInk : IM_COL32_WHITE;
    for (std::size_t end = 0; end < (term.form == Term::Form::Range ? 2 : 1); ++end) {
      for (std::size_t component = 0; component < std::max<std::size_t>(term.width(), 1);
           ++component) {
        const glm::vec2 point = {keys[key].at(), is_known(keys[key])
                                                     ? term.literals[end].at(component)
                                                     : (low.y + high.y) / 2};
        is_known(keys[key]) ? list.AddCircleFilled(to_imgui(on_screen(point)), em() / 3.5F, ink)
                            : list.AddCircle(to_imgui(on_screen(point)), em() / 3.5F, ink);
        if (glm::distance(on_screen(point), pointer) >= least) continue;
        least = glm::distance(on_screen(point), pointer);
        nearest = Hold{key, end, component, point};
      }
    }
  }
  const bool can_add = !nearest && on_line && keys.size() < vm::kMaxCurveKeys;
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive() && (nearest || can_add))
    list.AddCircle(to_imgui(on_screen(nearest ? glm::vec2(nearest->start) : *on_line)), em() / 2.5F,
                   kChosenInk);

  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && nearest)
    touch.splices = value_.remove_key(nearest->part);
  if (ImGui::IsItemActivated()) {
    if (can_add) {
      const float input = rounded(on_line->x, input_step(high.x - low.x));
      touch.splices = value_.add_key(input);
      nearest = Hold{value_.key_after(input), 0, line_component, {input, on_line->y}};
    }
    hold_.part = vm::kMaxCurveKeys;
    if (!nearest) return;
    grab_key(nearest->part);
    std::tie(hold_.end, hold_.component, hold_.start) =
        std::tie(nearest->end, nearest->component, nearest->start);
  } else if (ImGui::IsItemActive() && hold_.part < keys.size()) {
    touch.splices = drag_key(size.x, high.x - low.x);
    const float rise = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0).y;
    hold_.has_moved.y |= std::abs(rise) > em() / 4;
    const Term& term = keys[hold_.part].value;
    if (!hold_.has_moved.y || !is_known(keys[hold_.part]) || hold_.end >= term.literals.size())
      return;
    float height = rounded(hold_.start.y + rise / size.y * (high.y - low.y),
                           round_step((high.y - low.y) / 50));
    if (low.y == 0) height = std::max(height, 0.0F);
    if (field_.name == "alpha" && hold_.start.y <= 1) height = std::min(height, 1.0F);
    const Literal& literal = term.literals[hold_.end];
    std::vector<float> changed = literal.numbers;
    changed[std::min(hold_.component, changed.size() - 1)] = height;
    for (Splice& splice : value_.set_numbers(literal, changed))
      touch.splices.push_back(std::move(splice));
  }
}

void ValueWidgets::gradient(vm::Interpolation interpolation) {
  const std::vector<Key>& keys = value_.keys();
  const float bar = 2 * em();
  ImGui::InvisibleButton("gradient", {room(), bar + std::floor(1.2F * em())});
  glm::vec2 low;
  glm::vec2 high;
  std::tie(low, high) = extent_of(keys, 0);
  if (ImGui::IsItemActivated()) std::tie(hold_.low, hold_.high) = std::pair(low, high);
  if (ImGui::IsItemActive()) std::tie(low, high) = std::pair(hold_.low, hold_.high);
  const float inset = std::floor(em() / 2);
  const glm::vec2 corner = to_glm(ImGui::GetItemRectMin()) + glm::vec2(inset, 0);
  const float width = std::max(ImGui::GetItemRectSize().x - 2 * inset, 1.0F);
  const auto input_at = [&](float across) {
    return std::lerp(low.x, high.x, std::clamp(across / width, 0.0F, 1.0F));
  };

  // The top half leaves out the opacity, and the bottom one is over checks.
  const auto channel = [&](std::size_t index) {
    return Trace(keys, interpolation, [&](const Term& term) { return term.middle(index); });
  };
  const std::array<Trace, 4> traces = {channel(0), channel(1), channel(2), channel(3)};
  const auto color_at = [&](float input) {
    return ImGui::ColorConvertFloat4ToU32(
        {traces[0].at(input), traces[1].at(input), traces[2].at(input), traces[3].at(input)});
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float slice = std::max(std::floor(em() / 6), 1.0F);
  for (int piece = 0; static_cast<float>(piece) * slice < width; ++piece) {
    const float across = static_cast<float>(piece) * slice;
    const auto fill = [&](float top, float bottom, ImU32 ink) {
      list.AddRectFilled(to_imgui(corner + glm::vec2(across, top * bar)),
                         to_imgui(corner + glm::vec2(across + slice, bottom * bar)), ink);
    };
    const ImU32 color = color_at(input_at(across));
    fill(0.5F, 1, IM_COL32(60, 60, 60, 255));
    piece / 3 % 2 == 0 ? fill(0.5F, 0.75F, IM_COL32(110, 110, 110, 255))
                       : fill(0.75F, 1, IM_COL32(110, 110, 110, 255));
    fill(0, 0.5F, faded(color, 255));
    fill(0.5F, 1, color);
  }

  const glm::vec2 pointer = to_glm(ImGui::GetIO().MousePos) - corner;
  std::optional<std::size_t> nearest;
  float least = 0.6F * em();
  for (std::size_t key = 0; key < keys.size(); ++key) {
    const float across = std::round((keys[key].at() - low.x) / (high.x - low.x) * width);
    const glm::vec2 tip = corner + glm::vec2(across, bar);
    const ImU32 ink = key == chosen_key(value_) ? kChosenInk : IM_COL32(170, 170, 170, 255);
    const glm::vec2 top_left = tip + glm::vec2(-inset, std::floor(em() / 3));
    const glm::vec2 bottom_right = tip + glm::vec2(inset, std::floor(1.2F * em()));
    list.AddTriangleFilled(to_imgui(tip), {bottom_right.x, top_left.y}, to_imgui(top_left), ink);
    list.AddRectFilled(to_imgui(top_left), to_imgui(bottom_right), ink);
    if (is_known(keys[key]))
      list.AddRectFilled(to_imgui(top_left + slice), to_imgui(bottom_right - slice),
                         faded(color_at(keys[key].at()), 255));
    if (std::abs(across - pointer.x) >= least) continue;
    least = std::abs(across - pointer.x);
    nearest = key;
  }

  if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && nearest)
    touch.splices = value_.remove_key(*nearest);
  if (ImGui::IsItemActivated()) {
    const float input =
        nearest ? keys[*nearest].at() : rounded(input_at(pointer.x), input_step(high.x - low.x));
    if (!nearest && keys.size() < vm::kMaxCurveKeys) touch.splices = value_.add_key(input);
    grab_key(nearest.value_or(value_.key_after(input)));
    hold_.start.x = input;
  } else if (ImGui::IsItemActive() && hold_.part < keys.size()) {
    touch.splices = drag_key(width, high.x - low.x);
  }
}

void ValueWidgets::curve(vm::Interpolation interpolation, std::optional<Span> fault) {
  field_.kind == Field::Kind::Color || value_.has_hex() ? gradient(interpolation)
                                                        : plot(interpolation);
  const std::size_t chosen = chosen_key(value_);
  const Key& key = value_.keys()[chosen];
  ImGui::PushID("chosen");
  if (const std::optional<float> input = number(key.at(), key.input.span, 4 * em(), 0, 0.5F, false))
    touch.splices = value_.move_key(chosen, *input);
  ImGui::SameLine(0, 0);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(": ");
  ImGui::SameLine(0, 0);
  term(key.value, fault);
  ImGui::PopID();
}

}  // namespace mote::tools::edit
