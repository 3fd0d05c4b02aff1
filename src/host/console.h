// The global console. https://nodejs.org/api/console.html
//
// Its methods are those of a Console (lib/internal/console.js) on process.stdout and process.stderr. But while nothing
// could tell the difference, log() and its like write to the descriptor themselves, and load no module.
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

Value create_console(Vm& vm, PropertyKey name = {});  // The same one each time.

}  // namespace retrace::host
