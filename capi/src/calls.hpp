// What every function of the C API does: check pointers, copy structs of any version, report
// failure.
#pragma once

#include <algorithm>
#include <cstring>
#include <new>
#include <optional>
#include <span>

#include "mote/c/base.h"
#include "mote/result.hpp"

namespace mote::c {

// Notes the cause for mote_error_message, and returns the code.
mote_code fail(mote_code code, const char* cause);

inline mote_code code_of(const Status& status) {
  return status ? MOTE_OK
                : fail(static_cast<mote_code>(status.error().code), status.error().message);
}

inline mote_code invalid(const char* cause) { return fail(MOTE_ERROR_INVALID_ARGUMENT, cause); }
inline mote_code null_pointer() { return invalid("a pointer is null"); }
inline mote_code no_such_index() { return invalid("the index is past the last"); }

template <class... Pointers>
bool any_null(Pointers... pointers) {
  return ((pointers == nullptr) || ...);
}

// An empty list may be null.
inline bool lacks(const void* items, std::size_t count) { return items == nullptr && count != 0; }

inline constexpr Error kNullList = {ErrorCode::InvalidArgument, "a list that has a count is null"};

inline bool is_aligned(const void* memory, std::size_t boundary) {
  return reinterpret_cast<std::uintptr_t>(memory) % boundary == 0;
}

inline constexpr Error kNoStructSize = {ErrorCode::InvalidArgument,
                                        "set struct_size to the struct's sizeof"};

constexpr bool is_struct_size(std::uint32_t bytes) {
  return bytes >= 4 && bytes <= 4096 && bytes % 4 == 0;
}

// Each struct that has flags specialises this with its highest.
template <class Struct>
inline constexpr std::uint32_t kLastFlag = 0;

template <class Struct>
bool sets_the_unknown(const Struct& own) {
  bool sets = false;
  if constexpr (requires { own.unused; }) sets = static_cast<bool>(own.unused);
  if constexpr (requires { own.also_unused; }) sets = sets || own.also_unused != 0;
  if constexpr (requires { own.flags; }) sets = sets || own.flags >= 2 * kLastFlag<Struct>;
  return sets;
}

// The caller's struct, or the one of this index in its array, as this release has it. What the
// caller's lacks is zero, and so is the whole of a null one.
template <class Struct>
Result<Struct> read(const Struct* given, std::size_t index = 0) {
  Struct own{};
  if (given == nullptr) return own;
  std::uint32_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (!is_struct_size(size)) return kNoStructSize;
  const std::span bytes(reinterpret_cast<const unsigned char*>(given) + index * size, size);
  const std::size_t known = std::min(bytes.size(), sizeof own);
  std::memcpy(&own, bytes.data(), known);
  if (sets_the_unknown(own) ||
      std::ranges::any_of(bytes.subspan(known), [](unsigned char byte) { return byte != 0; }))
    return Error{ErrorCode::NewerVersion,
                 "the struct sets a field or a flag that this release lacks"};
  return own;
}

// Fills as much as the caller's struct has. What this release lacks becomes zero.
template <class Struct>
mote_code write(Struct own, Struct* wanted) {
  if (wanted == nullptr) return null_pointer();
  std::memcpy(&own.struct_size, wanted, sizeof own.struct_size);
  if (!is_struct_size(own.struct_size)) return code_of(kNoStructSize);
  std::memset(wanted, 0, own.struct_size);
  std::memcpy(wanted, &own, std::min<std::size_t>(own.struct_size, sizeof own));
  return MOTE_OK;
}

// Leaves the default where the caller has given zero.
template <class Own, class Given>
void take_unless_zero(Own& own, Given given) {
  if (given != 0) own = static_cast<Own>(given);
}

template <class Own, class Given>
void take_unless_zero(std::optional<Own>& own, Given given) {
  if (given != 0) own = static_cast<Own>(given);
}

// For a call that uses `operator new`, since nothing may be thrown at a C caller.
template <class Call>
mote_code guarded(Call call) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    return fail(MOTE_ERROR_OUT_OF_MEMORY, "the heap has run out");
  }
}

constexpr std::uint32_t truth(bool value) { return value ? 1 : 0; }

}  // namespace mote::c
