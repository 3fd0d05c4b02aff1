// Bytes that are written in place, by the kernel or a library, and then become an ArrayBuffer without a copy.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "runtime/array_buffer.h"
#include "runtime/vm.h"

namespace retrace::host {

class GrowingBytes {
 public:
  GrowingBytes() = default;
  GrowingBytes(const GrowingBytes&) = delete;
  GrowingBytes& operator=(const GrowingBytes&) = delete;
  ~GrowingBytes() { std::free(data_); }

  // Room for `count` more, which is not zero, before `commit`.
  std::span<uint8_t> room(size_t count) {
    if (count > capacity_ - size_) reallocate(std::max(size_ + count, 2 * capacity_));
    return {data_ + size_, count};
  }
  void commit(size_t count) { size_ += count; }

  size_t size() const { return size_; }
  std::span<const uint8_t> bytes() const { return {data_, size_}; }

  Result<ArrayBuffer*> release(Vm& vm) {
    if (size_ > ArrayBuffer::kMaxByteLength) return vm.range_error("Array buffer allocation failed");
    if (size_ == 0 || size_ < capacity_) reallocate(std::max<size_t>(size_, 1));
    capacity_ = 0;
    return ArrayBuffer::adopt(vm, std::exchange(data_, nullptr), std::exchange(size_, 0));
  }

 private:
  void reallocate(size_t capacity) {
    data_ = static_cast<uint8_t*>(std::realloc(data_, capacity));
    CHECK(data_ != nullptr);
    capacity_ = capacity;
  }

  uint8_t* data_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

}  // namespace retrace::host
