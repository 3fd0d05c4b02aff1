// Values to bytes and back. A format is written once, as a `fields` function that lists a type's members for either
// direction. Only the build that wrote a record reads it, and only after its checksum, so plain data is copied as it
// lies in memory and a Reader expects no surprises.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/assert.h"

namespace retrace {

using ByteSpan = std::span<const uint8_t>;

// Has no padding, which would carry stray memory into a file.
template <typename T>
concept Plain = std::is_same_v<T, double> ||
                (std::has_unique_object_representations_v<T> && !std::is_pointer_v<T> && !std::ranges::range<T>);

template <typename T>
ByteSpan bytes_of(std::span<T> items) {
  return {reinterpret_cast<const uint8_t*>(items.data()), items.size_bytes()};
}
inline ByteSpan bytes_of(std::string_view text) { return bytes_of(std::span(text)); }

// Specialized for each type that is not Plain, with `static void of(auto& archive, auto& value)`.
template <typename T>
struct Fields;

class Writer {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  void count(size_t number) { put(static_cast<uint32_t>(number)); }
  void append(ByteSpan bytes) {
    if (may_borrow && bytes.size() >= kSmallestBorrowed) {
      borrowed_.push_back({bytes_.size(), bytes});
    } else {
      bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    }
    size_ += bytes.size();
  }
  void align(size_t alignment) {
    size_t padding = -size_ % alignment;
    bytes_.resize(bytes_.size() + padding);
    size_ += padding;
  }

  // Another Writer's bytes, for a Reader of their own.
  void nest(ByteSpan bytes) {
    count(bytes.size());
    align(alignof(uint64_t));
    append(bytes);
  }

  struct Mark {
    size_t size = 0, own = 0, borrowed = 0;
  };
  Mark mark() const { return {size_, bytes_.size(), borrowed_.size()}; }
  // Visits what was written since the mark, a piece at a time.
  void for_each_piece(Mark since, auto visit) const {
    for (auto [position, bytes] : std::span(borrowed_).subspan(since.borrowed)) {
      visit(ByteSpan(bytes_).first(position).subspan(std::exchange(since.own, position)));
      visit(bytes);
    }
    visit(ByteSpan(bytes_).subspan(since.own));
  }
  // All of it, unless some is borrowed.
  ByteSpan bytes() const { return bytes_; }

  // What is being written will outlast the Writer, so that large arrays need not be copied.
  bool may_borrow = false;

 private:
  static constexpr size_t kSmallestBorrowed = 16 << 10;

  struct Borrowed {
    size_t position;  // Where among its own bytes these belong.
    ByteSpan bytes;
  };

  template <typename T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      append(bytes_of(std::span(&value, 1)));
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::ranges::range<T>) {
      count(value.size());
      if constexpr (Plain<std::ranges::range_value_t<T>>) {
        align(alignof(std::ranges::range_value_t<T>));
        append(bytes_of(std::span(value)));
      } else {
        for (const auto& item : value) put(item);
      }
    } else {
      Fields<T>::of(*this, value);
    }
  }

  std::vector<uint8_t> bytes_;
  std::vector<Borrowed> borrowed_;
  size_t size_ = 0;
};

// Its bytes start at a multiple of 8.
class Reader {
 public:
  explicit Reader(ByteSpan bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  template <typename T>
  T read() {
    T value{};
    get(value);
    return value;
  }
  uint32_t count() { return read<uint32_t>(); }
  std::string_view text() {
    ByteSpan bytes = take(count());
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  ByteSpan nested() {
    uint32_t size = count();
    align(alignof(uint64_t));
    return take(size);
  }
  bool is_at_end() const { return rest_.empty(); }
  ByteSpan take(size_t size) {
    CHECK(size <= rest_.size());
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

 private:
  void align(size_t alignment) { take(-reinterpret_cast<uintptr_t>(rest_.data()) % alignment); }

  template <typename T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    } else if constexpr (requires { value.has_value(); }) {
      if (read<bool>()) get(value.emplace());
    } else if constexpr (std::ranges::range<T>) {
      using Item = std::ranges::range_value_t<T>;
      uint32_t size = count();
      if constexpr (Plain<Item>) {
        align(alignof(Item));
        const auto* first = reinterpret_cast<const Item*>(take(size * sizeof(Item)).data());
        value.assign(first, first + size);
      } else {
        value.resize(size);
        for (Item& item : value) get(item);
      }
    } else {
      Fields<T>::of(*this, value);
    }
  }

  ByteSpan rest_;
};

}  // namespace retrace
