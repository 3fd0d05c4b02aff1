// Works out from a program's instructions what must come next at each choice, and where a match can start. Nothing here
// changes what matches: it only lets the machine skip work that is bound to fail.
#pragma once

#include "regexp/program.h"

namespace retrace::regexp {

void analyze(Program& program, int32_t max_length, bool has_backreferences);

}  // namespace retrace::regexp
