// What can be added and edited comes from the compiler's tables.
#include <gtest/gtest.h>

#include <set>

#include "compiler/src/syntax/declarations.hpp"
#include "tests/support/playback.hpp"
#include "tools/edit/additions.hpp"

namespace mote::test::catalog_tests {
namespace {

using tools::edit::Address;
using tools::edit::ElementKind;
using tools::edit::Field;
using tools::edit::Workspace;

const std::string kEffect = R"(<Effect>
  <Include file="lib.xml"/>
  <Emitter name="one">
    <Spawn/>
    <Use template="puff" WIDTH="2"/>
    <Billboard/>
  </Emitter>
  <Emitter name="two"/>
</Effect>)";

class Catalog : public testing::Test {
 protected:
  Catalog() {
    folder.write(
        "lib.xml",
        R"(<Library><Template name="puff"><Arg name="width"/><Arg name="tint" value="1 0 0"/>
        <InitSize size="width"/><InitColor color="tint"/></Template></Library>)");
    workspace.compile({});
  }

  std::string errors() {
    std::string all;
    for (const Diagnostic& each : workspace.compile({}).diagnostics)
      all += each.severity == Severity::Error ? format_diagnostic(each) : "";
    return all;
  }

  TempFolder folder;
  Workspace workspace{folder.write("a.xml", kEffect)};
};

TEST_F(Catalog, EveryOpCanBeAddedAndThenCompiles) {
  // These wait for the name of a file, or for a blend.
  const std::set<std::string> unfinished = {"Include", "Play",          "Field",
                                            "sixWay",  "motionVectors", "haze"};
  std::set<std::string> offered;
  for (const Address& holder : {Address{}, Address{0, {2}}, Address{0, {1, 2}}}) {
    for (const ElementKind& kind : kinds_inside(workspace, holder)) {
      const std::string& name = kind.use_of.empty() ? kind.name : kind.use_of;
      offered.insert(name);
      EXPECT_TRUE(workspace.find(add_element(workspace, holder, kind))->is(kind.name));
      if (!unfinished.contains(name)) {
        EXPECT_EQ(errors(), "");
      }
      workspace.undo();
    }
  }
  for (const vm::OpInfo& op : vm::op_table())
    EXPECT_TRUE(!compiler::is_element(op) || offered.contains(std::string(op.name))) << op.name;
  for (const char* name : {"Emitter", "Param", "Attribute", "Variant", "Pixel", "puff", "erosion"})
    EXPECT_TRUE(offered.contains(name)) << name;
  EXPECT_EQ(workspace.files()[0].xml.bytes(), kEffect);
}

TEST_F(Catalog, WhatIsAddedGoesWithItsStageAndHasANameOfItsOwn) {
  const auto named = tools::edit::kind_named;
  EXPECT_EQ(add_element(workspace, {0, {1}}, named("InitSphere")), (Address{0, {1, 1}}));
  EXPECT_EQ(add_element(workspace, {}, named("Param")), (Address{0, {1}}));
  EXPECT_EQ(workspace.find(add_element(workspace, {}, named("Param")))->word("name"), "param2");
  EXPECT_EQ(workspace.find(duplicate_element(workspace, {0, {3}}))->word("name"), "one2");
  EXPECT_EQ(errors(), "");
}

TEST_F(Catalog, AUseHasItsTemplatesArgumentsAndAnOpItsDefaults) {
  const std::vector<Field> use = fields_of(workspace, {0, {1, 1}});
  ASSERT_EQ(use.size(), 3U);
  EXPECT_TRUE(use[1].name == "width" && use[1].text == "2" && use[1].is_written &&
              use[1].is_required);
  EXPECT_TRUE(use[2].text == "1 0 0" && !use[2].is_written && use[2].kind == Field::Kind::Color);

  const std::vector<Field> spawn = fields_of(workspace, {0, {1, 0}});
  EXPECT_TRUE(spawn[0].name == "rate" && spawn[0].text == "10");
  EXPECT_TRUE(spawn[2].name == "duration" && !spawn[2].text);
  EXPECT_EQ(choices_for(workspace, {0, {1, 0}}, spawn[3]),
            (std::vector<std::string>{"second", "meter", "screenArea"}));
}

}  // namespace
}  // namespace mote::test::catalog_tests
