#include "host/event_loop.h"

#include "builtins/atomics.h"
#include "builtins/spec.h"
#include "host/host.h"
#include "runtime/jobs.h"

namespace retrace::host {

namespace {

struct Work {
  uv_work_t request;
  Callback callback;
  std::function<void()> work;
  std::function<Result<void>(RootedValues&)> finish;
};

}  // namespace

uv_loop_t* event_loop(Vm& vm) {
  Host& host = Host::of(vm);
  if (host.loop == nullptr) {
    host.loop = new uv_loop_t;
    CHECK(uv_loop_init(host.loop) == 0);
    host.loop->data = &vm;
  }
  return host.loop;
}

void run_from_loop(Vm& vm, const std::function<Result<void>()>& task) {
  Host& host = Host::of(vm);
  if (host.has_failed) return;
  host.has_failed = task().threw() || drain_queues(vm).threw();
  if (host.has_failed) uv_stop(host.loop);
}

Callback::Callback(Vm& vm, Value function, std::initializer_list<Value> kept) : vm_(vm), values_(vm) {
  values_.push_back(function);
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
  TRY(require_callable(vm, call[0]));
  Host& host = Host::of(vm);
  host.ticks.push_back(Array::create(vm, call.arguments()));
  vm.write_barrier(&host);
  return Value::undefined();
}

Result<void> drain_queues(Vm& vm) {
  Host& host = Host::of(vm);
  do {
    while (!host.ticks.empty()) {
      std::span<Value> tick = host.ticks.front()->elements();
      host.ticks.pop_front();
      TRY(call_with_list(vm, tick[0], Value::undefined(), tick.subspan(1)));
    }
    TRY(run_jobs(vm));
  } while (!host.ticks.empty());
  return {};
}

Result<void> run_event_loop(Vm& vm) {
  Host& host = Host::of(vm);
  do {
    TRY(drain_queues(vm));
    if (host.loop != nullptr) uv_run(host.loop, UV_RUN_DEFAULT);
    if (host.has_failed) return Thrown{};
  } while (TRY(time_out_next_async_wait(vm)));
  return {};
}

}  // namespace retrace::host
