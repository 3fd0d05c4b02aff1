// Formats times as a locale would, given which fields are wanted. ICU takes those as a *skeleton*, such as "yMMMd",
// and answers with a *pattern*, such as "MMM d, y". https://unicode.org/reports/tr35/tr35-dates.html
#pragma once

#include <absl/time/time.h>
#include <unicode/dtitvfmt.h>
#include <unicode/smpdtfmt.h>

#include <memory>
#include <optional>
#include <string>

#include "builtins/intl/parts.h"

namespace retrace::intl {

class DateFormatter {
 public:
  struct Request {
    std::string locale;                       // With its calendar, hour cycle and numbering system.
    std::string zone;                         // Normalized.
    std::string skeleton;                     // With `j` for the hour. Empty if there is a style.
    std::string_view date_style, time_style;  // Either may be empty.
    std::optional<bool> is_twelve_hour;       // Overrides the locale.
  };

  static std::shared_ptr<DateFormatter> get(Vm& vm, const Request& request);
  explicit DateFormatter(const Request& request);

  // The pattern's letters, without its literal text.
  const std::string& fields() const { return fields_; }
  std::string_view hour_cycle() const;  // Empty if no hour is shown.
  std::string_view calendar() const;

  // The offset comes from the system's rules, which are kept newer than ICU's. In its own zone, it is Date's.
  Result<Value> format(Vm& vm, double time, bool is_system_zone, Output output);
  Result<Value> format_range(Vm& vm, double start, double end, bool is_system_zone, Output output);

 private:
  std::unique_ptr<icu::Calendar> calendar_at(Vm& vm, double time, bool is_system_zone) const;
  Result<Value> format_single(Vm& vm, icu::Calendar& calendar, Output output, const Annotation& annotation) const;

  icu::Locale locale_;
  std::string fields_;
  std::optional<absl::TimeZone> rules_;  // If the system knows the zone.
  std::unique_ptr<icu::SimpleDateFormat> single_;
  std::unique_ptr<icu::DateIntervalFormat> range_;  // Opened when first needed.
};

}  // namespace retrace::intl
