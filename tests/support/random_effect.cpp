#include "tests/support/random_effect.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <map>
#include <vector>

#include "mote/compiler.hpp"

namespace mote::test {
namespace {

// A grammar. Each capital letter after a '$' stands for one of its rules, of which the first has
// no further expression in it, so that generation ends.
//   N number, V vector, B test, C colour: per particle    R rate, L life: with bounds
//   S births, I at birth, U each step, K kill, H from a parent, E an Emit's event
//   X collisions, D drawing, T trail, P paint, A variants    F how it follows its parent, Z its
//   axes
// clang-format off
const std::map<char, std::vector<std::string>> kRules = {
  {'N', {"0.5", "-2", "1", "0", "gain", "age", "t", "life", "time", "dt", "size", "heat", "id", "depth", "rotation",
         "flicker", "wobble", "position.y", "velocity.x", "color.a", "aim.z", "rand(0, 1)", "randStep(-1, 1)",
         "($N + $N)", "($N - $N)", "($N * $N)", "($N * $N + $N)", "($N / $N)", "(-$N)", "sin($N)", "cos($N)",
         "tan($N)", "sqrt($N)", "exp($N)", "log($N)", "pow($N, $N)", "atan($N, $N)", "floor($N)", "round($N)",
         "sign($N)", "mod($N, $N)", "min($N, $N)", "max($N, $N)", "mix($N, $N, $N)", "smoothstep(0, 1, $N)",
         "noise($V)", "length($V)", "dot($V, $V)", "($B ? $N : $N)", "($N .. $N)", "ramp($N)", "stairs($N)"}},
  {'V', {"vec3(1, -2, 0.5)", "position", "velocity", "aim", "tip", "drift", "vec3($N)", "vec3($N, $N, $N)", "($V + $V)",
         "($V * $N)", "normalize($V)", "cross($V, $V)", "$V.zxy", "rand($V, $V)"}},
  {'B', {"true", "($N < $N)", "($N >= $N)", "($N == $N)", "($B and $B)", "($B or not $B)"}},
  {'C', {"#ff8040", "#f00 .. #00f8", "0: #fff; 0.4: 2 1 0; 1: #0000", "vec4($V, $N)", "1 1 1 0.5 .. 1 1 1 1"}},
  {'R', {"40", "3.5", "10 .. 90", "0: 80; 0.5: 5; 1: 60", "50 * gain", "30 + 30 * sin(9 * time)", "60 +- 20"}},
  {'L', {"0.4", "0.2 .. 0.9", "0.01 .. 0.3", "0.3 + 0.2 * gain", "0: 0.2; 1: 0.7"}},
  {'S', {"<Spawn rate='$R'/>", "<Spawn rate='$R' start='0.1 .. 0.3' duration='0.35'/>", "<Burst count='$R'/>",
         "<Burst count='$R' time='0.2' cycles='3' interval='0.1 .. 0.3'/>", "<Spawn rate='1500 * ramp(time)'/>",
         "<Burst count='7' cycles='forever' interval='0.15'/>"}},
  {'I', {"<InitSize size='$N'/>", "<InitColor color='$C'/>", "<InitOBB size='$V' rotation='$V'/>",
         "<InitSphere radius='$N' innerRadius='0.2' arc='200'/>", "<InitDisc center='$V' rotation='30 0 10'/>",
         "<InitRect size='2 1'/>", "<InitCone angle='$N' radius='0.3'/>", "<InitLine to='$V'/>",
         "<InitVelocity velocity='$V' inherit='0.5'/>", "<InitVelocity speed='$N' spread='$N'/>",
         "<InitRotation rotation='$N' spin='$N'/>", "<Init name='heat' value='$N'/>",
         "<Init name='drift.xz' value='$V.yx'/>", "<Init name='position' value='$V'/>"}},
  {'U', {"<ForceField force='0 -9.8 0'/>", "<ForceField force='$V'/>", "<Drag amount='0.7'/>",
         "<Drag amount='$N' wind='$V'/>", "<AttractPoint point='$V' magnitude='$N' radius='0: 1; 1: 9'/>",
         "<Vortex magnitude='$N' pull='1'/>", "<Turbulence magnitude='$N' octaves='2'/>", "<LimitSpeed speed='$N'/>",
         "<Set name='heat' value='$N'/>", "<Set name='size' value='$N'/>", "<Set name='size' value='ramp(t) * gain'/>",
         "<Set name='color' value='$C'/>", "<Set name='color.a' value='$N'/>", "<Set name='drift' value='$V'/>",
         "<Set name='drift' value='drift.yzx'/>", "<Set name='position.y' value='$N'/>",
         "<Set name='velocity' value='$V'/>", "<SizeRate rate='$N'/>", "<ColorRate rate='$V'/>",
         "<AlphaRate rate='-1 +- 0.5'/>", "<SizeAge size='0: 1; 0.5: 3; 1: 0'/>", "<SizeAge size='$N'/>",
         "<ColorAge color='$C'/>", "<AlphaAge alpha='0: 1; 1: 0 .. 1' timeMultiplier='2'/>"}},
  {'K', {"", "", "<KillIf test='$N > 1.5'/>", "<KillDistance distance='3'/>", "<KillFaint below='0.3'/>"}},
  {'H', {"", "<InitColor color='parent.color'/>", "<Init name='heat' value='parent.heat + parent.t'/>",
         "<InitVelocity velocity='parent.velocity - parent.position + parent.drift'/>", "<InitSize size='parent.size'/>"}},
  {'E', {"on='death' count='2'", "on='birth' count='0.6'", "on='alive' rate='7'", "on='alive' rate='0: 12; 1: 0'",
         "on='alive' rate='2 .. 9' inherit='0.5'", "on='death' count='gain' inherit='$N'",
         "on='alive' count='1 .. 2' start='-0.1 .. 0.2' interval='0.1 .. 0.3' cycles='forever'",
         "on='alive' count='gain' start='0.1'"}},
  {'X', {"", "", "<CollidePlane point='0 -0.3 0'/>", "<CollidePlane normal='aim' friction='2' radius='$N'/>",
         "<CollideSphere center='tip' size='gain' bounce='$N'/><CollideBox rotation='0 0 30' kill='$B'/>",
         "<CollideCapsule to='aim' width='0.5' friction='$N'/>"}},
  {'D', {"<Billboard $P/>", "<Billboard aspect='$N' pivot='$V.xy' $P/>", "<Sprite normal='$V' $P/>", "<Sprite up='$V' $P/>",
         "<Streak stretch='$N' $P/>", "<Streak direction='$V' aspect='0.5' $P/>", "<Ribbon width='$N' strand='$N' $P/>",
         "<Mesh mesh='builtin:cube' scale='$V' axis='$V' direction='$V' $P/>", "<Light radius='$N'/>",
         "<Decal normal='$V' $P><Pixel color='$V * uv.x' alpha='surfacePosition.y * $N'/></Decal>",
         "<Ribbon $P><Vertex offset='$V * uv.y' limit='$N'/><Pixel alpha='along * $N'/></Ribbon>"}},
  {'T', {"", "", "", "", "", "<Trail $P/>", "<Trail smooth='3' normal='$V' repeatEvery='$N' head='round' $P/>",
         "<Ribbon from='$V' to='tip' smooth='2' $P/>", "<Ribbon strand='mod(id, 3)' normal='$V' smooth='4' $P/>",
         "<Ring segments='5' innerRadius='$N' height='$N' arc='200 * $N' aspect='$N' normal='$V' $P/>",
         "<Trail width='$N' taper='$N' duration='0.2' segments='3' $P/>"}},
  {'P', {"", "blend='additive'", "order='newestFirst' lit='$N'", "tiles='4 2' crossFade='true'",
         "tiles='3 3' frames='0-2 11 8-5' fps='$N' randomStart='true'", "tiles='2 1' frameTime='0.1 0.2'"}},
  {'F', {"", "killWithParent='true'", "follow='position color'", "follow='rotation scale'", "atBirth='rotation'",
         "atBirth='position rotation scale color'"}},
  {'Z', {"", "", "", "<Axes rotation='$V' order='zxy'/>", "<Axes scale='$V' axis='$V' angle='$N'/>",
         "<Axes direction='$V' scale='$N'/><Axes rotation='vec3(0, 0, $N)'/>"}},
  {'A', {"", "", "<Variant weight='$L'>$I$U</Variant><Variant uv='0 0 0.5 1' lit='true'>$U$K</Variant>"}},
};
// clang-format on

std::size_t below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

std::string expand(std::string_view pattern, int depth = 0) {
  constexpr int kDeepest = 4;
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      text += pattern[at];
      continue;
    }
    const std::vector<std::string>& rules = kRules.at(pattern[++at]);
    text += expand(rules[depth >= kDeepest ? 0 : below(rules.size())], depth + 1);
  }
  return text;
}

