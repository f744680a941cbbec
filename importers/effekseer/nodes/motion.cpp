// A node's location: a start, a velocity and an acceleration, or a path; and what forces add to it.

#include <fmt/format.h>

#include "importers/effekseer/nodes/job.hpp"
#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

// In metres and seconds. If `start` changes with age, it is a path and the others are 0.
struct Course {
  Expr start = glm::dvec3(0);
  Expr velocity = glm::dvec3(0);
  Expr acceleration = glm::dvec3(0);
  bool is_path = false;
};

Expr nurbs_path(Job& job, Item settings) {
  const Polyline* const line = job.assets.curve(settings["FilePath"]);
  if (line == nullptr) return glm::dvec3(0);
  const double scale = settings["Scale"].number(1);
  std::vector<Key> keys;
  for (const glm::dvec3& point : line->points) {
    keys.push_back({static_cast<double>(keys.size()) / static_cast<double>(line->points.size() - 1),
                    value_text(point * scale)});
  }
  const double length = line->length * scale;
  const Expr laps =
      (length != 0 ? kFramesPerSecond * settings["MoveSpeed"].number(1) / length : 0) *
      job.scope.age;
  return job.scope.curve("nurbs", keys, 3,
                         settings["LoopType"].choice({0, 1}) == 0 ? mod(laps, 1) : laps);
}

Course read_course(Job& job) {
  Scope& scope = job.scope;
  const Item values = job.node.item["LocationValues"];
  Course course;
  const Expr zero = course.start;
  switch (values["Type"].choice({0, 1, 2, 3, 4, 5})) {
    case 0:
      course.start = fixed_value(scope, values["Fixed/Location"], zero);
      course.is_path = !course.start.is_constant();  // it follows the game's inputs
      break;
    case 1:
      course = {random_value(scope, values["PVA/Location"], zero),
                random_value(scope, values["PVA/Velocity"], zero) * (kFramesPerSecond * job.unit),
                random_value(scope, values["PVA/Acceleration"], zero) *
                    (kFramesPerSecond * kFramesPerSecond * job.unit)};
      break;
    case 2: course.start = eased_value(scope, values["Easing"], zero, "path"); break;
    case 3:
      course.start = fcurve_value(scope, values["LocationFCurve/FCurve"], "XYZ", 0, "route");
      break;
    case 4: course.start = nurbs_path(job, values["NurbsCurve"]); break;
    default: values["Type"].note("it stays at its birthplace, and not in front of the camera");
  }
  course.is_path = course.is_path || course.start.varies() == Varies::WithAge;
  course.start = course.start * job.unit;
  return course;
}

class MotionWriter {
 public:
  MotionWriter(Job& job, const Birthplace& birthplace)
      : job_(job),
        birth_turn_(birthplace.turn),
        course_(read_course(job)),
        forces_(read_forces(job)) {
    // In the world it has no frame, so it takes its parent's turn along from the start.
    takes_turn_ = job.space == Space::World && job.parent.is_turned;
    offset_ = in_parent(birthplace.offset);
    course_.velocity = turned(course_.velocity);
    course_.acceleration = turned(course_.acceleration);
    if (!course_.acceleration.is_constant())
      course_.acceleration = scope_.store("thrust", course_.acceleration);
  }

  Expr write() {
    if (job_.node.steers) return write_steering();
    // Named ops act on the particle's own velocity, which drag slows and a parent's frame turns.
    const bool is_free = job_.space != Space::Parent && !course_.is_path && forces_.flow.is(0);
    const bool falls_by_op = is_free && (forces_.drag.is(0) || collides(job_.node));
    if (falls_by_op) take_gravity();
    const bool has_velocity = !course_.velocity.is(0) || !course_.acceleration.is(0) ||
                              !forces_.ops.empty() || !forces_.drag.is(0);
    const Expr own_velocity = has_velocity ? live_vector("velocity") : glm::dvec3(0);
    const bool needs_pace = points_along_motion(job_.node) || !forces_.drag.is(0);
    const Expr flow = scope_.share("current", forces_.flow);
    Expr pace = glm::dvec3(0);
    Expr move = flow * step_length();
    std::vector<std::pair<Expr, Expr>> sets;
    if (!course_.is_path) {
      write_start(turned(course_.start));
    } else if (!has_velocity && flow.is(0) && !needs_pace && job_.space != Space::World) {
      const Expr place = offset_ + turned(course_.start);
      const Expr path = is_seen_at_birth() ? scope_.share("path", place) : place;
      if (is_seen_at_birth()) write_init(path);
      job_.set(position_, path);
    } else {
      // The path gives a move in each step, to which other things add theirs.
      const Expr path = scope_.share("path", turned(course_.start));
      const Expr traveled = scope_.store("traveled", path);
      write_start(traveled);
      move = path - traveled + move;
      if (needs_pace) {
        pace = scope_.store("pace", pace);
        sets.emplace_back(pace, (path - traveled) / max(step_length(), 1e-6));
      }
      sets.emplace_back(traveled, path);
    }
    write_forces(own_velocity, pace + flow);
    if (!move.is(0)) job_.set(position_, position_ + move);
    for (const auto& [name, value] : sets) job_.set(name, value);
    if (falls_by_op && collides(job_.node)) add_collision_ops(job_);
    const Expr drift = add_drift(job_, forces_, !falls_by_op);
    if (!drift.is(0) && points_along_motion(job_.node) && job_.space == Space::Parent &&
        job_.parent.is_turned)
      job_.node.item.note("it points as if gravity turned with its parent");
    return own_velocity + pace + flow + drift;
  }

