#include "builtins/time_zone.h"

#include <ctime>
#include <mutex>

namespace retrace {

namespace {

constexpr int32_t kSecondsPerSpan = 1 << 20;

// The C library's zone is shared by all engines. Its own lock is one that ThreadSanitizer cannot see, so a program that
// embeds the engine would be told of races.
std::mutex zone_mutex;

tm local_fields(time_t seconds) {
  std::lock_guard lock(zone_mutex);
  tm fields{};
  localtime_r(&seconds, &fields);
  return fields;
}

int32_t system_offset(time_t seconds) { return static_cast<int32_t>(local_fields(seconds).tm_gmtoff * kMsPerSecond); }

}  // namespace

void TimeZone::reload() {
  std::lock_guard lock(zone_mutex);
  tzset();
  last_time_ = NAN;
  spans_.fill({});
}

TimeZone::Span TimeZone::look_up(int32_t number) {
  time_t start = time_t{number} * kSecondsPerSpan;
  Span span{number, 0, {system_offset(start), system_offset(start + kSecondsPerSpan - 1)}};
  if (span.offsets[0] == span.offsets[1]) return span;
  for (int32_t step = kSecondsPerSpan / 2; step > 0; step /= 2) {
    if (system_offset(start + span.change + step) == span.offsets[0]) span.change += step;
  }
  ++span.change;
  return span;
}

int32_t TimeZone::offset_at(int64_t time) {
  int64_t seconds = floor_divide(time, kMsPerSecond);
  auto number = static_cast<int32_t>(floor_divide(seconds, kSecondsPerSpan));
  Span& span = spans_[static_cast<uint32_t>(number) % spans_.size()];
  if (span.number != number) span = look_up(number);
  return span.offsets[floor_modulo(seconds, kSecondsPerSpan) >= span.change ? 1 : 0];
}

void TimeZone::remember(double time) {
  int64_t local = to_local(static_cast<int64_t>(time));
  last_time_ = time;
  last_split_ = {split_time(local), week_day(local)};
}

double TimeZone::to_utc(double local_time) {
  if (!(std::abs(local_time) <= kMaxTime + kMsPerDay)) return NAN;
  auto local = static_cast<int64_t>(local_time);
  int32_t before = offset_at(local - kMsPerDay);
  int32_t after = offset_at(local + kMsPerDay);
  // A local time that happens twice, or never, is read with the offset from before the change.
  bool is_after = before != after && offset_at(local - before) != before && offset_at(local - after) == after;
  return static_cast<double>(local - (is_after ? after : before));
}

std::string TimeZone::name_at(int64_t time) {
  std::string abbreviation = local_fields(floor_divide(time, kMsPerSecond)).tm_zone;
  return abbreviation == "UTC" ? "Coordinated Universal Time" : abbreviation;
}

}  // namespace retrace
