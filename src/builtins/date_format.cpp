// https://tc39.es/ecma262/#sec-todatestring
#include <charconv>

#include "builtins/calendar.h"
#include "builtins/date_text.h"
#include "builtins/time_zone.h"

namespace retrace {

namespace {

constexpr std::array<std::string_view, 7> kDayNames{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

// In a pattern, these letters stand for parts of the date, and everything else for itself:
//   W week day   B month name   M month    D day        Y year              I year as ISO has it
//   H hour       N minute       S second   F fraction   O offset and zone   G the letters GMT
constexpr std::string_view pattern_for(DateFormat format) {
  constexpr std::string_view kPatterns[]{"W B D Y H:N:S GO", "W B D Y", "H:N:S GO", "W, D B Y H:N:S G",
                                         "I-M-DTH:N:S.FZ"};
  return kPatterns[static_cast<size_t>(format)];
}

void append_number(StringBuilder& text, int32_t number, ptrdiff_t width) {
  if (number < 0) text.append(u'-');
  char digits[12];
  char* end = std::to_chars(digits, std::end(digits), std::abs(number)).ptr;
  for (ptrdiff_t length = end - digits; length < width; ++length) text.append(u'0');
  for (const char* digit = digits; digit < end; ++digit) text.append(static_cast<char16_t>(*digit));
}

void append_zone(StringBuilder& text, int64_t time, int32_t offset) {
  auto minutes = static_cast<int32_t>(std::abs(offset) / kMsPerMinute);
  text.append(offset < 0 ? u'-' : u'+');
  append_number(text, minutes / 60 * 100 + minutes % 60, 4);
  text.append(std::string_view(" (" + TimeZone::name_at(time) + ')'));
}

}  // namespace

String* format_date(Vm& vm, double time, DateFormat format) {
  if (std::isnan(time)) return vm.intern("Invalid Date");
  auto utc = static_cast<int64_t>(time);
  int32_t offset = format == DateFormat::Utc || format == DateFormat::Iso ? 0 : TimeZone::of(vm).offset_at(utc);
  auto [year, month, day, hour, minute, second, millisecond] = split_time(utc + offset);
  StringBuilder text(vm);
  for (char letter : pattern_for(format)) {
    // clang-format off
    switch (letter) {
      case 'W': text.append(kDayNames[week_day(utc + offset)]); break;
      case 'B': text.append(kMonthNames[month]); break;
      case 'M': append_number(text, month + 1, 2); break;
      case 'D': append_number(text, day, 2); break;
      case 'Y': append_number(text, year, 4); break;
      case 'H': append_number(text, hour, 2); break;
      case 'N': append_number(text, minute, 2); break;
      case 'S': append_number(text, second, 2); break;
      case 'F': append_number(text, millisecond, 3); break;
      case 'G': text.append("GMT"); break;
      case 'O': append_zone(text, utc, offset); break;
      case 'I':
        if (year > 9999) text.append(u'+');
        append_number(text, year, year < 0 || year > 9999 ? 6 : 4);
        break;
      default: text.append(static_cast<char16_t>(letter));
    }
    // clang-format on
  }
  return text.finish().value();
}

}  // namespace retrace
