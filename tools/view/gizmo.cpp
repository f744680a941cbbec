#include "tools/view/gizmo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mote::tools::edit {
namespace {

using glm::dvec2;
using glm::dvec3;
using Handle = Gizmo::Handle;

// In heights of the font.
constexpr double kArrowLength = 5.5;
constexpr double kRingRadius = 3.5;

dvec2 pointer() { return to_glm(ImGui::GetIO().MousePos); }

double distance_to(const std::vector<dvec2>& line, dvec2 point) {
  double least = glm::distance(line[0], point);
  for (std::size_t end = 1; end < line.size(); ++end) {
    const dvec2 way = line[end] - line[end - 1];
    const double share = glm::dot(point - line[end - 1], way) / std::max(glm::dot(way, way), 1e-9);
    least =
        std::min(least, glm::distance(line[end - 1] + way * std::clamp(share, 0.0, 1.0), point));
  }
  return least;
}

// With a dark edge, to show on a flame as well as at night.
void stroke(const std::vector<dvec2>& line, ImU32 ink, float thickness) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const bool is_edge : {true, false}) {
    for (const dvec2 point : line) list.PathLineTo(to_imgui(point));
    list.PathStroke(is_edge ? IM_COL32(0, 0, 0, (ink >> IM_COL32_A_SHIFT) / 3) : ink, 0,
                    thickness + (is_edge ? em() / 6 : 0));
  }
}

void draw_outline(const Figure& figure, const ScreenMap& map, ImU32 ink) {
  for (const std::vector<dvec3>& line : figure.lines) {
    std::vector<dvec2> seen;
    for (const dvec3& point : line) {
      if (const std::optional<dvec2> pixel = map.project(point)) {
        seen.push_back(*pixel);
      } else {
        stroke(std::exchange(seen, {}), ink, em() / 13);
      }
    }
    stroke(seen, ink, em() / 13);
  }
}

// Each has its place on the screen. Those that the view would make erratic are left out.
class HandleList {
 public:
  explicit HandleList(const ScreenMap& map) : map_(map) {}

  void add_point(const Figure& figure, const Figure::Point& point, bool has_arrows) {
    const std::optional<dvec2> pixel = map_.project(point.at);
    if (!pixel) return;
    add({Handle::Kind::Point, figure.address, point.attribute, 0, 3, point.at, map_.sight(*pixel)},
        {point.at});
    const double unit = map_.metres_at(point.at) * em();
    for (std::size_t axis = 0; axis < 3 && has_arrows; ++axis) {
      const dvec3 way = glm::dmat3(1)[static_cast<int>(axis)];
      if (facing(point.at, way) < 0.97)
        add({Handle::Kind::Arrow, figure.address, point.attribute, axis, 3, point.at, way},
            {point.at + way * unit * 0.7, point.at + way * unit * kArrowLength});
    }
  }

  void add_turns_and_sizes(const Figure& figure) {
    if (!map_.project(figure.center)) return;
    for (const Figure::Turn& turn : figure.turns) {
      if (facing(figure.center, turn.axis) < 0.15) continue;
      const dvec3 first =
          glm::normalize(glm::cross(
              turn.axis, std::abs(turn.axis.x) < 0.9 ? dvec3(1, 0, 0) : dvec3(0, 1, 0))) *
          (map_.metres_at(figure.center) * em() * kRingRadius);
      std::vector<dvec3> ring;
      for (int degrees = 0; degrees <= 360; degrees += 9) {
        const double angle = glm::radians(static_cast<double>(degrees));
        ring.push_back(figure.center + first * std::cos(angle) +
                       glm::cross(turn.axis, first) * std::sin(angle));
      }
      add({Handle::Kind::Ring, figure.address, turn.attribute, turn.component, 3, figure.center,
           turn.axis},
          ring);
    }
    for (const Figure::Size& size : figure.sizes) {
      if (!map_.project(size.at) || facing(size.at, size.direction) > 0.97) continue;
      // That of a small shape stands off, clear of the point in its middle.
      const double gap =
          map_.metres_at(size.at) * em() * 1.2 - glm::distance(size.at, figure.center);
      add({Handle::Kind::Size, figure.address, size.attribute, size.component, size.width, size.at,
           size.direction, size.gain, size.least},
          {size.at + size.direction * std::max(gap, 0.0)});
    }
  }

