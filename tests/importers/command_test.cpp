// `mote import`, run as a user runs it.

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/importers/importing.hpp"

namespace mote::test::import_command_tests {
namespace {

namespace fs = std::filesystem;

class ImportCommand : public testing::Test, protected Importing {
 protected:
  ImportCommand() {
    put("fx/a.particle", "particle_system Good {\nparticle_width 4\noops 1\nemitter Point { } }");
    put("fx/Program.cs", "using System;");
    put("bad.particle", "particle_system Bad { }");
  }

  // Runs it in the project's folder, and returns the exit status. `log` is all that it printed.
  int mote(const std::string& arguments) {
    const fs::path printed = folder.path / "printed";
    const int status =
        std::system(fmt::format("cd '{}/game' && '{}' {} >'{}' 2>&1", folder.path.string(),
                                MOTE_PROGRAM, arguments, printed.string())
                        .c_str());
    log = read_text(printed);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
};

TEST_F(ImportCommand, MakesTheFolderAndWhatItWritesRuns) {
  EXPECT_EQ(mote("import fx -o ../out/deep --scale 0.5"), 0) << log;
  EXPECT_CONTAINS(log,
                  "fx/a.particle:3:1: warning: OGRE has no attribute 'oops' here, and ignores "
                  "it\noops 1\n^~~~\n");
  EXPECT_CONTAINS(log, "../out/deep/Good.xml\n1 effect imported, 0 failed, 1 warning\n");
  EXPECT_CONTAINS(output("deep/Good.xml"), "<InitSize size=\"2\"/>");
  EXPECT_EQ(mote("sim ../out/deep/Good.xml"), 0) << log;
}

TEST_F(ImportCommand, GoesOnAfterAFailureAndCountsBoth) {
  EXPECT_EQ(mote("import bad.particle none.pex fx/a.particle fx/./a.particle -o ../out"), 1);
  EXPECT_CONTAINS(log, "1 effect imported, 2 failed, 1 warning\n");
}

TEST_F(ImportCommand, ForceReplacesALinkAndNotWhatItLeadsTo) {
  fs::create_directories(options.folder);
  fs::create_symlink("../game/bad.particle", options.folder / "Good.xml");
  EXPECT_EQ(mote("import fx/a.particle -o ../out"), 1);
  EXPECT_EQ(mote("import fx/a.particle -o ../out --force"), 0);
  EXPECT_CONTAINS(output("Good.xml"), "<Effect");
  EXPECT_EQ(read_text(folder.path / "game/bad.particle"), "particle_system Bad { }");
}

TEST_F(ImportCommand, ForceReplacesNeitherAReadOnlyFileNorAMaterialThatItRead) {
  put("../out/Good.xml", "mine");
  fs::permissions(options.folder / "Good.xml", fs::perms::owner_read);
  EXPECT_EQ(mote("import fx/a.particle -o ../out --force"), 1);
  EXPECT_CONTAINS(log, "is read-only");
  EXPECT_EQ(output("Good.xml"), "mine");

  put("fx/b.particle", "particle_system Lit {\nmaterial M\nemitter Point { } }");
  put("fx/m.material", "material M { technique { pass { } } }");
  fs::create_hard_link(folder.path / "game/fx/m.material", options.folder / "Lit.xml");
  EXPECT_EQ(mote("import fx/b.particle -o ../out --force"), 1);
  EXPECT_CONTAINS(log, "Lit.xml' is an input");
  EXPECT_CONTAINS(output("Lit.xml"), "material M");
}

TEST_F(ImportCommand, BadUsageIs2AndBadInputIs1) {
  for (const char* usage : {"fx", "-o ../out", "fx -o ../out --scale 0", "fx -o ../out --scale nan",
                            "fx -o ../out --assets none"})
    EXPECT_EQ(mote(std::string("import ") + usage), 2) << usage;
  for (const char* input : {"fx -o bad.particle", "fx/Program.cs -o ../out", "LICENSE -o ../out"}) {
    EXPECT_EQ(mote(std::string("import ") + input), 1) << input;
    EXPECT_CONTAINS(log, "error: ");
  }
}

}  // namespace
}  // namespace mote::test::import_command_tests
