// The part of a generator's or async function's state that a stack trace can follow: from the promise of the running
// async function to the one that awaits it, and so on outwards.
#pragma once

#include "bytecode/function.h"
#include "runtime/jobs.h"

namespace retrace {

class Code;

struct SuspendedCall : Job {
  // The register of a running function that holds it.
  static bytecode::Register home(const bytecode::FunctionBody& body) {
    return static_cast<bytecode::Register>(bytecode::kFirstParameter + body.parameter_count);
  }

  Code* code;
  Field<Object*> owner;             // The generator, or the promise of an async function.
  const bytecode::Instruction* pc;  // Of the last await.
};

}  // namespace retrace
