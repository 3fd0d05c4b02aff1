// Time values and the proleptic Gregorian calendar: https://tc39.es/ecma262/#sec-time-values-and-time-range
//
// Days are counted in 400-year cycles of years that start in March, which puts the leap day last.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace retrace {

inline constexpr int64_t kMsPerSecond = 1000, kMsPerMinute = 60'000, kMsPerHour = 3'600'000, kMsPerDay = 86'400'000;
inline constexpr double kMaxTime = 8.64e15;

inline constexpr std::array<std::string_view, 12> kMonthNames{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                              "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

// In the order of the Date constructor's arguments. Months count from zero, and days from one.
enum DateField : uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond, kMillisecond, kDateFieldCount };
using DateFields = std::array<double, kDateFieldCount>;

constexpr int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}
constexpr int64_t floor_modulo(int64_t dividend, int64_t divisor) {
  return dividend - floor_divide(dividend, divisor) * divisor;
}

inline constexpr int64_t kDaysPerCycle = 146'097;
inline constexpr int64_t kDaysBeforeEpoch = 719'468;  // From 1 March of year zero.

constexpr int64_t first_day_of_month(int64_t year, int64_t month) {
  int64_t march_year = month < 2 ? year - 1 : year;
  int64_t year_of_cycle = floor_modulo(march_year, 400);
  int64_t day_of_year = (153 * ((month + 10) % 12) + 2) / 5;
  return floor_divide(march_year, 400) * kDaysPerCycle + year_of_cycle * 365 + year_of_cycle / 4 - year_of_cycle / 100 +
         day_of_year - kDaysBeforeEpoch;
}

// In line, so that a caller who wants one field computes no others.
[[gnu::always_inline]] constexpr std::array<int32_t, kDateFieldCount> split_time(int64_t time) {
  int64_t days = floor_divide(time, kMsPerDay) + kDaysBeforeEpoch;
  auto ms = static_cast<int32_t>(floor_modulo(time, kMsPerDay));
  auto day_of_cycle = static_cast<int32_t>(floor_modulo(days, kDaysPerCycle));
  int32_t century = (4 * day_of_cycle + 3) / static_cast<int32_t>(kDaysPerCycle);
  int32_t day_of_century = day_of_cycle - century * 36'524;
  int32_t year_of_century = (4 * day_of_century + 3) / 1461;
  int32_t day_of_year = day_of_century - year_of_century * 1461 / 4;
  int32_t march_month = (5 * day_of_year + 2) / 153;
  int32_t march_year = static_cast<int32_t>(floor_divide(days, kDaysPerCycle)) * 400 + century * 100 + year_of_century;
  return {march_month < 10 ? march_year : march_year + 1,
          (march_month + 2) % 12,
          day_of_year - (153 * march_month + 2) / 5 + 1,
          ms / 3'600'000,
          ms / 60'000 % 60,
          ms / 1000 % 60,
          ms % 1000};
}

constexpr int32_t week_day(int64_t time) {
  return static_cast<int32_t>(floor_modulo(floor_divide(time, kMsPerDay) + 4, 7));
}

// MakeDate(MakeDay(...), MakeTime(...)). The fields may be out of range, or fractions.
inline double make_time(DateFields fields) {
  constexpr double kMaxYear = 1e9;
  for (double& field : fields) {
    if (!std::isfinite(field)) return NAN;
    field = std::trunc(field);
  }
  double year = fields[kYear] + std::floor(fields[kMonth] / 12);
  if (std::abs(year) > kMaxYear || std::abs(fields[kMonth]) > kMaxTime) return NAN;
  int64_t first_day =
      first_day_of_month(static_cast<int64_t>(year), floor_modulo(static_cast<int64_t>(fields[kMonth]), 12));
  double day = static_cast<double>(first_day) + fields[kDay] - 1;
  return day * kMsPerDay + (fields[kHour] * kMsPerHour + fields[kMinute] * kMsPerMinute +
                            fields[kSecond] * kMsPerSecond + fields[kMillisecond]);
}

// https://tc39.es/ecma262/#sec-timeclip
inline double clip_time(double time) {
  return std::abs(time) <= kMaxTime ? static_cast<double>(static_cast<int64_t>(time)) : NAN;
}

}  // namespace retrace
