// https://tc39.es/ecma262/#sec-proxy-constructor
#include "runtime/proxy.h"

#include "builtins/spec.h"

namespace retrace {

namespace {

struct Revoker : NativeFunction {
  Proxy* proxy;
};

// https://tc39.es/ecma262/#sec-proxycreate
Result<Proxy*> create_proxy(Vm& vm, const Call& call) {
  if (!call[0].is_object() || !call[1].is_object())
    return vm.type_error("Cannot create proxy with a non-object as target or handler");
  return Proxy::create(vm, call[0].as_object(), call[1].as_object());
}

// https://tc39.es/ecma262/#sec-proxy-target-handler
Result<Value> proxy_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  return create_proxy(vm, call);
}

Result<Value> revoke(Vm&, const Call& call) {
  if (Proxy* proxy = std::exchange(static_cast<Revoker*>(call.callee())->proxy, nullptr)) proxy->revoke();
  return Value::undefined();
}

// https://tc39.es/ecma262/#sec-proxy.revocable
Result<Value> proxy_revocable(Vm& vm, const Call& call) {
  Proxy* proxy = TRY(create_proxy(vm, call));
  auto* revoker = NativeFunction::create<Revoker>(vm, revoke, String::empty_string(), 0);
  revoker->proxy = proxy;
  Object* result = Object::create(vm);
  result->put_own(vm, vm.key("proxy"), proxy);
  result->put_own(vm, vm.key("revoke"), revoker);
  return result;
}

constexpr PropertySpec kFunctions[]{method("revocable", proxy_revocable, 2)};

}  // namespace

constexpr ObjectSpec kProxySpec{
    .name = "Proxy", .entry = proxy_constructor, .length = 2, .is_constructor = true, .properties = kFunctions};

}  // namespace retrace
