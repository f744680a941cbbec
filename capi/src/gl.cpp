// The functions of <mote/c/gl.h>.

#include "capi/src/frame.hpp"
#include "capi/src/mapped_memory.hpp"
#include "capi/src/objects.hpp"
#include "mote/render_gl.hpp"
#include "render_gl/src/gl/refusal_log.hpp"

namespace mote::c {
namespace {

static_assert(MOTE_TARGET_HDR == static_cast<int>(TargetKind::Hdr) &&
              MOTE_FOG_HEIGHT == static_cast<int>(FogKind::Height) &&
              MOTE_FIRST_GAME_TEXTURE_UNIT == kFirstGameTextureUnit);

// What a GlView refers to.
struct ViewLists {
  std::array<SceneLight, Lighting::kMaxPointLights> lights;
  std::array<ShadowCascade, SunShadows::kMaxCascades + 1> cascades;  // too many are refused
};

Result<GlSettings> gl_settings_from(const mote_gl_settings* settings) {
  const Result<mote_gl_settings> given = read(settings);
  const Result<FrameSettings> frame = given ? frame_settings_from(given->frame) : given.error();
  if (!frame) return frame.error();
  GlSettings own = {.get_proc_address = given->get_proc_address,
                    .allow_persistent_mapping = (given->flags & MOTE_GL_NO_PERSISTENT_MAPPING) == 0,
                    .restore_state = (given->flags & MOTE_GL_LEAVE_STATE) == 0,
                    .frame = *frame,
                    .log = from_c(given->log)};
  take_unless_zero(own.vertex_bytes, given->vertex_bytes);
  take_unless_zero(own.index_bytes, given->index_bytes);
  take_unless_zero(own.buffers, given->buffers);
  take_unless_zero(own.shadow_map_size, given->shadow_map_size);
  if ((given->flags & MOTE_GL_NO_SHADOW_MAP) != 0) own.shadow_map_size = 0;
  if (given->lighting_code != nullptr) own.lighting_code = given->lighting_code;
  return own;
}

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

// The result refers to `lists`.
Result<GlView> gl_view_from(const mote_gl_view* view, ViewLists& lists) {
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

  GlView own = {.target = static_cast<TargetKind>(given->target),
                .depth_texture = given->depth_texture,
                .keep_scissor_and_stencil = has(MOTE_VIEW_KEEP_SCISSOR_AND_STENCIL),
                .depth_test = given->no_depth_test == 0,
                .fog = *fog,
                .set_uniforms = {given->set_uniforms, given->user}};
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

Result<TextureOptions> texture_options_from(std::uint32_t flags) {
  if (flags >= 2 * MOTE_TEXTURE_LINEAR)
    return Error{ErrorCode::NewerVersion, "this release has no such flag"};
  return TextureOptions{(flags & MOTE_TEXTURE_PREMULTIPLIED) != 0,
                        (flags & MOTE_TEXTURE_LINEAR) != 0};
}

mote_code write_shadow_map(const Result<ShadowMap>& own, mote_shadow_map* map) {
  if (!own || map == nullptr) return code_of(own);
  mote_shadow_map given = {.texture = own->texture};
  copy_to(given.world_to_map, own->world_to_map);
  return write(given, map);
}

}  // namespace

}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

struct mote_gl {  // NOLINT(readability-identifier-naming): the C API names it
  mote_gl(const Allocator& its_allocator, const GlSettings& settings)
      : allocator(its_allocator), renderer(settings), refusals(settings.log) {}

  [[nodiscard]] Status status() const { return renderer.status(); }

  // For an argument that is refused before the renderer sees it.
  mote_code refuse(mote_code code) {
    refusals.note("call the renderer", mote_error_message());
    return code;
  }

  // For a call that takes a map of its own.
  template <class Call>
  mote_code with_own_map(Call call) {
    mapped.set({});
    return guarded(call);
  }

  // A frame that is refused leaves the memory mapped.
  template <class Outcome>
  Outcome after_submit(Outcome outcome) {
    if (outcome.error().code != ErrorCode::InvalidArgument) mapped.set({});
    return outcome;
  }

