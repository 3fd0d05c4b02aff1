// Generators and async functions. Suspending copies the frame's live registers into the heap, and resuming builds a new
// frame from them, so a coroutine runs on the native stack like any other function.
#pragma once

#include "runtime/frame.h"
#include "runtime/result.h"

namespace retrace {

class Vm;

// Each is called with frame.pc at `op`. If it throws, the frame has not suspended, and unwinds from there as after any
// instruction. Otherwise run_frame returns the result at once.
Result<Value> suspend(Vm& vm, Frame& frame, const bytecode::op::InitialYield& op);
Result<Value> suspend(Vm& vm, Frame& frame, const bytecode::op::Yield& op);
Result<Value> suspend(Vm& vm, Frame& frame, const bytecode::op::YieldResult& op);
Result<Value> suspend(Vm& vm, Frame& frame, const bytecode::op::Await& op);

}  // namespace retrace
