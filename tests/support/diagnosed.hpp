// Checks errors and warnings. In each case a '§' marks where the caret must point.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/playback.hpp"

namespace mote::test {

struct Diagnosed {
  std::string xml;
  std::string message;  // a part of it
};

inline void expect_one(Diagnosed each, Severity severity) {
  SCOPED_TRACE(each.xml);
  const std::size_t mark = each.xml.find("§");
  each.xml.erase(mark, std::string_view("§").size());
  const Compilation result = compile(each.xml, "test.xml");
  EXPECT_EQ(result.ok(), severity == Severity::Warning);
  std::string all;
  for (const Diagnostic& diagnostic : result.diagnostics) all += format_diagnostic(diagnostic);
  ASSERT_EQ(result.diagnostics.size(), 1U) << all;
  EXPECT_EQ(result.diagnostics[0].severity, severity);
  EXPECT_EQ(result.diagnostics[0].column, mark + 1) << all;
  EXPECT_NE(result.diagnostics[0].message.find(each.message), std::string::npos) << all;
}

inline void expect_errors(const std::vector<Diagnosed>& cases) {
  for (const Diagnosed& each : cases) expect_one(each, Severity::Error);
}

}  // namespace mote::test
