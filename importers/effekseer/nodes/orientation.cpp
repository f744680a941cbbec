// A node's scale and rotation, as its size or its Axes. What nothing would show is left out.

#include <algorithm>

#include "importers/effekseer/nodes/job.hpp"
#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

Expr read_scale(Scope& scope, Item node) {
  if (node["Gpu"].exists()) return gpu_scale(scope, node["Gpu"]);
  const Item values = node["ScalingValues"];
  const Expr one = glm::dvec3(1);
  switch (values["Type"].choice({0, 1, 2, 3, 4, 5, 6})) {
    case 1: return pva_value(scope, values["PVA"], "Scale", one);
    case 2: return eased_value(scope, values["Easing"], one, "scale");
    case 3: return pva_value(scope, values["SinglePVA"], "Scale", 1);
    case 4: return eased_value(scope, values["SingleEasing"], 1, "scale");
    case 5: return fcurve_value(scope, values["FCurve/FCurve"], "XYZ", 1, "scaling");
    case 6: return fcurve_value(scope, values["SingleFCurve"], "S", 1, "scaling");
    default: return fixed_value(scope, values["Fixed/Scale"], one);
  }
}

struct Rotation {
  std::vector<Attributes> ops;   // of Axes, the innermost first
  std::optional<Expr> roll = 0;  // about Z, if that is all that a billboard would keep of it
  bool changes = false;
};

Rotation euler_rotation(const Expr& degrees) {
  if (degrees.is(0)) return {};
  const auto turns_about = [&](int axis) { return !degrees.has_parts() || !degrees[axis].is(0); };
  const bool needs_order = turns_about(2) && (turns_about(0) || turns_about(1));
  return {{Attributes{{"rotation", degrees.text()}, {"order", needs_order ? "zxy" : ""}}},
          turns_about(0) ? std::nullopt : std::optional(degrees[2]),
          degrees.varies() == Varies::WithAge || degrees.varies() == Varies::PerInstance};
}

Rotation axis_rotation(Scope& scope, Item axis, const Expr& degrees) {
  if (degrees.is(0)) return {};
  const Expr up = glm::dvec3(0, 1, 0);
  const Expr written = random_value(scope, axis, up);
  return {{Attributes{{"axis", (written.is(0) ? up : written).text()}, {"angle", degrees.text()}}},
          std::nullopt,
          degrees.varies() == Varies::WithAge};
}

// The named axis is first turned to Z, and that is then tilted and swung to the heading.
Rotation heading_rotation(Scope& scope, Item axis, const Expr& velocity) {
  constexpr std::array kToZ = {"0 90 0", "0 -90 0", "90 0 0", "-90 0 0", "", "0 180 0"};
  const char* const to_z = kToZ.at(static_cast<std::size_t>(axis.choice({0, 1, 2, 3, 4, 5})));
  const Expr way = scope.share("heading", velocity);
  const Expr tilt = atan(-way[1], length(Expr::vector({way[0], way[2]})));
  Rotation rotation =
      euler_rotation(Expr::vector({degrees(tilt), degrees(atan(way[0], way[2])), 0}));
  if (*to_z != '\0') rotation.ops.insert(rotation.ops.begin(), Attributes{{"rotation", to_z}});
  rotation.roll.reset();
  rotation.changes = true;
  return rotation;
}

Rotation read_rotation(Scope& scope, Item values, const Expr& velocity) {
  const Expr zero = glm::dvec3(0);
  switch (values["Type"].choice({0, 1, 2, 3, 4, 5, 6, 7})) {
    case 1: return euler_rotation(pva_value(scope, values["PVA"], "Rotation", zero));
    case 2: return euler_rotation(eased_value(scope, values["Easing"], zero, "turn"));
    case 3:
      return axis_rotation(scope, values["AxisPVA/Axis"],
                           pva_value(scope, values["AxisPVA"], "Rotation", 0));
    case 4:
      return axis_rotation(scope, values["AxisEasing/Axis"],
                           eased_value(scope, values["AxisEasing/Easing"], 0, "turn"));
    case 5:
      return euler_rotation(
          fcurve_value(scope, values["RotationFCurve/FCurve"], "XYZ", 0, "turning"));
    case 6: values["Type"].note("it turns no child and no ribbon to the viewer"); return {};
    case 7: return heading_rotation(scope, values["Velocity/Axis"], velocity);
    default: return euler_rotation(fixed_value(scope, values["Fixed/Rotation"], zero));
  }
}

