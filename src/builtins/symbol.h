// What other built-ins need of symbols.
#pragma once

#include "runtime/atoms.h"

namespace retrace {

Result<String*> symbol_descriptive_string(Vm& vm, const Symbol* symbol);  // Like "Symbol(name)".

}  // namespace retrace
