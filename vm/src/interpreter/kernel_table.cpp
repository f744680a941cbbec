#include "vm/src/interpreter/kernel_table.hpp"

namespace mote::vm {

KernelTable make_kernel_table(Isa isa) {
  KernelTable table;
  add_arithmetic_kernels(isa, table);
  add_appearance_kernels(isa, table);
  add_death_kernels(isa, table);
  add_billboard_kernels(isa, table);
  add_extent_kernels(isa, table);
  add_quad_kernels(isa, table);
  add_motion_kernels(isa, table);
  add_noise_kernels(isa, table);
  add_shape_kernels(isa, table);
  add_spawn_kernels(table);
  add_emit_kernel(table);
  add_game_kernels(table);
  add_air_kernels(isa, table);
  add_axes_kernels(isa, table);
  add_parent_kernels(isa, table);
  add_remainder_kernel(table);
  add_observe_kernel(table);
  add_to_camera_kernel(table);
  add_member_kernels(isa, table);
  add_light_kernel(isa, table);
  add_mesh_kernel(table);
  add_strip_kernels(isa, table);
  add_ring_kernel(isa, table);
  add_ribbon_kernels(isa, table);
  add_beam_kernel(isa, table);
  add_trail_kernel(isa, table);
  add_collision_kernels(isa, table);
  add_placement_kernels(isa, table);
  add_surface_kernels(table);
  add_digest_kernel(isa, table);
  return table;
}

}  // namespace mote::vm
