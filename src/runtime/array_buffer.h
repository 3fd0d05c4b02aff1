// An ArrayBuffer or a SharedArrayBuffer. The bytes are outside the heap, and never move: a resizable buffer reserves
// its maximum at once, which costs nothing until the pages are touched. Everything past `byte_length` is zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "runtime/object.h"

namespace retrace {

struct TypedArray;

struct ArrayBuffer : Object {
  static constexpr CellKind kKind = CellKind::ArrayBuffer;
  static constexpr bool matches(CellKind kind) {
    return kind == CellKind::ArrayBuffer || kind == CellKind::SharedArrayBuffer;
  }
  // So every element of a view has an array index for its key. More is a RangeError.
  static constexpr size_t kMaxByteLength = UINT32_MAX;

  static Result<ArrayBuffer*> create(Vm& vm, uint64_t byte_length);
  // Takes over a block from malloc, of at most kMaxByteLength, so that bytes need be neither zeroed nor copied.
  static ArrayBuffer* adopt(Vm& vm, void* block, size_t byte_length);
  // A view of bytes that are there, and stay put, for as long as `owner` is alive. They are not empty.
  static ArrayBuffer* borrow(Vm& vm, std::span<uint8_t> bytes, Managed* owner);
  // Gives a new object its zeroed bytes. With a maximum, it is resizable.
  Result<void> allocate(Vm& vm, uint64_t length, std::optional<uint64_t> maximum);

  bool is_shared() const { return kind == CellKind::SharedArrayBuffer; }
  bool is_detached() const { return data == nullptr; }
  Result<void> require_attached(Vm& vm) const;

  void detach();
  Result<void> resize(Vm& vm, size_t length);  // At most max_byte_length.
  // ArrayBufferCopyAndDetach. The bytes change hands if the new buffer reserves as many as this one.
  Result<ArrayBuffer*> transfer(Vm& vm, uint64_t length, std::optional<uint64_t> maximum);
  void add_view(Vm& vm, TypedArray* view);

  uint8_t* data;
  size_t byte_length;
  size_t max_byte_length;
  bool is_resizable;

 private:
  struct Memory;
  struct WeakViews;

  void own(Vm& vm, void* block, size_t length);
  void refresh_views();

  Field<Memory*> memory_;
  Field<TypedArray*> first_view_;  // Most buffers have no other, and holding one strongly costs less than a weak list.
  Field<WeakViews*> other_views_;
};

using SharedArrayBuffer = CellOf<CellKind::SharedArrayBuffer, ArrayBuffer>;

}  // namespace retrace
