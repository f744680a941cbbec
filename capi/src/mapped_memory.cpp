#include "capi/src/mapped_memory.hpp"

#include <mutex>
#include <utility>

namespace mote::c {
namespace {

std::mutex list_mutex;
MappedMemory* first_mapped = nullptr;

}  // namespace

MappedMemory::MappedMemory() {
  const std::scoped_lock lock(list_mutex);
  next_ = std::exchange(first_mapped, this);
}

MappedMemory::~MappedMemory() {
  const std::scoped_lock lock(list_mutex);
  MappedMemory** link = &first_mapped;
  while (*link != this) link = &(*link)->next_;
  *link = next_;
}

void MappedMemory::set(const FrameMemory& memory) {
  const std::scoped_lock lock(list_mutex);
  memory_ = memory;
}

FrameHost* MappedMemory::host_of(const void* vertices) {
  const std::scoped_lock lock(list_mutex);
  for (const MappedMemory* each = first_mapped; each != nullptr; each = each->next_) {
    if (each->memory_.vertices.data() == vertices) return each->memory_.host;
  }
  return nullptr;
}

}  // namespace mote::c
