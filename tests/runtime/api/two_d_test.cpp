// Worlds with Y down and pixels as units, and the cameras of 2D games.
#include <gtest/gtest.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "tests/support/drawn.hpp"

namespace mote::test::two_d_tests {
namespace {

constexpr float kWidth = 800;
constexpr float kHeight = 600;
const glm::dmat4 kNoView(1);
const glm::mat4 kYDown = glm::ortho(0.0F, kWidth, kHeight, 0.0F);

// From a frame's records to the window's pixels, which count from its top left.
glm::dvec3 pixel_of(const Frame& frame, const glm::dvec3& place) {
  const glm::vec4 clip = frame.camera().projection *
                         glm::vec4(frame.axes() * glm::vec3(place) * frame.camera().orientation, 1);
  return {(1 + clip.x / clip.w) * kWidth / 2, (1 - clip.y / clip.w) * kHeight / 2, 0};
}

// Where the top right corner of the only image is.
glm::dvec3 top_right(World& world, const Camera& camera) {
  const Drawn drawn(world, camera);
  const Frame& frame = drawn.frame();
  const QuadRecord& quad = drawn.quads.at(0);
  if (frame.first()->kind != RecordKind::Billboard)
    return pixel_of(frame, point(quad.center) + point(quad.right) + point(quad.up));
  const glm::dmat3 axes = glm::transpose(frame.axes()) * frame.camera().orientation;
  return pixel_of(frame, point(quad.center) + (axes[0] + axes[1]) * glm::length(point(quad.right)));
}

class YDown : public testing::TestWithParam<Handedness> {
 protected:
  // One particle, at (100, 200) unless the options say otherwise.
  Playback play(const std::string& ops, const std::string& declarations = "",
                const PlayOptions& options = {.position = {100, 200, 0}}) {
    Playback playback(burst(1, ops, declarations), {.axes = axes}, options);
    playback.start();
    return playback;
  }

