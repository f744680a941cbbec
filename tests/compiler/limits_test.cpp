// The compiler's limits from both sides, with the figures that docs/limits.md states.

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <functional>

#include "compiler/src/lower/effect/effect.hpp"
#include "compiler/src/syntax/default_ops.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/text.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::test::compiler_limits_tests {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;
constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class CompilerLimits : public testing::Test {
 protected:
  std::string errors_of(const std::string& xml) {
    const Compilation result = compile(xml, folder.path / "a.xml", options);
    std::string errors;
    for (const Diagnostic& each : result.diagnostics)
      errors += each.severity == Severity::Error ? each.message + '\n' : "";
    EXPECT_EQ(result.ok(), errors.empty());
    return errors;
  }

  // The effect that `make` gives compiles at `limit`, and with one more is refused in these words.
  void expect_limit(std::size_t limit, const std::string& refusal,
                    const std::function<std::string(std::size_t)>& make) {
    SCOPED_TRACE(refusal);
    EXPECT_EQ(errors_of(make(limit)), "");
    const std::string errors = errors_of(make(limit + 1));
    EXPECT_NE(errors.find(refusal), std::string::npos) << errors;
  }

  // The same for an emitter of that many `ops`, which are `numbered`.
  void expect_op_limit(std::size_t limit, const std::string& refusal, const std::string& ops) {
    expect_limit(limit, refusal, [&](std::size_t n) { return emitter(numbered(n, ops)); });
  }

  // The same for an emitter with that number in its `ops`, in place of {}.
  void expect_value_limit(std::size_t limit, const std::string& refusal, const std::string& ops) {
    expect_limit(limit, refusal,
                 [&](std::size_t n) { return emitter(fmt::format(fmt::runtime(ops), n)); });
  }

  // An op that reads a new OBJ file of one triangle and then `more`.
  std::string mesh(const std::string& op, const std::string& more) {
    const std::string name = fmt::format("{}.obj", meshes_++);
    folder.write(name, std::string(kTriangle) + more);
    return fmt::format("<{} mesh='{}'/>", op, name);
  }

  TempFolder folder;
  CompileOptions options;

 private:
  int meshes_ = 0;
};

std::string padded(const std::string& text, std::size_t size) {
  return text + std::string(size - text.size(), ' ');
}

// `count` terms, in a tree that is not deep.
std::string sum(std::size_t count, const std::string& term) {
  return count == 1 ? term : "(" + sum(count / 2, term) + "+" + sum(count - count / 2, term) + ")";
}

// `count` of something, from ops that each have `each` of it and are `numbered`, and then ops that
// have one. Unoptimised, every result takes a register, so they are spread over kEmitters.
constexpr std::size_t kEmitters = 32;
std::string spread(std::size_t count, std::size_t each, const std::string& op,
                   const std::string& single) {
  std::vector<std::string> emitters(kEmitters);
  for (std::size_t i = 0; i < count / each; ++i)
    emitters[i % kEmitters] += fmt::format(fmt::runtime(op), i);
  emitters[0] += numbered(count % each, single);
  return fmt::format("<Effect><Emitter>{}</Emitter></Effect>",
                     fmt::join(emitters, "</Emitter><Emitter>"));
}

std::size_t ops_before_optimising(const std::string& xml) {
  compiler::Diagnostics diagnostics;
  compiler::Document document = compiler::read_document("a.xml", xml, diagnostics).value();
  compiler::add_default_ops(document);
  return compiler::lower_effect(document, diagnostics).lowered_ops;
}

TEST_F(CompilerLimits, AnyFile) {
  const std::filesystem::path path = folder.write("zeros", "");
  std::filesystem::resize_file(path, 64 * kMiB);
  EXPECT_EQ(compiler::read_file(path).failure, "");
  std::filesystem::resize_file(path, 64 * kMiB + 1);
  EXPECT_EQ(compiler::read_file(path).failure, "it is larger than 64 MiB");
}

TEST_F(CompilerLimits, FilesAndPaths) {
  expect_limit(8 * kMiB, "larger than 8 MiB", [](std::size_t n) { return padded(emitter(""), n); });
  expect_limit(8 * kMiB, "its includes have at most 8 MiB", [&](std::size_t n) {
    folder.write("lib.xml", padded("<Library/>", n - kKiB));
    return padded(emitter("", "<Include file='lib.xml'/>"), kKiB);
  });
  expect_limit(1024, "at most 1024 includes and meshes", [&](std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) folder.write(fmt::format("{}.xml", i), "<Library/>");
    return emitter("", numbered(n, "<Include file='{0}.xml'/>"));
  });
  expect_limit(32, "includes go more than 32 deep", [&](std::size_t n) {
    for (std::size_t i = 1; i < n; ++i)
      folder.write(fmt::format("{}.xml", i),
                   fmt::format("<Library><Include file='{}.xml'/></Library>", i + 1));
    return emitter("", "<Include file='1.xml'/>");
  });
  expect_limit(4096, "a path has at most 4096 bytes", [](std::size_t n) {
    return emitter("<Billboard texture='" + std::string(n, 'a') + "'/>");
  });
}

