// The controls for a value: numbers to drag, colours to pick, and curves and gradients to shape.
#pragma once

#include "tools/view/bench.hpp"
#include "vm/src/program/curve.hpp"

namespace mote::tools::edit {

// What was asked of a value in this frame.
struct Touch {
  Splices splices;
  std::optional<Span> to_type;  // it is to be edited as text, with this selected
};

// What the one control that is being held started from.
struct Hold {
  std::size_t part = 0;  // which of the control's numbers
  std::size_t end = 0;   // of a range
  std::size_t component = 0;
  glm::dvec2 start{0};
  glm::dvec2 travel{0};
  glm::bvec2 has_moved{false};
  double pace = 0;   // for each pixel of the layout
  glm::vec2 low{0};  // of a curve's plot
  glm::vec2 high{1};
  glm::vec4 color{1};  // in the picker, which a file would round
  float brightness = 1;
};

// For one value in one frame. Each call takes the width that is left on the line, less `margin`.
class ValueWidgets {
 public:
  ValueWidgets(const Field& field, const Value& value, Hold& hold, float margin)
      : field_(field), value_(value), hold_(hold), margin_(margin) {}

  // `fault` is underlined in an expression.
  void term(const Term& term, std::optional<Span> fault = {});
  void expression(const Term& term, std::optional<Span> fault);
  // A plot or a gradient, and a line for the key that is chosen.
  void curve(vm::Interpolation interpolation, std::optional<Span> fault);

  // Of the curve that has the present ImGui id.
  static std::size_t chosen_key(const Value& value);

  Touch touch;

 private:
  [[nodiscard]] float room() const {
    return std::max(ImGui::GetContentRegionAvail().x - margin_, em());
  }
  [[nodiscard]] bool is_color(const Term& term) const;
  std::optional<float> drag(float number, float peers, bool stops_at_zero, bool is_whole);
  std::optional<float> number(float shown, Span place, float width, ImU32 stripe, float peers,
                              bool is_whole);
  void numbers(const Literal& literal, std::size_t count, float width);
  void swatch(const Term& term, const Literal& literal, float width);
  void open_picker(const Literal& literal);
  void picker(const Term& term, const Literal& literal);

  void plot(vm::Interpolation interpolation);
  void gradient(vm::Interpolation interpolation);
  void grab_key(std::size_t key);
  [[nodiscard]] Splices drag_key(float width, float span);

  const Field& field_;
  const Value& value_;
  Hold& hold_;
  float margin_;
};

}  // namespace mote::tools::edit
