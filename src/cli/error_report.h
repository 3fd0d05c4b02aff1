// What is printed about a value that nothing caught:
//
//   TypeError: config.load is not a function
//     --> /srv/app.js:3:8
//        3 | config.load();
//          |        ^
//       at main (/srv/app.js:3:8)
#pragma once

#include <string>

#include "runtime/vm.h"

namespace retrace::cli {

std::string report_uncaught(Vm& vm, Value thrown);

}  // namespace retrace::cli
