// The one libuv timer behind all timeouts, and the one check handle behind all immediates. lib/timers.js has the
// queues.
#include "host/bindings/registry.h"
#include "host/event_loop.h"
#include "runtime/jobs.h"

namespace retrace::host {

namespace {

// Calls a function that runs one callback, until that finds none.
void run_each(const Callback& step) {
  Vm& vm = step.vm();
  for (bool has_more = true; std::exchange(has_more, false);) {
    run_from_loop(vm, [&]() -> Result<void> {
      has_more = true;
      has_more = to_boolean(TRY(call_function(vm, step.function(), Value::undefined())));
      return {};
    });
  }
}

// They last as long as the loop.
struct Handles {
  template <typename Handle>
  static Handles& of(Handle* handle) {
    return *static_cast<Handles*>(handle->data);
  }

  Callback run_timer, run_immediate;
  uv_timer_t timer{};
  uv_check_t check{};
  uv_idle_t idle{};  // Keeps the loop alive, and from sleeping, while an immediate waits.
};

struct HandleFunction : NativeFunction {
  static Handles& handles_of(const Call& call) { return *static_cast<HandleFunction*>(call.callee())->handles; }

  Handles* handles;
};

// (time or undefined, keepsAlive)
Result<Value> schedule(Vm& /*vm*/, const Call& call) {
  uv_timer_t* timer = &HandleFunction::handles_of(call).timer;
  if (call[0].is_number()) {
    double delay = std::max(1.0, call[0].as_number() - static_cast<double>(uv_now(timer->loop)));
    uv_timer_start(
        timer, [](uv_timer_t* handle) { run_each(Handles::of(handle).run_timer); }, static_cast<uint64_t>(delay), 0);
  } else {
    uv_timer_stop(timer);
  }
  (to_boolean(call[1]) ? uv_ref : uv_unref)(reinterpret_cast<uv_handle_t*>(timer));
  return Value::undefined();
}

// (waits)
Result<Value> await_immediates(Vm& /*vm*/, const Call& call) {
  uv_idle_t* idle = &HandleFunction::handles_of(call).idle;
  if (to_boolean(call[0])) {
    uv_idle_start(idle, [](uv_idle_t*) {});
  } else {
    uv_idle_stop(idle);
  }
  return Value::undefined();
}

// (runTimer, runImmediate) gives [schedule, awaitImmediates].
Result<Value> start(Vm& vm, const Call& call) {
  auto* handles = new Handles{{vm, call[0]}, {vm, call[1]}};
  uv_loop_t* loop = event_loop(vm);
  uv_timer_init(loop, &handles->timer);
  uv_check_init(loop, &handles->check);
  uv_idle_init(loop, &handles->idle);
  handles->timer.data = handles->check.data = handles;
  uv_check_start(&handles->check, [](uv_check_t* handle) { run_each(Handles::of(handle).run_immediate); });
  uv_unref(reinterpret_cast<uv_handle_t*>(&handles->check));
  Array* functions = Array::create(vm);
  for (Entry entry : {schedule, await_immediates}) {
    auto* function = NativeFunction::create<HandleFunction>(vm, entry, String::empty_string(), 0);
    function->handles = handles;
    functions->push(vm, function);
  }
  return functions;
}

// The loop's clock, in whole milliseconds.
Result<Value> now(Vm& vm, const Call& /*call*/) {
  uv_loop_t* loop = event_loop(vm);
  uv_update_time(loop);
  return Value::integer(static_cast<int64_t>(uv_now(loop)));
}

Result<Value> enqueue_microtask(Vm& vm, const Call& call) {
  enqueue_call(vm, call[0]);
  return Value::undefined();
}

constexpr PropertySpec kProperties[]{
    method("start", start, 2),
    method("now", now, 0),
    method("enqueueMicrotask", enqueue_microtask, 1),
};

}  // namespace

extern constexpr Binding kTimersBinding = kProperties;

}  // namespace retrace::host
