// Finds the renderer behind a mote_frame_memory, which has no field for one.
#pragma once

#include "mote/frame.hpp"

namespace mote::c {

// A renderer's entry in a list of the whole process. Any thread may use these.
class MappedMemory {
 public:
  MappedMemory();
  MappedMemory(const MappedMemory&) = delete;
  MappedMemory& operator=(const MappedMemory&) = delete;
  ~MappedMemory();

  // Set an empty one when it is unmapped, since its address may then be given to the game.
  void set(const FrameMemory& memory);
  // Null unless a renderer has vertices mapped there.
  static FrameHost* host_of(const void* vertices);

 private:
  FrameMemory memory_;
  MappedMemory* next_ = nullptr;
};

}  // namespace mote::c
