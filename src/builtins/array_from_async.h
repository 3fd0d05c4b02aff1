// Array.fromAsync, which is built on promises and so lives apart from the rest of Array.
#pragma once

#include "builtins/spec.h"

namespace retrace {

extern const PropertySpec kArrayFromAsyncProperties[1];

}  // namespace retrace
