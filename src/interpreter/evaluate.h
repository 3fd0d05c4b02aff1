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
// `site` is into the caller's eval_sites, and `scope` is the scope that it describes.
Result<Value> direct_eval(Vm& vm, Value source, Code& caller, uint32_t site, Value scope);

// https://tc39.es/ecma262/#sec-createdynamicfunction: all that the four function constructors do.
enum class DynamicFunctionKind : uint8_t { Normal, Generator, Async, AsyncGenerator };
Result<Value> create_dynamic_function(Vm& vm, const Call& call, DynamicFunctionKind kind);

}  // namespace retrace