std::string several(std::string_view pattern, std::size_t most) {
  std::string text;
  for (std::size_t count = below(most + 1); count > 0; --count) text += expand(pattern) + '\n';
  return text;
}

std::string random_emitter(std::size_t index, const std::vector<bool>& followers) {
  const std::size_t count = followers.size();
  const bool follows = followers[index];
  std::string space = below(4) == 0 ? " space='local'" : "";
  if (follows) space = expand(" space='parent' $F");
  const char* capacity = below(5) == 0 ? " capacity='70'" : "";
  std::string text = fmt::format("<Emitter name='e{}'{}{}>\n", index, space, capacity);
  text += expand(
      "<Attribute name='heat' value='$L' type='float'/><Attribute name='drift' value='0 1 2' "
      "type='vec3'/>\n");
  if (index == 0) text += expand("$S");
  if (index != 0) text += expand("$H");
  text += several("$S", index == 0 || (!follows && below(3) == 0) ? 1 : 0);
  text += several("$I", 4);
  text += several("$U", 5);
  text += expand(follows ? "<Axes offset='$V'/>" : "$X");
  text += expand("$A$Z$K<KillAge age='$L'/>$T\n");
  if (space.empty() && below(4) == 0)
    text += expand("<CollideWorld radius='size / 2' bounce='$N'/>");
  text += several("$D", 2);
  if (index + 1 < count) text += expand(fmt::format("<Emit $E emitter='e{}'/>\n", index + 1));
  if (below(5) == 0) {
    const std::size_t target = below(count);
    text += expand(
        fmt::format("<Emit $E emitter='e{}' maxDepth='2'/>\n", followers[target] ? 0 : target));
  }
  return text + "</Emitter>\n";
}

}  // namespace