  const Axes axes = {UpAxis::NegativeY, GetParam(), 50};
  const Camera screen = Camera::view_2d({kWidth, kHeight, {kWidth / 2, kHeight / 2}}, axes);
  const double toward_viewer = GetParam() == Handedness::Left ? 1 : -1;
};

INSTANTIATE_TEST_SUITE_P(, YDown, testing::Values(Handedness::Right, Handedness::Left));

TEST_P(YDown, AnEffectsUpIsTheScreensUp) {
  Playback ball = play("<InitVelocity velocity='1 4 2'/><ForceField force='0 -10 0'/>");
  ball.wait(0.5);
  EXPECT_WITHIN(position(ball.only()),
                glm::dvec3(100 + 25, 200 - 50 * (2 - 1.25), 50 * toward_viewer), 1e-3);
  EXPECT_WITHIN(velocity(ball.only()), glm::dvec3(50, 50, 100 * toward_viewer), 1e-3);
}

TEST_P(YDown, BillboardsStandUprightThroughEachKindOfCamera) {
  const glm::dmat4 y_up_view = glm::scale(glm::translate(kNoView, {0, kHeight, 0}), {1, -1, 1});
  for (const Camera& camera :
       {screen, Camera::from_matrices(kNoView, kYDown),
        Camera::from_matrices(kNoView, glm::orthoLH(0.0F, kWidth, kHeight, 0.0F, -1.0F, 1.0F),
                              Handedness::Left),
        Camera::from_matrices(y_up_view, glm::ortho(0.0F, kWidth, 0.0F, kHeight)),
        // From here, a field of 90 degrees sees 600 pixels of the plane.
        Camera::look_at({400, 300, 300 * toward_viewer}, {400, 300, 0},
                        {.fov = 90, .aspect = kWidth / kHeight}, axes)}) {
    EXPECT_WITHIN(top_right(play("<InitSize size='2'/>").start().world, camera),
                  glm::dvec3(150, 150, 0), 1e-2);
    EXPECT_WITHIN(
        top_right(play("<InitSize size='2'/><Billboard aspect='2'/>").start().world, camera),
        glm::dvec3(150, 175, 0), 1e-2);
    // A particle's rotation is anticlockwise on the screen, as in any other axes.
    EXPECT_WITHIN(
        top_right(play("<InitSize size='2'/><InitRotation rotation='90'/>").start().world, camera),
        glm::dvec3(50, 150, 0), 1e-2);
  }
}

TEST_P(YDown, ImagesWithADirectionAreNotMirrored) {
  const glm::mat4 projection = GetParam() == Handedness::Left
                                   ? kYDown
                                   : glm::orthoLH(0.0F, kWidth, kHeight, 0.0F, -1.0F, 1.0F);
  const Handedness view_space =
      GetParam() == Handedness::Left ? Handedness::Right : Handedness::Left;
  for (const Camera& camera : {screen, Camera::from_matrices(kNoView, projection, view_space)}) {
    for (const std::string op : {"<Sprite up='0 1 0'/>", "<Sprite normal='0 0 1' up='0 1 0'/>",
                                 "<Streak direction='0 1 0' stretch='0'/>"}) {
      EXPECT_WITHIN(top_right(play("<InitSize size='2'/>" + op).start().world, camera),
                    glm::dvec3(150, 150, 0), 1e-2)
          << op;
    }
  }
}

TEST_P(YDown, ImagesTurnOverWithATextureThatIsDrawnUpsideDown) {
  Playback image = play("<InitSize size='2'/>");
  Camera flipped = screen;
  flipped.projection = glm::scale(glm::mat4(1), {1, -1, 1}) * flipped.projection;
  for (const Camera& camera :
       {flipped, Camera::from_matrices(kNoView, glm::ortho(0.0F, kWidth, 0.0F, kHeight))})
    EXPECT_WITHIN(top_right(image.world, camera), glm::dvec3(150, kHeight - 150, 0), 1e-2);
}

TEST_P(YDown, BillboardsKeepToTheScreenHoweverAGamesViewRolls) {
  Playback image = play("<InitSize size='2'/>", "", {});
  for (int degrees = 0; degrees < 360; degrees += 45) {
    const glm::dmat4 view =
        glm::rotate(glm::translate(kNoView, {400, 300, 0}), glm::radians(1.0 * degrees), {0, 0, 1});
    EXPECT_WITHIN(top_right(image.world, Camera::from_matrices(view, kYDown)),
                  glm::dvec3(450, 250, 0), 1e-2)
        << degrees;
  }
}

TEST_P(YDown, AViewPansAndZooms) {
  Playback image = play("<InitSize size='2'/>");
  const Camera near = Camera::view_2d({kWidth, kHeight, {120, 180}, 3}, axes);
  EXPECT_WITHIN(top_right(image.world, near), glm::dvec3(400 + 3 * 30, 300 - 3 * 30, 0), 1e-2);
  const Camera beside = Camera::view_2d({kWidth, kHeight, {600, 200}}, axes);
  EXPECT_EQ(image.world.visibility(image.instance, {beside}), Visibility::Culled);
}

// A turn about +Z takes X to Y, which is clockwise on the screen.
TEST_P(YDown, InstancesAndAttachPointsTurnAsTheGamesMatricesDo) {
  const glm::dmat4 matrix = glm::scale(
      glm::rotate(glm::translate(kNoView, {10, 20, 0}), glm::radians(90.0), {0, 0, 1}), {-2, 2, 0});
  Playback sprite = play("<Set name='position' value='1 3 0'/>");
  ASSERT_TRUE(sprite.world.set_matrix(sprite.instance, matrix));
  sprite.wait(0.1);
  EXPECT_WITHIN(position(sprite.only()), glm::dvec3(matrix * glm::dvec4(50, -150, 0, 1)), 1e-2);

  Playback gun(R"(<Effect><AttachPoint name="muzzle"/><Emitter attach="muzzle">
                  <Burst count="1"/><Init name="position" value="0 1 0"/></Emitter></Effect>)",
               {.axes = axes});
  ASSERT_TRUE(
      gun.world.attach(gun.instance, "muzzle",
                       {{30, 40, 0}, glm::angleAxis(glm::radians(90.0F), glm::vec3(0, 0, 1))}));
  EXPECT_WITHIN(position(gun.start().only()), glm::dvec3(30 + 50, 40, 0), 1e-2);
}

TEST_P(YDown, ParticlesLandOnTopOfColliders) {
  const std::vector<std::pair<Collider, double>> tops = {
      {{.transform = {{0, 300, 0}}}, 300},
      {{.shape = ColliderShape::Box, .transform = {{100, 300, 0}}, .size = {80, 40, 80}}, 280},
      {{.shape = ColliderShape::Capsule, .transform = {{100, 300, 0}}, .radius = 10, .length = 60},
       260}};
  for (const auto& [collider, top] : tops) {
    Playback drop = play("<ForceField force='0 -10 0'/><CollideWorld bounce='0'/>", "",
                         {.position = {100, 200, 0}, .report_hits = true});
    ASSERT_TRUE(drop.world.add_collider(collider));
    for (int step = 0; step < 60 && drop.world.hits().empty(); ++step) drop.world.update(1.0 / 60);
    ASSERT_EQ(drop.world.hits().size(), 1);
    EXPECT_WITHIN(drop.world.hits()[0].position, glm::dvec3(100, top, 0), 0.05);
    EXPECT_WITHIN(drop.world.hits()[0].normal, glm::dvec3(0, -1, 0), 1e-3);
  }
}

TEST_P(YDown, LightsAreListedInPixels) {
  Playback lamp = play("<Init name='position' value='1 2 0'/><Light radius='3'/>");
  const Drawn drawn(lamp.world, screen);
  ASSERT_EQ(drawn.frame().lights().size(), 1);
  const PointLight& light = drawn.frame().lights()[0];
  EXPECT_WITHIN(screen.position + point(light.position), glm::dvec3(150, 100, 0), 1e-2);
  EXPECT_NEAR(light.radius, 150, 1e-2);
}

TEST(View2d, HasYUpOrLooksDownInOtherAxes) {
  for (const UpAxis up : {UpAxis::Y, UpAxis::Z}) {
    const Axes axes = {up, Handedness::Right, 50};
    Playback image(burst(1, "<InitSize size='2'/>"), {.axes = axes}, {.position = {100, 200, 0}});
    const Camera camera = Camera::view_2d({kWidth, kHeight, {kWidth / 2, kHeight / 2}}, axes);
    EXPECT_WITHIN(top_right(image.start().world, camera), glm::dvec3(150, kHeight - 250, 0), 1e-2);
  }
}

}  // namespace
}  // namespace mote::test::two_d_tests
