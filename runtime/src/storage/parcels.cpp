#include "runtime/src/storage/parcels.hpp"

#include <cstring>
#include <new>

namespace mote {
namespace {

vm::Grade parcel_grade(std::size_t bytes) {
  return vm::grade_for(static_cast<std::uint32_t>(sizeof(Parcel) + bytes));
}

}  // namespace

Parcel* Parcels::add(ParcelKind kind, std::uint8_t index, std::size_t bytes) {
  const vm::Block block = pools_.allocate(parcel_grade(bytes));
  if (block == vm::Block::None) return nullptr;
  auto* const parcel = new (pools_.get<Parcel>(block))
      Parcel{.kind = kind, .index = index, .bytes = static_cast<std::uint16_t>(bytes)};
  merge(block);
  return parcel;
}

void Parcels::merge(vm::Block others) {
  vm::Block* link = &first_;
  for_each_parcel(pools_, others, [&](Parcel& parcel, vm::Block block) {
    while (*link != vm::Block::None && pools_.get<Parcel>(*link)->order() <= parcel.order())
      link = &pools_.get<Parcel>(*link)->next;
    parcel.next = std::exchange(*link, block);
  });
}

Parcel* Parcels::resize(Parcel& parcel, std::size_t bytes) {
  vm::Block* link = &first_;
  while (pools_.get<Parcel>(*link) != &parcel) link = &pools_.get<Parcel>(*link)->next;
  if (sizeof(Parcel) + bytes > pools_.bytes_of(*link)) {
    const vm::Block larger = pools_.allocate(parcel_grade(bytes));
    if (larger == vm::Block::None) return nullptr;
    std::memcpy(pools_.get<std::byte>(larger), &parcel, sizeof(Parcel) + parcel.bytes);
    pools_.release(std::exchange(*link, larger));
  }
  pools_.get<Parcel>(*link)->bytes = static_cast<std::uint16_t>(bytes);
  return pools_.get<Parcel>(*link);
}

}  // namespace mote
