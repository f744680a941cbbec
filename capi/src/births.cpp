// The functions of <mote/c/births.h>.
#include <array>
#include <cstddef>

#include "capi/src/objects.hpp"

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

static_assert(sizeof(mote_birth) == sizeof(Birth) &&
              offsetof(mote_birth, velocity) == offsetof(Birth, velocity));

mote_code mote_trigger(mote_world* world, mote_instance instance, const char* name,
                       const double* position) {
  if (any_null(world, name)) return null_pointer();
  return code_of(world->world.trigger(
      instance_from(instance), name,
      position != nullptr ? std::optional(glm::make_vec3(position)) : std::nullopt));
}

mote_code mote_emit(mote_world* world, mote_instance instance, const char* emitter,
                    const mote_birth* births, size_t birth_count, const mote_birth_values* values,
                    size_t value_count) {
  if (any_null(world, emitter)) return null_pointer();
  if (lacks(births, birth_count) || lacks(values, value_count)) return code_of(kNullList);
  std::array<BirthValues, 128> own;
  if (value_count > own.size()) return invalid("births take values for at most 128 Attributes");
  for (std::size_t index = 0; index < value_count; ++index) {
    const mote_birth_values& given = values[index];
    if (given.attribute == nullptr) return null_pointer();
    if (lacks(given.floats, given.float_count)) return code_of(kNullList);
    own[index] = {given.attribute, {given.floats, given.float_count}};
  }
  return code_of(world->world.emit(instance_from(instance), emitter,
                                   {reinterpret_cast<const Birth*>(births), birth_count},
                                   {own.data(), value_count}));
}

mote_code mote_set_shape(mote_world* world, mote_instance instance, const char* name,
                         const mote_shape_mesh* mesh) {
  if (any_null(world, name, mesh)) return null_pointer();
  const Result<mote_shape_mesh> given = read(mesh);
  if (!given) return code_of(given);
  if (lacks(given->vertices, given->vertex_count) || lacks(given->indices, given->index_count))
    return code_of(kNullList);
  const auto for_each_vertex = [&](const float* numbers) {
    return vectors_from<glm::vec3>(numbers, numbers != nullptr ? given->vertex_count : 0);
  };
  return code_of(world->world.set_shape(instance_from(instance), name,
                                        {.vertices = for_each_vertex(given->vertices),
                                         .indices = {given->indices, given->index_count},
                                         .points = given->points != 0,
                                         .normals = for_each_vertex(given->normals),
                                         .velocities = for_each_vertex(given->velocities)}));
}
