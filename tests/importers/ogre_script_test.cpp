// The syntax of OGRE's scripts.

#include "tests/importers/importing.hpp"

namespace mote::test::ogre_script_tests {
namespace {

TEST(OgreScript, OldHeadersQuotedNamesAndComments) {
  Importing importing;
  importing
      .give("a.txt", R"(// particle_system Commented { }
    Old/Style Name
    {
      quota 7 // of them
      emitter Point /* the
        only one */ { velocity 3 }
    }
    particle_system "New: quoted"{emitter Box{}})")
      .run();
  EXPECT_EQ(importing.log, "");
  EXPECT_CONTAINS(importing.output("Old_Style_Name.xml"), "<Effect name=\"Old/Style Name\">");
  EXPECT_CONTAINS(importing.xml(0), "capacity=\"7\"");
  EXPECT_CONTAINS(importing.xml(0), "speed=\"3\"");
  EXPECT_CONTAINS(importing.xml(1), "<Effect name=\"New: quoted\">");
}

TEST(OgreScript, InheritancePairsBlocksInOrderAndSetsVariables) {
  Importing importing;
  importing.put("shared/base.os", R"(abstract particle_system Base {
      quota 500
      set $pull "0 -1 0"
      emitter Point {
        velocity 1
        time_to_live $life
      }
      emitter Point { velocity 2 }
      affector LinearForce { force_vector $pull }
    })");
  importing
      .give("fx/child.particle", R"(import * from "base.os"
    particle_system Child: Base {
      set $life 1.5
      set $pull "4 5 6"
      emitter Point { velocity 7 }
    })")
      .run();
  ASSERT_EQ(importing.summary.imported.size(), 1) << importing.log;
  EXPECT_EQ(importing.log, "");
  for (const char* part :
       {"capacity=\"500\"", "speed=\"7\"", "age=\"1.5\"", "speed=\"2\"", "force=\"4 5 6\""})
    EXPECT_CONTAINS(importing.xml(), part);
  EXPECT_LACKS(importing.xml(), "speed=\"1\"");
}

TEST(OgreScript, MaterialsInheritAndHaveTextureAliases) {
  Importing importing;
  importing.put("b.png", clear_png());
  importing.put("base.material", R"(material Glow {
      technique { pass Main {
        lighting off
        depth_write off
        scene_blend add
        texture_unit Image { texture a.png }
      } }
    })");
  importing.put("fx.material", R"(material Fx/Glow : Glow {
      set_texture_alias Image b.png
      technique { pass Main { scene_blend src_alpha one } }
    })");
  importing.give("s.particle", "particle_system S {\n material Fx/Glow\n emitter Point { } }")
      .run();
  EXPECT_EQ(importing.log, "");
  EXPECT_CONTAINS(importing.xml(), R"(texture="b.png" blend="additive")");
}

TEST(OgreScript, AnAnimatedTextureIsPackedIntoASheet) {
  Importing importing;
  importing.put("f_0.png", clear_png()).put("f_1.png", opaque_png());
  importing
      .give("s.particle",
            R"(material M { technique { pass { texture_unit { anim_texture f.png 2 0.5 } } } }
    particle_system S { emitter Point { } material M })")
      .run();
  for (const char* part : {"f_0_sheet.png", "tiles=\"2 1\"", "fps=\"4\""})
    EXPECT_CONTAINS(importing.xml(), part);
}

TEST(OgreScript, AColonNeedsNoSpacesAndTheLastBraceMayBeMissing) {
  Importing importing;
  importing
      .give("s.particle",
            "particle_system A::B { emitter Point { } }\nparticle_system C:A::B { quota 3")
      .run();
  EXPECT_CONTAINS(importing.xml(0), "name=\"A::B\"");
  EXPECT_CONTAINS(importing.xml(1), "capacity=\"3\"");
  EXPECT_CONTAINS(importing.log, "s.particle:2:1: warning: the file ends before");
}

TEST(OgreScript, OneBadSystemDoesNotStopTheRest) {
  Importing importing;
  importing
      .give("s.particle", R"(particle_system Open { emitter Point {
    particle_system Orphan : Nobody { }
    particle_system A : B { }
    particle_system B : A { }
    particle_system Self : Self { }
    particle_system Empty { }
    particle_system Good { emitter Point { } } }
    quota 5)")
      .run();
  EXPECT_EQ(importing.summary.failed, 6);
  EXPECT_CONTAINS(importing.xml(), "name=\"Good\"");
  for (const char* part :
       {"s.particle:1:24: error: cannot import 'Open': a '}' is missing",
        "s.particle:2:30: error: cannot import 'Orphan': there is no particle_system named",
        "cannot import 'B': this block inherits from itself",
        "cannot import 'Self': this block inherits from itself",
        "cannot import 'Empty': it has no emitter", "'quota' is outside any particle system"}) {
    EXPECT_CONTAINS(importing.log, part);
  }
}

}  // namespace
}  // namespace mote::test::ogre_script_tests
