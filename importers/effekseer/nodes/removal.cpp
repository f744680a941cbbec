// What ends a node's particles: age, triggers, the instance's stop, and kill rules.

#include "importers/effekseer/nodes/job.hpp"
#include "importers/effekseer/values/quantities.hpp"

namespace mote::importer::effekseer {
namespace {

Element kill_if(const Expr& test) { return {"KillIf", {{"test", test.text()}}}; }

// Effekseer's root is removed when the game stops it.
Element kill_at_stop(double delay) {
  const Expr stop = Expr::named("stop", 1, Varies::PerInstance);
  return kill_if(Expr::test(Expr::call("since", {stop, 0}), ">", delay));
}

Expr rule_test(Item rules, int type, const Expr& place, double unit) {
  const auto side = [&](std::string_view flag) { return rules[flag].flag() ? "<=" : ">"; };
  if (type == 1) {
    const Expr past = abs(place - rules["BoxCenter"].vector() * unit) -
                      rules["BoxSize"].vector(glm::dvec3(0.5)) * unit;
    return Expr::test(max(past[0], max(past[1], past[2])), side("BoxIsKillInside"), 0);
  }
  if (type == 3) {
    return Expr::test(length(place - rules["SphereCenter"].vector() * unit),
                      side("SphereIsKillInside"), rules["SphereRadius"].number(1) * unit);
  }
  const int way = rules["PlaneAxis"].choice({2, 0, 1, 3, 4, 5});
  const double offset = rules["PlaneOffset"].number(1) * unit;
  return way % 2 == 0 ? Expr::test(place[way / 2], ">", offset)
                      : Expr::test(place[way / 2], "<", -offset);
}

}  // namespace

std::vector<Element> settle_life(Job& job) {
  const Node& node = job.node;
  Scope& scope = job.scope;
  const Expr written = random_value(scope, node.item["CommonValues/Life"], 100);
  const Expr frames = written.is_literal() && written.low().x >= 1 ? written : max(written, 1);
  const double fade = node.fade_after_removal() * kFrameSeconds;
  const bool has_limit = !std::isinf(node.longest_life);
  std::vector<Element> kills;
  const auto kill_at_age = [&](const Expr& age) {
    kills.push_back({"KillAge", {{"age", (age + fade).text()}}});
  };
  if (node.dies_of_age && !frames.is_constant() && fade == 0 && !has_limit) {
    scope.lifespan = Expr::named("life", 1, Varies::PerParticle);
    kill_at_age(frames * kFrameSeconds);
  } else {
    scope.lifespan = scope.share("lifespan", frames * kFrameSeconds);
    scope.progress = scope.share("progress", min(scope.age / scope.lifespan, 1));
    // A whole life is shown at both its ends, which takes a frame more.
    const Expr shown = scope.lifespan + (frames.is_constant() ? kFrameSeconds : 0);
    const double limit = node.longest_life * kFrameSeconds;
    if (node.dies_of_age || has_limit)
      kill_at_age(!node.dies_of_age ? limit : has_limit ? min(shown, limit) : shown);
  }
  if (node.dies_at.kind == Trigger::Kind::Game) {
    const Expr since = scope.share("sinceRemoval", since_trigger(scope, node.dies_at, HUGE_VAL));
    const Expr was_alive = Expr::test(since, "<=", scope.age);
    kills.push_back(
        kill_if(fade > 0 ? Expr::test(was_alive, "and", Expr::test(since, ">", fade)) : was_alive));
  }
  if (node.dies_at.kind == Trigger::Kind::ParentCollided)
    node.item["CommonValues/Removal/TriggerToRemove"].note("it stays when its parent collides");
  if (fade > 0 && (node.dies_at || node.dies_with_parent))
    node.item["RendererCommonValues/FadeOutType"].note("it fades out only at the end of its Life");
  if (node.dies_with_parent ? node.is_top : kills.empty()) kills.push_back(kill_at_stop(fade));
  return kills;
}

void add_kill_rules(Job& job) {
  const Item rules = job.node.item["KillRulesValues"];
  const int type = rules["Type"].choice({0, 1, 2, 3});
  if (type == 0) return;
  if (const Item flag = rules["IsScaleAndRotationApplied"]; !flag.flag(true))
    flag.note("its kill rule turns and scales with the instance");
  const Expr test = rule_test(rules, type, live_vector("effectPosition"), job.world_unit);
  job.scope.emitter.children.push_back(kill_if(test));
}

}  // namespace mote::importer::effekseer
