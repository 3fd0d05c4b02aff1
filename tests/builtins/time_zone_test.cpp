#include "builtins/time_zone.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <ctime>

#include "builtins/calendar.h"

namespace retrace {
namespace {

// New York's rule, spelled out so that the test needs no zone database.
class EasternTime : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1);
    tzset();
  }
  void TearDown() override {
    unsetenv("TZ");
    tzset();
  }

  TimeZone zone;
};

TEST_F(EasternTime, TheOffsetChangesAtTheVeryMillisecond) {
  auto change = static_cast<int64_t>(make_time({2031, 2, 9, 7}));
  EXPECT_EQ(zone.offset_at(change - 1), -5 * kMsPerHour);
  EXPECT_EQ(zone.offset_at(change), -4 * kMsPerHour);
  EXPECT_EQ(TimeZone::name_at(change), "EDT");
}

TEST_F(EasternTime, ASkippedOrRepeatedLocalTimeHasTheEarlierOffset) {
  EXPECT_EQ(zone.to_utc(make_time({2031, 2, 9, 2, 30})), make_time({2031, 2, 9, 7, 30}));
  EXPECT_EQ(zone.to_utc(make_time({2031, 2, 9, 3})), make_time({2031, 2, 9, 7}));
  EXPECT_EQ(zone.to_utc(make_time({2031, 10, 2, 1, 30})), make_time({2031, 10, 2, 5, 30}));
  EXPECT_EQ(zone.to_utc(make_time({2031, 10, 2, 2})), make_time({2031, 10, 2, 7}));
}

TEST_F(EasternTime, LocalFieldsAgreeWithTheCLibrary) {
  for (time_t seconds = -4'000'000'000; seconds < 4'000'000'000; seconds += 1'000'003) {
    tm expected{};
    localtime_r(&seconds, &expected);
    ASSERT_EQ(split_time(zone.to_local(seconds * kMsPerSecond)),
              (std::array{expected.tm_year + 1900, expected.tm_mon, expected.tm_mday, expected.tm_hour, expected.tm_min,
                          expected.tm_sec, 0}));
  }
}

}  // namespace
}  // namespace retrace
