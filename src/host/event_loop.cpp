#include "host/event_loop.h"

#include <fcntl.h>

#include <algorithm>
#include <csignal>

#include "builtins/atomics.h"
#include "builtins/spec.h"
#include "host/host.h"
#include "host/library.h"
#include "runtime/async_context.h"

namespace retrace::host {

namespace {

struct Work {
  uv_work_t request;
  Callback callback;
  std::function<void()> work;
  std::function<Result<void>(RootedValues&)> finish;
};

constexpr std::string_view kFailures = "internal/process/failures";
constexpr int kListenerFailed = 7;  // The status, as in Node.

// A sleeping loop would not notice --timeout.
void poll_regularly(uv_loop_t* loop) {
  constexpr uint64_t kMilliseconds = 20;
  auto* timer = new uv_timer_t;
  uv_timer_init(loop, timer);
  uv_unref(reinterpret_cast<uv_handle_t*>(timer));
  auto poll = [](uv_timer_t* self) { run_from_loop(vm_of(self->loop), [&] { return vm_of(self->loop).poll(); }); };
  uv_timer_start(timer, poll, kMilliseconds, kMilliseconds);
}

Result<void> offer_to_listeners(Vm& vm, Value error, bool is_rejection) {
  // Without `process` there are none.
  if (!is_library_loaded(vm, "process")) return vm.throw_value(error);
  Result<Value> is_taken = call_library(vm, kFailures, "uncaught", error, Value::boolean(is_rejection));
  if (is_taken.threw() && !vm.is_terminating()) Host::of(vm).exit_code = kListenerFailed;
  return to_boolean(TRY(is_taken)) ? Result<void>() : vm.throw_value(error);
}

Result<void> run_ticks_and_jobs(Vm& vm, Host& host) {
  do {
    while (!host.ticks.empty()) {
      std::span<Value> tick = host.ticks.front()->elements();
      host.ticks.pop_front();
      leave_async_context(vm);
      TRY(call_with_list(vm, tick[0], Value::undefined(), tick.subspan(1)));
    }
    TRY(run_jobs(vm));
  } while (!host.ticks.empty());
  return {};
}

// Gives whether any listener may have run.
Result<bool> report_rejections(Vm& vm, Host& host) {
  auto handled = std::ranges::find_if(host.reported_rejections, &Promise::is_handled);
  if (handled != host.reported_rejections.end()) {
    Promise* promise = *handled;
    host.reported_rejections.erase(handled);
    if (call_library(vm, kFailures, "handledLate", promise).threw()) TRY(handle_uncaught(vm));
    return true;
  }
  // All of them are reported before any job that a listener queues can run.
  RootedValues rejected(vm);
  while (Promise* promise = take_unhandled_rejection(vm)) rejected.emplace_back(promise);
  if (host.launch->test262) return false;
  for (Value promise : rejected) {
    Value reason = promise.as<Promise>()->result();
    Result<Value> is_fatal = Value::boolean(true);
    if (host.launch->rejections != Launch::Rejections::Throw || is_library_loaded(vm, "process"))
      is_fatal = call_library(vm, kFailures, "unhandled", reason, promise);
    if (is_fatal.threw()) {
      TRY(handle_uncaught(vm));
    } else if (to_boolean(is_fatal.value())) {
      TRY(offer_to_listeners(vm, reason, true));
    }
  }
  return !rejected.empty();
}

Result<void> run_loop(Vm& vm, uv_run_mode mode) {
  Host& host = Host::of(vm);
  if (host.loop != nullptr) uv_run(host.loop, mode);
  return host.has_failed ? Thrown{} : Result<void>();
}

}  // namespace

uv_loop_t* event_loop(Vm& vm) {
  Host& host = Host::of(vm);
  if (host.loop == nullptr) {
    host.loop = new uv_loop_t;
    CHECK(uv_loop_init(host.loop) == 0);
    host.loop->data = &vm;
    for (int descriptor = 0; int& flags : host.standard_flags) flags = fcntl(descriptor++, F_GETFL);
    ignore_broken_pipes();
    if (host.launch->has_timeout) poll_regularly(host.loop);
  }
  return host.loop;
}

void run_from_loop(Vm& vm, const std::function<Result<void>()>& task) {
  Host& host = Host::of(vm);
  if (host.has_failed) return;
  host.has_failed = (task().threw() && handle_uncaught(vm).threw()) || drain_queues(vm).threw();
  if (host.has_failed) uv_stop(host.loop);
}

Callback::Callback(Vm& vm, Value function, std::initializer_list<Value> kept) : vm_(vm), values_(vm) {
  values_.push_back(bind_async_context(vm, function));
  values_.insert(values_.end(), kept);
}

void Callback::call_with(const std::function<Result<void>(RootedValues&)>& make_arguments) const {
  Vm& vm = vm_;
  Value function = values_[0];
  run_from_loop(vm, [&]() -> Result<void> {
    RootedValues arguments(vm);
    TRY(make_arguments(arguments));
    TRY(call_with_list(vm, function, Value::undefined(), arguments));
    return {};
  });
}

void Callback::operator()(std::initializer_list<Value> arguments) const {
  call_with([&](RootedValues& list) -> Result<void> {
    list.assign(arguments);
    return {};
  });
}

void run_in_thread_pool(Vm& vm, Value function, std::initializer_list<Value> kept, std::function<void()> work,
                        std::function<Result<void>(RootedValues&)> finish) {
  auto* job = new Work{{}, {vm, function, kept}, std::move(work), std::move(finish)};
  job->request.data = job;
  uv_queue_work(
      event_loop(vm), &job->request, [](uv_work_t* request) { static_cast<Work*>(request->data)->work(); },
      [](uv_work_t* request, int /*status*/) {
        std::unique_ptr<Work> done(static_cast<Work*>(request->data));
        done->callback.call_with(done->finish);
      });
}

Result<Value> next_tick(Vm& vm, const Call& call) {
  if (!is_callable(call[0]))
    return call_library(vm, "internal/validate", "validateFunction", call[0], vm.intern("callback"));
  Host& host = Host::of(vm);
  Array* tick = Array::create(vm, call.arguments());
  tick->set_dense_element(vm, 0, bind_async_context(vm, call[0]));
  host.ticks.push_back(tick);
  vm.write_barrier(&host);
  return Value::undefined();
}

Result<void> drain_queues(Vm& vm) {
  Host& host = Host::of(vm);
  do {
    while (run_ticks_and_jobs(vm, host).threw()) TRY(handle_uncaught(vm));
  } while (TRY(report_rejections(vm, host)));
  return {};
}

Result<void> handle_uncaught(Vm& vm) {
  TRY(vm.poll());
  return offer_to_listeners(vm, vm.take_exception(), false);
}

bool is_loop_alive(Vm& vm) { return Host::of(vm).loop != nullptr && uv_loop_alive(Host::of(vm).loop) != 0; }

Result<void> run_one_turn(Vm& vm) { return run_loop(vm, UV_RUN_ONCE); }

Result<void> run_event_loop(Vm& vm) {
  for (;;) {
    TRY(run_loop(vm, UV_RUN_DEFAULT));
    if (!TRY(time_out_next_async_wait(vm))) return {};
    TRY(drain_queues(vm));
  }
}

void ignore_broken_pipes() { std::signal(SIGPIPE, SIG_IGN); }

void restore_standard_streams(Vm& vm) {
  const Host& host = Host::of(vm);
  if (host.loop == nullptr) return;
  uv_tty_reset_mode();
  for (int descriptor = 0; int flags : host.standard_flags) fcntl(descriptor++, F_SETFL, flags);
}

}  // namespace retrace::host
