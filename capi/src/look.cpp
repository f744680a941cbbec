#include "capi/src/look.hpp"

namespace mote::c {
namespace {

static_assert(MOTE_TARGET_HDR == static_cast<int>(TargetKind::Hdr) &&
              MOTE_FOG_HEIGHT == static_cast<int>(FogKind::Height));

Result<Fog> fog_from(const mote_fog* fog) {
  const Result<mote_fog> given = read(fog);
  if (!given) return given.error();
  if (given->kind > MOTE_FOG_HEIGHT)
    return Error{ErrorCode::InvalidArgument, "there is no such kind of fog"};
  if (!(given->least_shown >= 0 && given->least_shown <= 1))
    return Error{ErrorCode::InvalidArgument, "the fog's least_shown must be from 0 to 1"};
  return Fog{.kind = static_cast<FogKind>(given->kind),
             .color = glm::make_vec3(given->color),
             .start = given->start,
             .end = given->end,
             .density = given->density,
             .height = given->height,
             .falloff = given->falloff,
             .max_opacity = 1 - given->least_shown,
             .by_depth = given->by_depth != 0};
}

Result<SunShadows> sun_shadows_from(const mote_sun_shadows* sun, std::span<ShadowCascade> room) {
  const Result<mote_sun_shadows> given = read(sun);
  if (!given) return given.error();
  if (lacks(given->cascades, given->cascade_count))
    return Error{ErrorCode::InvalidArgument, "the list of cascades is null"};
  room = room.first(std::min(given->cascade_count, room.size()));
  for (std::size_t index = 0; index < room.size(); ++index) {
    const mote_shadow_cascade& each = given->cascades[index];
    room[index] = {
        .world_to_map = glm::make_mat4(each.world_to_map), .layer = each.layer, .bias = each.bias};
    if (const glm::vec4 tile = glm::make_vec4(each.tile); tile != glm::vec4(0))
      room[index].tile = tile;
  }
  return SunShadows{given->texture, given->is_array != 0, given->reversed_depth != 0, room};
}

}  // namespace

Result<shading::ViewSettings> view_settings_from(const mote_gl_view* view, ViewLists& lists) {
  const Result<mote_gl_view> given = read(view);
  if (!given) return given.error();
  if (given->target > MOTE_TARGET_HDR)
    return Error{ErrorCode::InvalidArgument, "there is no such kind of target"};
  if (lacks(given->lights, given->light_count))
    return Error{ErrorCode::InvalidArgument, "the list of lights is null"};
  const Result<Fog> fog = fog_from(given->fog);
  const Result<SunShadows> sun =
      fog ? sun_shadows_from(given->sun_shadows, lists.cascades) : fog.error();
  if (!sun) return sun.error();
  const auto has = [&](std::uint32_t flag) { return (given->flags & flag) != 0; };

  shading::ViewSettings own = {.target = static_cast<TargetKind>(given->target),
                               .fog = *fog,
                               .has_depth = given->depth_texture != 0,
                               .depth_test = given->no_depth_test == 0};
  take_unless_zero(own.exposure, given->exposure);
  if (has(MOTE_VIEW_NEAREST)) own.depths.nearest = given->nearest;
  if (has(MOTE_VIEW_FARTHEST)) own.depths.farthest = given->farthest;
  if (has(MOTE_VIEW_LIGHTING))
    own.lighting = {glm::make_vec3(given->ambient), glm::make_vec3(given->sun_color),
                    glm::make_vec3(given->sun_direction)};
  own.lighting.sun_shadows = *sun;
  own.lighting.shadows = has(MOTE_VIEW_SHADOWS);
  own.lighting.effect_lights = !has(MOTE_VIEW_NO_EFFECT_LIGHTS);
  const std::size_t count = std::min(given->light_count, lists.lights.size());
  for (std::size_t index = 0; index < count; ++index) {
    const mote_scene_light& light = given->lights[index];
    lists.lights[index] = {glm::make_vec3(light.position), light.radius,
                           glm::make_vec3(light.color)};
  }
  own.lighting.lights = std::span(lists.lights).first(count);
  return own;
}

}  // namespace mote::c
