find_package(Iconv REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(tinyobjloader CONFIG REQUIRED)

mote_add_library(compiler SOURCES
  src/analysis/changes.cpp
  src/analysis/interval.cpp
  src/analysis/longest_step.cpp
  src/analysis/population.cpp
  src/analysis/ranges.cpp
  src/analysis/specialize.cpp
  src/analysis/warnings.cpp
  src/compile.cpp
  src/encode.cpp
  src/images.cpp
  src/input/diagnostics.cpp
  src/input/encoding.cpp
  src/input/located.cpp
  src/input/names.cpp
  src/input/obj.cpp
  src/input/polygon.cpp
  src/input/source.cpp
  src/ir/constants.cpp
  src/ir/ir.cpp
  src/ir/lift.cpp
  src/ir/pools.cpp
  src/ir/transplant.cpp
  src/lower/context/emitter.cpp
  src/lower/context/particle.cpp
  src/lower/context/placement.cpp
  src/lower/draw/draw.cpp
  src/lower/draw/drawn_mesh.cpp
  src/lower/draw/extent.cpp
  src/lower/draw/flipbook.cpp
  src/lower/draw/geometry.cpp
  src/lower/draw/look.cpp
  src/lower/effect/effect.cpp
  src/lower/effect/hierarchy.cpp
  src/lower/effect/settings.cpp
  src/lower/streams/birth.cpp
  src/lower/streams/collide.cpp
  src/lower/streams/emit.cpp
  src/lower/streams/init.cpp
  src/lower/streams/motion.cpp
  src/lower/streams/schedule.cpp
  src/lower/streams/swept_test.cpp
  src/lower/streams/tick.cpp
  src/lower/streams/update.cpp
  src/lower/values/builder.cpp
  src/lower/values/curves.cpp
  src/lower/values/expression.cpp
  src/lower/values/functions.cpp
  src/lower/values/lowering.cpp
  src/lower/values/mesh.cpp
  src/lower/values/operands.cpp
  src/lower/values/operators.cpp
  src/lower/values/typed.cpp
  src/passes/allocate_registers.cpp
  src/passes/fold_constants.cpp
  src/passes/follow_substeps.cpp
  src/passes/hoist_uniform_work.cpp
  src/passes/join_multiply_adds.cpp
  src/passes/keep_age_precise.cpp
  src/passes/keep_counts_precise.cpp
  src/passes/keep_time_precise.cpp
  src/passes/optimize.cpp
  src/passes/remove_dead_channels.cpp
  src/passes/remove_dead_ops.cpp
  src/passes/share_subexpressions.cpp
  src/passes/sink_draw_work.cpp
  src/passes/unstore_constants.cpp
  src/report/cost.cpp
  src/report/disassembler.cpp
  src/report/reference.cpp
  src/report/schema.cpp
  src/syntax/declarations.cpp
  src/syntax/default_ops.cpp
  src/syntax/document.cpp
  src/syntax/emitter_source.cpp
  src/syntax/expander.cpp
  src/syntax/lexer.cpp
  src/syntax/lists.cpp
  src/syntax/node.cpp
  src/syntax/parser.cpp
  src/syntax/scope.cpp
  src/syntax/xml.cpp)
target_link_libraries(mote_compiler PUBLIC mote::vm
  PRIVATE fmt::fmt glm::glm Iconv::Iconv pugixml::pugixml tinyobjloader::tinyobjloader)
# Only headers, so an installation does not need it.
find_path(MOTE_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(mote_compiler SYSTEM PRIVATE "${MOTE_UTFCPP_INCLUDE_DIR}")
mote_build_quickly(mote_compiler)
mote_build_by_folder(mote_compiler 2)
