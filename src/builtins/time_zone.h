// The system's time zone, as the C library knows it.
//
// Time is cut into spans of twelve days, in each of which the offset is taken to change at most once. A span is looked
// up when it is first needed, and kept.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "builtins/calendar.h"
#include "runtime/vm.h"

namespace retrace {

class TimeZone : public Managed {
 public:
  static TimeZone& of(Vm& vm) { return vm.service<TimeZone>(Vm::Service::TimeZone); }

  int32_t offset_at(int64_t time);  // Local time less UTC, in milliseconds.
  int64_t to_local(int64_t time) { return time + offset_at(time); }
  double to_utc(double local_time);  // https://tc39.es/ecma262/#sec-utc-t
  static std::string name_at(int64_t time);

  void reload();  // After a change of TZ.

  struct LocalTime {
    std::array<int32_t, kDateFieldCount> fields;
    int32_t week_day;
  };
  // A program that wants one field of a date tends to want the others next.
  const LocalTime& split(double time) {
    if (time != last_time_) remember(time);
    return last_split_;
  }

 private:
  struct Span {
    int32_t number = INT32_MIN;
    int32_t change = 0;  // The first second, counted from its start, that has the second offset.
    int32_t offsets[2]{};
  };

  static Span look_up(int32_t number);
  void remember(double time);

  double last_time_ = NAN;
  LocalTime last_split_{};
  std::array<Span, 248> spans_;
};

}  // namespace retrace
