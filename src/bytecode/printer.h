// Bytecode as text, for `--dump` and for tests.
#pragma once

#include <cstdint>
#include <string>

#include "bytecode/function.h"

namespace retrace::bytecode {

// A heading, then a line for each instruction and each handler. Inner functions are only named.
std::string print(const FunctionInfo& function);

// One instruction, such as `GetNamed r5, r4, "x"`. A jump shows the offset that it leads to, as `@24`.
std::string print(const FunctionBody& body, uint32_t offset);

}  // namespace retrace::bytecode
