// What an opcode means for the flow of control.
#pragma once

#include "bytecode/ops.h"

namespace retrace::bytecode {

// Whether the next instruction can follow it.
constexpr bool falls_through(Opcode opcode) {
  return opcode != Opcode::Jump && opcode != Opcode::JumpBack && opcode != Opcode::Return && opcode != Opcode::Throw &&
         opcode != Opcode::ThrowStatic;
}

}  // namespace retrace::bytecode
