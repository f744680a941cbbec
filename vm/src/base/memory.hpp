// Allocation through the game's Allocator. Failure is a null result, never an exception.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "mote/allocator.hpp"

namespace mote::vm {

inline constexpr std::size_t kCacheLine = 64;

void* allocate(const Allocator& allocator, std::size_t bytes);
void release(const Allocator& allocator, void* block, std::size_t bytes);

// Owns any number of arrays, and frees them together.
class Region {
 public:
  Region() = default;
  explicit Region(const Allocator& allocator) : allocator_(allocator) {}
  Region(Region&& other) noexcept;
  Region& operator=(Region&& other) noexcept;
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  // `count` value-initialised elements on a cache line, or none if the allocator refuses.
  template <class T>
  std::span<T> make(std::size_t count) {
    const std::span<T> array = reserve<T>(count);
    std::uninitialized_value_construct(array.begin(), array.end());
    return array;
  }

  // As `make`, but untouched, so that the system need not back the memory until it is used.
  template <class T>
  std::span<T> reserve(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    void* block = count == 0 ? nullptr : take(count, sizeof(T));
    return {static_cast<T*>(block), block != nullptr ? count : 0};
  }

  // Takes over all that `other` owns, which must be from the same allocator.
  void adopt(Region other);

  // Whether the allocator has refused any request.
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  struct Link;
  void* take(std::size_t count, std::size_t element_bytes);

  Allocator allocator_;
  Link* newest_ = nullptr;
  bool failed_ = false;
};

}  // namespace mote::vm
