// A sloppy function's `arguments` aliases its parameters, which then have to live where the object can reach them.
// Few functions could tell if it did not.
//
// If no parameter is assigned by name, the object behaves the same either way. The parameters do too, until the object
// escapes: to a store, to a call (`apply` may not be the built-in), or to a getter of Object.prototype, by the read of
// an element that may be missing. So aliasing shows only in a parameter that is read after that.
#pragma once

#include "syntax/ast.h"

namespace retrace::bytecode {

// For a sloppy function with simple parameters.
bool may_observe_aliasing(const syntax::ast::FunctionCode& code, const syntax::Variable& arguments);

}  // namespace retrace::bytecode