  Allocator allocator;
  GlRenderer renderer;
  gl::RefusalLog refusals;
  MappedMemory mapped;
  std::uint64_t skipped = 0;
};

mote_code mote_gl_create(const mote_gl_settings* settings, mote_gl** renderer) {
  const Result<GlSettings> own = gl_settings_from(settings);
  return create(own, own->frame.allocator, renderer);
}

void mote_gl_destroy(mote_gl* renderer) { destroy(renderer); }

mote_code mote_gl_set_image(mote_gl* renderer, uint64_t image, uint32_t texture, uint32_t flags) {
  if (renderer == nullptr) return null_pointer();
  const Result<TextureOptions> options = texture_options_from(flags);
  if (!options) return renderer->refuse(code_of(options));
  return guarded(
      [&] { return code_of(renderer->renderer.set_texture(ImageId{image}, texture, *options)); });
}

mote_code mote_gl_set_texture(mote_gl* renderer, const char* name, size_t length, uint32_t texture,
                              uint32_t flags) {
  if (renderer == nullptr) return null_pointer();
  if (name == nullptr) return renderer->refuse(null_pointer());
  const Result<TextureOptions> options = texture_options_from(flags);
  if (!options) return renderer->refuse(code_of(options));
  return guarded([&] {
    return code_of(renderer->renderer.set_texture({name, length}, texture, *options));
  });
}

mote_code mote_gl_warm_up(mote_gl* renderer, mote_world* world, mote_effect effect,
                          const mote_camera* camera, const mote_gl_view* view) {
  if (renderer == nullptr) return null_pointer();
  if (world == nullptr) return renderer->refuse(null_pointer());
  if (!is_finite(camera)) return renderer->refuse(bad_camera());
  ViewLists lists;
  const Result<GlView> own = gl_view_from(view, lists);
  if (!own) return renderer->refuse(code_of(own));
  return renderer->with_own_map([&] {
    return code_of(
        renderer->renderer.warm_up(world->world, effect_from(effect), from_c(*camera), *own));
  });
}

mote_code mote_gl_draw(mote_gl* renderer, mote_world* world, const mote_camera* camera,
                       const mote_gl_view* view, const mote_build_options* options) {
  if (renderer == nullptr) return null_pointer();
  if (world == nullptr) return renderer->refuse(null_pointer());
  if (!is_finite(camera)) return renderer->refuse(bad_camera());
  ViewLists lists;
  Result<GlView> own = gl_view_from(view, lists);
  const Result<BuildOptions> build = own ? whole_build_options_from(options) : own.error();
  if (!build) return renderer->refuse(code_of(build));
  own->build = *build;
  return renderer->with_own_map([&] {
    const Result<FrameReport> report = renderer->renderer.draw(world->world, from_c(*camera), *own);
    renderer->skipped += report->skipped;
    return code_of(report);
  });
}

mote_code mote_gl_draw_shadows(mote_gl* renderer, mote_world* world, const mote_camera* sun,
                               const mote_build_options* options, mote_shadow_map* map) {
  if (renderer == nullptr) return null_pointer();
  if (world == nullptr) return renderer->refuse(null_pointer());
  if (!is_finite(sun)) return renderer->refuse(bad_camera());
  const Result<BuildOptions> build = whole_build_options_from(options);
  if (!build) return renderer->refuse(code_of(build));
  return renderer->with_own_map([&] {
    return write_shadow_map(renderer->renderer.draw_shadows(world->world, from_c(*sun), *build),
                            map);
  });
}

mote_code mote_gl_map(mote_gl* renderer, mote_frame_memory* memory) {
  if (renderer == nullptr) return null_pointer();
  if (memory == nullptr) return renderer->refuse(null_pointer());
  return renderer->with_own_map([&] {
    const Result<FrameMemory> own = renderer->renderer.map();
    renderer->mapped.set(*own);
    *memory = {own->vertices.data(), own->vertices.size(), own->indices.data(),
               own->indices.size()};
    return code_of(own);
  });
}

mote_code mote_gl_submit(mote_gl* renderer, const mote_frame* frame, const mote_gl_view* view) {
  if (renderer == nullptr) return null_pointer();
  if (frame == nullptr) return renderer->refuse(null_pointer());
  ViewLists lists;
  const Result<GlView> own = gl_view_from(view, lists);
  if (!own) return renderer->refuse(code_of(own));
  return guarded([&] {
    return code_of(renderer->after_submit(renderer->renderer.submit(frame->frame, *own)));
  });
}

mote_code mote_gl_submit_shadows(mote_gl* renderer, const mote_frame* frame, mote_shadow_map* map) {
  if (renderer == nullptr) return null_pointer();
  if (frame == nullptr) return renderer->refuse(null_pointer());
  return guarded([&] {
    return write_shadow_map(renderer->after_submit(renderer->renderer.submit_shadows(frame->frame)),
                            map);
  });
}

mote_code mote_gl_get_stats(const mote_gl* renderer, mote_gl_stats* stats) {
  if (renderer == nullptr) return null_pointer();
  const GlStats own = renderer->renderer.stats();
  return write({.persistent_mapping = truth(own.persistent_mapping),
                .draw_calls = own.draw_calls,
                .waits = own.waits,
                .lost_frames = own.lost_frames,
                .missing_textures = own.missing_textures,
                .skipped = renderer->skipped,
                .buffers = own.buffers,
                .scene_copies = own.scene_copies,
                .pixel_shaders = own.pixel_shaders},
               stats);
}
