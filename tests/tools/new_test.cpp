// `mote new`.

#include "tests/support/program_test.hpp"
#include "tools/common/quoting.hpp"
#include "tools/common/starters.hpp"

namespace mote::test::new_tests {
namespace {

using NewEffect = ProgramTest;

TEST_F(NewEffect, EveryTemplateIsListedCompilesCleanlyAndHasParticles) {
  ASSERT_EQ(mote("new --list"), 0);
  const std::string list = out;
  const std::string manual = read_text(project_path("docs/previews.md"));
  for (const tools::Starter& starter : tools::starters()) {
    EXPECT_HAS(list, starter.summary);
    EXPECT_NE(manual.find(starter.summary), std::string::npos) << starter.name;
    ASSERT_EQ(mote(fmt::format("new fx/{0} --template {0}", starter.name)), 0) << err;
    EXPECT_EQ(mote(fmt::format("check fx/{}.xml", starter.name)), 0);
    EXPECT_EQ(err, "");
    Playback playback(file(fmt::format("fx/{}.xml", starter.name)));
    EXPECT_GT(playback.run(1).counts().live, 0U) << starter.name;
  }
  ASSERT_EQ(mote("schema"), 0);
  EXPECT_TRUE(file("fx/mote.xsd") == out);
  EXPECT_HAS(file("fx/fire.xml"), R"(xsi:noNamespaceSchemaLocation="mote.xsd")");
  if (shell("xmllint --version") != 0) GTEST_SKIP() << "xmllint is not installed";
  EXPECT_EQ(shell("xmllint --noout --schema fx/mote.xsd fx/*.xml"), 0) << err;
}

TEST_F(NewEffect, ReplacesNothing) {
  folder.write("a.xml", "precious");
  for (const char* name : {"a", "a.xml"}) {
    EXPECT_EQ(mote(std::string("new ") + name), 1);
    EXPECT_HAS(err, "a.xml exists already");
  }
  EXPECT_EQ(file("a.xml"), "precious");
  EXPECT_FALSE(std::filesystem::exists(folder.path / "mote.xsd"));

  folder.write("mote.xsd", "mine");
  EXPECT_EQ(mote("new b"), 0);
  EXPECT_HAS(err, "mote.xsd: warning: it is not this version's schema");
  EXPECT_EQ(file("mote.xsd"), "mine");
}

TEST_F(NewEffect, TheNameStaysText) {
  const std::string name = "it's \"<b>\" &amp; $HOME --> é{}";
  ASSERT_EQ(mote("new " + tools::shell_word(name)), 0) << err;
  EXPECT_HAS(out, R"(mote view 'it'\''s "<b>" &amp; $HOME --> é{}.xml')");
  const Playback playback(file(name + ".xml"));
  EXPECT_EQ(playback.world.effect_info(playback.effect)->name, name);
}

TEST_F(NewEffect, BadRequestsNameTheirCause) {
  EXPECT_EQ(mote("new a --template smok"), 2);
  EXPECT_HAS(err, "did you mean 'smoke'?");
  for (const char* arguments : {"new", "new fx/", "new ..", "new 'a\tb'", "new 'a\xFF'"}) {
    EXPECT_EQ(mote(arguments), 2) << arguments;
    EXPECT_HAS(err, "NAME");
  }
  folder.write("plain", "");
  EXPECT_EQ(mote("new plain/a"), 1);
  EXPECT_HAS(err, "cannot write plain/a.xml: Not a directory");
}

}  // namespace
}  // namespace mote::test::new_tests
