// From source text to something that can be called.
#pragma once

#include <string>

#include "bytecode/compiler.h"
#include "runtime/code.h"

namespace retrace {

// Compiles in the current realm, or throws a SyntaxError that knows its place. Fills in the request's text and stack
// limit. A module's linking information goes to `module`.
Result<Code*> compile_source(Vm& vm, std::string name, std::string text, bytecode::CompileRequest request,
                             std::unique_ptr<bytecode::ModuleInfo>* module = nullptr);

Result<Value> evaluate_script(Vm& vm, std::string name, std::string text);
Result<Value> indirect_eval(Vm& vm, Value source);

}  // namespace retrace
