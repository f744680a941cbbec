// Effects that are made of other files.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/playback.hpp"

namespace mote::test {

class NestingTest : public testing::Test {
 protected:
  static std::string effect(const std::string& contents, const std::string& settings = "") {
    return fmt::format("<Effect {}>{}</Effect>", settings, contents);
  }
  // An unseen emitter with one particle, which lives for `life` seconds.
  static std::string gun(const std::string& ops, const std::string& life = "5") {
    return fmt::format(
        "<Emitter name='gun' visible='false'><Burst count='1'/><KillAge age='{}'/>{}</Emitter>",
        life, ops);
  }

  void file(const std::string& name, const std::string& contents,
            const std::string& settings = "") const {
    folder.write(name, effect(contents, settings));
  }
  [[nodiscard]] std::vector<std::byte> whole(const std::string& contents,
                                             const std::string& settings = "",
                                             const CompileOptions& options = {}) const {
    return bytecode(effect(contents, settings), options, folder.path / "whole.xml");
  }
  [[nodiscard]] Compilation compiled(const std::string& contents) const {
    folder.write("whole.xml", effect(contents));
    return compile(effect(contents), folder.path / "whole.xml");
  }
  // The first line of each diagnostic, without the folder's name.
  [[nodiscard]] std::string complaints(const std::string& contents) const {
    std::string all;
    for (const Diagnostic& each : compiled(contents).diagnostics) {
      const std::string text = format_diagnostic(each);
      all += text.substr(0, text.find('\n') + 1);
    }
    const std::string prefix = (folder.path / "").string();
    for (std::size_t at = 0; (at = all.find(prefix, at)) != std::string::npos;)
      all.erase(at, prefix.size());
    return all;
  }

  TempFolder folder;
};

}  // namespace mote::test
