// All that the host keeps for one Vm.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/vm.h"

struct uv_loop_s;

namespace retrace::host {

struct Host : Managed {
  static Host& of(Vm& vm) { return vm.service<Host>(Vm::Service::Host); }

  void trace(gc::Marker& marker) const {
    for (const Object* module : modules) marker.mark(module);
    for (const Object* binding : bindings) marker.mark(binding);
    for (const Array* tick : ticks) marker.mark(tick);
    marker.mark(require), marker.mark(binding);
  }

  // The library. A module or a binding is null until it is first used.
  std::vector<Object*> modules, bindings;
  Object* require = nullptr;
  Object* binding = nullptr;

  // The event loop.
  uv_loop_s* loop = nullptr;
  std::deque<Array*> ticks;  // Each is a callback and its arguments.
  bool has_failed = false;   // A callback has ended the program. Why is in the Vm's exception and interrupt.

  // What `process` shows.
  std::string program;  // Its path as given; empty if it is not a file.
  std::span<char* const> arguments;
  std::optional<int> exit_code;
};

}  // namespace retrace::host