// The angle about Z that comes first of the three in the particle's whole rotation.
Expr roll_of_axes() {
  return degrees(atan(normalize(live_vector("axisX"))[1], normalize(live_vector("axisY"))[1]));
}

// A negative scale mirrors, which a size cannot.
bool stays_positive(Item values, const Expr& scale) {
  if (scale.is_literal()) return scale.low().x > 0;
  return values["Type"].integer() == 4 &&
         std::ranges::all_of(std::array{"Start", "Middle", "End"}, [&](const char* end) {
           return values["SingleEasing"][end].range(1).least() >= 0;
         });
}

// Gives what is left for the Axes.
Expr add_size(Job& job) {
  const Node& node = job.node;
  const bool gives_scale = node.gives(&Node::scale);
  if (!node.is_drawn && !node.is_parent()) return 1;
  Expr scale = node.is_drawn || gives_scale ? job.unit * read_scale(job.scope, node.item) : 1;
  const bool is_flat = !node.is_parent() && node.item["DrawingValues/Type"].integer(2) == 2 &&
                       (node.showing == Showing::Camera || node.showing == Showing::CameraWithRoll);
  if (scale.is_constant() && scale[0].is(scale.low().y) && (is_flat || scale[0].is(scale.low().z)))
    scale = scale[0];
  job.own.is_scaled = job.parent.is_scaled || !scale.is(1);
  const bool is_size =
      is_flat && scale.width() == 1 && stays_positive(node.item["ScalingValues"], scale);
  job.scope.emitter.add_size(is_size ? scale.text() : "1", is_size && !scale.is_literal());
  return is_size ? 1 : scale;
}

}  // namespace

Expr add_axes(Job& job, const Turn& birth_turn, const Expr& velocity) {
  const Node& node = job.node;
  const Expr scale = add_size(job);
  const bool gives_rotation = node.gives(&Node::rotation);
  const bool shows_rotation =
      node.showing == Showing::Axes || node.showing == Showing::CameraWithRoll;
  Rotation rotation;
  if (node.showing == Showing::Motion && !velocity.is(0)) {
    rotation = {{Attributes{{"direction", velocity.text()}}}, std::nullopt, true};
    if (gives_rotation)
      node.item.note("its children are turned along its motion, as its billboard is");
  } else if (gives_rotation || shows_rotation || node.showing == Showing::Motion) {
    if (node.showing != Showing::Motion || gives_rotation)
      rotation = read_rotation(job.scope, node.item["RotationValues"], velocity);
    if (!points_along_motion(node) || velocity.is(0))
      rotation.ops.insert(rotation.ops.end(), birth_turn.ops.begin(), birth_turn.ops.end());
  }
  if (points_along_motion(node) && !node.is_top && node.position == Bind::Always)
    node.item.note("it points along its own motion, without what its parent adds to that");
  job.own.is_turned = job.parent.is_turned || !rotation.ops.empty();
  job.own.is_turning = job.parent.is_turning || rotation.changes;

  const bool is_own_roll = rotation.roll && birth_turn.ops.empty() && !job.parent.is_turned;
  if (node.showing == Showing::CameraWithRoll && is_own_roll && !gives_rotation)
    rotation.ops.clear();
  if (!scale.is(1)) {
    if (rotation.ops.empty()) rotation.ops.emplace_back();
    rotation.ops[0].insert(rotation.ops[0].begin(), {"scale", scale.text()});
  }
  for (const Attributes& op : rotation.ops) job.add("Axes", op);
  return is_own_roll && !gives_rotation ? *rotation.roll : roll_of_axes();
}

}  // namespace mote::importer::effekseer
