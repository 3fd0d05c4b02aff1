// What NumberFormat shares with PluralRules and RelativeTimeFormat. ICU is told how to format by a *skeleton*, such as
// "currency/EUR .00 group-off", which is also the formatter's key in the cache.
#pragma once

#include <unicode/numberformatter.h>
#include <unicode/numberrangeformatter.h>

#include <memory>
#include <string>

#include "builtins/intl/option_bag.h"
#include "builtins/intl/parts.h"
#include "builtins/intl/service.h"

namespace retrace::intl {

// https://tc39.es/ecma402/#sec-tointlmathematicalvalue
struct MathematicalValue {
  static Result<MathematicalValue> from(Vm& vm, Value value);

  double nearest = 0;
  std::string decimal{};  // The exact value, if it came from a string or a BigInt.
};

struct NumberRange {
  static Result<NumberRange> from_arguments(Vm& vm, const Call& call);

  MathematicalValue start, end;
};

// The notation, and https://tc39.es/ecma402/#sec-setnumberformatdigitoptions
class DigitOptions {
 public:
  struct Digits {
    int min, max;
  };

  Result<void> read_notation(const OptionBag& options);
  Result<void> read_compact_display(const OptionBag& options);
  Result<void> read_digits(Vm& vm, const OptionBag& options, Digits default_fraction);
  std::string skeleton() const;
  std::string_view notation() const { return notation_; }

  void describe_notation(Description& options) const;
  void describe_digits(Description& options) const;
  void describe_rounding(Description& options) const;

 private:
  std::string precision_skeleton() const;

  std::string_view notation_, compact_display_, mode_, priority_, trailing_zeros_;
  int min_integer_ = 1;
  int increment_ = 1;
  std::optional<Digits> fraction_, significant_;
};

class NumberFormatter {
 public:
  static std::shared_ptr<const NumberFormatter> get(Vm& vm, const std::string& locale, const std::string& skeleton);
  NumberFormatter(const std::string& locale, const std::string& skeleton);

  Result<icu::number::FormattedNumber> format(Vm& vm, const MathematicalValue& value) const;
  Result<icu::number::FormattedNumberRange> format(Vm& vm, const NumberRange& range) const;

 private:
  icu::Locale locale_;
  icu::number::UnlocalizedNumberFormatter settings_;
  icu::number::LocalizedNumberFormatter single_;
  mutable std::optional<icu::number::LocalizedNumberRangeFormatter> range_;
};

// The type of the part for one of ICU's fields of that number.
std::string_view number_part_type(int32_t field, double number);

}  // namespace retrace::intl
