// The gizmo's outlines are where the particles are, and its handles follow the pointer.
#include <gtest/gtest.h>

#include "tests/support/playback.hpp"
#include "tools/edit/figure.hpp"
#include "tools/edit/screen_map.hpp"
#include "tools/view/ui_scale.hpp"

namespace mote::test::figure_tests {
namespace {

using glm::dvec2;
using glm::dvec3;
using tools::edit::Figure;
using tools::edit::ScreenMap;
using tools::edit::Workspace;

TEST(Figures, AnOutlineReachesAsFarEachWayAsItsParticlesDo) {
  const TempFolder folder;
  const Camera camera = Camera::look_at({3, 4, 12}, {0, 0, 0}, {});
  const ScreenMap world(camera, {0, 0, 0}, glm::dmat4(1), {0, 0}, {400, 400});
  for (const char* up : {"y", "z"}) {
    for (const std::string shape :
         {"InitOBB size='1 2 3'", "InitRect size='1 3'", "InitDisc radius='2'",
          "InitSphere radius='1.5'", "InitCone angle='30' height='2' radius='0.5'",
          "InitLine from='1 0 2' to='-1 2 0'"}) {
      const std::string xml =
          std::string("<Effect up='") + up + "'><Emitter attach='hand'><Burst count='6000'/><" +
          shape + (shape.starts_with("InitLine") ? "" : " center='1 -2 0.5' rotation='20 50 -70'") +
          "/></Emitter><AttachPoint name='hand' position='0 1 2'/></Effect>";
      folder.write("inner.xml", xml);
      const std::string outer = std::string("<Effect up='") + up +
                                "'><Play effect='inner.xml' position='-1 2 0' rotation='10 -30 40' "
                                "direction='1 2 1' scale='0.8'/></Effect>";
      Workspace workspace(folder.write("a.xml", outer));
      const std::vector<Particle> particles =
          Playback(workspace.compile({}).bytecode).start().particles();
      const ScreenMap own(camera, {0, 0, 0}, placement_of(workspace, 1), {0, 0}, {400, 400});
      const Figure figure = figures_of(workspace, {1, {0}}).at(0);
      for (const dvec2 way :
           {dvec2(1, 0), dvec2(-1, 0), dvec2(0, 1), dvec2(0, -1), dvec2(0.6, 0.8)}) {
        double drawn = -1e9;
        double born = -1e9;
        for (const std::vector<dvec3>& line : figure.lines) {
          for (const dvec3& point : line)
            drawn = std::max(drawn, glm::dot(*own.project(point), way));
        }
        for (const Particle& each : particles)
          born = std::max(born, glm::dot(*world.project(position(each)), way));
        EXPECT_NEAR(drawn, born, 6) << xml;  // pixels, of which a metre has about 27
      }
    }
  }
}

TEST(Figures, OnlyNumbersHaveHandlesAndTemplatesAreLookedInto) {
  const TempFolder folder;
  const Workspace workspace(
      folder.write("a.xml",
                   R"xml(<Effect><Emitter><Beam from="tip" to="0 1 0 .. 2 3 0"/><Use template="a"/>
      <InitSphere center="vec3(time, 0, 0)"/><InitDisc center="aim"/></Emitter>
      <Param name="aim" value="0 0 7"/><AttachPoint name="tip" position="4 0 0"/>
      <Template name="a"><CollideSphere size="3"/><Use template="a"/></Template></Effect>)xml"));
  const std::vector<Figure> figures = figures_of(workspace, {0, {0}});
  ASSERT_EQ(figures.size(), 5U);
  EXPECT_EQ(figures[0].lines.at(0), (std::vector<dvec3>{{4, 0, 0}, {1, 2, 0}}));
  ASSERT_EQ(figures[0].points.size(), 1U);
  EXPECT_EQ(figures[0].points[0].attribute, "to");
  EXPECT_EQ(glm::length(figures[1].sizes.at(0).at), 1.5);
  EXPECT_EQ(figures[1].sizes[0].gain, 2);
  EXPECT_TRUE(figures[2].label == "aim" && figures[2].points.at(0).at == dvec3(0, 0, 7));
  EXPECT_TRUE(figures[3].points.empty() && figures[3].center == dvec3(0, 0, 7));
  EXPECT_EQ(figures[4].label, "tip");
}

TEST(Figures, ThePointerMapsToMetresInEitherProjection) {
  // Each sees 5 m to each side of an instance at x = 100, in 400 pixels.
  for (const Camera& camera : {Camera::look_at({100, 0, 5}, {100, 0, 0}, {.fov = 90}),
                               Camera::looking_along({0, 0, -1}, {100, 0, 0}, 5)}) {
    const ScreenMap map(camera, {100, 0, 0}, glm::dmat4(1), {50, 10}, {400, 400});
    EXPECT_LT(glm::distance(*map.project({1, 2, 0}), dvec2(290, 130)), 1e-3);
    EXPECT_NEAR(map.metres_at({1, 2, 0}), 0.025, 1e-6);
    EXPECT_NEAR(*map.along({370, 210}, {1, 0, 0}, {1, 0, 0}), 2, 1e-5);
    EXPECT_WITHIN(*map.on_plane({210, 250}, {0, 0, 0}, {0, 0, 1}), dvec3(-1, -1, 0), 1e-5);
    EXPECT_FALSE(map.along({370, 210}, {0, 0, 0}, {0, 0, 1}));
  }
  EXPECT_FALSE(ScreenMap(Camera::look_at({0, 0, 5}, {0, 0, 0}, {}), {}, glm::dmat4(1), {}, {9, 9})
                   .project({0, 0, 6}));
}

TEST(UiScale, TheLayoutGrowsOnlyWhereTheWindowIsCountedInPixels) {
  using tools::UiScale;
  EXPECT_EQ(UiScale::of(1, 1280, 1280), (UiScale{1, 1}));
  EXPECT_EQ(UiScale::of(1.5F, 1920, 1920), (UiScale{1.5F, 1.5F}));  // Windows
  EXPECT_EQ(UiScale::of(2, 1280, 2560), (UiScale{1, 2}));           // macOS
}

}  // namespace
}  // namespace mote::test::figure_tests
