// Values to bytes and back. A format is written once, as a `fields` function that lists a type's members for either
// direction. Only the build that wrote a record reads it, and only after its checksum, so plain data is copied as it
// lies in memory and a Reader expects no surprises.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/assert.h"
#include "cache/store.h"

namespace retrace::cache {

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
  void append(ByteSpan bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  // Makes room for so many more bytes.
  void expect(size_t size) {
    if (bytes_.capacity() - bytes_.size() < size) bytes_.reserve(std::max(bytes_.size() + size, 2 * bytes_.capacity()));
  }
  void align(size_t alignment) { bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment); }
  ByteSpan bytes() const { return bytes_; }

 private:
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
        append(bytes_of(std::span(value)));
      } else {
        for (const auto& item : value) put(item);
      }
    } else {
      Fields<T>::of(*this, value);
    }
  }

  std::vector<uint8_t> bytes_;
};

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
  ByteSpan take(size_t size) {
    CHECK(size <= rest_.size());
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }

 private:
  template <typename T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    } else if constexpr (requires { value.has_value(); }) {
      if (read<bool>()) get(value.emplace());
    } else if constexpr (std::ranges::range<T>) {
      using Item = std::ranges::range_value_t<T>;
      uint32_t size = count();
      if (size == 0) return;
      value.resize(size);
      if constexpr (Plain<Item>) {
        std::memcpy(value.data(), take(size * sizeof(Item)).data(), size * sizeof(Item));
      } else {
        for (Item& item : value) get(item);
      }
    } else {
      Fields<T>::of(*this, value);
    }
  }

  ByteSpan rest_;
};

}  // namespace retrace::cache
