// Imports an Effekseer project and draws it, at a pixel for each of its units.
#pragma once

#include "tests/importers/effekseer/assets.hpp"
#include "tests/importers/importing.hpp"
#include "tests/support/studio.hpp"
#include "tools/pictures/packing.hpp"

namespace mote::test::effekseer_assets {

inline const std::string kScale32 =
    group("ScalingValues", "Fixed/Scale/X=32 Fixed/Scale/Y=32 Fixed/Scale/Z=32");

class ImportStudio : public Studio, protected Importing {
 protected:
  ImportStudio() {
    camera.position.z = 40;
    options.force = true;
    put("rgbw.png",
        png_of({{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}));
  }

  // As it is at Effekseer's frame of that number.
  void show_project(const std::string& project, int frame = 0) {
    inputs.clear();
    give("a.efkproj", project).run();
    ASSERT_EQ(summary.failed, 0) << log;
    Playback playback(
        compile(xml(), summary.imported[0], {.pack = tools::decode_for_packing}).bytecode);
    playback.start();
    if (frame > 0) playback.run(frame / 60.0);
    draw(playback.world);
  }
  // One node, at a scale of 32.
  void show(const std::string& common, const std::string& drawing = "",
            const std::string& more = "", int frame = 0) {
    show_project(project_of({kScale32 + group("RendererCommonValues", common) +
                             group("DrawingValues", drawing) + more}),
                 frame);
  }
};

}  // namespace mote::test::effekseer_assets

#define MOTE_TEST_ON_GL(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(false), [](const auto&) { return "Gl"; })
