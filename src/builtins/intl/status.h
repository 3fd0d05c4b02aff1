// ICU's status codes. With its data linked in, and arguments that have been checked, it fails only for want of memory.
#pragma once

#include <unicode/utypes.h>

#include <source_location>

#include "base/assert.h"

namespace retrace::intl {

inline void check(UErrorCode status, std::source_location place = std::source_location::current()) {
  if (U_FAILURE(status)) fatal(u_errorName(status), place.file_name(), static_cast<int>(place.line()));
}

// The status argument of a call that cannot fail: `calendar.setTime(time, MustSucceed())`.
class MustSucceed {
 public:
  explicit MustSucceed(std::source_location place = std::source_location::current()) : place_(place) {}
  MustSucceed(const MustSucceed&) = delete;
  MustSucceed& operator=(const MustSucceed&) = delete;
  ~MustSucceed() { check(status_, place_); }

  operator UErrorCode&() { return status_; }
  operator UErrorCode*() { return &status_; }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  std::source_location place_;
};

}  // namespace retrace::intl
