// Output files are written whole or not at all. A limit on file size stands in for a full disk.

#include <map>

#include "tests/support/program_test.hpp"
#include "tests/support/text.hpp"
#include "tools/common/files.hpp"

namespace mote::test::whole_files_tests {
namespace {

namespace fs = std::filesystem;

class WholeFiles : public ProgramTest {
 protected:
  WholeFiles() {
    const std::string include(200, 'a');  // for a long list of dependencies
    for (const char digit : {'0', '1', '2'}) folder.write(include + digit, "<Library/>");
    folder.write("a.xml",
                 emitter("<Spawn rate='500'/><InitSphere radius='1'/><InitColor color='0 .. 1'/>" +
                             numbered(50, "<ForceField force='age / {1}'/>"),
                         numbered(3, "<Include file='" + include + "{0}'/>")));
  }

  // All but the command's own output.
  [[nodiscard]] std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path)) {
      const fs::path name = entry.path().lexically_relative(folder.path);
      if (entry.is_regular_file() && name != "out" && name != "err")
        files[name] = read_text(entry.path());
    }
    return files;
  }

  // Files may have 512 bytes, so each write fails part of the way through.
  void expect_no_change(const std::string& arguments) {
    SCOPED_TRACE(arguments);
    const std::map<fs::path, std::string> before = contents();
    EXPECT_EQ(
        shell("ulimit -f 1 && MESA_SHADER_CACHE_DISABLE=true '" MOTE_PROGRAM "' " + arguments), 1);
    EXPECT_HAS(err, "File too large");
    EXPECT_EQ(contents(), before);
  }

  void expect_whole(const std::string& arguments, const std::string& output) {
    expect_no_change(arguments + " " + output);
    folder.write(output, "old");
    expect_no_change(arguments + " " + output);
  }
};

TEST_F(WholeFiles, AWriteThatFailsLeavesWhatWasThere) {
  expect_whole("compile a.xml -o", "a.mote");
  expect_whole("compile a.xml --header", "a.h");
  expect_whole("compile a.xml --depfile", "a.d");
  expect_whole("sim a.xml --csv", "a.csv");
  expect_no_change("new torch");
#if MOTE_CAN_RENDER
  expect_whole("render a.xml --size 64x64 -o", "a.png");
#endif
}

#if MOTE_CAN_IMPORT
TEST_F(WholeFiles, AnImportThatFailsLeavesNoPartOfAFile) {
  folder.write("a.particle", "particle_system S {\n" + repeated("emitter Point {\n}\n", 20) + "}");
  ASSERT_EQ(mote("import a.particle -o fx"), 0) << err;
  expect_no_change("import a.particle -o fx --force --scale 2");
  expect_no_change("import a.particle -o other");
}
#endif

TEST_F(WholeFiles, AFullDeviceIsAnError) {
  if (!fs::exists("/dev/full")) GTEST_SKIP();
  for (const char* arguments :
       {"compile a.xml -o /dev/full", "sim a.xml --csv /dev/full", "sim a.xml >/dev/full",
        "schema >/dev/full", "disasm a.xml >/dev/full", "check a.xml >/dev/full"}) {
    EXPECT_EQ(shell(fmt::format("('" MOTE_PROGRAM "' {})", arguments)), 1) << arguments;
    EXPECT_HAS(err, "cannot write");
  }
}

TEST_F(WholeFiles, AWriterThatThrowsLeavesNothingBehind) {
  const std::map<fs::path, std::string> before = contents();
  const auto write = [](std::ostream& stream) {
    stream << "half" << std::flush;
    throw std::bad_alloc();
  };
  EXPECT_THROW(tools::write_file(folder.path / "a.xml", write), std::bad_alloc);
  EXPECT_EQ(contents(), before);
}

TEST_F(WholeFiles, AReplacedFileKeepsItsPermissions) {
  const fs::path path = folder.write("a.mote", "old");
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, own);
  EXPECT_EQ(mote("compile a.xml"), 0);
  EXPECT_EQ(fs::status(path).permissions(), own);
}

}  // namespace
}  // namespace mote::test::whole_files_tests
