// Plain data to bytes and back. Only the build that wrote the bytes reads them, and the cache has checked them.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "base/assert.h"

namespace retrace::jit {

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

class Writer {
 public:
  template <Plain... T>
  void write(const T&... values) {
    (append(&values, sizeof values), ...);
  }
  template <Plain T>
  void write_all(std::span<const T> values) {
    write(static_cast<uint32_t>(values.size()));
    append(values.data(), values.size_bytes());
  }
  template <Plain T>
  void write_all(const std::vector<T>& values) {
    write_all(std::span<const T>(values));
  }

  std::vector<uint8_t> bytes;

 private:
  void append(const void* data, size_t size) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + size);
  }
};

class Reader {
 public:
  explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  bool is_at_end() const { return rest_.empty(); }
  template <Plain... T>
  void read(T&... values) {
    (std::memcpy(&values, take(sizeof values).data(), sizeof values), ...);
  }
  uint32_t read_count() {
    uint32_t count = 0;
    read(count);
    return count;
  }
  template <Plain T>
  void read_all(std::vector<T>& values) {
    values.resize(read_count());
    if (!values.empty()) std::memcpy(values.data(), take(values.size() * sizeof(T)).data(), values.size() * sizeof(T));
  }
  std::span<const uint8_t> read_bytes() { return take(read_count()); }

 private:
  std::span<const uint8_t> take(size_t size) {
    CHECK(size <= rest_.size());
    std::span<const uint8_t> taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  std::span<const uint8_t> rest_;
};

}  // namespace retrace::jit
