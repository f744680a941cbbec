// An edit changes what was touched, and no other byte.
#include <gtest/gtest.h>

#include "compiler/src/input/transcode.hpp"
#include "tests/fuzz/random_edits.hpp"
#include "tests/support/playback.hpp"
#include "tests/support/text.hpp"
#include "tools/edit/xml_text.hpp"

namespace mote::test::writing_back_tests {
namespace {

using tools::edit::Refusal;
using tools::edit::XmlText;

const std::string kFile = R"(<!-- é, before -->
<Effect name = 'é'>
	<Param name="a" value="1"/>

	<!-- The first. -->
	<Emitter name="one">
		<Spawn rate="5 &#177; 1"/>  <!-- slow </Emitter> -->
		<!-- two lines
		     about it -->
		<KillIf test="age < 1 && a > 0"  />
		<Billboard aspect="2"
		           blend="additive"></Billboard>
	</Emitter>

	<Emitter name="two"/>
</Effect>
)";

struct Saving {
  std::string encoding;
  std::string mark;
  std::string line_end;

  [[nodiscard]] std::string of(const std::string& text) const {
    const std::string declared =
        encoding.starts_with("UTF") ? "" : "<?xml version='1.0' encoding='" + encoding + "'?>";
    return mark +
           compiler::transcode(declared + replaced(text, "\n", line_end), "UTF-8", encoding).text;
  }
};

const std::vector<Saving> kSavings = {{"UTF-8", "", "\n"},
                                      {"UTF-8", "\xEF\xBB\xBF", "\r\n"},
                                      {"UTF-8", "", "\r"},
                                      {"UTF-16LE", "\xFF\xFE", "\r\n"},
                                      {"UTF-16BE", "\xFE\xFF", "\n"},
                                      {"UTF-16LE", "", "\n"},
                                      {"UTF-16BE", "", "\r"},
                                      {"UTF-32LE", {"\xFF\xFE\0\0", 4}, "\n"},
                                      {"UTF-32BE", "", "\r\n"},
                                      {"GB18030", "", "\r\n"},
                                      {"Windows-1252", "", "\r\n"},
                                      {"ISO-8859-1", "", "\n"},
                                      {"Windows-1258", "", "\n"}};

// However the file is saved, the edit does what this replacement does.
template <class Edit>
void expect_edit(Edit edit, const std::string& from, const std::string& to) {
  ASSERT_NE(kFile.find(from), std::string::npos) << from;
  for (const Saving& saving : kSavings)
    EXPECT_EQ(edit(XmlText(saving.of(kFile))).bytes(), saving.of(replaced(kFile, from, to)))
        << saving.encoding;
}
#define EXPECT_EDIT(call, from, to) \
  expect_edit([](const XmlText& xml) { return xml.call; }, from, to)

TEST(WritingBack, AValueKeepsItsEntitiesAndItsBareSigns) {
  EXPECT_EDIT(with_value({1, 0}, "RATE", "50 ± 1"), "\"5 ", "\"50 ");
  EXPECT_EDIT(with_splices({1, 0}, "rate", {{{0, 1}, "7"}, {{5, 6}, "2"}}), "5 &#177; 1",
              "7 &#177; 2");
  EXPECT_EDIT(with_value({1, 1}, "test", "age < 2 && a > 0"), "< 1", "< 2");
  EXPECT_EDIT(with_value({0}, "value", "1"), "Param", "Param");
}

TEST(WritingBack, TypedTextStaysText) {
  EXPECT_EDIT(with_value({}, "name", "é'\"/><a b='&amp;±"), "'é'",
              "'é&apos;\"/>&lt;a b=&apos;&amp;amp;±'");
  EXPECT_EDIT(with_value({0}, "value", "1\"\n2\r"), "\"1\"", "\"1&quot;\n2&#xD;\"");
  EXPECT_EDIT(with_value({1, 1}, "test", "age < 1 &&lt; a > 0"), "age < 1 &&",
              "age &lt; 1 &amp;&amp;lt;");
  const XmlText xml(kFile);
  EXPECT_THROW(std::ignore = xml.with_value({0}, "value", "\x01"), Refusal);
  EXPECT_THROW(std::ignore = xml.with_value({0}, "value", "\xFF"), Refusal);
  EXPECT_THROW(std::ignore = xml.with_value({0}, "a='1' b", "1"), Refusal);
  EXPECT_THROW(std::ignore = xml.with_value({0}, "value", std::string(600'000, '1')), Refusal);
  EXPECT_THROW(std::ignore = xml.with_value({9}, "value", "1"), Refusal);
}

TEST(WritingBack, AnAttributeComesAndGoesInTheStyleOfItsNeighbours) {
  EXPECT_EDIT(with_value({}, "loop", "true"), "'é'>", "'é' loop='true'>");
  EXPECT_EDIT(with_splices({1, 0}, "start", {{{1, 1}, ".5"}}, "0"), "1\"/>  ",
              "1\" start=\"0.5\"/>  ");
  EXPECT_EDIT(with_value({1, 2}, "lit", "1"), "\"additive\"",
              "\"additive\"\n\t\t           lit=\"1\"");
  EXPECT_EDIT(without_value({1, 2}, "blend"), "\n\t\t           blend=\"additive\"", "");
  EXPECT_EDIT(without_value({0}, "name"), " name=\"a\"", "");
}

TEST(WritingBack, AnElementIsIndentedAsItsSiblingsAre) {
  EXPECT_EDIT(with_element({1, 1}, {"Drag", {{"amount", "2"}}}), "</Emitter> -->",
              "</Emitter> -->\n\t\t<Drag amount='2'/>");
  EXPECT_EDIT(with_element({1, 0}, {"Burst"}), "<Spawn", "<Burst/>\n\t\t<Spawn");
  EXPECT_EDIT(with_element({2, 0}, {"Spawn"}), "\"two\"/>", "\"two\">\n\t\t<Spawn/>\n\t</Emitter>");
  EXPECT_EDIT(with_element({1, 2, 0}, {"Pixel"}), "></Billboard>",
              ">\n\t\t\t<Pixel/>\n\t\t</Billboard>");
  EXPECT_EDIT(with_element({3}, {"Emitter", {}, {{"Spawn"}}}), "\"two\"/>",
              "\"two\"/>\n\n\t<Emitter>\n\t\t<Spawn/>\n\t</Emitter>");
  EXPECT_EDIT(with_copy({0}), "\"1\"/>\n\n", "\"1\"/>\n\t<Param name=\"a\" value=\"1\"/>\n\n");
  EXPECT_EQ(XmlText("<Effect><Emitter/></Effect>").with_element({0, 0}, {"Spawn"}).bytes(),
            "<Effect><Emitter><Spawn/></Emitter></Effect>");
}

TEST(WritingBack, CommentsOutlastARemovalAndGoAlongWithAMove) {
  const std::string spawn = "<Spawn rate=\"5 &#177; 1\"/>  <!-- slow </Emitter> -->";
  const std::string kill =
      "<!-- two lines\n\t\t     about it -->\n\t\t<KillIf test=\"age < 1 && a > 0\"  />";
  EXPECT_EDIT(with_move({1, 0}, 1), spawn + "\n\t\t" + kill, kill + "\n\t\t" + spawn);
  EXPECT_EDIT(with_move({1}, 2).with_move({2}, 1), "Param", "Param");
  EXPECT_EDIT(without_element({1, 0}), spawn, "<!-- slow </Emitter> -->");
  EXPECT_EDIT(without_element({1, 1}), "\n\t\t<KillIf test=\"age < 1 && a > 0\"  />", "");
  EXPECT_EDIT(without_element({2}), "\n\n\t<Emitter name=\"two\"/>", "");
}

TEST(WritingBack, NewLettersAreInTheFilesEncodingOrElseNumbers) {
  const auto named = [](const std::string& encoding, const std::string& comment,
                        const std::string& name) {
    return "<?xml version='1.0' encoding='" + encoding + "'?><!--" + comment + "--><Effect name='" +
           name + "'/>";
  };
  const auto expect_name = [&](const char* encoding, const char* comment, const char* typed,
                               const char* written) {
    EXPECT_EQ(XmlText(named(encoding, comment, "")).with_value({}, "name", typed).bytes(),
              named(encoding, comment, written));
  };
  expect_name("Windows-1252", "", "é", "\xE9");
  expect_name("Windows-1252", "\xE9", "火", "&#x706B;");
  expect_name("Windows-1252", "", "Ã©", "&#xC3;&#xA9;");  // those two bytes would be read as UTF-8
  expect_name("Windows-1252", "é", "é", "é");             // as this file is
  expect_name("UTF-8", "\xE9", "é", "é");
  expect_name("CP932", "\x87\x9A\x81\xE6\xFA\x5B", "火",
              "\x89\xCE");  // three ways to write one sign
}

TEST(WritingBack, WhatIsNotAnElementIsPassedOver) {
  const std::string head = "<!DOCTYPE Effect [<!ENTITY a '>'>]><Effect xmlns:x='/>' x:y=\"'\">";
  const std::string tail = "<?x </Effect> ?><![CDATA[ ]]><!--></Effect>--></Effect >";
  EXPECT_EQ(XmlText(head + "<A/><B/>" + tail).with_move({0}, 1).without_element({1}).bytes(),
            head + "<B/>" + tail);
  EXPECT_NE(XmlText("<Effect><A></Effect>").outline().fault.find("<A> is still open"),
            std::string::npos);
}

TEST(WritingBack, RandomEditsDoAsTheySayAndTheSameInEveryEncoding) {
  std::uint32_t seed = 0;
  for (const std::string& text : {kFile, read_text(project_path("tests/fuzz/seeds/spellings.xml")),
                                  read_text(project_path("effects/lib/fire.xml"))}) {
    for (int round = 0; round < 12; ++round, ++seed) {
      SCOPED_TRACE(seed);
      const std::string plain = edit_at_random(text, seed, 25);
      EXPECT_NE(plain, text);
      const Saving& saving = kSavings[1 + seed % (kSavings.size() - 1)];
      const std::string other = edit_at_random(saving.of(text), seed, 25);
      if (saving.encoding.starts_with("UTF")) {
        EXPECT_EQ(other, saving.of(plain)) << saving.encoding;
      }
    }
  }
}

}  // namespace
}  // namespace mote::test::writing_back_tests