TEST_F(CompilerLimits, Xml) {
  expect_limit(512 * kKiB, "a value has at most 512 KiB",
               [](std::size_t n) { return emitter("<InitSize size='" + padded("1", n) + "'/>"); });
  expect_limit(1024, "1 to 1024 bytes", [](std::size_t n) {
    return emitter("<Let value='1' name='" + std::string(n, 'a') + "'/>");
  });
  expect_limit(1024, "1 to 1024 bytes", [](std::size_t n) {
    return "<Effect><Emitter name='" + std::string(n, 'a') + "'/></Effect>";
  });
  expect_limit(1024, "1 to 1024 bytes",
               [](std::size_t n) { return emitter("", "", "name='" + std::string(n, 'a') + "'"); });
  expect_limit(256, "at most 256 attributes", [](std::size_t n) {
    return emitter("<Spawn" + numbered(n, " xml:a{0}=''") + "/>");
  });
  // No valid file is this deep, so within the limit there is another error.
  const auto nested = [&](std::size_t n) {
    return errors_of(repeated("<Effect>", n) + repeated("</Effect>", n));
  };
  EXPECT_EQ(nested(32), "Effect does not belong inside Effect\n");
  for (const std::size_t depth : {33, 100'000})
    EXPECT_NE(nested(depth).find("nested more than 32 deep"), std::string::npos);
}

TEST_F(CompilerLimits, Nesting) {
  expect_limit(32, "templates go more than 32 deep", [](std::size_t n) {
    return emitter("<Use template='t0'/>",
                   numbered(n - 1, "<Template name='t{0}'><Use template='t{1}'/></Template>") +
                       fmt::format("<Template name='t{}'/>", n - 1));
  });
  expect_limit(256, "nested more than 256 deep", [](std::size_t n) {
    return emitter("<InitSize size='" + repeated("(", n - 1) + "1" + repeated(")", n - 1) + "'/>");
  });
  expect_limit(256, "nested more than 256 deep", [](std::size_t n) {
    return emitter("<InitSize size='1" + repeated("+1", n - 1) + "'/>");
  });
  const auto chain = [](std::size_t links, const std::string& use, const std::string& last) {
    return emitter("<InitSize size='" + use + "'/>",
                   numbered(links, "<Let name='a{0}' value='a{1}'/>") +
                       fmt::format("<Let name='a{}' value='{}'/>", links, last));
  };
  expect_limit(512, "nested more than 512 deep",
               [&](std::size_t n) { return chain(n - 2, "a0", "1"); });
  expect_limit(512, "nested more than 512 deep",
               [&](std::size_t n) { return chain(n - 3, "a0(1)", "0: 1"); });
  expect_limit(8, "a chain of more than 8 Attributes", [](std::size_t n) {
    return emitter(numbered(n, "<Attribute name='a{0}' value='a{1}'/>") +
                   fmt::format("<Attribute name='a{}'/>", n));
  });
}

TEST_F(CompilerLimits, Elements) {
  // The Effect, the Emitter and two Templates are four more.
  expect_limit(100'000, "expands to more than 100000 elements", [](std::size_t n) {
    const std::string use = "<Use template='none'/>";
    return emitter(
        repeated("<Use template='many'/>", 99) + repeated(use, n - 99'004),
        "<Template name='none'/><Template name='many'>" + repeated(use, 999) + "</Template>");
  });
  EXPECT_TRUE(errors_of(emitter(repeated("<a/>", 99'998))).starts_with("unknown element"));
  EXPECT_EQ(errors_of(emitter(repeated("<a/>", 99'999))), "a file has at most 100000 elements\n");
}

TEST_F(CompilerLimits, ExpandedText) {
  // Names of attributes count too: 5 bytes for the Emitter and for the Template, 9 for a Use, and
  // 10 for a Let beside its value.
  expect_limit(4 * kMiB, "more than 4 MiB of values", [](std::size_t n) {
    const auto let = [](std::size_t size) {
      return "<Let name='a' value='" + padded("1", size - 10) + "'/>";
    };
    const std::size_t each = 256 * kKiB;
    return emitter(repeated("<Use template='t'/>", 15) + let(n - 15 * each - 10),
                   "<Template name='t'>" + let(each - 9) + "</Template>");
  });
  // A Let counts where it is read, as do defaults. Sixteen would leave none for those.
  expect_limit(15, "more than 4 MiB of values", [](std::size_t n) {
    return emitter(repeated("<InitSize size='a'/>", n),
                   "<Let name='a' value='" + padded("1", 256 * kKiB) + "'/>");
  });
}

TEST_F(CompilerLimits, AParentsTypeCountsForEachChildThatReadsIt) {
  expect_limit(14, "more than 4 MiB of values", [](std::size_t n) {
    return emitter("<Attribute name='a' type='" + padded("float", 290'000) + "'/>" +
                   numbered(n, "<Emit on='death' emitter='c{0}'/>") +
                   numbered(n, "</Emitter><Emitter name='c{0}'><InitSize size='parent.a'/>"));
  });
}

TEST_F(CompilerLimits, OpsInAll) {
  // A loop needs no ops to keep its time precise, and those of a Param go no further.
  const auto with = [](const std::string& params) {
    return emitter("", params, "duration='1' loop='true'");
  };
  const std::size_t own = ops_before_optimising(with(""));
  expect_limit(200'000, "more than 200000 ops", [&](std::size_t n) {
    return with("<Let name='a' value='" + sum(251, "#fff") + "'/>" +
                numbered(199, "<Param name='p{0}' value='a'/>") + "<Param name='rest' value='" +
                sum(n - 199 * 250 * 4 - own + 1, "1") + "'/>");
  });
}

TEST_F(CompilerLimits, OpsInAStream) {
  // Each of these is one op, beside the KillAge and the three that every update has.
  expect_limit(65'535, "needs 65536 ops in one stream", [](std::size_t n) {
    return emitter("<KillAge age='9'/>" + repeated("<KillIf test='true'/>", n - 4));
  });
}

TEST_F(CompilerLimits, Registers) {
  // Each of `n` ops holds a register. A small effect shows how many the rest of the stream needs.
  const auto expect_register_limit = [&](const auto& holding) {
    const std::size_t own =
        vm::load_program(bytecode(holding(100), options))->emitters[0].registers - 100;
    expect_limit(8192, "needs 8193 registers; the limit is 8192",
                 [&](std::size_t n) { return holding(n - own); });
  };
  // Each bracket is kept from the sum to the product.
  expect_register_limit([](std::size_t n) {
    return emitter(
        "<Attribute name='a'/>" + numbered(n, "<Set name='a' value='a + (age + {0}.5)'/>") +
        numbered(n, "<Set name='a' value='a * (age + {0}.5)'/>") + "<KillIf test='a > 1'/>");
  });
  options.optimize = false;
  expect_register_limit(
      [](std::size_t n) { return emitter(repeated("<KillIf test='age > 1'/>", n)); });
}

TEST_F(CompilerLimits, RandomDraws) {
  options.optimize = false;
  // Each emitter's Spawn has one.
  expect_limit(50'000, "at most 50000 random draws", [](std::size_t n) {
    return spread(n - kEmitters, 4, "<InitColor color='0 .. 1'/>", "<InitSize size='0 .. 1'/>");
  });
}

TEST_F(CompilerLimits, Constants) {
  options.optimize = false;
  const auto with = [](std::size_t count) {
    return spread(count, 4, "<InitColor color='{0}.125 {0}.25 {0}.375 {0}.625'/>",
                  "<InitRotation rotation='{0}.75'/>");
  };
  const std::size_t own = vm::load_program(bytecode(with(1001), options))->constants.size() - 1001;
  expect_limit(65'535, "needs 65536 constants; the limit is 65535",
               [&](std::size_t n) { return with(n - own); });
}

TEST_F(CompilerLimits, Curves) {
  options.optimize = false;
  // Each component is a curve of its own.
  expect_limit(65'535, "needs 65536 curves; the limit is 65535", [](std::size_t n) {
    return spread(n, 6, "<InitLine from='0: {0} {0}.125 {0}.25' to='0: {0}.375 {0}.5 {0}.625'/>",
                  "<InitRotation rotation='0: {0}.75'/>");
  });
}

TEST_F(CompilerLimits, OfAnEffect) {
  expect_limit(256, "at most 256 emitters",
               [](std::size_t n) { return "<Effect>" + repeated("<Emitter/>", n) + "</Effect>"; });
  expect_limit(1024, "at most 1024 floats", [](std::size_t n) {
    return emitter("", numbered(n, "<Param name='p{0}' value='1'/>"));
  });
  expect_limit(8, "at most 8 attach points", [](std::size_t n) {
    return emitter("", numbered(n, "<AttachPoint name='p{0}'/>"));
  });
  // These two are floats, so the first past each limit is the next float.
  expect_limit(0, "from 0 to 600", [](std::size_t n) {
    return emitter("", "", n == 0 ? "prewarm='600'" : "prewarm='600.00006'");
  });
  expect_limit(0, "from 0 to 1000000000", [](std::size_t n) {
    return fmt::format("<Effect><Emitter capacity='{}'/></Effect>", 1'000'000'000 + 64 * n);
  });
  expect_limit(0, "give a whole number", [](std::size_t n) {
    return fmt::format("<Effect><Emitter capacity='2.{}'/></Effect>", n);
  });
  expect_op_limit(1024, "at most 1024 Emit ops", "<Emit on='death' emitter='e' maxDepth='1'/>");
  expect_value_limit(64, "from 1 to 64", "<Emit on='death' emitter='e' maxDepth='{}'/>");
}

TEST_F(CompilerLimits, AChainOfAllTheEmittersReachesItsEnd) {
  Playback playback(
      "<Effect><Emitter><Burst count='1'/><Emit on='birth' emitter='e0'/></Emitter>" +
      numbered(254, "<Emitter name='e{0}'><Emit on='birth' emitter='e{1}'/></Emitter>") +
      "<Emitter name='e254'/></Effect>");
  EXPECT_EQ(playback.run(0.1).counts(255).born, 1U);
}

TEST_F(CompilerLimits, OfAnEmitter) {
  expect_op_limit(128, "at most 128 Attributes", "<Attribute name='a{0}'/>");
  expect_op_limit(256, "at most 256 Spawn and Burst ops", "<Spawn/>");
  expect_limit(256, "a pause or an `on` counts as one more", [](std::size_t n) {
    return emitter(repeated("<Spawn duration='1' pause='1'/>", n / 2) +
                   repeated("<Spawn/>", n % 2));
  });
  expect_op_limit(16, "at most 16 collision ops", "<CollidePlane/>");
  expect_op_limit(8, "at most 8 drawing ops", "<Billboard/>");
  expect_op_limit(1, "at most one Trail", "<Trail/>");
  expect_op_limit(64, "at most 64 variants", "<Variant/>");
  expect_value_limit(32, "from 1 to 32", "<Trail segments='{}'/>");
  expect_value_limit(256, "from 1 to 256", "<Beam to='1' segments='{}'/>");
  expect_value_limit(8, "from 1 to 8", "<Beam to='1' sheets='{}'/>");
  expect_value_limit(16, "from 0 to 16", "<Beam to='1' forks='{}'/>");
  expect_value_limit(4, "from 1 to 4", "<Turbulence magnitude='1' octaves='{}'/>");
  expect_limit(256, "at most 256 keys", [](std::size_t n) {
    return emitter("<SizeAge size='" + numbered(n, "{0}: {1};") + "'/>");
  });
}

TEST_F(CompilerLimits, FloatsOfAParticle) {
  // A particle at rest stores its position and age.
  expect_limit(128, "needs 129 floats a particle", [](std::size_t n) {
    return emitter(
        "<KillAge age='9'/>" +
        numbered(n - 4, "<Attribute name='a{0}' value='0 .. 1'/><KillIf test='a{0} > age'/>"));
  });
  // A child also takes its parent's position.
  expect_limit(128, "needs 129 floats from its parent", [](std::size_t n) {
    return "<Effect><Emitter><Emit on='death' emitter='c'/>" +
           numbered(n - 3, "<Attribute name='a{0}' value='{0}'/>") +
           "</Emitter><Emitter name='c'>" +
           numbered(n - 3, "<Init name='size' value='size + parent.a{0}'/>") +
           "</Emitter></Effect>";
  });
}

TEST_F(CompilerLimits, Flipbooks) {
  // 65,537 is prime, so the first grid past the limit has 65,538.
  expect_value_limit(32768, "1 to 65536 tiles", "<Billboard tiles='2 {}'/>");
  expect_value_limit(65535, "at most 65535 on a side", "<Billboard tiles='1 {}'/>");
  expect_value_limit(65536, "at most 65536 frames", "<Billboard tiles='2 2' frames='1-{}'/>");
  expect_limit(255, "at most 255 frames can have times", [](std::size_t n) {
    return emitter(fmt::format("<Billboard tiles='1 {}' frameTime='{}'/>", n, repeated("1 ", n)));
  });
  // A plain billboard has one frame.
  expect_limit(4 * kMiB, "at most 4194304 frames in all", [](std::size_t n) {
    return "<Effect>" + repeated("<Emitter><Billboard tiles='256 256'/></Emitter>", n / 65536) +
           repeated("<Emitter/>", n % 65536) + "</Effect>";
  });
}

TEST_F(CompilerLimits, Meshes) {
  expect_limit(16384, "more than 16384 triangles",
               [&](std::size_t n) { return emitter(mesh("Mesh", repeated("f 1 2 3\n", n - 1))); });
  expect_limit(49152, "more than 49152 vertices",
               [&](std::size_t n) { return emitter(mesh("Mesh", repeated("v 0 0 0\n", n - 3))); });
  expect_limit(255, "more than 255 corners",
               [&](std::size_t n) { return emitter(mesh("Mesh", "f" + repeated(" 1", n))); });
  // A mesh counts once, however often it is used.
  const std::string one = mesh("InitMesh", "");
  const std::size_t bare = kTriangle.size();
  expect_limit(64 * kMiB, "at most 64 MiB in all", [&](std::size_t n) {
    return emitter(one + one + mesh("InitMesh", padded("#", n - 2 * bare)));
  });
}

TEST_F(CompilerLimits, TrianglesInAll) {
  const std::string full = mesh("InitMesh", repeated("f 1 2 3\n", kMiB - 1));
  expect_limit(0, "at most 1048576 triangles in all",
               [&](std::size_t n) { return emitter(full + (n == 0 ? "" : mesh("Mesh", ""))); });
}

TEST_F(CompilerLimits, Bytecode) {
  // A drawn triangle is 96 bytes, so 43 meshes can fill a file. The name makes up the rest.
  const auto grown_by = [&](std::size_t bytes) {
    std::string xml = "<Effect name='a" + std::string(bytes % 96, 'a') + "'>";
    std::size_t triangles = bytes / 96;
    for (int i = 0; i < 43; ++i) {
      const std::size_t more = std::min<std::size_t>(triangles, 16382);
      triangles -= more;
      xml += "<Emitter>" +
             mesh("Mesh", fmt::format("v 0 {} 0\n", i + 2) + repeated("f 1 2 4\n", 1 + more)) +
             "</Emitter>";
    }
    return xml + "</Effect>";
  };
  const std::size_t least = bytecode(grown_by(0), options, folder.path / "a.xml").size();
  expect_limit(64 * kMiB, "needs 67108865 bytes of bytecode; the limit is 67108864",
               [&](std::size_t n) { return grown_by(n - least); });
}

TEST_F(CompilerLimits, Errors) {
  const auto count = [&](const std::string& ops) {
    return compile(emitter(ops), "a.xml").diagnostics.size();
  };
  EXPECT_EQ(count(repeated("<Oops/>", 200)), 200U);
  EXPECT_EQ(count(repeated("<Oops/>", 5000)), 201U);
  EXPECT_TRUE(errors_of(emitter(repeated("<Oops/>", 201)))
                  .ends_with("too many errors to go on; fix these first\n"));
  const auto repeats = [&](std::size_t n) {
    return errors_of(
        emitter(repeated("<Use template='t'/>", n), "<Template name='t'><Oops/></Template>"));
  };
  EXPECT_EQ(repeats(1000).find("too many errors"), std::string::npos);
  EXPECT_NE(repeats(1001).find("too many errors"), std::string::npos);
  EXPECT_LT(errors_of(emitter("<" + std::string(kMiB, 'a') + "/>")).size(), kKiB);
}

TEST_F(CompilerLimits, ALongChainOfAttributesInALargeEffectGivesNoFalseBound) {
  // The life becomes 9 after 100 steps, which is more rounds than the analysis can afford here.
  const std::string xml =
      emitter(numbered(100, "<Attribute name='a{0}' value='1'/><Set name='a{0}' value='a{1}'/>") +
              "<Attribute name='a100' value='9'/><Set name='life' value='a0'/><Spawn rate='10'/>" +
              "<KillIf test='" + sum(8000, "age") + " < 0'/>");
  EXPECT_GE(effect_cost(bytecode(xml, {.optimize = false}))->particles.value.value_or(90), 90U);
}

}  // namespace
}  // namespace mote::test::compiler_limits_tests
