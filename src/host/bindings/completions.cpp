// Reports work that is already done where the loop would report I/O: after timers, and before immediates.
#include <memory>

#include "host/bindings/registry.h"
#include "host/event_loop.h"

namespace retrace::host {

namespace {

struct Turn {
  uv_idle_t handle;
  Callback step;
  Callback count;
};

void take_turn(uv_idle_t* handle) {
  auto* turn = static_cast<Turn*>(handle->data);
  uv_close(reinterpret_cast<uv_handle_t*>(handle),
           [](uv_handle_t* closed) { delete static_cast<Turn*>(closed->data); });
  Vm& vm = turn->step.vm();
  int32_t count = 0;
  run_from_loop(vm, [&]() -> Result<void> {
    count = TRY(call_function(vm, turn->count.function(), Value::undefined())).as_int32();
    return {};
  });
  for (; count > 0; --count) turn->step();
}

// (count, step): in the next turn of the loop, calls `step` as many times as `count` then says.
Result<Value> in_next_turn(Vm& vm, const Call& call) {
  auto* turn = new Turn{{}, {vm, call[1]}, {vm, call[0]}};
  uv_idle_init(event_loop(vm), &turn->handle);
  turn->handle.data = turn;
  uv_idle_start(&turn->handle, take_turn);
  return Value::undefined();
}

constexpr PropertySpec kFunctions[]{method("inNextTurn", in_next_turn, 2)};

}  // namespace

extern constexpr Binding kCompletionsBinding = kFunctions;

}  // namespace retrace::host