 private:
  // Whether anything reads its place before its first step has set that.
  [[nodiscard]] bool is_seen_at_birth() const {
    const Node& node = job_.node;
    return node.is_parent() || node.has_sound || collides(node) ||
           node.item["KillRulesValues/Type"].integer() != 0;
  }

  Expr through(const Turn& turn, const Expr& vector) {
    return turn(vector.has_parts() ? vector : scope_.share("unturned", vector));
  }

  Expr in_parent(const Expr& vector) {
    if (!takes_turn_ || vector.is(0)) return vector;
    if (!parent_turn_) {
      parent_turn_.emplace();
      for (std::size_t i = 0; i < 3; ++i) {
        const Expr axis =
            Expr::named(fmt::format("parent.turn{}", "XYZ"[i]), 3, Varies::PerParticle);
        // Only the ops of its birth can read its parent.
        parent_turn_->axes.at(i) =
            course_.is_path ? scope_.store(fmt::format("parent{}", "XYZ"[i]), axis) : axis;
      }
    }
    return through(*parent_turn_, vector);
  }

  Expr turned(const Expr& vector) {
    return in_parent(birth_turn_.ops.empty() ? vector : through(birth_turn_, vector));
  }

  void write_init(const Expr& place) {
    job_.add("Init", {{"name", "position"}, {"value", place.text()}});
  }

  // Boxes add up.
  void write_start(const Expr& start) {
    const Expr whole = offset_ + start;
    if (whole.is(0)) return;
    if (whole.is_constant() || !offset_.is_literal() || !start.is_literal())
      return write_init(whole);
    for (const Expr& box : whole.is_literal() ? std::vector{whole} : std::vector{offset_, start}) {
      const glm::dvec3 low = box.low();
      const glm::dvec3 high = box.high();
      job_.add("InitOBB", {{"center", unless("0 0 0", value_text((low + high) / 2.0))},
                           {"size", value_text(high - low)}});
    }
  }

  void take_gravity() {
    const Expr gravity = forces_.fall + forces_.pull;
    if (gravity.is(0)) return;
    forces_.head_start = forces_.head_start + forces_.fall * (1.5 * kFrameSeconds);
    forces_.ops.push_back({"ForceField", {{"force", gravity.text()}}});
    forces_.fall = forces_.pull = glm::dvec3(0);
  }

  // `carrying` moves the particle besides its `velocity`, and drag works against both.
  void write_forces(const Expr& velocity, const Expr& carrying) {
    const Expr launch = course_.velocity + forces_.head_start;
    if (!launch.is(0)) job_.add("InitVelocity", {{"velocity", launch.text()}});
    if (!course_.acceleration.is(0))
      job_.add("ForceField", {{"force", course_.acceleration.text()}, {"local", "true"}});
    scope_.emitter.append(forces_.ops);
    if (forces_.drag.is(0)) return;
    if (carrying.is(0) && (!forces_.drag.is_constant() || forces_.drag.low().x > 0)) {
      job_.add("Drag", {{"amount", forces_.drag.text()}});
    } else {
      job_.add("ForceField",
               {{"force", (-forces_.drag * (velocity + carrying)).text()}, {"local", "true"}});
    }
  }

  // Its frame follows the parent's position, so it keeps its own place apart from that.
  Expr write_steering() {
    const Item settings = job_.node.item["CommonValues/SteeringBehaviorParam"];
    const Expr limit =
        scope_.share("topSpeed", random_value(scope_, settings["MaxFollowSpeed"], 10) *
                                     (kFramesPerSecond * job_.unit));
    const Expr eagerness =
        random_value(scope_, settings["SteeringSpeed"], 30) * (kFramesPerSecond / 100);
    const auto limited = [&](std::string_view name, const Expr& vector) {
      const Expr shared = scope_.share(name, vector);
      return shared * min(limit / max(length(shared), 1e-6), 1);
    };
    const Expr here = live_vector("effectPosition");
    write_init(offset_ + turned(course_.start));
    const Expr place =
        job_.store_now("place", job_.node.position == Bind::AtBirth ? here : position_);
    const Expr steering = scope_.store("steering", course_.velocity);
    const Expr leader = scope_.share("leader", here - position_);
    const Expr wish = limited("toLeader", kFramesPerSecond * (leader - place));
    job_.set(steering, limited("steered", mix(steering, wish, min(eagerness * step_length(), 1))));
    job_.set(place, place + steering * step_length());
    job_.set(position_, place - leader);
    const bool has_forces = !forces_.ops.empty() || !forces_.drag.is(0) || !forces_.flow.is(0) ||
                            !forces_.fall.is(0) || !forces_.pull.is(0) || collides(job_.node);
    if (has_forces)
      settings.note("it steers towards its parent, so its forces and collisions are left out");
    return steering;
  }

  Job& job_;
  Scope& scope_ = job_.scope;
  const Turn& birth_turn_;
  const Expr position_ = live_vector("position");
  Course course_;
  Forces forces_;
  Expr offset_;
  bool takes_turn_ = false;
  std::optional<Turn> parent_turn_;
};

}  // namespace

bool points_along_motion(const Node& node) {
  return node.showing == Showing::Motion || node.item["RotationValues/Type"].integer() == 7;
}

void hand_on_turn(Job& job) {
  for (const char axis : {'X', 'Y', 'Z'}) {
    const Expr name = live_vector(fmt::format("turn{}", axis));
    const Expr value = normalize(live_vector(fmt::format("axis{}", axis)));
    job.add("Attribute", {{"name", name.text()}, {"value", value.text()}});
    if (job.own.is_turning) job.set(name, value);
  }
}

Expr add_motion(Job& job, const Birthplace& birthplace) {
  return MotionWriter(job, birthplace).write();
}

}  // namespace mote::importer::effekseer
