// Force fields. Effekseer applies each once a frame, the frame of birth too.

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "importers/effekseer/nodes/job.hpp"

namespace mote::importer::effekseer {
namespace {

// In Effekseer's numbering, which has no 5 or 6.
enum class FieldKind : std::uint8_t {
  None,
  Turbulence,
  Force,
  Wind,
  Vortex,
  Drag = 7,
  Gravity,
  Attraction
};
enum class FalloffShape : std::uint8_t { None, Sphere, Tube, Cone };

constexpr double kPerSecondSquared = kFramesPerSecond * kFramesPerSecond;

FieldKind kind_of(Item field) {
  return static_cast<FieldKind>(field["Type"].choice({0, 1, 2, 3, 4, 7, 8, 9}));
}

FalloffShape falloff_of(Item field) {
  return static_cast<FalloffShape>(field["Falloff/Type"].choice({0, 1, 2, 3}));
}

bool is_in_world(FieldKind kind) { return kind >= FieldKind::Gravity; }

std::vector<Item> fields_of(const Node& node) {
  std::vector<Item> fields;
  for (int slot = 1; slot <= 4; ++slot) {
    const Item field = node.item["LocationAbsValues"][fmt::format("LocalForceField{}", slot)];
    if (kind_of(field) != FieldKind::None) fields.push_back(field);
  }
  return fields;
}

glm::dmat3 turn_zxy(const glm::dvec3& degrees) {
  const glm::dvec3 angles = glm::radians(degrees);
  return glm::mat3_cast(glm::angleAxis(angles.y, glm::dvec3(0, 1, 0)) *
                        glm::angleAxis(angles.x, glm::dvec3(1, 0, 0)) *
                        glm::angleAxis(angles.z, glm::dvec3(0, 0, 1)));
}

class FieldWriter {
 public:
  FieldWriter(Job& job, Item field, Forces& forces)
      : job_(job),
        field_(field),
        forces_(forces),
        unit_(is_in_world(kind_) ? job.world_unit : job.unit),
        turn_(turn_zxy(field["Rotation"].vector())),
        // Its place is measured along its own axes.
        center_(turn_ * field["Position"].vector()),
        place_(live_vector(is_in_world(kind_) ? "effectPosition" : "position")),
        offset_(scope_.share("fromField", sensed_place() / unit_ - center_)),
        strength_(falloff()) {}

  void write() {
    const double per_frame = power_ / kFramesPerSecond;
    switch (kind_) {
      case FieldKind::Turbulence: return add_flow(turbulence());
      case FieldKind::Vortex: return add_flow(vortex());
      case FieldKind::Force: return add_push(per_frame);
      case FieldKind::Wind: return add_wind(turn_[1] * per_frame);
      case FieldKind::Drag: return add_drag(per_frame);
      case FieldKind::Gravity: return add_gravity(turn_ * field_["Gravity/Gravity"].vector());
      case FieldKind::Attraction: return add_attraction(field_["AttractiveForce"]);
      case FieldKind::None: return;
    }
  }

 private:
  // Drag is measured where the next move would end, and slows the last one.
  [[nodiscard]] Expr sensed_place() const {
    return kind_ == FieldKind::Drag ? place_ + 1.5 * kFrameSeconds * live_vector("velocity")
                                    : place_;
  }

  [[nodiscard]] Expr falloff() const {
    const FalloffShape shape = falloff_of(field_);
    if (shape == FalloffShape::None) return 1;
    const Item settings = field_["Falloff"];
    std::optional<Expr> reaches;
    const auto limit = [&](const Expr& measure, double least, double most) {
      const auto require = [&](const Expr& test) {
        reaches = reaches ? Expr::test(*reaches, "and", test) : test;
      };
      if (least > 0) require(Expr::test(measure, ">=", least));
      require(Expr::test(measure, "<=", most));
    };
    const Expr distance = scope_.share("fieldDistance", length(offset_));
    const double least = settings["MinDistance"].number();
    limit(distance, least, settings["MaxDistance"].number(1));
    Expr divisor = pow(distance + (shape == FalloffShape::Sphere ? 1 - least : 1),
                       settings["Power"].number(1));
    const Expr radius = length(cross(turn_[1], offset_));
    if (shape == FalloffShape::Tube) {
      const Item tube = settings["Tube"];
      const Expr shared = scope_.share("fieldRadius", radius);
      limit(shared, tube["MinRadius"].number(), tube["MaxRadius"].number(1));
      divisor =
          divisor * pow(shared + (1 - tube["MinRadius"].number()), tube["RadiusPower"].number(1));
    } else if (shape == FalloffShape::Cone) {
      const Item cone = settings["Cone"];
      const Range angles = {cone["MinAngle"].number(), cone["MaxAngle"].number(180)};
      const Expr angle = scope_.share("fieldAngle", degrees(atan(radius, dot(turn_[1], offset_))));
      limit(angle, angles.low, angles.high);
      divisor = divisor * pow((angle - angles.low) / std::max(angles.high - angles.low, 1e-4) + 1,
                              cone["AnglePower"].number(1));
    }
    return scope_.share("falloff", Expr::choose(*reaches, 1 / divisor, 0));
  }

