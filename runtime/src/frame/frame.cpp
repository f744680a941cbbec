// Takes a Frame's memory, and gives it back.
#include <new>

#include "runtime/src/base/errors.hpp"
#include "runtime/src/frame/arena.hpp"

namespace mote {

Frame::Frame(const FrameSettings& settings) : allocator_(settings.allocator) {
  if (!is_whole(allocator_)) return;

  FrameArena arena;
  void* block = arena.start(settings) ? vm::allocate(allocator_, sizeof(FrameArena)) : nullptr;
  if (block != nullptr) arena_ = new (block) FrameArena(std::move(arena));
}

Status Frame::status() const {
  if (!is_whole(allocator_)) return kHalfAnAllocator;
  if (arena_ == nullptr)
    return Error{
        ErrorCode::OutOfMemory,
        "the allocator refused the frame's memory, or did not give it on a 64-byte boundary"};
  return {};
}

Frame::~Frame() {
  if (arena_ == nullptr) return;
  arena_->~FrameArena();
  vm::release(allocator_, arena_, sizeof(FrameArena));
}

}  // namespace mote
