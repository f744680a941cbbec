// That the fast paths are taken, by counting what the profiler is told.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/drawn.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::test::fast_paths_tests {
namespace {

using vm::Op;
using vm::Stream;

constexpr std::uint32_t kMembers = 24;

// A call of one kernel.
struct Call {
  std::uint32_t emitter;
  Stream stream;
  std::vector<Op> ops;
  std::uint32_t instances;

  [[nodiscard]] bool has(Op op) const { return std::ranges::count(ops, op) != 0; }
};

// A crowd of one effect, whose kernel calls can be listed.
class Watched {
 public:
  explicit Watched(const std::vector<std::byte>& bytes, const JobSystem& jobs = {},
                   std::uint32_t count = kMembers)
      : world({.jobs = jobs, .catch_up_budget = kNoLimit}),
        program_(std::move(*vm::load_program(bytes))) {
    const EffectId effect = *world.load(bytes);
    for (std::uint32_t number = 0; number < count; ++number)
      members.push_back(world.play(effect, {.position = {number % 24, 0, 0}}));
    EXPECT_TRUE(world.set_profiler({[](void*) {}, note, this}));
  }
  explicit Watched(const std::string& xml) : Watched(bytecode(xml)) {}

  // Those of the last of `frames`.
  std::vector<Call> calls(int frames) {
    for (; frames > 1; --frames) world.update(1.0 / 32);
    frame_.build(world, flat_view());  // so that it need not grow, and build twice
    calls_.clear();
    world.update(1.0 / 32);
    frame_.build(world, flat_view());
    return calls_;
  }

  World world;
  std::vector<InstanceId> members;

 private:
  static void note(void* user, const OpRun& run) {
    Watched& self = *static_cast<Watched*>(user);
    const auto stream = static_cast<Stream>(run.stream);
    self.calls_.push_back({run.emitter, stream, {}, run.instances});
    for (const vm::Instruction& instruction :
         self.program_.emitters[run.emitter].stream(stream).subspan(run.first, run.count))
      self.calls_.back().ops.push_back(instruction.op);
  }

