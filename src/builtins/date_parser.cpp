// Date.parse. Besides the ISO format, programs rely on what V8 makes of text such as "March 9, 2031 7:05 PM EST". There
// a number is part of the time if a colon is next to it, and otherwise part of the date; words before the first number
// and anything in parentheses are ignored.
#include <algorithm>
#include <optional>

#include "builtins/calendar.h"
#include "builtins/date_text.h"
#include "builtins/time_zone.h"
#include "runtime/characters.h"
#include "runtime/number.h"

namespace retrace {

namespace {

struct ParsedDate {
  DateFields fields{0, 0, 1};
  std::optional<int64_t> offset_minutes;  // None for local time.

  bool is_valid() const {
    auto [year, month, day, hour, minute, second, millisecond] = fields;
    bool is_time = hour < 24 ? minute < 60 && second < 60 : hour == 24 && minute + second + millisecond == 0;
    return is_time && month >= 0 && month < 12 && day >= 1 && day <= 31;
  }
};

struct Digits {
  int64_t value = 0;  // Stops growing at a size that no field allows.
  uint32_t count = 0;
};

class Cursor {
 public:
  explicit Cursor(StringView text) : text_(text) {}

  bool at_end() const { return position_ == text_.length(); }
  char16_t peek() const { return at_end() ? 0 : text_[position_]; }
  char16_t next() { return text_[position_++]; }
  bool skip(char16_t unit) {
    if (peek() != unit) return false;
    ++position_;
    return true;
  }
  bool skip_letter(char16_t lower) { return skip(lower) || skip(lower - 0x20); }
  int sign() { return skip('+') ? 1 : skip('-') ? -1 : 0; }

  Digits digits() {
    Digits digits;
    for (; is_digit(peek()); ++digits.count)
      digits.value = std::min<int64_t>(digits.value * 10 + (next() - '0'), 999'999'999);
    return digits;
  }
  // Reads a number of exactly that many digits.
  bool field(uint32_t count, double& value) {
    Digits read = digits();
    value = static_cast<double>(read.value);
    return read.count == count;
  }
  bool milliseconds(double& value) {
    if (!is_digit(peek())) return false;
    for (int scale = 100; is_digit(peek()); scale /= 10) value += scale * (next() - '0');
    return true;
  }

 private:
  StringView text_;
  uint32_t position_ = 0;
};

bool parse_iso_offset(Cursor& cursor, ParsedDate& date) {
  if (cursor.skip_letter('z')) {
    date.offset_minutes = 0;
  } else if (int sign = cursor.sign()) {
    Digits hours = cursor.digits();
    Digits minutes{hours.value % 100, 2};
    if (hours.count == 4) {
      hours.value /= 100;
    } else if (hours.count == 2 && cursor.skip(':')) {
      minutes = cursor.digits();
    } else {
      return false;
    }
    if (minutes.count != 2 || hours.value > 23 || minutes.value > 59) return false;
    date.offset_minutes = sign * (hours.value * 60 + minutes.value);
  }
  return cursor.at_end();
}

// https://tc39.es/ecma262/#sec-date-time-string-format. None if the text is in some other format.
std::optional<ParsedDate> parse_iso(Cursor cursor) {
  const ParsedDate invalid{{NAN, NAN}, {}};
  ParsedDate date;
  auto& [year, month, day, hour, minute, second, millisecond] = date.fields;
  int sign = cursor.sign();
  if (!cursor.field(sign != 0 ? 6 : 4, year)) return std::nullopt;
  if (sign < 0 && year == 0) return invalid;
  if (sign < 0) year = -year;
  if (cursor.skip('-')) {
    if (!cursor.field(2, month) || (cursor.skip('-') && !cursor.field(2, day))) return std::nullopt;
    --month;
  }
  if (cursor.at_end()) {
    date.offset_minutes = 0;
    return date;
  }
  if (!cursor.skip_letter('t')) return std::nullopt;
  if (!cursor.field(2, hour) || !cursor.skip(':') || !cursor.field(2, minute)) return invalid;
  if (cursor.skip(':') && (!cursor.field(2, second) || (cursor.skip('.') && !cursor.milliseconds(millisecond))))
    return invalid;
  return parse_iso_offset(cursor, date) ? date : invalid;
}

class LegacyParser {
 public:
  explicit LegacyParser(Cursor cursor) : cursor_(cursor) {}

  std::optional<ParsedDate> parse() {
    while (!cursor_.at_end()) {
      if (!read_token()) return std::nullopt;
    }
    if (day_part_count_ == 0) return std::nullopt;
    arrange_day();
    if (half_day_) {
      if (date_.fields[kHour] > 12) return std::nullopt;
      date_.fields[kHour] = std::fmod(date_.fields[kHour], 12) + *half_day_;
    }
    return date_;
  }

 private:
  static constexpr size_t kTimeIsComplete = 4;

  static bool is_letter(char16_t unit) { return unit >= 'A' && !is_whitespace(unit); }

