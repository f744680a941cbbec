// The `mote` program's commands. Each function adds a subcommand whose callback does its work.
#pragma once

#include <CLI/App.hpp>

#include "mote/compiler.hpp"
#include "tools/common/failure.hpp"
#include "tools/play/simulation.hpp"
#include "tools/play/stage.hpp"

namespace mote::tools {

void add_compile(CLI::App& app);
void add_check(CLI::App& app);
void add_disasm(CLI::App& app);
void add_schema(CLI::App& app);
void add_sim(CLI::App& app);
void add_render(CLI::App& app);
void add_view(CLI::App& app);
void add_bench(CLI::App& app);
void add_new(CLI::App& app);
void add_import(CLI::App& app);
void add_shaders(CLI::App& app);

// Options that several commands take.
void add_compile_options(CLI::App& command, CompileOptions& options);
void add_simulation_options(CLI::App& command, SimulationOptions& options);
// `render` and `view` take these, and add more of their own to the same groups.
inline constexpr const char* kCameraGroup = "Camera";
inline constexpr const char* kLookGroup = "Look";
inline constexpr const char* kSceneryGroup = "Scenery";
void add_stage_options(CLI::App& command, StageOptions& options);

}  // namespace mote::tools
