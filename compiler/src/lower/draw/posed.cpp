#include "compiler/src/lower/draw/posed.hpp"

#include "compiler/src/lower/context/particle_axes.hpp"
#include "compiler/src/lower/draw/geometry.hpp"
#include "compiler/src/lower/draw/strips.hpp"
#include "compiler/src/lower/values/functions.hpp"

namespace mote::compiler {
namespace {

class Poser {
 public:
  Poser(ParticleEnvironment& environment, const Node& node, const Fields& fields, Given& operands)
      : environment_(environment),
        node_(node),
        operands_(operands),
        axes_(particle_axes(environment)) {
    builder_.location = node.location;
    operands_.try_emplace("size", fields.at(ParticleField::Size));
    operands_.try_emplace("rotation", fields.at(ParticleField::Rotation));
  }

  void pose() {
    if (node_.is(Op::Mesh)) return pose_mesh();
    if (is_strip(node_) && !node_.is(Op::Ring)) return pose_strip();
    const bool faces_camera = node_.is(Op::Billboard) || node_.is(Op::Streak) ||
                              (node_.is(Op::Ring) && operands_.at("faceCamera") != filled(1, 0));
    if (faces_camera) {
      turn("direction");
      return resize({upright_scale(0), upright_scale(1), upright_scale(2)});
    }
    node_.has("up") && !node_.has("normal") && !node_.is(Op::Decal) ? pose_swivel() : pose_plane();
  }

 private:
  [[nodiscard]] Values drawn(const Values& vectors) const {
    return drawn_directions(environment_, vectors);
  }
  [[nodiscard]] Value length_of(Value scale) const {
    return axes_.stretched ? builder_(Op::Abs, scale) : scale;
  }
  // Along what would be X, Y and Z if Y were up.
  [[nodiscard]] Value upright_scale(std::size_t axis) const {
    return length_of(axes_.scale[effect_.module.z_up && axis != 0 ? 3 - axis : axis]);
  }

  Value own_rotation() {
    const Value degrees = particle_rotation(environment_);
    if (!node_.has("roll")) return degrees;
    return builder_(Op::Add, degrees, attribute_operands(environment_, node_, "roll")[0]);
  }

  void scale(std::string_view name, Value factor) {
    const auto found = operands_.find(name);
    if (found != operands_.end()) found->second = product(builder_, found->second, {factor});
  }

  void turn(std::string_view name) {
    if (node_.has(name))
      operands_[name] =
          drawn(turned_by(builder_, axes_, kept_direction(environment_, node_, name, {})));
  }

  void resize(const std::array<Value, 3>& factors) {
    const auto [width, height, depth] = factors;
    for (const std::string_view name : {"size", "innerRadius"}) scale(name, width);
    if (width != height) scale("aspect", lower_share(builder_, width, height));
    for (const std::string_view name : {"height", "outerHeight"}) scale(name, depth);
    if (node_.is(Op::Decal)) scale("depth", builder_(Op::Abs, depth));
  }

  void pose_mesh() {
    // The kernel turns one that faces the camera, once it has taken the lengths of its axes.
    const bool turns_later = operands_.at("faceCamera") == filled(1, 1);
    const Value degrees = turns_later ? constant(0) : own_rotation();
    const Axes axes = compose(builder_, axes_, mesh_turn(environment_, node_, degrees));
    operands_["orientation"] = drawn(axes.turn);
    operands_["scale"] = product(builder_, operands_["scale"], axes.scale);
    operands_["axis"] = operands_["direction"] = Axes().axis(1);
    operands_["up"] = filled(3, 0);
    if (!turns_later) operands_["rotation"] = filled(1, 0);
  }

  void pose_strip() {
    scale("width", upright_scale(0));
    turn("normal");
    if (!is_sheet(node_)) return;
    turn("axis");
    if (auto axis = operands_.extract("axis")) operands_["normal"] = std::move(axis.mapped());
    for (const std::string_view edge : {"from", "to"})
      operands_[edge] = drawn(through(builder_, axes_, operands_[edge]));
  }

  // It turns about its `up` to face the camera.
  void pose_swivel() {
    const Values up = kept_direction(environment_, node_, "up", {});
    const Values stretched = through(builder_, axes_, up);
    operands_["up"] = drawn(stretched);
    Value height = axes_.scale[0];
    if (axes_.stretched) {
      const Value length = lower_length(builder_, stretched);
      height = lower_share(builder_, length, lower_length(builder_, up));
    }
    resize({upright_scale(0), height, upright_scale(2)});
  }

  // The image's right, its top and its normal, as the kernels would find them.
  Axes plane() {
    const Values back = effect_.from_world_axes(builder_, Axes().axis(2));
    const Values normal = kept_direction(environment_, node_, "normal", effect_.up());
    const Values down =
        node_.has("normal")
            ? product(builder_, kept_direction(environment_, node_, "up", effect_.up()),
                      {constant(-1)})
            : back;
    const Axes heading = heading_turn(effect_, builder_, normal, down);
    const Values top = product(builder_, turned_by(builder_, heading, back), {constant(-1)});
    return {join({heading.axis(0), top, turned_by(builder_, heading, effect_.up())})};
  }

  // The kernels draw rectangles, so a sheared one keeps its top and its width.
  void pose_plane() {
    Axes own = plane();
    if (axes_.stretched) {
      own = compose(builder_, own, turn_about(builder_, Axes().axis(2), own_rotation()));
      operands_["rotation"] = filled(1, 0);
    }
    const Axes axes = compose(builder_, axes_, own);
    Values top = axes.axis(1);
    Values normal = axes.axis(2);
    Value depth = axes.scale[2];
    if (axes.stretched) {
      const Values signs = builder_.each(Op::Sign, {axes.scale});
      top = product(builder_, top, {signs[1]});
      normal = cross(builder_, product(builder_, axes.axis(0), {signs[0]}), top);
      depth = builder_(Op::Mul, depth, lower_dot(builder_, normal, axes.axis(2)));
    }
    operands_["up"] = drawn(top);
    operands_["normal"] = drawn(normal);
    const Value width = length_of(axes.scale[0]);
    resize({width, axes.scale[1] == axes.scale[0] ? width : length_of(axes.scale[1]), depth});
  }

  ParticleEnvironment& environment_;
  const Lowering& effect_ = environment_.effect;
  Builder& builder_ = environment_.builder;
  const Node& node_;
  Given& operands_;
  Axes axes_;
};

}  // namespace

void pose(ParticleEnvironment& environment, const Node& node, const Fields& fields,
          Given& operands) {
  if (environment.emitter.has_axes()) Poser(environment, node, fields, operands).pose();
}

Value posed_reach(ParticleEnvironment& environment, const Node& node, Value reach) {
  if (!environment.emitter.has_axes()) return reach;
  Builder& builder = environment.builder;
  Value stretch = particle_stretch(environment);
  // Their lengths are not the axes' to shorten.
  if (node.is(Op::Streak) || (is_strip(node) && !node.is(Op::Ring)))
    stretch = builder(Op::Max, stretch, constant(1));
  return product(builder, {reach}, {stretch})[0];
}

}  // namespace mote::compiler
