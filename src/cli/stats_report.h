// What --stats prints.
#pragma once

#include <string>

#include "runtime/stats.h"

namespace retrace::cli {

std::string stats_as_text(const Stats& stats);
std::string stats_as_json(const Stats& stats);  // On one line.

}  // namespace retrace::cli
