// Gives damaged files a good size and checksum, so that the checks behind those are reached.
#pragma once

#include <cstring>
#include <span>

#include "runtime/src/base/fingerprint.hpp"
#include "vm/src/interpreter/kernel_table.hpp"
#include "vm/src/program/bytecode.hpp"

namespace mote::test {

inline void seal_bytecode(std::span<std::byte> file) {
  if (file.size() < vm::kFileHeaderBytes) return;
  const std::array fields = {static_cast<std::uint32_t>(file.size()),
                             vm::checksum(file.subspan(vm::kFileHeaderBytes))};
  std::memcpy(&file[8], fields.data(), sizeof fields);
}

inline void seal_snapshot(std::span<std::byte> snapshot) {
  constexpr std::size_t kHeaderBytes = 24;
  if (snapshot.size() < kHeaderBytes) return;
  Fingerprint sum;
  for (const std::uint32_t word :
       vm::make_kernel_table(best_isa()).digest(snapshot.subspan(kHeaderBytes)))
    sum.add(std::uint64_t{word});
  const std::array<std::uint64_t, 2> fields = {snapshot.size(), sum.value()};
  std::memcpy(&snapshot[8], fields.data(), sizeof fields);
}

}  // namespace mote::test
