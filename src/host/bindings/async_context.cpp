#include "runtime/async_context.h"

#include "host/bindings/registry.h"

namespace retrace::host {

namespace {

Result<Value> get_context(Vm& vm, const Call& /*call*/) {
  Value context = async_context(vm);
  return context.is_empty() ? Value::undefined() : context;
}

Result<Value> set_context(Vm& vm, const Call& call) {
  set_async_context(vm, call[0]);
  return Value::undefined();
}

Result<Value> bind_context(Vm& vm, const Call& call) { return bind_async_context(vm, call[0]); }

constexpr PropertySpec kProperties[]{
    method("getContext", get_context, 0),
    method("setContext", set_context, 1),
    method("bindContext", bind_context, 1),
};

}  // namespace

extern constexpr Binding kAsyncContextBinding = kProperties;

}  // namespace retrace::host
