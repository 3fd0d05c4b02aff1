// A program's text as HTML. Nothing of a program's reaches the page but through `escape`.
#pragma once

#include <string>
#include <string_view>

#include "cli/report/profile.h"

namespace retrace::cli::report {

// Fit for an element's content, or for a quoted attribute.
std::string escape(std::string_view text);
std::string format_time(double milliseconds);

std::string format_line(Place place);  // With the column, if the line is long.
// The line, or as much of it as is near, with a mark at the place.
std::string render_snippet(Place place);
// The lines with their times. Of a long stretch, only those around the hottest.
std::string render_listing(const Stretch& stretch);

}  // namespace retrace::cli::report
