// Objects by which JavaScript holds something of C++. The library keeps them to itself, so a binding trusts their type.
#pragma once

#include <optional>

#include "host/bindings/registry.h"
#include "host/event_loop.h"
#include "host/growing_bytes.h"

namespace retrace::host {

// Owns a Managed cell, which is destroyed once the object has been collected.
struct Wrapper : CellOf<CellKind::HostObject, Object> {
  static Wrapper* create(Vm& vm, Managed* cell) {
    auto* wrapper = make_object<Wrapper>(vm, nullptr);
    wrapper->cell.initialize(cell);
    return wrapper;
  }

  Field<Managed*> cell;
};

template <typename T>
T& unwrap(Value wrapper) {
  return *static_cast<T*>(wrapper.as<Wrapper>()->cell.get());
}

// A libuv handle, and the function that hears of its events. It lives until it is closed, and its object must not be
// used after that.
struct LoopHandle {
  LoopHandle(Vm& vm, Value listener) : on_event(vm, listener) { handle.handle.data = this; }

  static LoopHandle& of(Value object);
  template <typename Handle>
  static LoopHandle& of(Handle* handle) {
    return *static_cast<LoopHandle*>(handle->data);
  }

  // Once libuv has initialized the handle: gives its object, or closes it and gives the status if that is a failure.
  Value publish(int status);
  void close();

  uv_any_handle handle{};
  Callback on_event;
  std::optional<Callback> on_close;
  GrowingBytes incoming;  // Of a stream.
  pid_t pid = 0;          // Of a child, whose handle waits for SIGCHLD.
};

}  // namespace retrace::host