  std::vector<Handle> all;

 private:
  // 1 if the direction is along the line of sight.
  [[nodiscard]] double facing(const dvec3& at, const dvec3& direction) const {
    return std::abs(glm::dot(map_.sight(*map_.project(at)), direction));
  }

  void add(Handle handle, const std::vector<dvec3>& line) {
    for (const dvec3& point : line) {
      const std::optional<dvec2> pixel = map_.project(point);
      if (!pixel) return;
      handle.line.push_back(*pixel);
    }
    all.push_back(std::move(handle));
  }

  const ScreenMap& map_;
};

void draw_handle(const Handle& handle, bool is_hot) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const bool has_axis = handle.kind == Handle::Kind::Arrow || handle.kind == Handle::Kind::Ring;
  const ImU32 ink = is_hot     ? kChosenInk
                    : has_axis ? kAxisInks.at(handle.component)
                               : IM_COL32_WHITE;
  const glm::vec2 end = handle.line.back();
  if (handle.kind == Handle::Kind::Ring) {
    stroke(handle.line, faded(ink, is_hot ? 255 : 130), em() / 9);
  } else if (handle.kind == Handle::Kind::Arrow) {
    stroke(handle.line, ink, em() / 6);
    const glm::vec2 ahead = glm::normalize(end - glm::vec2(handle.line[0])) * (em() / 3);
    const glm::vec2 aside = {-ahead.y, ahead.x};
    list.AddTriangleFilled(to_imgui(end + ahead), to_imgui(end - 2.0F * ahead + aside),
                           to_imgui(end - 2.0F * ahead - aside), ink);
  } else {
    const float radius = std::floor(em() / 3);
    const float rounding = handle.kind == Handle::Kind::Point ? radius + 1 : 0;
    list.AddRectFilled(to_imgui(end - radius - 1.0F), to_imgui(end + radius + 1.0F), IM_COL32_BLACK,
                       rounding);
    list.AddRectFilled(to_imgui(end - radius), to_imgui(end + radius), ink, rounding);
  }
}

bool is_same(const Handle& a, const Handle& b) {
  return a.kind == b.kind && a.address == b.address && a.attribute == b.attribute &&
         a.component == b.component;
}

}  // namespace

void Gizmo::grab(const Handle& handle, const ScreenMap& map) {
  for (const Field& field : fields_of(bench_.workspace, handle.address)) {
    if (field.name == handle.attribute)
      held_ = {handle, *field.text, pointer(), round_step(map.metres_at(handle.at))};
  }
  bench_.focused = handle.address;
  bench_.scrolls_to_focus = true;
  if (handle.kind == Handle::Kind::Point) point_ = handle.attribute;
}

