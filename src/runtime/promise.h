// https://tc39.es/ecma262/#sec-promise-abstract-operations
//
// Resolving functions, capability records and reaction closures are made only when a script could see them.
#pragma once

#include "runtime/jobs.h"
#include "runtime/object.h"

namespace retrace {

struct Promise : CellOf<CellKind::Promise, Object> {
  static constexpr uint16_t kFulfilled = 0x100, kRejected = 0x200, kHandled = 0x400;

  static Promise* create(Vm& vm);  // Pending, in the current realm.

  bool is_pending() const { return (flags & (kFulfilled | kRejected)) == 0; }
  bool is_rejected() const { return (flags & kRejected) != 0; }
  bool is_handled() const { return (flags & kHandled) != 0; }
  void mark_handled() { flags |= kHandled; }
  Value result() const { return contents; }  // The value or the reason, once settled.

  // One of these is called, once. Only `resolve` may run user code, and it throws only if the Vm is terminating.
  Result<void> resolve(Vm& vm, Value resolution);
  void fulfill(Vm& vm, Value value);
  void reject(Vm& vm, Value reason);
  // Rejects with the pending exception, and clears it, unless the Vm is terminating.
  Result<void> reject_with_exception(Vm& vm);

  // Queues the job when this settles.
  void subscribe(Vm& vm, Job* job);

  Field<Value> contents;  // While pending: the waiting jobs, latest first, or Empty.
};

}  // namespace retrace
