// Warnings about opacity and curves, and Mote's words for those of other tools.
#include <fmt/format.h>

#include "compiler/src/input/names.hpp"
#include "compiler/src/input/other_words.hpp"
#include "tests/support/diagnosed.hpp"

namespace mote::test::help_tests {
namespace {

using compiler::WordKind;

void expect_warnings(const std::vector<Diagnosed>& cases) {
  for (const Diagnosed& each : cases) expect_one(each, Severity::Warning);
}

std::string messages(const std::string& xml) {
  std::string all;
  for (const Diagnostic& each : compile(xml, "test.xml").diagnostics) all += each.message + "\n";
  return all;
}

void expect_silence(const std::vector<std::string>& cases) {
  for (const std::string& xml : cases) EXPECT_EQ(messages(xml), "") << xml;
}

TEST(Help, AnAlphaAboveOneIsWarnedOfWhereItComesFrom) {
  expect_warnings({
      {emitter("<InitColor color='§1 1 1 2'/>"), "InitColor color: this takes the alpha up to 2,"},
      {emitter("<InitColor color='§#ff8000 * 3'/><AlphaAge alpha='0: 1; 1: 0'/>"), "up to 3,"},
      {emitter("<InitColor color='§2'/>"), "raise only red, green and blue"},
      {emitter("<InitColor color='§vec4(1, 1, 1, 0.5 .. 1.5)'/>"), "up to 1.5,"},
      {emitter("<AlphaAge alpha='§0: 0; 0.03: 255; 0.06: 0'/>"), "up to 255,"},
      {emitter("<AlphaAge alpha='§8 * t * (1 - t)'/>"), "up to 2,"},
      {emitter("<AlphaAge alpha='§2 * age'/><KillAge age='3'/>"), "up to 6,"},
      {emitter("<ColorAge color='§0: 4 2 1 4; 1: 0 0 0 0'/><AlphaAge alpha='0.5'/>"), "up to 2,"},
      {emitter("<Init name='color.a' value='§3'/>"), "Init value"},
      {emitter("<Set name='color' value='§vec4(4 + noise(time))'/>"), "Set value"},
      {emitter("<InitColor color='§#fff * glow'/>", "<Param name='glow' value='5'/>"), "up to 5,"},
  });
  expect_silence({
      emitter("<InitColor color='3 * #ff8000.rgb'/>"),
      emitter("<AlphaAge alpha='4 * t * (1 - t)'/>"),
      emitter("<AlphaAge alpha='saturate(9 * t)'/>"),
      emitter("<InitColor color='1 1 1 0.2'/><AlphaAge alpha='0: 5; 1: 0'/>"),
      emitter("<InitColor color='#fff * glow'/>", "<Param name='glow' value='1' max='5'/>"),
      emitter("<InitColor color='1 1 1 2'/><Set name='color.a' value='0.5'/>"),
      emitter("<AlphaAge alpha='position.y'/>"),
  });
}

TEST(Help, KeysThatTheInputNeverComesToAreWarnedOf) {
  const std::string late = "<Curve name='late' keys='0: 1; 2: 3'/>";
  expect_warnings({
      {emitter("<SizeAge size='0: 1; 1: 2; 2: §3'/><KillAge age='2'/>"),
       "key at 2 is never reached: its input is 't'"},
      {emitter("<ColorAge color='0: #fff; 100: §#0000'/>"), "key at 100"},
      {emitter("<SizeAge size='-1: §1; 1: 2'/>"), "key at -1"},
      {emitter("<SizeAge size='0: 1 .. 2; 3: §4'/>"), "key at 3"},
      {emitter("<SizeAge size='late'/>", "<Curve name='late' keys='0: 1; 2: §3'/>"), "key at 2"},
      {emitter("<Spawn rate='0: 9; 5: §1'/>", "", "duration='2'"), "to the duration, 2 s"},
      {emitter("<InitSize size='0: 1; 5: §2'/>", "", "duration='2' loop='true'"), "'time'"},
      {emitter("<SizeAge size='0: 1; 5: §2' timeMultiplier='2'/><KillAge age='1 .. 2'/>"),
       "from 0 to 4 at most"},
  });
  expect_silence({
      emitter("<SizeAge size='0: 1; 1: 3'/>"),
      emitter("<Spawn rate='0: 9; 50: 1'/>"),
      emitter("<SizeAge size='0: 1; 4: 2' timeMultiplier='2'/><KillAge age='1 .. 2'/>"),
      emitter("<SizeAge size='late(age)'/>", late),
      emitter("<SizeAge size='late(2 * t)'/>", late),
      emitter("<SizeAge size='late'/><InitSize size='late(id)'/>", late),
      emitter("<SizeAge size='late'/><Billboard><Pixel alpha='late(3 * uv.x)'/></Billboard>", late),
  });
}

TEST(Help, AFadeThatItsBlendDoesNotShowIsWarnedOf) {
  const std::string fade = "<AlphaAge alpha='0: 1; 1: 0'/>";
  const std::string marked = "<AlphaAge alpha='§0: 1; 1: 0'/>";
  expect_warnings({
      {emitter(marked + "<Billboard blend='subtractive'/>"), "fade the colour to black"},
      {emitter("<InitColor color='#800'/>" + marked + "<Streak blend='multiply'/>"), "to white"},
      {emitter(marked + "<Billboard blend='premultiplied'/>"), "still adds the whole colour"},
      {emitter(marked + "<Mesh mesh='builtin:cube' blend='opaque'/>"), "erosion"},
      {emitter(marked + "<Billboard srcBlend='ONE' dstBlend='ONE'/>"), "ignore opacity"},
      {emitter("<ColorAge color='§0: #fff; 1: #fff0'/><Billboard srcBlend='ONE' dstBlend='ONE'/>"),
       "ColorAge color"},
      {emitter("<ColorAge color='§0: #ff0; 1: #f000'/><Billboard blend='subtractive'/>"),
       "does not fade it"},
      {emitter("<AlphaRate rate='§-1'/><Billboard blend='subtractive'/>"), "AlphaRate rate"},
  });
  expect_silence({
      emitter(fade + "<Billboard blend='additive'/>"),
      emitter(fade + "<Billboard blend='negative'/>"),
      emitter(fade + "<Billboard blend='opaque'/>"),
      emitter(fade + "<Billboard srcBlend='ZERO' dstBlend='ONE_MINUS_SRC_ALPHA'/>"),
      emitter(fade + "<Billboard blend='subtractive'/><Streak/>"),
      emitter(fade + "<Billboard blend='subtractive'/><Light/>"),
      emitter(fade + "<Billboard blend='subtractive'><Pixel alpha='color.a'/></Billboard>"),
      emitter("<ColorAge color='0: #fff; 1: #0000'/><Billboard blend='subtractive'/>"),
      emitter("<ColorAge color='0: #fff; 1: #0000'/><Billboard blend='premultiplied'/>"),
      emitter("<ColorAge color='0: #f800; 1: #444'/><Billboard blend='premultiplied'/>"),
      emitter("<ColorAge color='0: #800; 1: #fff0'/><Billboard blend='multiply'/>"),
      emitter("<InitColor color='#fff4'/><Billboard blend='subtractive'/>"),
  });
}

TEST(Help, OtherToolsWordsAreAnsweredWithMotes) {
  expect_errors({
      {emitter("<InitSize size='§lerp(1, 2, 0.5)'/>"), "did you mean 'mix'?"},
      {emitter("<InitSize size='§randf_range(1, 2)'/>"), "did you mean 'rand'?"},
      {emitter("<§Gravity y='-9.8'/>"), R"('ForceField', as in <ForceField force="0 -9.8 0"/>?)"},
      {emitter("<§Lifetime value='2'/>"), "did you mean 'KillAge'"},
      {emitter("<§NoiseModule/>"), "did you mean 'Turbulence'"},
      {emitter("<Billboard blend='§add'/>"), "did you mean 'additive'?"},
      {emitter("<Billboard §blend_mode='additive'/>"), "did you mean 'blend'?"},
      {emitter("<Spawn §delay='1'/>"), "did you mean 'start'?"},
      {emitter("<Burst count='1' §delay='1'/>"), "did you mean 'time'?"},
      {"<Effect><Emitter §lifetime='2'/></Effect>", "an Emitter holds <KillAge"},
      {emitter("<SizeAge size='§NormalizedAge'/>"), "did you mean 't'?"},
      {emitter("<SizeAge size='§speed'/>"), "write length(velocity)"},
      {emitter("<Set name='§alpha' value='1'/>"), "write color.a"},
      {emitter("<Mesh mesh='§builtin:box'/>"), "did you mean 'builtin:cube'?"},
      {emitter("<Billboard><Pixel alpha='§TEXCOORD0.x'/></Billboard>"), "did you mean 'uv'?"},
  });
  // Where it could not stand, it is not offered.
  EXPECT_EQ(messages(emitter("<SizeAge size='texCoord'/>")),
            "SizeAge size: unknown name 'texCoord'\n");
}

TEST(Help, EveryWordThatIsOfferedIsMotesAndEveryExampleCompiles) {
  const std::string reference = read_text(MOTE_SOURCE_DIR "/docs/ops.md") +
                                read_text(MOTE_SOURCE_DIR "/docs/drawing.md") +
                                read_text(MOTE_SOURCE_DIR "/docs/meshes.md");
  const auto in_pixel = [](std::string_view value) {
    return emitter(fmt::format("<Billboard><Pixel alpha='float({})'/></Billboard>", value),
                   "<Let name='x' value='1'/><Let name='a' value='2'/><Let name='b' value='3'/>"
                   "<Let name='c' value='4'/><Let name='d' value='5'/>");
  };
  for (const auto& [kind, others, own, example] : compiler::other_words()) {
    SCOPED_TRACE(others);
    const bool is_value = kind == WordKind::Function || kind == WordKind::Name;
    const auto use = [call = kind == WordKind::Function](std::string_view word) {
      return std::string(word) + (call ? "(1)" : "");
    };
    if (is_value && !example.empty()) {
      EXPECT_EQ(messages(in_pixel(example)), "");
    } else if (is_value) {
      EXPECT_EQ(messages(in_pixel(use(own))).find("unknown"), std::string::npos);
    } else {
      const std::string_view word = own.substr(own.find(':') + 1);
      const auto has = [&](const std::string& text) {
        return reference.find(text) != std::string::npos;
      };
      EXPECT_TRUE(kind == WordKind::Element
                      ? has(fmt::format("### {}\n", own))
                      : has(fmt::format("`{}`", word)) || has(fmt::format("`{}`", own)));
    }
    if (kind == WordKind::Element && !example.empty()) {
      const std::string xml = emitter(std::string(example), "<Emitter name='child'/>");
      EXPECT_TRUE(compile(xml, "test.xml").ok()) << messages(xml);
    }
    // None of the others is Mote's own already.
    for (const std::string_view other : compiler::split(others, ' ')) {
      if (kind != WordKind::Element && !is_value) break;
      const std::string said =
          messages(is_value ? in_pixel(use(other)) : emitter(fmt::format("<{}/>", other)));
      EXPECT_NE(said.find(example.empty() ? own : example), std::string::npos)
          << other << ": " << said;
    }
  }
}

}  // namespace
}  // namespace mote::test::help_tests
