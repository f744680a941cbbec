find_package(pugixml CONFIG REQUIRED)
find_package(tinyobjloader CONFIG REQUIRED)

mote_add_library(compiler SOURCES
  src/analysis/interval.cpp
  src/analysis/population.cpp
  src/analysis/ranges.cpp
  src/analysis/specialize.cpp
  src/analysis/warnings.cpp
  src/compile.cpp
  src/encode.cpp
  src/ir/constants.cpp
  src/ir/ir.cpp
  src/ir/lift.cpp
  src/ir/pools.cpp
  src/ir/transplant.cpp
  src/lower/birth.cpp
  src/lower/builder.cpp
  src/lower/collide.cpp
  src/lower/curves.cpp
  src/lower/draw.cpp
  src/lower/drawn_mesh.cpp
  src/lower/effect.cpp
  src/lower/emit.cpp
  src/lower/emitter.cpp
  src/lower/expression.cpp
  src/lower/extent.cpp
  src/lower/flipbook.cpp
  src/lower/functions.cpp
  src/lower/geometry.cpp
  src/lower/hierarchy.cpp
  src/lower/init.cpp
  src/lower/look.cpp
  src/lower/lowering.cpp
  src/lower/mesh.cpp
  src/lower/obj.cpp
  src/lower/operands.cpp
  src/lower/operators.cpp
  src/lower/particle.cpp
  src/lower/placement.cpp
  src/lower/tick.cpp
  src/lower/typed.cpp
  src/lower/update.cpp
  src/passes/allocate_registers.cpp
  src/passes/fold_constants.cpp
  src/passes/hoist_uniform_work.cpp
  src/passes/join_multiply_adds.cpp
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
  src/syntax/diagnostics.cpp
  src/syntax/document.cpp
  src/syntax/emitter_source.cpp
  src/syntax/encoding.cpp
  src/syntax/expander.cpp
  src/syntax/lexer.cpp
  src/syntax/lists.cpp
  src/syntax/located.cpp
  src/syntax/names.cpp
  src/syntax/node.cpp
  src/syntax/parser.cpp
  src/syntax/scope.cpp
  src/syntax/source.cpp
  src/syntax/xml.cpp)
target_link_libraries(mote_compiler PUBLIC mote::vm
  PRIVATE fmt::fmt glm::glm pugixml::pugixml tinyobjloader::tinyobjloader)
mote_build_quickly(mote_compiler)
mote_build_in_batches(mote_compiler 8)

if(MOTE_BUILD_ALL_COMMANDS)
  add_subdirectory(src/images)
  add_subdirectory(src/import)
endif()
