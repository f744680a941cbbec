// The objects behind the C API's pointers, and how they are made and destroyed.
#pragma once

#include <new>
#include <optional>
#include <utility>

#include "capi/src/conversions.hpp"
#include "mote/shading.hpp"
#include "mote/thread_pool.hpp"
#include "vm/src/base/memory.hpp"

namespace mote::c {

// An object lives in memory from its own `allocator`.
template <class Object>
void destroy(Object* object) {
  if (object == nullptr) return;
  const Allocator allocator = object->allocator;
  object->~Object();
  vm::release(allocator, object, sizeof(Object));
}

inline mote_code out_of_memory() {
  return fail(MOTE_ERROR_OUT_OF_MEMORY,
              "the allocator refused, or gave memory that is not on a 64-byte boundary");
}

// Sets `made` to a new object, or to null if that fails.
template <class Object, class Settings>
mote_code create(const Result<Settings>& settings, const Allocator& allocator, Object** made) {
  if (made == nullptr) return null_pointer();
  *made = nullptr;
  if (!settings) return code_of(settings);
  void* block = vm::allocate(allocator, sizeof(Object));
  if (block == nullptr) return out_of_memory();
  const mote_code code = guarded(
      [&] { return code_of((*made = new (block) Object(allocator, *settings))->status()); });
  if (*made == nullptr) vm::release(allocator, block, sizeof(Object));
  if (code != MOTE_OK) destroy(std::exchange(*made, nullptr));
  return code;
}

}  // namespace mote::c

// NOLINTBEGIN(readability-identifier-naming): the C API names them
struct mote_world {
  mote_world(const mote::Allocator& its_allocator, const mote::WorldSettings& settings);

  [[nodiscard]] mote::Status status() const { return world.status(); }

  mote::Allocator allocator;
  std::optional<mote::ThreadPool> pool;
  mote::World world;
  mote_sweep_callback sweep = nullptr;
  void* sweep_user = nullptr;
  std::span<const mote::ResumedEffect> resumed;  // the world's, from the latest `resume`
};

struct mote_frame {
  mote_frame(const mote::Allocator& its_allocator, const mote::FrameSettings& settings)
      : allocator(its_allocator), frame(settings) {}

  [[nodiscard]] mote::Status status() const { return frame.status(); }

  mote::Allocator allocator;
  mote::Frame frame;
  std::optional<mote::shading::ViewPlan> plan;  // since the latest build
};
// NOLINTEND(readability-identifier-naming)
