// https://tc39.es/ecma262/#sec-date-objects
#pragma once

#include "runtime/object.h"

namespace retrace {

struct Date : CellOf<CellKind::Date, Object> {
  double time;  // A whole number of milliseconds, or NaN; neither looks like an address.
};

double current_time();

}  // namespace retrace
