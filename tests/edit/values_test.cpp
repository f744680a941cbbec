// What dragging does to the text of a value.
#include <gtest/gtest.h>

#include "tools/edit/value.hpp"

namespace mote::test::value_tests {
namespace {

using tools::edit::Value;
using Form = tools::edit::Term::Form;

std::string with_numbers(const std::string& text, std::size_t literal,
                         const std::vector<float>& numbers) {
  const Value value(text);
  return spliced(text, value.set_numbers(value.term().literals.at(literal), numbers));
}

std::string with_color(const std::string& text, const glm::vec4& color) {
  const Value value(text);
  return spliced(text, value.set_color(value.term().literals.at(0), color));
}

std::string in_form(const std::string& text, Form form) {
  const Value value(text);
  return spliced(text, value.reform(value.term(), form));
}

TEST(EditedValues, AreReadAsTheCompilerReadsThem) {
  for (const char* text : {"3", "−.5f", "1 -2", "1, 2, 3;", "#f80", "vec3(1, -2, 3)"})
    EXPECT_EQ(Value(text).term().form, Form::Plain) << text;
  for (const char* text :
       {"1-2", "1 - 2", "- 2", "a", "vec3(1, 2)", "vec2(1 -2)", "(1 .. 2)", "1 .. a", "1 ..", ""})
    EXPECT_EQ(Value(text).term().form, Form::Expression) << text;
  EXPECT_EQ(Value("1..2").term().form, Form::Range);
  EXPECT_EQ(Value("5 ± 1").term().bounds(0), std::pair(4.0F, 6.0F));
  EXPECT_EQ(Value("0: a ? 1 : 2; -0: 3 .. 4;").keys().size(), 2U);
}

TEST(EditedValues, OnlyTheNumberThatChangesIsSpeltAnew) {
  EXPECT_EQ(with_numbers("3.0f  ..6", 1, {7.25F}), "3.0f  ..7.25");
  EXPECT_EQ(with_numbers(".50, −9.80,1e0", 0, {0.5F, -9.8F, 0.1F}), ".50, −9.80,0.1");
  EXPECT_EQ(with_numbers("1 -2", 0, {1, -0.0F}), "1 0");
  EXPECT_EQ(with_numbers("2 +/- 1", 0, {2, 3, 2}), "2 3 2 +/- 1");
  EXPECT_EQ(with_numbers("a * (1 + sin(-2 * t))", 1, {3}), "a * (1 + sin(3 * t))");
  // Each of these would otherwise mean something else.
  EXPECT_EQ(with_numbers("a+1", 0, {-1}), "a+ -1");
  EXPECT_EQ(with_numbers("1,0.5", 0, {1, 5}), "1, 5");
}

TEST(EditedValues, AColourKeepsItsNotation) {
  EXPECT_EQ(with_color("#f80", {0, 1, 0.2F, 1}), "#0f3");
  EXPECT_EQ(with_color("#F80", {1, 0.5F, 0, 1}), "#FF8000");
  EXPECT_EQ(with_color("#ff8800", {1, 0, 0, 0.2F}), "#ff000033");
  EXPECT_EQ(with_color("#ff880000", {1, 0, 0, 1}), "#ff0000ff");
  EXPECT_EQ(with_color("#f00", {4, 1, 0, 1}), "4 1 0");
  EXPECT_EQ(with_color("1.0 .5 0", {1, 0.5F, 1.0F / 3, 1}), "1.0 .5 0.333");
  EXPECT_EQ(with_color("vec3(1, 0, 0)", {1, 0, 0, 0.5F}), "vec4(1, 0, 0, 0.5)");
}

TEST(EditedValues, KeysMoveComeAndGo) {
  const auto edited = [](const std::string& text, auto edit) {
    return spliced(text, edit(Value(text)));
  };
  const std::string curve = "0:1.0 ; .5:3 ; 1:0;";
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.add_key(0.25F); }),
            "0:1.0 ; 0.25:2 ; .5:3 ; 1:0;");
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.add_key(-1); }),
            "-1:1.0 ; " + curve);
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.move_key(1, 7); }),
            "0:1.0 ; 1:3 ; 1:0;");
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.remove_key(0); }), ".5:3 ; 1:0;");
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.remove_key(2); }), "0:1.0 ; .5:3;");
  EXPECT_EQ(edited(curve, [](const Value& value) { return value.from_curve(); }), "1.0");
  EXPECT_EQ(edited("a .. 2", [](const Value& value) { return value.to_curve(); }),
            "0: a .. 2; 1: a .. 2");
  EXPECT_EQ(
      edited("0: #ff0000; 1: #0000ff00", [](const Value& value) { return value.add_key(0.2F); }),
      "0: #ff0000; 0.2: #cc0033cc; 1: #0000ff00");
  EXPECT_EQ(edited("0: 4 2 0; 1: #0000", [](const Value& value) { return value.add_key(0.5F); }),
            "0: 4 2 0; 0.5: 2 1 0 0.5; 1: #0000");
}

TEST(EditedValues, ARangeShiftsWholeAndChangesItsForm) {
  const Value range("0.125 0 0 .. 1");
  EXPECT_EQ(
      spliced(range.text(), range.shift(range.term(), std::vector<double>{0.001, 0.333, 0}, 0.01)),
      "0.125 0.33 0 .. 1 1.33 1");
  EXPECT_EQ(in_form("0.1 .. 0.7", Form::Spread), "0.4 +- 0.3");
  EXPECT_EQ(in_form("0 5 0 ± 1", Form::Range), "-1 4 -1 .. 1 6 1");
  EXPECT_EQ(in_form("3 .. 6", Form::Plain), "4.5");
  EXPECT_EQ(in_form("#f80", Form::Range), "#f80 .. #f80");
}

}  // namespace
}  // namespace mote::test::value_tests
