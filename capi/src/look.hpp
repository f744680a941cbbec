// A view's target, light and fog, for any renderer.
#pragma once

#include "capi/src/conversions.hpp"
#include "mote/shading.hpp"

namespace mote::c {

// What a view refers to.
struct ViewLists {
  std::array<SceneLight, Lighting::kMaxPointLights> lights;
  std::array<ShadowCascade, SunShadows::kMaxCascades + 1> cascades;  // too many are refused
};

// The result refers to `lists`.
Result<shading::ViewSettings> view_settings_from(const mote_gl_view* view, ViewLists& lists);

}  // namespace mote::c
