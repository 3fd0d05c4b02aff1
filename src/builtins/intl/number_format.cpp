// https://tc39.es/ecma402/#numberformat-objects
#include <unicode/ucurr.h>

#include <algorithm>

#include "builtins/intl/intl.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/numbers.h"
#include "builtins/intl/status.h"

namespace retrace {
namespace intl {

namespace {

// https://tc39.es/ecma402/#table-sanctioned-single-unit-identifiers
bool is_sanctioned_unit(std::string_view unit) {
  constexpr std::string_view kUnits =
      " acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram hectare"
      " hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian"
      " milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit"
      " terabyte week yard year ";
  return unit.find(' ') == std::string_view::npos &&
         kUnits.find(' ' + std::string(unit) + ' ') != std::string_view::npos;
}

bool is_well_formed_unit(std::string_view unit) {
  constexpr std::string_view kPer = "-per-";
  size_t per = unit.find(kPer);
  return is_sanctioned_unit(unit.substr(0, per)) &&
         (per == std::string_view::npos || is_sanctioned_unit(unit.substr(per + kPer.size())));
}

bool is_well_formed_currency(std::string_view code) {
  return code.size() == 3 &&
         std::ranges::all_of(code, [](char unit) { return (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z'; });
}

class NumberFormat {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::NumberFormatPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::coerce(vm, option_value, "Intl.NumberFormat"));
    TRY(options.read_locale_matcher());
    locale_ = ResolvedLocale(vm, requested);
    numbering_system_ = locale_.resolve_numbering_system(vm, TRY(options.keyword_value("numberingSystem")));
    TRY(read_unit_options(vm, options));
    TRY(digits_.read_notation(options));
    TRY(digits_.read_digits(vm, options, default_fraction_digits()));
    TRY(digits_.read_compact_display(options));
    TRY(read_grouping(options));
    sign_display_ = TRY(options.choice("signDisplay", {"auto", "never", "always", "exceptZero", "negative"}, "auto"));
    formatter_ = NumberFormatter::get(vm, locale_.full_tag(), skeleton());
    return {};
  }

  void describe(Description& options) const {
    options.add("locale", locale_.tag());
    options.add("numberingSystem", numbering_system_);
    options.add("style", style_);
    if (style_ == "currency") {
      options.add("currency", unit_);
      options.add("currencyDisplay", unit_display_);
      options.add("currencySign", currency_sign_);
    } else if (style_ == "unit") {
      options.add("unit", unit_);
      options.add("unitDisplay", unit_display_);
    }
    digits_.describe_digits(options);
    grouping_.empty() ? options.add_flag("useGrouping", false) : options.add("useGrouping", grouping_);
    digits_.describe_notation(options);
    options.add("signDisplay", sign_display_);
    digits_.describe_rounding(options);
  }

  Result<Value> format_value(Vm& vm, Value value, Output output) const {
    MathematicalValue number = TRY(MathematicalValue::from(vm, value));
    icu::number::FormattedNumber result = TRY(formatter_->format(vm, number));
    icu::UnicodeString text = result.toTempString(MustSucceed());
    if (output == Output::Text) return to_js_string(vm, text);
    auto label = [&](const icu::ConstrainedFieldPosition& field) { return part_type(field, number); };
    return create_parts(vm, text, spans_of(result, UFIELD_CATEGORY_NUMBER, label));
  }

  template <Output kOutput>
  Result<Value> format(Vm& vm, const Call& call) const {
    return format_value(vm, call[0], kOutput);
  }

  template <Output kOutput>
  Result<Value> format_range(Vm& vm, const Call& call) const {
    NumberRange range = TRY(NumberRange::from_arguments(vm, call));
    icu::number::FormattedNumberRange result = TRY(formatter_->format(vm, range));
    icu::UnicodeString text = result.toTempString(MustSucceed());
    if (kOutput == Output::Text) return to_js_string(vm, text);
    Annotation sources = sources_of(result, UFIELD_CATEGORY_NUMBER_RANGE_SPAN);
    auto label = [&](const icu::ConstrainedFieldPosition& field) {
      bool is_of_end = sources.spans.size() > 1 && field.getStart() >= sources.spans[1].start;
      return part_type(field, is_of_end ? range.end : range.start);
    };
    return create_parts(vm, text, spans_of(result, UFIELD_CATEGORY_NUMBER, label), sources);
  }

 private:
  // https://tc39.es/ecma402/#sec-setnumberformatunitoptions
  Result<void> read_unit_options(Vm& vm, const OptionBag& options) {
    style_ = TRY(options.choice("style", {"decimal", "percent", "currency", "unit"}, "decimal"));
    std::optional<std::string> currency = TRY(options.text("currency"));
    if (!currency && style_ == "currency") return vm.type_error("Currency code is required with currency style.");
    if (currency && !is_well_formed_currency(*currency)) return vm.range_error("Invalid currency code : {}", *currency);
    auto currency_display =
        TRY(options.choice("currencyDisplay", {"code", "symbol", "narrowSymbol", "name"}, "symbol"));
    std::string_view currency_sign = TRY(options.choice("currencySign", {"standard", "accounting"}, "standard"));
    std::optional<std::string> unit = TRY(options.text("unit"));
    if (!unit && style_ == "unit") return vm.type_error("Unit is required with unit style.");
    if (unit && !is_well_formed_unit(*unit))
      return vm.range_error("Invalid unit argument for Intl.NumberFormat() '{}'", *unit);
    std::string_view unit_display = TRY(options.choice("unitDisplay", {"short", "narrow", "long"}, "short"));
    if (style_ == "currency") {
      for (char letter : *currency) unit_ += static_cast<char>(letter & ~0x20);
      unit_display_ = currency_display;
      currency_sign_ = currency_sign;
    } else if (style_ == "unit") {
      unit_ = *unit;
      unit_display_ = unit_display;
    }
    return {};
  }

  DigitOptions::Digits default_fraction_digits() const {
    if (style_ != "currency" || digits_.notation() != "standard") return {0, style_ == "percent" ? 0 : 3};
    int digits = ucurr_getDefaultFractionDigits(std::u16string(unit_.begin(), unit_.end()).c_str(), MustSucceed());
    return {digits, digits};
  }

  // https://tc39.es/ecma402/#sec-getbooleanorstringnumberformatoption
  Result<void> read_grouping(const OptionBag& options) {
    Value value = TRY(options.get("useGrouping"));
    if (value == Value::boolean(true)) {
      grouping_ = "always";
    } else if (value.is_undefined() || to_boolean(value)) {
      grouping_ = TRY(options.to_choice("useGrouping", value, {"min2", "auto", "always", "true", "false"}, "true"));
      if (grouping_ == "true" || grouping_ == "false") grouping_ = digits_.notation() == "compact" ? "min2" : "auto";
    }
    return {};
  }

  std::string skeleton() const {
    std::string text = digits_.skeleton();
    if (style_ == "percent") text += " percent scale/100";
    if (!unit_.empty()) text.append(" ").append(style_).append("/").append(unit_);
    if (unit_display_ == "code") text += " unit-width-iso-code";
    if (unit_display_ == "name" || unit_display_ == "long") text += " unit-width-full-name";
    if (unit_display_.starts_with("narrow")) text += " unit-width-narrow";
    text.append(" group-").append(grouping_.empty() ? "off" : grouping_ == "always" ? "on-aligned" : grouping_);
    text += currency_sign_ == "accounting" && sign_display_ != "never" ? " sign-accounting" : " sign";
    if (sign_display_ != "auto" || currency_sign_ != "accounting") {
      text.append("-").append(sign_display_ == "exceptZero" ? "except-zero" : sign_display_);
    }
    return text;
  }

  std::string_view part_type(const icu::ConstrainedFieldPosition& field, const MathematicalValue& number) const {
    bool is_unit = field.getField() == UNUM_PERCENT_FIELD && style_ == "unit";
    return is_unit ? "unit" : number_part_type(field.getField(), number.nearest);
  }

  ResolvedLocale locale_;
  std::string numbering_system_;
  std::string unit_;  // Or the currency.
  std::string_view style_, unit_display_, currency_sign_, sign_display_;
  std::string_view grouping_;  // Empty for false.
  DigitOptions digits_;
  std::shared_ptr<const NumberFormatter> formatter_;
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<NumberFormat>, 0),
    method("formatToParts", on_service<NumberFormat, &NumberFormat::format<Output::Parts>>, 1),
    getter("format", get_bound<NumberFormat, &NumberFormat::format<Output::Text>, 1>),
    method("formatRange", on_service<NumberFormat, &NumberFormat::format_range<Output::Text>>, 2),
    method("formatRangeToParts", on_service<NumberFormat, &NumberFormat::format_range<Output::Parts>>, 2),
    to_string_tag("Intl.NumberFormat"),
};

}  // namespace

Result<Value> format_number(Vm& vm, Value numeric, Value locales, Value options) {
  NumberFormat format;
  TRY(format.initialize(vm, locales, options));
  return format.format_value(vm, numeric, Output::Text);
}

}  // namespace intl

constinit const ObjectSpec kNumberFormatSpec =
    intl::constructor_spec<intl::NumberFormat, intl::New::Optional>("NumberFormat");
constinit const ObjectSpec kNumberFormatPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
