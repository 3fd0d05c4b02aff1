// The page that --report writes. It has no script, and refers to no other file.
#pragma once

#include <string>

#include "cli/report/profile.h"

namespace retrace::cli::report {

struct Run {
  std::string program;
  std::string directory;  // Files in it are named from there.
  std::string ending;
  bool has_cache;
};

std::string render_page(const Run& run, const Profile& profile);
// Stands in for the report while the program runs.
std::string unfinished_page();

}  // namespace retrace::cli::report
