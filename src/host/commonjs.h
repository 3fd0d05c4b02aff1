// https://nodejs.org/api/modules.html#the-module-wrapper
#pragma once

#include <string>

#include "runtime/code.h"

namespace retrace::host {

// Runs code that was compiled as SourceKind::CommonJs, and gives its `module`.
Result<Object*> run_commonjs(Vm& vm, Code* code, bool is_main);

// Makes globals of exports, require, module, __filename and __dirname.
void define_commonjs_globals(Vm& vm, const std::string& name);

}  // namespace retrace::host
