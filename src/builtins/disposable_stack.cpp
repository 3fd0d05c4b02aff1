// https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack-objects, and its async twin.
#include "builtins/spec.h"
#include "runtime/async_iteration.h"
#include "runtime/promise_resolution.h"

namespace retrace {

namespace {

struct Resource : Record {
  Result<Value> dispose(Vm& vm) const {
    return call_with_list(vm, method, receiver, {&argument, argument.is_empty() ? 0U : 1U});
  }

  Resource* earlier;
  Value method;  // Undefined for a null or undefined that an async stack was given: that is still worth an await.
  Value receiver;
  Value argument;  // May be Empty.
};

template <bool kAsync>
struct Stack : CellOf<kAsync ? CellKind::AsyncDisposableStack : CellKind::DisposableStack, Object> {
  static constexpr Intrinsic kPrototype =
      kAsync ? Intrinsic::AsyncDisposableStackPrototype : Intrinsic::DisposableStackPrototype;

  static Result<Stack*> open_receiver(Vm& vm, const Call& call) {
    Stack* stack = TRY(receiver_as<Stack>(vm, call));
    if (stack->is_disposed) return vm.reference_error("The stack is already disposed");
    return stack;
  }

  void push(Vm& vm, Value method, Value receiver, Value argument = {}) {
    auto* resource = make_cell<Resource>(vm);
    resource->earlier = latest;
    resource->method = method;
    resource->receiver = receiver;
    resource->argument = argument;
    latest.set(vm, this, resource);
  }

  Resource* take_all() {
    is_disposed = true;
    return std::exchange(latest, {});
  }

  Field<Resource*> latest;
  bool is_disposed;
};

// Takes the pending exception, which suppresses `earlier` unless that is Empty.
Result<Value> take_error(Vm& vm, Value earlier) {
  TRY(vm.poll());
  Value error = vm.take_exception();
  return earlier.is_empty() ? error : create_suppressed_error(vm, error, earlier);
}

template <bool kAsync>
Result<Value> stack_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  return create_from_constructor<Stack<kAsync>>(vm, call, Stack<kAsync>::kPrototype);
}

template <bool kAsync>
Result<Value> stack_use(Vm& vm, const Call& call) {
  auto* stack = TRY(Stack<kAsync>::open_receiver(vm, call));
  Value method = TRY(get_dispose_method(vm, call[0], kAsync));
  if (method.is_empty()) return vm.type_error("{} is not disposable", call[0]);
  if (kAsync || !method.is_undefined()) stack->push(vm, method, call[0]);
  return call[0];
}

template <bool kAsync>
Result<Value> stack_adopt(Vm& vm, const Call& call) {
  auto* stack = TRY(Stack<kAsync>::open_receiver(vm, call));
  stack->push(vm, TRY(require_callable(vm, call[1])), Value::undefined(), call[0]);
  return call[0];
}

template <bool kAsync>
Result<Value> stack_defer(Vm& vm, const Call& call) {
  auto* stack = TRY(Stack<kAsync>::open_receiver(vm, call));
  stack->push(vm, TRY(require_callable(vm, call[0])), Value::undefined());
  return Value::undefined();
}

template <bool kAsync>
Result<Value> stack_move(Vm& vm, const Call& call) {
  auto* stack = TRY(Stack<kAsync>::open_receiver(vm, call));
  auto* moved = vm.make<Stack<kAsync>>(Stack<kAsync>::kPrototype);
  moved->latest.initialize(stack->take_all());
  return moved;
}

template <bool kAsync>
Result<Value> stack_disposed(Vm& vm, const Call& call) {
  return Value::boolean(TRY(receiver_as<Stack<kAsync>>(vm, call))->is_disposed);
}

// https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources
Result<Value> stack_dispose(Vm& vm, const Call& call) {
  Value error;
  for (Resource* resource = TRY(receiver_as<Stack<false>>(vm, call))->take_all(); resource != nullptr;
       resource = resource->earlier) {
    if (resource->dispose(vm).threw()) error = TRY(take_error(vm, error));
  }
  if (!error.is_empty()) return vm.throw_value(error);
  return Value::undefined();
}

// The same, awaiting each resource.
struct AsyncDisposal : Job {
  static Result<void> proceed(Vm& vm, Job& job) {
    auto& self = static_cast<AsyncDisposal&>(job);
    if (self.is_rejected()) {
      vm.exception = self.argument;
      TRY(self.note_error(vm));
    }
    while (Resource* resource = self.remaining) {
      self.remaining.set(vm, &self, resource->earlier);
      if (resource->method.is_undefined()) {
        self.needs_await = true;
        continue;
      }
      if (Result<Value> result = resource->dispose(vm); !result.threw()) {
        self.has_awaited = true;
        if (!await_value(vm, result.value(), &self).threw()) return {};
      }
      TRY(self.note_error(vm));
    }
    if (self.needs_await && !std::exchange(self.has_awaited, true)) return await_value(vm, Value::undefined(), &self);
    self.error->is_empty() ? self.promise->fulfill(vm, Value::undefined()) : self.promise->reject(vm, self.error);
    return {};
  }

  Result<void> note_error(Vm& vm) {
    error.set(vm, this, TRY(take_error(vm, error)));
    return {};
  }

  Promise* promise;
  Field<Resource*> remaining;
  Field<Value> error;
  bool needs_await, has_awaited;
};

Result<void> stack_dispose_async(Vm& vm, const Call& call, Promise* promise) {
  auto* stack = TRY(receiver_as<Stack<true>>(vm, call));
  auto* disposal = Job::create<AsyncDisposal>(vm, AsyncDisposal::proceed);
  disposal->promise = promise;
  disposal->remaining.initialize(stack->take_all());
  return AsyncDisposal::proceed(vm, *disposal);
}

template <bool kAsync>
constexpr PropertySpec kSharedMethods[]{
    method("use", stack_use<kAsync>, 1),        method("adopt", stack_adopt<kAsync>, 2),
    method("defer", stack_defer<kAsync>, 1),    method("move", stack_move<kAsync>, 0),
    getter("disposed", stack_disposed<kAsync>),
};

constexpr PropertySpec kMethods[]{
    method("dispose", stack_dispose, 0),
    alias(WellKnown::dispose, "dispose"),
    to_string_tag("DisposableStack"),
};

constexpr PropertySpec kAsyncMethods[]{
    method("disposeAsync", promising<stack_dispose_async>, 0),
    alias(WellKnown::asyncDispose, "disposeAsync"),
    to_string_tag("AsyncDisposableStack"),
};

}  // namespace

const ObjectSpec kDisposableStackSpec{
    .name = "DisposableStack", .entry = stack_constructor<false>, .is_constructor = true};
const ObjectSpec kDisposableStackPrototypeSpec{.properties = kMethods, .more_properties = kSharedMethods<false>};

const ObjectSpec kAsyncDisposableStackSpec{
    .name = "AsyncDisposableStack", .entry = stack_constructor<true>, .is_constructor = true};
const ObjectSpec kAsyncDisposableStackPrototypeSpec{.properties = kAsyncMethods,
                                                    .more_properties = kSharedMethods<true>};

}  // namespace retrace
