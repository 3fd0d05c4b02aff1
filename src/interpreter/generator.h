// The objects that drive a generator function's coroutine.
#pragma once

#include "bytecode/ops.h"
#include "runtime/promise.h"

namespace retrace {

struct Coroutine;

// https://tc39.es/ecma262/#sec-generator-abstract-operations
class Generator : public CellOf<CellKind::Generator, Object> {
 public:
  static Result<Generator*> create(Vm& vm, Value function, Coroutine* coroutine);
  static Result<Value> step(Vm& vm, Object* generator);  // A NextFunction::Step.

  Result<Value> resume(Vm& vm, bytecode::ResumeMode mode, Value value);  // Gives an iterator result.

 private:
  Result<Value> advance(Vm& vm, bytecode::ResumeMode mode, Value value);

  Coroutine* coroutine_;  // Null once finished.
};

// https://tc39.es/ecma262/#sec-asyncgenerator-abstract-operations
//
// The first request is the one being served, so the generator is busy exactly while it has any.
class AsyncGenerator : public CellOf<CellKind::AsyncGenerator, Object> {
 public:
  static Result<AsyncGenerator*> create(Vm& vm, Value function, Coroutine* coroutine);

  Result<void> request(Vm& vm, bytecode::ResumeMode mode, Value value, Promise* promise);

 private:
  struct Request;

  static Result<void> continue_body(Vm& vm, Job& job);
  static Result<void> continue_return(Vm& vm, Job& job);
  Result<void> serve(Vm& vm);
  Result<bool> conclude(Vm& vm, Result<Value> outcome);
  Result<void> answer(Vm& vm, Result<Value> outcome, bool done);

  Coroutine* coroutine_;  // Null once finished.
  Field<Request*> first_, last_;
};

}  // namespace retrace
