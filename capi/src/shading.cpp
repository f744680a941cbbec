// The functions of <mote/c/shading.h>.
#include "capi/src/look.hpp"
#include "capi/src/objects.hpp"

namespace mote::c {
namespace {

static_assert(MOTE_DEPTH_GREATER_OR_EQUAL == static_cast<int>(shading::DepthTest::GreaterOrEqual) &&
              MOTE_IMAGE_MAY_FRINGE == shading::kMayFringe);

Result<shading::ClipSpace> clip_from(std::uint32_t clip) {
  if (clip > MOTE_CLIP_DIRECT3D)
    return Error{ErrorCode::InvalidArgument, "there is no such clip space"};
  return clip == MOTE_CLIP_VULKAN ? shading::kVulkanClip : shading::kDirect3dClip;
}

mote_code keep_plan(mote_frame& frame, const shading::ViewPlan& own, mote_view_plan* plan) {
  mote_view_plan given = {.reversed_depth = truth(own.reversed_depth)};
  if (own.draws_shadows) copy_to(given.world_to_shadow_map, shading::shadow_matrix(frame.frame));
  copy_to(given.constants, own.constants);
  const mote_code code = write(given, plan);
  if (code == MOTE_OK) frame.plan = own;
  return code;
}

mote_draw_call call_to_c(const shading::DrawCall& own) {
  const shading::PipelineState& state = own.state;
  const auto number = [](auto value) { return static_cast<std::uint32_t>(value); };
  mote_draw_call call = {.copies_picture = truth(own.copies_picture),
                         .finds_nearest = truth(own.finds_nearest),
                         .factors = {number(state.source), number(state.destination),
                                     number(state.alpha_source), number(state.alpha_destination)},
                         .subtracts = truth(state.subtracts),
                         .depth_test = number(state.depth_test),
                         .writes_depth = truth(state.writes_depth),
                         .instances_per_record = state.instances_per_record,
                         .offsets = {own.offsets[0], own.offsets[1], own.offsets[2]},
                         .index_offset = own.index_offset.value_or(0),
                         .vertices = own.vertices,
                         .instances = own.instances};
  copy_to(call.constants, own.constants);
  return call;
}

}  // namespace
}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

mote_code mote_camera_to_clip_space(mote_camera* camera, uint32_t clip) {
  if (!is_finite(camera)) return bad_camera();
  const Result<shading::ClipSpace> space = clip_from(clip);
  if (space) *camera = to_c(shading::in_clip_space(from_c(*camera), *space));
  return code_of(space);
}

mote_code mote_frame_plan_view(mote_frame* frame, const mote_plan_settings* settings,
                               mote_view_plan* plan) {
  if (any_null(frame, settings)) return null_pointer();
  const Result<mote_plan_settings> given = read(settings);
  const Result<shading::ClipSpace> clip = given ? clip_from(given->clip) : given.error();
  ViewLists lists;
  Result<shading::ViewSettings> view = clip ? view_settings_from(given->view, lists) : clip.error();
  if (!view) return code_of(view);
  view->clip = *clip;
  view->viewport = glm::make_vec4(given->viewport);
  if (const glm::vec2 depths = glm::make_vec2(given->viewport_depths); depths != glm::vec2(0))
    view->viewport_depths = depths;
  if (view->lighting.shadows) {
    if (given->world_to_shadow_map == nullptr)
      return invalid("MOTE_VIEW_SHADOWS needs world_to_shadow_map");
    view->world_to_shadow_map = glm::make_mat4(given->world_to_shadow_map);
  }
  const Result<shading::ViewPlan> own = shading::plan_view(frame->frame, *view);
  return own ? keep_plan(*frame, *own, plan) : code_of(own);
}

mote_code mote_frame_plan_shadows(mote_frame* frame, uint32_t clip, mote_view_plan* plan) {
  if (frame == nullptr) return null_pointer();
  const Result<shading::ClipSpace> space = clip_from(clip);
  return space ? keep_plan(*frame, shading::plan_shadows(frame->frame, *space), plan)
               : code_of(space);
}

mote_code mote_frame_get_call(const mote_frame* frame, uint32_t block, uint32_t index,
                              const uint32_t* image_flags, mote_draw_call* call) {
  if (frame == nullptr) return null_pointer();
  if (!frame->plan) return invalid("plan the frame's view first, after each build");
  if (block >= frame->frame.blocks().size()) return no_such_index();
  const HeaderBlock& header = frame->frame.blocks()[block];
  std::array<int, kMaxBlockTextures> flags{};
  for (std::size_t i = 0; image_flags != nullptr && i < header.texture_count; ++i) {
    if (image_flags[i] >= 2 * MOTE_IMAGE_MAY_FRINGE)
      return fail(MOTE_ERROR_NEWER_VERSION, "this release has no such flag");
    flags[i] = static_cast<int>(image_flags[i]);
  }
  const shading::DrawCalls calls = shading::plan_calls(*frame->plan, frame->frame, header, flags);
  if (index >= calls.count) return no_such_index();
  mote_draw_call given = call_to_c(calls.storage[index]);
  given.calls = static_cast<std::uint32_t>(calls.count);
  copy_to(given.shader, shading::shader_name(shading::shader_key(frame->frame, header)));
  return write(given, call);
}

mote_code mote_frame_get_material_table(const mote_frame* frame, float* texels, size_t capacity,
                                        uint32_t* width, uint32_t* height) {
  if (any_null(frame, width, height)) return null_pointer();
  const std::span<const Material> materials = frame->frame.materials();
  *width = shading::kMaterialsInRow * shading::kMaterialTexels;
  *height = static_cast<std::uint32_t>((materials.size() + shading::kMaterialsInRow - 1) /
                                       shading::kMaterialsInRow);
  if (texels == nullptr) return MOTE_OK;
  const std::size_t floats = std::size_t{4} * *width * *height;
  if (capacity < floats) return invalid("the buffer is too small for the table");
  std::fill_n(texels, floats, 0.0F);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    const auto own = shading::material_texels(materials[i]);
    std::memcpy(texels + 4 * own.size() * i, own.data(), sizeof own);
  }
  return MOTE_OK;
}

mote_code mote_copy_indices(const void* from, size_t bytes, void* to) {
  if (any_null(from, to)) return null_pointer();
  if (bytes % 12 != 0) return invalid("the indices must be whole triangles, of 12 bytes each");
  shading::copy_indices(bytes_from(from, bytes), static_cast<std::byte*>(to));
  return MOTE_OK;
}