  vm::Program program_;
  tools::GrowingFrame frame_;
  std::vector<Call> calls_;
};

std::vector<Call> with(std::vector<Call> calls, Op op) {
  std::erase_if(calls, [&](const Call& call) { return !call.has(op); });
  return calls;
}

std::vector<Call> of(std::vector<Call> calls, Stream stream) {
  std::erase_if(calls, [&](const Call& call) { return call.stream != stream; });
  return calls;
}

const std::string kHeat = "<Param name='heat' value='1' min='0' max='2'/>";

// Each step, each member has one birth, and has 4 particles.
std::string steady(const std::string& ops) {
  return emitter("<Spawn rate='32'/><InitVelocity speed='heat'/><KillAge age='0.125'/>" + ops,
                 kHeat);
}

// The members' lanes are on at most this many pages.
constexpr std::size_t kPages = 3;

const std::string kBeam = "<Beam to='0 2 0'/>";

TEST(FastPaths, EveryStageOfARealEffectRunsForManyInstancesAtOnce) {
  Watched crowd(steady(
      "<InitRotation spin='-90 .. 90'/><Turbulence magnitude='heat'/><SizeAge size='0: 1; 1: 2'/>"
      "<Billboard tiles='2 2' crossFade='true'/><Billboard blend='additive'/><Streak/>"
      "<Trail segments='2' lingers='false'/><Ribbon/><Light radius='heat'/>"));
  const std::vector<Call> calls = crowd.calls(40);
  for (const auto& [op, uses] :
       {std::pair(Op::Spawn, 1U),
        {Op::InitVelocity, 1},
        {Op::Turbulence, 4},  // two substeps for the living, and for the newborn
        {Op::Integrate, 4},
        {Op::Billboard, 2},
        {Op::Trail, 1},
        {Op::Ribbon, 1},
        {Op::Streak, 1},
        {Op::Light, 1}}) {
    std::uint32_t instances = 0;
    for (const Call& call : with(calls, op)) instances += call.instances;
    EXPECT_EQ(instances, uses * kMembers) << vm::op_info(op).name;
    EXPECT_LE(with(calls, op).size(), uses * kPages) << vm::op_info(op).name;
  }
}

TEST(FastPaths, BeamsAreDrawnForManyInstancesAtOnce) {
  const std::vector<Call> calls = with(Watched(burst(2, kBeam)).calls(4), Op::Beam);
  std::uint32_t instances = 0;
  for (const Call& call : calls) instances += call.instances;
  EXPECT_EQ(instances, kMembers);
  EXPECT_LE(calls.size(), kPages);
}

TEST(FastPaths, TheGallerysKernelCallsGrowFarSlowerThanItsInstances) {
  for (const char* name : {"effects/torch.xml", "bench/workloads/impact.xml"}) {
    const std::size_t alone = Watched(project_effect(name), {}, 1).calls(4).size();
    EXPECT_GT(alone, 20);
    EXPECT_LT(Watched(project_effect(name), {}, 200).calls(4).size(), 20 * alone) << name;
  }
}

TEST(FastPaths, MotionIsOneKernelAlsoWithRotationAndTurbulence) {
  for (const char* ops :
       {"", "<InitRotation spin='-90 .. 90'/>", "<Turbulence magnitude='2'/>",
        "<InitRotation spin='30'/><Turbulence magnitude='heat'/><Drag amount='1'/>"}) {
    const std::vector<Call> calls =
        with(Watched(burst(4, std::string("<InitVelocity speed='heat'/>") + ops, kHeat)).calls(3),
             Op::Integrate);
    ASSERT_FALSE(calls.empty());
    for (const Call& call : calls)
      EXPECT_TRUE(call.has(Op::KillNonFinite) && call.has(Op::KillAge)) << ops;
  }
}

TEST(FastPaths, SoIsMotionThatCollidesOrLastsForLong) {
  for (const char* ops : {"<CollidePlane/><KillAge age='9'/>", "<KillAge age='500 .. 900'/>",
                          "<CollideWorld/><KillAge age='1e5'/>"}) {
    const std::vector<Call> calls = with(
        Watched(
            emitter(std::string(
                        "<Burst count='4'/><InitVelocity speed='1'/><ForceField force='0 -9 0'/>") +
                    ops))
            .calls(3),
        Op::Integrate);
    ASSERT_FALSE(calls.empty());
    for (const Call& call : calls) EXPECT_TRUE(call.has(Op::KillAge)) << ops;
  }
}

TEST(FastPaths, AnAgedBillboardIsOneKernelForACrowdToo) {
  Watched crowd(steady("<SizeAge size='0: 1; 1: 2'/><ColorAge color='0: #ff0000; 1: #0000ff00'/>"));
  const std::vector<Call> calls = of(crowd.calls(40), Stream::Draw);
  ASSERT_FALSE(calls.empty());
  EXPECT_LE(calls.size(), kPages);
  for (const Call& call : calls) EXPECT_TRUE(call.has(Op::LifeFraction) && call.has(Op::Billboard));
}

TEST(FastPaths, ADrawingOpDoesNotWorkOutAnothersOperands) {
  const std::vector<Call> calls =
      Watched(steady("<Billboard/><Light radius='2 + sin(age)'/>")).calls(40);
  ASSERT_FALSE(with(calls, Op::Light).empty());
  EXPECT_EQ(with(calls, Op::Sin).size(), with(calls, Op::Light).size());
}

TEST(FastPaths, AFinishedBurstRunsNothing) {
  Watched crowd(
      "<Effect><Emitter><Burst count='3'/><KillAge age='0.1'/></Emitter>"
      "<Emitter><Burst count='3'/><KillAge age='9'/></Emitter></Effect>");
  const std::vector<Call> calls = crowd.calls(10);
  EXPECT_FALSE(of(calls, Stream::Update).empty());
  EXPECT_TRUE(of(calls, Stream::Tick).empty());
  EXPECT_EQ(std::ranges::count(calls, 0U, &Call::emitter), 0);
}

TEST(FastPaths, SetupRunsOnlyForWhatAParamChanges) {
  Watched crowd(steady("<ForceField force='vec3(sin(heat), 0, 0)'/>"));
  EXPECT_TRUE(of(crowd.calls(3), Stream::Setup).empty());
  for (const std::size_t index : {2, 7, 11}) crowd.world.set(crowd.members[index], "heat", 2.0F);
  const std::vector<Call> calls = with(crowd.calls(1), Op::Sin);
  ASSERT_EQ(calls.size(), 1);
  EXPECT_EQ(calls[0].instances, 3);

  // Without the optimiser, what is fixed is still in the file, and is worked out at load.
  Watched fixed(bytecode(emitter("<Spawn rate='32'/><ForceField force='vec3(sin(2), 0, 0)'/>"),
                         {.optimize = false}));
  EXPECT_TRUE(of(fixed.calls(1), Stream::Setup).empty());
}

TEST(FastPaths, StripsAreFilledInJobs) {
  struct Tally {
    bool in_job = false;
    int inside = 0;
    int outside = 0;
  };
  const auto run_jobs = [](void* user, std::uint32_t count, void (*job)(void*, std::uint32_t),
                           void* context) {
    static_cast<Tally*>(user)->in_job = true;
    for (std::uint32_t index = 0; index < count; ++index) job(context, index);
    static_cast<Tally*>(user)->in_job = false;
  };
  const auto note = [](void* user, const OpRun&) {
    Tally& tally = *static_cast<Tally*>(user);
    ++(tally.in_job ? tally.inside : tally.outside);
  };
  const std::string flying = "<InitVelocity speed='1' spread='90'/>";
  for (const std::string& op : {flying + "<Trail/>", flying + "<Ribbon/>", kBeam}) {
    Tally tally;
    Watched crowd(bytecode(burst(30, op)), {run_jobs, &tally, 4}, 300);
    crowd.calls(8);
    ASSERT_TRUE(crowd.world.set_profiler({[](void*) {}, note, &tally}));
    EXPECT_FALSE(Drawn(crowd.world).segments.empty());
    EXPECT_GT(tally.inside, 0) << op;
    EXPECT_EQ(tally.outside, 0) << op;
  }
}

}  // namespace
}  // namespace mote::test::fast_paths_tests
