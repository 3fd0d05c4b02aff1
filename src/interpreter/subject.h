// What an instruction's error message calls the thing at fault.
#pragma once

#include <string>

#include "runtime/code.h"

namespace retrace {

// The source text of the callee, or of what is iterated or destructured. If there is none, or it is unwieldy, a
// description of its value.
[[gnu::cold]] std::string subject_of(Vm& vm, const Code& code, const void* instruction, Value value);
[[gnu::cold]] bool has_subject(const Code& code, const void* instruction);

}  // namespace retrace