  bool read_token() {
    char16_t unit = cursor_.peek();
    if (is_digit(unit)) return read_number();
    if (is_letter(unit)) return read_word();
    if (int sign = cursor_.sign()) return read_signed(sign);
    cursor_.next();
    for (int depth = unit == '(' ? 1 : 0; depth > 0 && !cursor_.at_end();) {
      char16_t inner = cursor_.next();
      depth += inner == '(' ? 1 : inner == ')' ? -1 : 0;
    }
    return unit != ')' || !has_number_;
  }

  bool read_number() {
    Digits number = cursor_.digits();
    has_number_ = true;
    if (cursor_.skip(':')) {
      if (time_part_count_ == kTimeIsComplete) return false;
      add_time_part(number);
      return true;
    }
    bool has_fraction = cursor_.skip('.');
    if (time_part_count_ == 0 || time_part_count_ == kTimeIsComplete || (time_part_count_ < 3 && number.value > 59)) {
      if (day_part_count_ == day_parts_.size()) return false;
      day_parts_[day_part_count_++] = number;
      cursor_.skip('-');
      return true;
    }
    add_time_part(number);
    if (has_fraction &&
        (time_part_count_ == kTimeIsComplete || !cursor_.milliseconds(date_.fields[kHour + time_part_count_])))
      return false;
    time_part_count_ = kTimeIsComplete;
    char16_t next = cursor_.peek();
    return has_fraction || cursor_.at_end() || is_whitespace(next) || next == '+' || next == '-' ||
           (next | 0x20) == 'z';
  }

  void add_time_part(Digits number) { date_.fields[kHour + time_part_count_++] = static_cast<double>(number.value); }

  bool read_word() {
    struct Zone {
      std::string_view name;
      int hours;
    };
    static constexpr Zone kZones[]{{"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},  {"edt", -4}, {"est", -5},
                                   {"cdt", -5}, {"cst", -6}, {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};
    std::string word;
    while (is_letter(cursor_.peek())) word += static_cast<char>(std::min<char16_t>(cursor_.next() | 0x20, 0x7f));

    auto month = std::ranges::find_if(kMonthNames, [&](std::string_view name) {
      return word[0] == (name[0] | 0x20) && std::string_view(word).substr(1, 2) == name.substr(1);
    });
    const Zone* zone = std::ranges::find(kZones, word, &Zone::name);
    if (month != kMonthNames.end()) {
      named_month_ = month - kMonthNames.begin();
      cursor_.skip('-');
    } else if (time_part_count_ > 0 && (word == "am" || word == "pm")) {
      half_day_ = word == "am" ? 0 : 12;
    } else if (has_number_ && zone != std::end(kZones)) {
      date_.offset_minutes = zone->hours * 60;
    } else {
      return !has_number_ && !is_digit(cursor_.peek());
    }
    return true;
  }

  bool read_signed(int sign) {
    if (time_part_count_ == 0 && date_.offset_minutes != 0) {
      // toString and toUTCString write a negative year after the month and the day.
      if (sign > 0 || !named_month_ || day_part_count_ != 1) return !has_number_;
      Digits year = cursor_.digits();
      day_parts_[day_part_count_++] = {-year.value, year.count};
      return year.count >= 4;
    }
    Digits number = cursor_.digits();
    int64_t minutes = number.value * 60;
    if (cursor_.skip(':')) {
      minutes += cursor_.digits().value;
    } else if (number.count == 3 || number.count == 4) {
      minutes = number.value / 100 * 60 + number.value % 100;
    } else if (number.count != 1 && number.count != 2) {
      return false;
    }
    date_.offset_minutes = sign * minutes;
    return true;
  }

  // The year comes first if the first number could not be a day; otherwise the order is the American one.
  void arrange_day() {
    auto [first, second, third] = day_parts_;
    bool is_year_first = first.value < 1 || first.value > 31 || first.count >= 4;
    Digits year = is_year_first ? first : named_month_ ? second : third;
    if (year.count < 4 && year.value < 100) year.value += year.value < 50 ? 2000 : 1900;
    Digits day = named_month_ ? (is_year_first ? second : first) : (is_year_first ? third : second);
    date_.fields[kYear] = static_cast<double>(year.value);
    date_.fields[kMonth] = static_cast<double>(named_month_.value_or((is_year_first ? second : first).value - 1));
    date_.fields[kDay] = static_cast<double>(day.value);
  }

  Cursor cursor_;
  ParsedDate date_;
  std::array<Digits, 3> day_parts_{{{1, 0}, {1, 0}, {1, 0}}};
  size_t day_part_count_ = 0;
  size_t time_part_count_ = 0;
  std::optional<int64_t> named_month_;
  std::optional<int> half_day_;
  bool has_number_ = false;
};

}  // namespace

double parse_date(Vm& vm, StringView text) {
  std::optional<ParsedDate> date = parse_iso(Cursor(text));
  if (!date) date = LegacyParser(Cursor(text)).parse();
  if (!date || !date->is_valid()) return NAN;
  double time = make_time(date->fields);
  return clip_time(date->offset_minutes ? time - static_cast<double>(*date->offset_minutes * kMsPerMinute)
                                        : TimeZone::of(vm).to_utc(time));
}

}  // namespace retrace
