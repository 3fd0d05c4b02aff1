// What other built-ins need of symbols.
#pragma once

#include "runtime/atoms.h"

namespace retrace {

Symbol* registered_symbol(Vm& vm, String* atom);                          // As Symbol.for gives it.
Result<String*> symbol_descriptive_string(Vm& vm, const Symbol* symbol);  // Like "Symbol(name)".

}  // namespace retrace
