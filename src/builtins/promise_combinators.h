// Promise.all, allSettled, any and race.
#pragma once

#include "runtime/function.h"

namespace retrace {

enum class Combinator : uint8_t { All, AllSettled, Any, Race };

// `builtin_resolve` is the entry of Promise.resolve, which then need not be called.
Result<Value> combine_promises(Vm& vm, const Call& call, Combinator combinator, Entry builtin_resolve);

}  // namespace retrace