// Each frame starts again from the text as it was when the handle was taken.
void Gizmo::drag(const ScreenMap& map) {
  const Handle& handle = held_->handle;
  const bool snaps = ImGui::GetIO().KeyCtrl;
  double step = held_->step * (snaps ? 10 : 1);
  std::vector<double> offset(handle.width);
  if (handle.kind == Handle::Kind::Arrow || handle.kind == Handle::Kind::Size) {
    const std::optional<double> from = map.along(held_->pixel, handle.at, handle.direction);
    const std::optional<double> to = map.along(pointer(), handle.at, handle.direction);
    if (!from || !to) return;
    offset[handle.component] = std::max((*to - *from) * handle.gain, handle.least);
  } else {
    const std::optional<dvec3> from = map.on_plane(held_->pixel, handle.at, handle.direction);
    const std::optional<dvec3> to = map.on_plane(pointer(), handle.at, handle.direction);
    if (!from || !to) return;
    offset = {to->x - from->x, to->y - from->y, to->z - from->z};
    if (handle.kind == Handle::Kind::Ring) {
      const dvec3 a = *from - handle.at;
      const dvec3 b = *to - handle.at;
      const double angle =
          glm::degrees(std::atan2(glm::dot(glm::cross(a, b), handle.direction), glm::dot(a, b)));
      held_->angle += std::remainder(angle - held_->angle, 360.0);
      offset.assign(3, 0);
      offset[handle.component] = held_->angle;
      step = snaps ? 15 : 1;
    }
  }
  const Value value(held_->text);
  const Splices splices = value.shift(value.term(), offset, step);
  const std::string reading = fmt::format("{} {}", handle.attribute, spliced(held_->text, splices));
  ImGui::SetTooltip("%s", reading.c_str());
  bench_.pending = [&workspace = bench_.workspace, handle, splices, text = held_->text] {
    const std::string label = "drag " + handle.attribute;
    const XmlText before = workspace.before_step(handle.address, label);
    workspace.change(handle.address, label,
                     splices.empty() ? before
                                     : before.with_splices(handle.address.path, handle.attribute,
                                                           splices, text));
  };
}

void Gizmo::show(const ScreenMap& map) {
  const std::vector<Figure> figures = figures_of(bench_.workspace, bench_.selected);
  auto active = std::ranges::find(figures, bench_.focused, &Figure::address);
  if (active == figures.end()) active = figures.begin();
  HandleList handles(map);
  for (const Figure& figure : figures) {
    const bool is_active = &figure == &*active;
    draw_outline(figure, map, faded(IM_COL32_WHITE, is_active ? 200 : 80));
    const bool has_chosen =
        std::ranges::count(figure.points, point_, &Figure::Point::attribute) != 0;
    for (const Figure::Point& point : figure.points)
      handles.add_point(
          figure, point,
          is_active && (has_chosen ? point.attribute == point_ : &point == figure.points.data()));
    if (is_active) handles.add_turns_and_sizes(figure);
    const std::optional<dvec2> middle = map.project(figure.center);
    if (!middle || figure.label.empty()) continue;
    const glm::vec2 corner = glm::floor(glm::vec2(*middle) + em() / 2);
    ImGui::GetBackgroundDrawList()->AddText(to_imgui(corner + 1.0F), IM_COL32_BLACK,
                                            figure.label.c_str());
    ImGui::GetBackgroundDrawList()->AddText(to_imgui(corner), IM_COL32_WHITE, figure.label.c_str());
  }

  // The last is drawn on top, and is the first to be picked.
  std::ranges::stable_sort(handles.all, std::greater(), [&](const Handle& each) {
    return std::pair(each.kind, each.address != active->address);
  });
  const Handle* hot = nullptr;
  for (const Handle& handle : handles.all) {
    const double reach = em() * (handle.kind == Handle::Kind::Ring ? 0.35 : 0.55);
    if (held_ ? is_same(handle, held_->handle)
              : !ImGui::GetIO().WantCaptureMouse && distance_to(handle.line, pointer()) < reach)
      hot = &handle;
  }
  const bool is_orbiting =
      !held_ && ImGui::IsAnyMouseDown() && !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  for (const Handle& handle : handles.all) draw_handle(handle, &handle == hot && !is_orbiting);

  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_.reset();
  if (held_) {
    drag(map);
  } else if (hot != nullptr && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    grab(*hot, map);
  } else if (hot != nullptr && !is_orbiting) {
    ImGui::SetTooltip("%s %s", bench_.workspace.find(hot->address)->name.c_str(),
                      hot->attribute.c_str());
  }
}

}  // namespace mote::tools::edit
