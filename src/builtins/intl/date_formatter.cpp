#include "builtins/intl/date_formatter.h"

#include <unicode/dtptngen.h>
#include <unicode/fpositer.h>
#include <unicode/gregocal.h>
#include <unicode/rbtz.h>
#include <unicode/simpletz.h>

#include <algorithm>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/status.h"
#include "builtins/intl/zone_names.h"
#include "builtins/time_zone.h"

namespace retrace::intl {

namespace {

// In the order of UDateFormatHourCycle.
constexpr std::string_view kHourLetters = "KhHk";
constexpr std::string_view kHourCycles[]{"h11", "h12", "h23", "h24"};

bool is_twelve_hour(char letter) { return letter == 'K' || letter == 'h'; }

// Calls `visit` with the index of each letter that is not between quotes.
void for_each_field_letter(const icu::UnicodeString& pattern, auto visit) {
  bool is_quoted = false;
  for (int32_t index = 0; index < pattern.length(); ++index) {
    char16_t unit = pattern[index];
    if (unit == '\'') is_quoted = !is_quoted;
    if (!is_quoted && (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z') visit(index, static_cast<char>(unit));
  }
}

std::string fields_of(const icu::UnicodeString& pattern) {
  std::string fields;
  for_each_field_letter(pattern, [&](int32_t, char letter) { fields += letter; });
  return fields;
}

char hour_letter_in(std::string_view fields) {
  size_t index = fields.find_first_of(kHourLetters);
  return index == std::string_view::npos ? '\0' : fields[index];
}

icu::DateFormat::EStyle to_icu_style(std::string_view style) {
  using Format = icu::DateFormat;
  if (style.empty()) return Format::kNone;
  return style == "full"     ? Format::kFull
         : style == "long"   ? Format::kLong
         : style == "medium" ? Format::kMedium
                             : Format::kShort;
}

// Finds the pattern for a request.
class PatternChooser {
 public:
  PatternChooser(const icu::Locale& locale, const DateFormatter::Request& request)
      : locale_(locale),
        request_(request),
        generator_(icu::DateTimePatternGenerator::createInstance(locale, MustSucceed())) {
    if (!request.is_twelve_hour) {
      hour_ = kHourLetters[generator_->getDefaultHourCycle(MustSucceed())];
    } else {
      hour_ = *request.is_twelve_hour && hour_letter_in(fields_of(best_pattern("h"))) == 'K' ? 'K'
              : *request.is_twelve_hour                                                      ? 'h'
                                                                                             : 'H';
    }
  }

  icu::UnicodeString choose() const {
    icu::UnicodeString pattern = request_.skeleton.empty() ? style_pattern() : best_pattern(request_.skeleton);
    for_each_field_letter(pattern, [&](int32_t index, char letter) {
      if (kHourLetters.find(letter) != std::string_view::npos) pattern.setCharAt(index, hour_);
    });
    return pattern;
  }

 private:
  icu::UnicodeString best_pattern(std::string skeleton) const {
    std::ranges::replace(skeleton, 'j', hour_);
    return generator_->getBestPattern(icu::UnicodeString::fromUTF8(skeleton), UDATPG_MATCH_HOUR_FIELD_LENGTH,
                                      MustSucceed());
  }

  icu::UnicodeString style_pattern() const {
    std::unique_ptr<icu::DateFormat> format(icu::DateFormat::createDateTimeInstance(
        to_icu_style(request_.date_style), to_icu_style(request_.time_style), locale_));
    icu::UnicodeString pattern;
    static_cast<icu::SimpleDateFormat&>(*format).toPattern(pattern);
    std::string fields = fields_of(pattern);
    char hour = hour_letter_in(fields);
    if (hour == '\0' || is_twelve_hour(hour) == is_twelve_hour(hour_)) return pattern;
    // The other clock may have another pattern altogether.
    std::erase_if(fields, [](char letter) { return letter == 'a' || letter == 'b' || letter == 'B'; });
    std::ranges::replace(fields, hour, 'j');
    return best_pattern(fields);
  }

  const icu::Locale& locale_;
  const DateFormatter::Request& request_;
  std::unique_ptr<icu::DateTimePatternGenerator> generator_;
  char hour_ = 'H';
};

// JavaScript's dates are Gregorian before 1582 too.
icu::Calendar* open_calendar(const icu::Locale& locale, const std::string& zone) {
  icu::Calendar* calendar = icu::Calendar::createInstance(open_zone(zone).release(), locale, MustSucceed());
  for (std::string_view type : {"gregorian", "iso8601", "buddhist", "japanese", "roc"}) {
    if (type != calendar->getType()) continue;
    static_cast<icu::GregorianCalendar*>(calendar)->setGregorianChange(-2 * kMaxTime, MustSucceed());
  }
  return calendar;
}

// ICU formats a range only within one zone. This gives both ends one that keeps the offset of each.
void share_zone(icu::Calendar& earlier, icu::Calendar& later) {
  auto offset_of = [](icu::Calendar& calendar) {
    return calendar.get(UCAL_ZONE_OFFSET, MustSucceed()) + calendar.get(UCAL_DST_OFFSET, MustSucceed());
  };
  UDate change = later.getTime(MustSucceed());
  icu::RuleBasedTimeZone zone(u"", new icu::InitialTimeZoneRule(u"earlier", offset_of(earlier), 0));
  zone.addTransitionRule(
      new icu::TimeArrayTimeZoneRule(u"later", offset_of(later), 0, &change, 1, icu::DateTimeRule::UTC_TIME),
      MustSucceed());
  zone.complete(MustSucceed());
  earlier.setTimeZone(zone);
  later.setTimeZone(zone);
}

std::string_view part_type(int32_t field) {
  // clang-format off
  switch (field) {
    case UDAT_ERA_FIELD: return "era";
    case UDAT_YEAR_FIELD: case UDAT_EXTENDED_YEAR_FIELD: case UDAT_YEAR_WOY_FIELD: return "year";
    case UDAT_YEAR_NAME_FIELD: return "yearName";
    case UDAT_RELATED_YEAR_FIELD: return "relatedYear";
    case UDAT_MONTH_FIELD: case UDAT_STANDALONE_MONTH_FIELD: return "month";
    case UDAT_DATE_FIELD: return "day";
    case UDAT_DAY_OF_WEEK_FIELD: case UDAT_DOW_LOCAL_FIELD: case UDAT_STANDALONE_DAY_FIELD: return "weekday";
    case UDAT_AM_PM_FIELD: case UDAT_AM_PM_MIDNIGHT_NOON_FIELD: case UDAT_FLEXIBLE_DAY_PERIOD_FIELD: return "dayPeriod";
    case UDAT_HOUR_OF_DAY0_FIELD: case UDAT_HOUR_OF_DAY1_FIELD: case UDAT_HOUR0_FIELD: case UDAT_HOUR1_FIELD:
      return "hour";
    case UDAT_MINUTE_FIELD: return "minute";
    case UDAT_SECOND_FIELD: return "second";
    case UDAT_FRACTIONAL_SECOND_FIELD: return "fractionalSecond";
    case UDAT_TIMEZONE_FIELD: case UDAT_TIMEZONE_GENERIC_FIELD: case UDAT_TIMEZONE_LOCALIZED_GMT_OFFSET_FIELD:
      return "timeZoneName";
    default: return {};
  }
  // clang-format on
}

// CLDR 42 put a narrow space before "AM". Too many programs parse that, so V8 has a plain one.
icu::UnicodeString& with_plain_spaces(icu::UnicodeString& text) { return text.findAndReplace(u'\u202f', u' '); }

}  // namespace

std::shared_ptr<DateFormatter> DateFormatter::get(Vm& vm, const Request& request) {
  std::string key = "date " + request.locale + ' ' + request.zone + ' ' + request.skeleton + ' ';
  key.append(request.date_style).append(" ").append(request.time_style);
  if (request.is_twelve_hour) key += *request.is_twelve_hour ? " 12" : " 24";
  return Cache::of(vm).get<DateFormatter>(std::move(key), [&] { return std::make_unique<DateFormatter>(request); });
}

DateFormatter::DateFormatter(const Request& request) : locale_(to_icu_locale(request.locale)) {
  icu::UnicodeString pattern = PatternChooser(locale_, request).choose();
  fields_ = fields_of(pattern);
  single_ = std::make_unique<icu::SimpleDateFormat>(pattern, locale_, MustSucceed());
  single_->adoptCalendar(open_calendar(locale_, request.zone));
  if (absl::TimeZone rules; absl::LoadTimeZone(request.zone, &rules)) rules_ = rules;
}

std::string_view DateFormatter::hour_cycle() const {
  char letter = hour_letter_in(fields_);
  return letter == '\0' ? "" : kHourCycles[kHourLetters.find(letter)];
}

std::string_view DateFormatter::calendar() const {
  return uloc_toUnicodeLocaleType("ca", single_->getCalendar()->getType());
}

std::unique_ptr<icu::Calendar> DateFormatter::calendar_at(Vm& vm, double time, bool is_system_zone) const {
  std::unique_ptr<icu::Calendar> calendar(single_->getCalendar()->clone());
  // Before 1970, systems differ in which zones they tell apart, and ICU is as good.
  if (is_system_zone || (rules_ && time >= 0)) {
    auto milliseconds = static_cast<int64_t>(time);
    int32_t standard = 0, summer = 0;
    int32_t offset = is_system_zone ? TimeZone::of(vm).offset_at(milliseconds)
                                    : rules_->At(absl::FromUnixMillis(milliseconds)).offset * int32_t{kMsPerSecond};
    calendar->getTimeZone().getOffset(time, 0, standard, summer, MustSucceed());
    if (standard + summer != offset) calendar->adoptTimeZone(new icu::SimpleTimeZone(offset, u""));
  }
  calendar->setTime(time, MustSucceed());
  return calendar;
}

Result<Value> DateFormatter::format_single(Vm& vm, icu::Calendar& calendar, Output output,
                                           const Annotation& annotation) const {
  icu::UnicodeString text;
  icu::FieldPositionIterator positions;
  UErrorCode status = U_ZERO_ERROR;
  single_->format(calendar, text, output == Output::Parts ? &positions : nullptr, status);
  if (U_FAILURE(status)) return vm.range_error("The date is outside its calendar");
  if (output == Output::Text) return to_js_string(vm, with_plain_spaces(text));
  std::vector<Span> fields;
  for (icu::FieldPosition field; positions.next(field) != 0;) {
    std::string_view type = part_type(field.getField());
    if (!type.empty()) fields.push_back({field.getBeginIndex(), field.getEndIndex(), type});
  }
  return create_parts(vm, with_plain_spaces(text), std::move(fields), annotation);
}

Result<Value> DateFormatter::format(Vm& vm, double time, bool is_system_zone, Output output) {
  return format_single(vm, *calendar_at(vm, time, is_system_zone), output, {});
}

Result<Value> DateFormatter::format_range(Vm& vm, double start, double end, bool is_system_zone, Output output) {
  if (range_ == nullptr) {
    icu::Locale locale = locale_;
    if (!hour_cycle().empty()) locale.setUnicodeKeywordValue("hc", std::string(hour_cycle()), MustSucceed());
    icu::UnicodeString pattern;
    auto skeleton = icu::DateTimePatternGenerator::staticGetSkeleton(single_->toPattern(pattern), MustSucceed());
    range_.reset(icu::DateIntervalFormat::createInstance(skeleton, locale, MustSucceed()));
  }
  std::unique_ptr<icu::Calendar> first = calendar_at(vm, start, is_system_zone),
                                 last = calendar_at(vm, end, is_system_zone);
  if (first->isEquivalentTo(*last) == 0) start < end ? share_zone(*first, *last) : share_zone(*last, *first);
  UErrorCode status = U_ZERO_ERROR;
  icu::FormattedDateInterval range = range_->formatToValue(*first, *last, status);
  icu::UnicodeString text = range.toString(status);
  if (U_FAILURE(status)) return vm.range_error("The date is outside its calendar");
  Annotation sources = sources_of(range, UFIELD_CATEGORY_DATE_INTERVAL_SPAN);
  if (sources.spans.empty()) return format_single(vm, *first, output, sources);  // The two look the same.
  if (output == Output::Text) return to_js_string(vm, with_plain_spaces(text));
  auto label = [](const icu::ConstrainedFieldPosition& field) { return part_type(field.getField()); };
  return create_parts(vm, with_plain_spaces(text), spans_of(range, UFIELD_CATEGORY_DATE, label), sources);
}

}  // namespace retrace::intl
