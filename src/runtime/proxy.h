// https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots
#pragma once

#include "runtime/function.h"

namespace retrace {

extern const ExoticMethods kProxyMethods;

struct Proxy : CellOf<CellKind::Proxy, NativeFunction> {
  static constexpr const ExoticMethods* kExotic = &kProxyMethods;

  static Proxy* create(Vm& vm, Object* target, Object* handler);
  Result<Object*> live_target(Vm& vm) const;  // Throws if the proxy was revoked.
  void revoke() { target.initialize(nullptr), handler.initialize(nullptr); }

  Field<Object*> target, handler;  // Null once revoked.
};

}  // namespace retrace
