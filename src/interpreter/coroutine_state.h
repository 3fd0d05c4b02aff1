// What is left of a frame while its function is suspended. This record is the `coroutine` operand of the instructions,
// and also the job that an await queues, so neither yielding nor awaiting allocates.
#pragma once

#include "bytecode/ops.h"
#include "interpreter/interpreter.h"
#include "runtime/suspended_call.h"

namespace retrace {

struct SuspensionPoint;

// The saved registers follow.
struct Coroutine : SuspendedCall {
  enum class State : uint8_t {
    Running,  // Also once its function has returned or thrown.
    Unstarted,
    Yielded,
    YieldedResult,
    Awaiting,
  };

  // Runs the function until it suspends or ends; `state` tells which. Gives what it yields or returns.
  Result<Value> resume(Vm& vm, bytecode::ResumeMode resume_mode, Value value);
  Result<Value> resume_after_await(Vm& vm);

  Field<Value>* saved() { return reinterpret_cast<Field<Value>*>(this + 1); }

  const SuspensionPoint* point;
  State state;
  bytecode::ResumeMode mode;
};

}  // namespace retrace
