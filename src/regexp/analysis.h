// Works out from a program's instructions what must come next at each choice, and where a match can start. Nothing here
// changes what matches: it only lets the machine skip work that is bound to fail.
#pragma once

#include "regexp/program.h"

namespace retrace::regexp {

// Fills in what needs no analysis. That takes as long as the rest of compiling, and many patterns are used only once.
void assume_nothing(Program& program);
void analyze(Program& program);

}  // namespace retrace::regexp