std::string random_effect() {
  const std::vector<std::string> settings = {"", "up='z'", "duration='0.45' loop='true'",
                                             "duration='0.6' prewarm='0.2'"};
  std::string text = fmt::format("<Effect {}>\n", settings[below(settings.size())]);
  text +=
      "<Param name='gain' value='1' min='0' max='2'/><Param name='aim' value='0 1 0' min='-5' "
      "max='5'/>\n"
      "<AttachPoint name='tip' position='0.5 1 0'/>"
      "<Let name='flicker'  value='gain * noise(5 * time)'/><Let name='wobble' value='-1 .. 1'/>\n"
      "<Curve name='ramp' keys='0: 0; 0.3: 2; 0.5: 1; 0.7: 1.5; 0.8: 0; 1: 1' "
      "interpolation='smooth'/>\n"
      "<Curve name='stairs' keys='-1: 3; 0: gain; 1: -1' interpolation='step'/>\n";
  const std::size_t count = 1 + below(3);
  std::vector<bool> followers(count);
  for (std::size_t index = 1; index < count; ++index) followers[index] = below(3) == 0;
  for (std::size_t index = 0; index < count; ++index) text += random_emitter(index, followers);
  if (below(5) == 0) {
    text += expand(
        "<Emitter name='bolts'>$S<KillAge age='$L'/><Beam from='-1 .. 1' to='aim' width='gain' "
        "segments='5' sheets='3' forks='2' jitter='wobble' jitterRate='9' "
        "taper='flicker'/></Emitter>\n");
  }
  text += "</Effect>\n";
  // The grammar can write a constant such as 1 / 0, which the compiler rightly refuses.
  for (const Diagnostic& diagnostic : compile(text, "random.xml").diagnostics) {
    RC_PRE(!diagnostic.message.ends_with("is not finite"));
  }
  return text;
}

}  // namespace mote::test
