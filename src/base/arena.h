// Memory that is handed out by bumping a pointer and given back all at once, or back to a mark. Destructors never run.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace retrace {

class Arena {
  struct Chunk;

 public:
  static constexpr size_t kAlignment = 8;

  struct Mark {
    Chunk* chunk = nullptr;
    uint8_t* next = nullptr;
    uint8_t* limit = nullptr;
  };

  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t size) {
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (size > static_cast<size_t>(top_.limit - top_.next)) [[unlikely]] {
      grow(size);
    }
    return std::exchange(top_.next, top_.next + size);
  }

  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> items) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kAlignment);
    T* result = static_cast<T*>(allocate(items.size_bytes()));
    std::copy(items.begin(), items.end(), result);
    return {result, items.size()};
  }
  std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)).data(), text.size()}; }

  // Rewinding frees what was allocated since the mark. The chunks are kept for reuse.
  Mark mark() const { return top_; }
  void rewind(Mark mark) { top_ = mark; }

 private:
  void grow(size_t size);

  Chunk* first_ = nullptr;
  Mark top_;
};

}  // namespace retrace
