#include "runtime/array_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "runtime/typed_array.h"
#include "runtime/vm.h"

namespace retrace {

struct ArrayBuffer::Memory : Managed {
  Memory(void* owned, size_t& vm_total) : block(owned), total(vm_total) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { release(); }

  void set_size(size_t new_size) { total += new_size - std::exchange(size, new_size); }
  void release() {
    std::free(std::exchange(block, nullptr));
    set_size(0);
  }
  void trace(gc::Marker& marker) const { marker.mark(lender); }

  void* block;  // Null if the bytes are the lender's.
  Managed* lender = nullptr;
  size_t size = 0;
  size_t& total;
};

struct ArrayBuffer::WeakViews : Managed {
  // Views that have survived once can die only in a full collection, which shows as a change of colour.
  void sweep_weak(const gc::Marker& marker) {
    uint8_t new_colour = gc_state & gc::kStatic;
    if (std::exchange(colour, new_colour) != new_colour) old_count = 0;
    auto is_dead = [&](const TypedArray* view) { return !marker.is_marked(view); };
    views.erase(std::remove_if(views.begin() + old_count, views.end(), is_dead), views.end());
    old_count = std::ssize(views);
  }

  std::vector<TypedArray*> views;
  ptrdiff_t old_count = 0;
  uint8_t colour = 0;
};

namespace {

Thrown allocation_failed(Vm& vm, uint64_t size) {
  return vm.range_error("Array buffer allocation failed: {} bytes", static_cast<double>(size));
}

// Buffers share the heap's limit with the cells.
bool has_room_for(Vm& vm, size_t more) {
  auto fits = [&] { return vm.can_allocate(vm.used_bytes() + vm.buffer_bytes + more); };
  if (!fits() && vm.can_allocate(more)) vm.collect(gc::Collection::Full);
  return fits();
}

}  // namespace

Result<ArrayBuffer*> ArrayBuffer::create(Vm& vm, uint64_t byte_length) {
  auto* buffer = vm.make<ArrayBuffer>(Intrinsic::ArrayBufferPrototype);
  TRY(buffer->allocate(vm, byte_length, std::nullopt));
  return buffer;
}

Result<void> ArrayBuffer::allocate(Vm& vm, uint64_t length, std::optional<uint64_t> maximum) {
  uint64_t reserved = maximum.value_or(length);
  if (reserved > kMaxByteLength || !has_room_for(vm, length)) return allocation_failed(vm, reserved);
  void* block = std::calloc(std::max<size_t>(reserved, 1), 1);
  if (block == nullptr) return allocation_failed(vm, reserved);
  own(vm, block, length);
  max_byte_length = reserved;
  is_resizable = maximum.has_value();
  return {};
}

ArrayBuffer* ArrayBuffer::adopt(Vm& vm, void* block, size_t byte_length) {
  auto* buffer = vm.make<ArrayBuffer>(Intrinsic::ArrayBufferPrototype);
  buffer->own(vm, block, byte_length);
  return buffer;
}

ArrayBuffer* ArrayBuffer::borrow(Vm& vm, std::span<uint8_t> bytes, Managed* owner) {
  ArrayBuffer* buffer = adopt(vm, nullptr, bytes.size());
  buffer->memory_->lender = owner;
  buffer->data = bytes.data();
  return buffer;
}

void ArrayBuffer::own(Vm& vm, void* block, size_t length) {
  memory_.set(vm, this, vm.make_managed<Memory>(block, vm.buffer_bytes));
  memory_->set_size(length);
  vm.note_external(length);
  data = static_cast<uint8_t*>(block);
  byte_length = max_byte_length = length;
}

Result<void> ArrayBuffer::require_attached(Vm& vm) const {
  if (is_detached()) return vm.type_error("The ArrayBuffer is detached");
  return {};
}

void ArrayBuffer::detach() {
  if (memory_.get() != nullptr) memory_->release();
  memory_.initialize(nullptr);
  data = nullptr;
  byte_length = max_byte_length = 0;
  refresh_views();
}

Result<void> ArrayBuffer::resize(Vm& vm, size_t length) {
  if (length > byte_length && !has_room_for(vm, length - byte_length)) return allocation_failed(vm, length);
  memory_->set_size(length);
  if (length < byte_length) {
    std::memset(data + length, 0, byte_length - length);
  } else {
    vm.note_external(length - byte_length);
  }
  byte_length = length;
  refresh_views();
  return {};
}

Result<ArrayBuffer*> ArrayBuffer::transfer(Vm& vm, uint64_t length, std::optional<uint64_t> maximum) {
  auto* heir = vm.make<ArrayBuffer>(Intrinsic::ArrayBufferPrototype);
  if (maximum.value_or(length) == max_byte_length) {
    TRY(resize(vm, length));
    heir->memory_.set(vm, heir, memory_);
    heir->data = data;
    heir->byte_length = byte_length;
    heir->max_byte_length = max_byte_length;
    heir->is_resizable = maximum.has_value();
    memory_.initialize(nullptr);
  } else {
    TRY(heir->allocate(vm, length, maximum));
    std::memcpy(heir->data, data, std::min<size_t>(length, byte_length));
  }
  detach();
  return heir;
}

void ArrayBuffer::add_view(Vm& vm, TypedArray* view) {
  if (first_view_.get() == nullptr) return first_view_.set(vm, this, view);
  if (other_views_.get() == nullptr) other_views_.set(vm, this, vm.make_managed<WeakViews>());
  other_views_->views.push_back(view);
}

void ArrayBuffer::refresh_views() {
  if (first_view_.get() != nullptr) first_view_->refresh();
  if (other_views_.get() == nullptr) return;
  for (TypedArray* view : other_views_->views) view->refresh();
}

}  // namespace retrace