  // Both in metres a second.
  [[nodiscard]] Expr turbulence() const {
    const Item settings = field_["Turbulence"];
    if (power_ == 0) return glm::dvec3(0);
    const std::string grid = job_.grids.turbulence(scope_, settings);
    const auto turned = [&](const glm::dmat3& by, const Expr& vector) {
      return by == glm::dmat3(1) ? vector
                                 : Turn{{by[0], by[1], by[2]}}(scope_.share("turned", vector));
    };
    const Expr at =
        turned(glm::transpose(turn_), offset_) / std::max(settings["FieldScale"].number(4), 1e-6);
    return power_ / 10 * kFramesPerSecond * unit_ * turned(turn_, Expr::call(grid, {at}, 3));
  }

  // A step along the tangent would widen the orbit, so it takes the chord.
  [[nodiscard]] Expr vortex() const {
    const Expr tangent = scope_.share("tangent", cross(turn_[1], offset_));
    const bool has_one_speed = field_["Vortex/VortexType"].choice({0, 1}) == 1;
    const Expr rate = scope_.share(
        "orbit", std::abs(power_) / 12 / (has_one_speed ? max(length(tangent), 1e-6) : 1));
    const Expr bend = scope_.share("bend", min(rate * (kFramesPerSecond / 2) * step_length(), 1));
    return (power_ < 0 ? -rate : rate) * (kFramesPerSecond * unit_) *
           (Expr::call("sqrt", {1 - bend * bend}) * tangent + bend * cross(turn_[1], tangent));
  }

  // The field's own share of the velocity goes to `target`, at once unless it has a falloff.
  void add_flow(const Expr& target) {
    if (target.is(0)) return;
    const auto goal = [&](const Expr& /*share*/) { return target; };
    forces_.flow = forces_.flow + (strength_.is(1) ? target : follow("flow", goal));
  }

  template <class Target>
  Expr follow(std::string_view name, Target target) {
    Expr share = scope_.store(name, glm::dvec3(0));
    const Expr goal = target(share);
    const Expr value = strength_.is(1)
                           ? goal
                           : mix(share, goal, min(kFramesPerSecond * step_length() * strength_, 1));
    forces_.ops.push_back({"Set", {{"name", share.text()}, {"value", value.text()}}});
    return share;
  }

  void add_push(double outward) {
    const Expr fading = field_["Force/Gravitation"].flag() ? max(length(offset_), 1e-3) : 1;
    Element& op = forces_.ops.emplace_back(Element{"AttractPoint"});
    op.set({{"point", unless("0 0 0", value_text(center_ * unit_))},
            {"magnitude", (-outward * kPerSecondSquared * unit_ * strength_ / fading).text()}});
  }

  // Applied in the frame of birth and then before each move, it is a frame and a half ahead.
  void add_wind(const glm::dvec3& per_frame) {
    const Expr force = per_frame * (kPerSecondSquared * unit_) * strength_;
    if (force.is(0)) return;
    if (force.is_constant())
      forces_.head_start = forces_.head_start + force * (1.5 * kFrameSeconds);
    forces_.ops.push_back({"ForceField", {{"force", force.text()}, {"local", "true"}}});
  }

  // This share of the velocity goes in each frame, after a whole frame's move. As a rate, it stops
  // a particle at the same distance.
  void add_drag(double share) {
    forces_.drag = forces_.drag + share * kFramesPerSecond * strength_;
  }

  void add_gravity(const glm::dvec3& per_frame) {
    Expr& sum = strength_.is(1) ? forces_.fall : forces_.pull;
    sum = sum + per_frame * (kPerSecondSquared * unit_) * strength_;
  }

  void add_attraction(Item settings) {
    scope_.declare({"Param", {{"name", "target"}, {"value", "0 0 0"}}});
    const Expr gap =
        scope_.share("toTarget", Expr::named("target", 3, Varies::PerInstance) - place_);
    const Expr way = scope_.share("targetward", normalize(gap));
    const double near = settings["MinRange"].number() * unit_;
    const double far = settings["MaxRange"].number() * unit_;
    const Expr reach =
        near <= 0 && far <= 0 ? 1 : clamp((far - length(gap)) / std::max(far - near, 1e-6), 0, 1);
    const Expr gain = power_ * kPerSecondSquared * unit_ * step_length() * reach * way;
    const double control = std::clamp(settings["Control"].number(1), 0.0, 1.0);
    const Expr bending = control == 0 || control == 1
                             ? control
                             : 1 - pow(1 - control, kFramesPerSecond * step_length());
    const Expr share = follow("homing", [&](const Expr& before) {
      const Expr faster = scope_.share("faster", before + gain);
      return mix(faster, length(faster) * way, bending);
    });
    Expr& sum = job_.space == Space::Parent ? forces_.world_flow : forces_.flow;
    sum = sum + share;
  }

  Job& job_;
  Scope& scope_ = job_.scope;
  Item field_;
  Forces& forces_;
  FieldKind kind_ = kind_of(field_);
  double power_ = field_["Power"].number(1);
  double unit_;
  glm::dmat3 turn_;
  glm::dvec3 center_;
  Expr place_;     // metres
  Expr offset_;    // from the centre, in Effekseer's units
  Expr strength_;  // by the falloff
};

}  // namespace

Forces read_forces(Job& job) {
  Forces forces;
  for (const Item& field : fields_of(job.node)) FieldWriter(job, field, forces).write();
  return forces;
}

bool has_frameless_forces(const Node& node) {
  return std::ranges::all_of(fields_of(node), [](const Item& field) {
    return is_in_world(kind_of(field)) ||
           (kind_of(field) == FieldKind::Drag && falloff_of(field) == FalloffShape::None);
  });
}

}  // namespace mote::importer::effekseer
