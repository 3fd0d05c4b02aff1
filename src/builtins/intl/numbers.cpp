#include "builtins/intl/numbers.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/status.h"
#include "runtime/bigint.h"
#include "runtime/number.h"
#include "runtime/number_parsing.h"

namespace retrace::intl {

namespace {

constexpr int kMaxFractionDigits = 100, kMaxSignificantDigits = 21;
constexpr int kIncrements[]{1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000};

std::string_view rounding_stem(std::string_view mode) {
  constexpr std::pair<std::string_view, std::string_view> kStems[]{
      {"ceil", "ceiling"},       {"floor", "floor"},           {"expand", "up"},
      {"trunc", "down"},         {"halfCeil", "half-ceiling"}, {"halfFloor", "half-floor"},
      {"halfExpand", "half-up"}, {"halfTrunc", "half-down"},   {"halfEven", "half-even"}};
  return std::ranges::find(kStems, mode, [](const auto& entry) { return entry.first; })->second;
}

std::string digit_pattern(DigitOptions::Digits digits, char required) {
  return std::string(digits.min, required) + std::string(digits.max - digits.min, '#');
}

MathematicalValue from_bigint(Vm& vm, const BigInt* integer) {
  // However large it is, it is not infinite.
  return {std::clamp(integer->to_double(), -DBL_MAX, DBL_MAX), integer->to_string(vm)->view(vm).to_utf8()};
}

icu::Formattable to_formattable(const MathematicalValue& value, UErrorCode& status) {
  return value.decimal.empty() ? icu::Formattable(value.nearest) : icu::Formattable(value.decimal, status);
}

Thrown cannot_format(Vm& vm, UErrorCode status) {
  return vm.range_error("The number cannot be formatted: {}", u_errorName(status));
}

}  // namespace

Result<MathematicalValue> MathematicalValue::from(Vm& vm, Value value) {
  Value primitive = TRY(to_primitive(vm, value, Hint::Number));
  if (primitive.is_bigint()) return from_bigint(vm, primitive.as<BigInt>());
  double nearest = TRY(to_number(vm, primitive));
  if (!primitive.is_string() || nearest == 0 || !std::isfinite(nearest))
    return MathematicalValue{std::isnan(nearest) ? NAN : nearest};
  StringView text = trim_end(trim_start(primitive.as_string()->view(vm)));
  if (const BigInt* integer = TRY(BigInt::parse(vm, text))) return from_bigint(vm, integer);  // In any radix.
  return MathematicalValue{nearest, text.to_utf8()};
}

Result<NumberRange> NumberRange::from_arguments(Vm& vm, const Call& call) {
  if (call[0].is_undefined() || call[1].is_undefined()) return vm.type_error("A range needs a start and an end");
  NumberRange range;
  range.start = TRY(MathematicalValue::from(vm, call[0]));
  range.end = TRY(MathematicalValue::from(vm, call[1]));
  if (std::isnan(range.start.nearest) || std::isnan(range.end.nearest))
    return vm.range_error("A range cannot have NaN as an end");
  return range;
}

Result<void> DigitOptions::read_notation(const OptionBag& options) {
  notation_ = TRY(options.choice("notation", {"standard", "scientific", "engineering", "compact"}, "standard"));
  return {};
}

Result<void> DigitOptions::read_compact_display(const OptionBag& options) {
  std::string_view display = TRY(options.choice("compactDisplay", {"short", "long"}, "short"));
  if (notation_ == "compact") compact_display_ = display;
  return {};
}

Result<void> DigitOptions::read_digits(Vm& vm, const OptionBag& options, Digits default_fraction) {
  min_integer_ = TRY(options.number("minimumIntegerDigits", 1, kMaxSignificantDigits)).value_or(1);
  Value min_fraction = TRY(options.get("minimumFractionDigits"));
  Value max_fraction = TRY(options.get("maximumFractionDigits"));
  Value min_significant = TRY(options.get("minimumSignificantDigits"));
  Value max_significant = TRY(options.get("maximumSignificantDigits"));
  increment_ = TRY(options.number("roundingIncrement", 1, 5000)).value_or(1);
  if (std::ranges::count(kIncrements, increment_) == 0)
    return vm.range_error("roundingIncrement value is out of range.");
  mode_ = TRY(options.choice(
      "roundingMode",
      {"ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfExpand", "halfTrunc", "halfEven"},
      "halfExpand"));
  priority_ = TRY(options.choice("roundingPriority", {"auto", "morePrecision", "lessPrecision"}, "auto"));
  trailing_zeros_ = TRY(options.choice("trailingZeroDisplay", {"auto", "stripIfInteger"}, "auto"));

  if (increment_ != 1) default_fraction.max = default_fraction.min;
  bool has_significant = !min_significant.is_undefined() || !max_significant.is_undefined();
  bool has_fraction = !min_fraction.is_undefined() || !max_fraction.is_undefined();
  if (priority_ != "auto" || has_significant) {
    int min = TRY(options.to_number("minimumSignificantDigits", min_significant, 1, kMaxSignificantDigits)).value_or(1);
    std::optional<int> max =
        TRY(options.to_number("maximumSignificantDigits", max_significant, min, kMaxSignificantDigits));
    significant_ = {min, max.value_or(kMaxSignificantDigits)};
  }
  if (priority_ != "auto" || (!has_significant && (has_fraction || notation_ != "compact"))) {
    std::optional<int> min = TRY(options.to_number("minimumFractionDigits", min_fraction, 0, kMaxFractionDigits));
    std::optional<int> max = TRY(options.to_number("maximumFractionDigits", max_fraction, 0, kMaxFractionDigits));
    if (!min) min = std::min(default_fraction.min, max.value_or(kMaxFractionDigits));
    if (!max) max = std::max(default_fraction.max, *min);
    if (*min > *max) return vm.range_error("maximumFractionDigits value is out of range.");
    fraction_ = {*min, *max};
  }
  if (!significant_ && !fraction_) {
    fraction_ = {0, 0};
    significant_ = {1, 2};
    priority_ = "morePrecision";
  }
  if (increment_ == 1) return {};
  if (significant_) return vm.type_error("roundingIncrement cannot be used with significant digits");
  if (fraction_->min != fraction_->max) return vm.range_error("maximumFractionDigits value is out of range.");
  return {};
}

std::string DigitOptions::precision_skeleton() const {
  if (!fraction_) return digit_pattern(*significant_, '@');
  if (increment_ != 1) {
    std::string digits = std::to_string(increment_);
    size_t places = fraction_->max;
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    if (places > 0) digits.insert(digits.size() - places, 1, '.');
    return "precision-increment/" + digits;
  }
  std::string stem = '.' + digit_pattern(*fraction_, '0');
  if (significant_) stem += '/' + digit_pattern(*significant_, '@') + (priority_ == "morePrecision" ? 'r' : 's');
  return stem;
}

std::string DigitOptions::skeleton() const {
  std::string text = precision_skeleton();
  if (trailing_zeros_ == "stripIfInteger") text += "/w";
  text.append(" rounding-mode-").append(rounding_stem(mode_));
  if (min_integer_ > 1) text.append(" integer-width/*").append(min_integer_, '0');
  if (notation_ != "standard") text.append(" ").append(notation_);
  if (notation_ == "compact") text.append("-").append(compact_display_);
  return text;
}

void DigitOptions::describe_notation(Description& options) const {
  options.add("notation", notation_);
  options.add("compactDisplay", compact_display_);
}

void DigitOptions::describe_digits(Description& options) const {
  options.add_number("minimumIntegerDigits", min_integer_);
  if (fraction_) {
    options.add_number("minimumFractionDigits", fraction_->min);
    options.add_number("maximumFractionDigits", fraction_->max);
  }
  if (significant_) {
    options.add_number("minimumSignificantDigits", significant_->min);
    options.add_number("maximumSignificantDigits", significant_->max);
  }
}

void DigitOptions::describe_rounding(Description& options) const {
  options.add_number("roundingIncrement", increment_);
  options.add("roundingMode", mode_);
  options.add("roundingPriority", priority_);
  options.add("trailingZeroDisplay", trailing_zeros_);
}

std::shared_ptr<const NumberFormatter> NumberFormatter::get(Vm& vm, const std::string& locale,
                                                            const std::string& skeleton) {
  return Cache::of(vm).get<NumberFormatter>("number " + locale + ' ' + skeleton,
                                            [&] { return std::make_unique<NumberFormatter>(locale, skeleton); });
}

NumberFormatter::NumberFormatter(const std::string& locale, const std::string& skeleton)
    : locale_(to_icu_locale(locale)),
      settings_(icu::number::NumberFormatter::forSkeleton(icu::UnicodeString::fromUTF8(skeleton), MustSucceed())),
      single_(settings_.locale(locale_)) {}

Result<icu::number::FormattedNumber> NumberFormatter::format(Vm& vm, const MathematicalValue& value) const {
  UErrorCode status = U_ZERO_ERROR;
  auto result = value.decimal.empty() ? single_.formatDouble(value.nearest, status)
                                      : single_.formatDecimal(value.decimal, status);
  if (U_FAILURE(status)) return cannot_format(vm, status);
  return result;
}

Result<icu::number::FormattedNumberRange> NumberFormatter::format(Vm& vm, const NumberRange& range) const {
  if (!range_) range_ = icu::number::NumberRangeFormatter::withLocale(locale_).numberFormatterBoth(settings_);
  UErrorCode status = U_ZERO_ERROR;
  auto result =
      range_->formatFormattableRange(to_formattable(range.start, status), to_formattable(range.end, status), status);
  if (U_FAILURE(status)) return cannot_format(vm, status);
  return result;
}

std::string_view number_part_type(int32_t field, double number) {
  // clang-format off
  switch (field) {
    case UNUM_INTEGER_FIELD: return std::isnan(number) ? "nan" : std::isinf(number) ? "infinity" : "integer";
    case UNUM_SIGN_FIELD: return std::signbit(number) ? "minusSign" : "plusSign";
    case UNUM_FRACTION_FIELD: return "fraction";
    case UNUM_DECIMAL_SEPARATOR_FIELD: return "decimal";
    case UNUM_GROUPING_SEPARATOR_FIELD: return "group";
    case UNUM_EXPONENT_SYMBOL_FIELD: return "exponentSeparator";
    case UNUM_EXPONENT_SIGN_FIELD: return "exponentMinusSign";
    case UNUM_EXPONENT_FIELD: return "exponentInteger";
    case UNUM_CURRENCY_FIELD: return "currency";
    case UNUM_PERCENT_FIELD: return "percentSign";
    case UNUM_MEASURE_UNIT_FIELD: return "unit";
    case UNUM_COMPACT_FIELD: return "compact";
    case UNUM_APPROXIMATELY_SIGN_FIELD: return "approximatelySign";
    default: return {};
  }
  // clang-format on
}

}  // namespace retrace::intl
