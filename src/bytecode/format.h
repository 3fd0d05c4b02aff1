// Bytecode as records. A body is read with the descriptions of its inner functions, but without their bodies, and
// without what compiling them or a direct eval would take: that is in cache/scope_format.h.
#pragma once

#include "base/archive.h"
#include "bytecode/compiler.h"

namespace retrace::bytecode {

void write_top_level(Writer& out, const CompileResult& result);
CompileResult read_top_level(Reader in);

void write_body(Writer& out, const FunctionBody& body);
// The eval sites are null, and each inner function has `loaded_in` in place of a lazy state.
void read_body(Reader in, FunctionInfo& function);

}  // namespace retrace::bytecode
