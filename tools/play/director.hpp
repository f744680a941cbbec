// Stands in for a game: it makes the calls that the command line asks for, each at its exact time.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tools/play/cues.hpp"

namespace mote::tools {

// An Event, with the seconds from the start at which it happened.
struct TimedEvent {
  double time = 0;
  Event event;
};

// Such as "0.250 s  landed 3 at 0,1,-4".
std::string describe(const TimedEvent& timed);

class Director {
 public:
  using Cast = std::span<const InstanceId>;

  // It reads the meshes. Throws BadUsage or BadInput.
  explicit Director(const GameOptions& options = {}, std::uint64_t seed = 0);

  // Tries every call on a copy of the effect, so that a wrong name or number is found before any
  // time has passed. Call it before `begin`. Throws BadInput or BadUsage.
  void rehearse(std::span<const std::byte> bytecode);
  // Sets the wind and the quality, which outlast the instances. Throws BadInput.
  void set_up(World& world) const;

  // Goes back to time 0, with instances that have just been played.
  void begin(World& world, Cast cast);
  // True if it has nothing to do to an instance.
  [[nodiscard]] bool is_idle() const {
    return cues_.empty() && attachments_.empty() && shapes_.empty() && tint_ == glm::vec4(1);
  }
  // Up to this time the instances need no steps from `advance`, and may `seek` instead.
  [[nodiscard]] double idle_until() const;
  // Takes the world from `time` through `dt`, in one update unless a cue cuts it. Before each, it
  // calls `travel` with the time at its end. Returns the seconds that the updates took to run.
  double advance(World& world, Cast cast, double time, double dt,
                 const std::function<void(double)>& travel);

  // Holds an AttachPoint at this place in the world, whatever --attach says, from the next step or
  // `begin` on. With none it is let go, and `begin` must follow.
  void pin(const std::string& point, const std::optional<glm::dvec3>& place);
  [[nodiscard]] bool is_pinned(const std::string& point) const { return pins_.contains(point); }
  // Where it has put one, if it has.
  [[nodiscard]] std::optional<glm::dvec3> place_of(const std::string& point) const;

  // For a time that `advance` has not passed.
  void add(Cue cue);
  // Removes those that have no flag. Call `begin` afterwards.
  void remove_added();
  [[nodiscard]] double last_cue() const { return cues_.empty() ? 0 : cues_.back().time; }
  // The cause of each call that the world has refused since `begin`, by its flag.
  [[nodiscard]] const std::map<std::string, std::string>& refusals() const { return refusals_; }

  // Is told of each Event, in order.
  std::function<void(const TimedEvent&)> listener;

 private:
  struct Attachment {
    std::string name;
    std::string formula;
  };
  struct Shape {
    std::string name;
    std::vector<glm::vec3> corners;
  };

  void note(const std::string& flag, const Status& status);
  void dress(World& world, InstanceId instance);
  void place_attachments(World& world, Cast cast, double time);
  void fire(World& world, Cast cast, const Cue& cue);
  void fire_due(World& world, Cast cast, double time);

  std::uint64_t seed_;
  std::vector<Cue> cues_;
  std::vector<Attachment> attachments_;
  std::vector<Shape> shapes_;
  glm::vec3 wind_;
  glm::vec4 tint_;
  std::uint32_t quality_;

  std::map<std::string, glm::dvec3> pins_;

  std::size_t next_cue_ = 0;
  std::map<std::string, glm::dvec3> placed_;  // by --attach
  std::vector<ForceId> forces_;               // that it has added
  std::map<std::string, std::string> refusals_;
};

}  // namespace mote::tools
