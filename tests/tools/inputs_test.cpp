// No command replaces a file that it reads, nor a read-only one.

#include "tests/support/program_test.hpp"

namespace mote::test::inputs_tests {
namespace {

namespace fs = std::filesystem;

const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n";

class Inputs : public ProgramTest {
 protected:
  Inputs() {
    folder.write("fx/a.xml",
                 emitter("<InitMesh mesh='births.obj'/><Mesh mesh='drawn.obj' texture='skin.png'/>",
                         "<Include file='lib/outer.xml'/>"));
    folder.write("fx/lib/outer.xml",
                 "<Library><Include file='inner.xml'/><Emitter name='puffs'><Billboard "
                 "texture='puff.png'/></Emitter></Library>");
    folder.write("fx/lib/inner.xml", "<Library/>");
    for (const char* name : {"fx/births.obj", "fx/drawn.obj", "scene.obj"})
      folder.write(name, kTriangle);
    for (const char* name : {"fx/skin.png", "fx/lib/puff.png"}) folder.write(name, "an image");
  }

  void expect_kept(const std::string& arguments, const std::string& name,
                   const std::string& cause) {
    const std::string before = file(name);
    EXPECT_EQ(mote(arguments + " '" + name + "'"), 1) << arguments << " " << name;
    EXPECT_HAS(err, cause);
    EXPECT_EQ(file(name), before) << arguments << " " << name;
  }

  static constexpr auto kWriters =
      std::to_array<const char*>({"compile fx/a.xml -o", "compile fx/a.xml --header",
                                  "compile fx/a.xml --depfile", "sim fx/a.xml --csv"});
};

TEST_F(Inputs, NoOutputReplacesAPartOfTheEffect) {
  for (const char* writer : kWriters) {
    for (const char* name : {"fx/a.xml", "fx/lib/outer.xml", "fx/lib/inner.xml", "fx/births.obj",
                             "fx/drawn.obj", "fx/skin.png", "fx/lib/puff.png"})
      expect_kept(writer, name, "would replace the input");
    folder.write("other", "old");
    EXPECT_EQ(mote(std::string(writer) + " other"), 0) << err;
    EXPECT_NE(file("other"), "old");
  }
  expect_kept("sim fx/a.xml --scene scene.obj --csv", "scene.obj", "would replace the input");
  ASSERT_EQ(mote("compile fx/a.xml"), 0);
  expect_kept("sim fx/a.mote --csv", "fx/lib/puff.png", "would replace the input");
}

TEST_F(Inputs, NorByAnotherName) {
  fs::create_symlink("fx/skin.png", folder.path / "soft.png");
  fs::create_hard_link(folder.path / "fx/skin.png", folder.path / "hard.png");
  fs::create_directory_symlink("fx/lib", folder.path / "door");
  for (const std::string& name :
       std::vector<std::string>{"soft.png", "hard.png", "door/puff.png", "door/../skin.png",
                                "./fx//lib/../skin.png", folder.path / "fx/skin.png"}) {
    expect_kept("compile fx/a.xml -o", name, "would replace the input");
#if MOTE_CAN_RENDER
    expect_kept("render fx/a.xml --size 8x8 -o", name, "would replace the input");
#endif
  }
}

TEST_F(Inputs, NorAFileThatIsReadLater) {
  folder.write("b.xml", emitter(""));
  fs::create_symlink("../b.xml", folder.path / "fx/a.mote");
  EXPECT_EQ(mote("compile fx/a.xml b.xml"), 1);
  EXPECT_EQ(file("b.xml"), emitter(""));
}

TEST_F(Inputs, AReadOnlyFileIsKept) {
  fs::permissions(folder.write("kept.png", "old"), fs::perms::owner_read);
  fs::create_symlink("kept.png", folder.path / "link");
  for (const char* writer : kWriters) {
    for (const char* name : {"kept.png", "link"}) expect_kept(writer, name, "is read-only");
  }
#if MOTE_CAN_RENDER
  expect_kept("render fx/a.xml --size 8x8 -o", "kept.png", "is read-only");
#endif
}

}  // namespace
}  // namespace mote::test::inputs_tests
