// The event loop, which is libuv's and starts when something first needs it. After each callback, as after the main
// program, come the queue of process.nextTick() and then the promise jobs.
#pragma once

#include <uv.h>

#include <functional>
#include <initializer_list>
#include <span>

#include "runtime/vm.h"

namespace retrace::host {

uv_loop_t* event_loop(Vm& vm);
inline Vm& vm_of(const uv_loop_t* loop) { return *static_cast<Vm*>(loop->data); }

// For a libuv callback, and only there: runs `task`, treats what it throws as uncaught, and then drains the queues.
// Once the program has ended, it does nothing.
void run_from_loop(Vm& vm, const std::function<Result<void>()>& task);

// A function that the loop will call, and what else must stay alive until then, such as the buffer of a read. Make it a
// member of the C++ object that holds the libuv request or handle. The function may delete that object.
class Callback {
 public:
  Callback(Vm& vm, Value function, std::initializer_list<Value> kept = {});

  Vm& vm() const { return vm_; }
  Value function() const { return values_[0]; }
  Value kept(size_t index) const { return values_[index + 1]; }

  // Calls it with what `make_arguments` adds to the list. That may allocate, and throw.
  void call_with(const std::function<Result<void>(RootedValues&)>& make_arguments) const;
  void operator()(std::initializer_list<Value> arguments = {}) const;

 private:
  Vm& vm_;
  RootedValues values_;
};

// Runs `work` on another thread, where it must not touch the heap, and then calls `function` from the loop with the
// arguments that `finish` gives.
void run_in_thread_pool(Vm& vm, Value function, std::initializer_list<Value> kept, std::function<void()> work,
                        std::function<Result<void>(RootedValues&)> finish);

// https://nodejs.org/api/process.html#processnexttickcallback-args
Result<Value> next_tick(Vm& vm, const Call& call);
// Runs ticks and promise jobs until there are none, and reports rejections. No script may be running.
Result<void> drain_queues(Vm& vm);

// Tells `process` of the pending exception. Throws it again unless a listener takes it.
Result<void> handle_uncaught(Vm& vm);

bool is_loop_alive(Vm& vm);
Result<void> run_one_turn(Vm& vm);
// Runs until nothing is left to wait for, or the program ends.
Result<void> run_event_loop(Vm& vm);

// A write to a closed pipe then fails, rather than ends the process.
void ignore_broken_pipes();
// Undoes raw mode and non-blocking mode, which other processes would inherit.
void restore_standard_streams(Vm& vm);

}  // namespace retrace::host
