// The functions of <mote/c/snapshots.h>.
#include <array>
#include <cstdio>

#include "capi/src/objects.hpp"

namespace mote::c {
namespace {

static_assert(MOTE_RESUMED_MISSING == static_cast<int>(Resumed::Missing));

// For a cause that is the world's own text, which would not outlast it.
mote_code code_with_copied_cause(const Status& status) {
  if (status) return MOTE_OK;
  thread_local std::array<char, 512> cause;
  std::snprintf(cause.data(), cause.size(), "%s", status.error().message);
  return code_of(Error{status.error().code, cause.data()});
}

}  // namespace

}  // namespace mote::c

using namespace mote;     // NOLINT(google-build-using-namespace)
using namespace mote::c;  // NOLINT(google-build-using-namespace)

mote_code mote_save(const mote_world* world, void* buffer, size_t capacity, size_t* bytes) {
  if (any_null(world, bytes)) return null_pointer();
  const Result<std::size_t> saved =
      buffer != nullptr ? world->world.save({static_cast<std::byte*>(buffer), capacity})
                        : world->world.snapshot_bytes();
  *bytes = saved ? *saved : world->world.snapshot_bytes();
  return code_of(saved);
}

mote_code mote_restore(mote_world* world, const void* snapshot, size_t bytes) {
  if (any_null(world, snapshot)) return null_pointer();
  return code_with_copied_cause(world->world.restore(bytes_from(snapshot, bytes)));
}

mote_code mote_resume(mote_world* world, const void* snapshot, size_t bytes,
                      mote_resume_report* report) {
  if (any_null(world, snapshot)) return null_pointer();
  if (report != nullptr && !is_struct_size(report->struct_size)) return code_of(kNoStructSize);
  const Result<ResumeReport> own = world->world.resume(bytes_from(snapshot, bytes));
  world->resumed = own ? own->effects : std::span<const ResumedEffect>();
  if (!own || report == nullptr) return code_with_copied_cause(own);
  return write({.effects = static_cast<std::uint32_t>(own->effects.size()),
                .instances_lost = own->instances_lost,
                .colliders_differ = truth(own->colliders_differ),
                .particles_lost = own->particles_lost},
               report);
}

mote_code mote_get_resumed_effect(const mote_world* world, uint32_t index,
                                  mote_resumed_effect* effect) {
  if (world == nullptr) return null_pointer();
  if (index >= world->resumed.size()) return no_such_index();
  const ResumedEffect& own = world->resumed[index];
  return write({.outcome = static_cast<std::uint32_t>(own.outcome),
                .instances = own.instances,
                .effect = to_c(own.effect),
                .name = to_c(own.name)},
               effect);
}
