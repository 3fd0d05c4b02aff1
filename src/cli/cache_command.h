// The command's side of the code cache: which one a run uses, and `retrace cache`.
#pragma once

#include <optional>

#include "cache/store.h"
#include "cli/command_line.h"

namespace retrace::cli {

// Empty for no cache. Exits with a message if the environment is wrong, or if the command cannot do without one.
std::optional<cache::Settings> cache_settings(const CommandLine& line);

// Gives the exit status.
int run_cache_command(const CommandLine& line);

}  // namespace retrace::cli
