// The identifiers of time zones. https://tc39.es/ecma402/#sec-time-zone-names
#pragma once

#include <unicode/timezone.h>

#include <memory>
#include <string>

#include "runtime/vm.h"

namespace retrace::intl {

// An IANA name in its proper case, or an offset as "+05:30". Throws a RangeError for anything else.
Result<std::string> normalize_zone(Vm& vm, const std::string& identifier);
std::string system_zone(Vm& vm);
std::unique_ptr<icu::TimeZone> open_zone(const std::string& normalized);

}  // namespace retrace::intl
