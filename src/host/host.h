// All that the host keeps for one Vm.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "host/launch.h"
#include "runtime/promise.h"
#include "runtime/vm.h"

struct uv_loop_s;

namespace retrace::host {

class Loader;

struct Host : Managed {
  static Host& of(Vm& vm) { return vm.service<Host>(Vm::Service::Host); }

  void trace(gc::Marker& marker) const {
    for (const Object* module : modules) marker.mark(module);
    for (const Object* binding : bindings) marker.mark(binding);
    for (const Array* tick : ticks) marker.mark(tick);
    marker.mark(require), marker.mark(binding);
    for (const Promise* promise : reported_rejections) marker.mark(promise);
    marker.mark(main_module), marker.mark(unlisted_main);
    marker.mark(console);
  }

  // The library. A module or a binding is null until it is first used.
  std::vector<Object*> modules, bindings;
  Object* require = nullptr;
  Object* binding = nullptr;

  // The console.
  Object* console = nullptr;
  bool is_output_observable = false;  // A program may be watching process.stdout or process.stderr.

  // The event loop.
  uv_loop_s* loop = nullptr;
  std::deque<Array*> ticks;  // Each is a callback and its arguments.
  bool has_failed = false;   // A callback has ended the program. Why is in the Vm's exception and interrupt.

  std::vector<Promise*> reported_rejections;  // While `process` wants to hear of a late handler.
  std::array<int, 3> standard_flags{};        // Of the standard descriptors, before libuv could change them.

  // The program.
  const Launch* launch = nullptr;
  std::shared_ptr<Loader> loader;
  Promise* main_module = nullptr;  // How it ends, if it is an ES module.
  Array* unlisted_main = nullptr;  // The path and the exports of a CommonJS one that started without the loader.
  uint64_t start_time = 0;         // In nanoseconds.
  std::optional<int> exit_code;
};

}  // namespace retrace::host
