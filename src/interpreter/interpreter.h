// The interpreter: the first tier of every function, and where compiled code goes when a guard fails.
#pragma once

#include "runtime/frame.h"
#include "runtime/function.h"

namespace retrace {

// An Entry: makes a frame for a closure, and runs it.
Result<Value> interpret(Vm& vm, const Call& call);

enum class Resume : uint8_t { Normally, Throwing, ThroughCompiler };

// The same for a function that is prepared, whatever its countdown says.
Result<Value> run_call(Vm& vm, const Call& call, Resume how = Resume::Normally);

// The index of a value into a switch table, which may be beyond it.
int32_t switch_index(Value value, int32_t lowest);

// Runs a frame that the caller has built and made vm.top_frame, from frame.pc, until it returns, suspends or lets an
// exception out. With Throwing, it starts by unwinding the pending exception from there. The caller pops the frame.
Result<Value> run_frame(Vm& vm, Frame& frame, Resume resume);

}  // namespace retrace
