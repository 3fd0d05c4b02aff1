// The methods of String.prototype that take a pattern: a string, a RegExp, or any object with the right symbol.
#pragma once

#include "builtins/spec.h"

namespace retrace {

extern const PropertySpec kStringPatternMethods[6];

}  // namespace retrace
