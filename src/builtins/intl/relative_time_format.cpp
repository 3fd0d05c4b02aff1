// https://tc39.es/ecma402/#relativetimeformat-objects
#include <unicode/decimfmt.h>
#include <unicode/reldatefmt.h>

#include <cmath>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/numbers.h"
#include "builtins/intl/status.h"

namespace retrace {
namespace intl {

namespace {

struct Unit {
  std::string_view name;
  URelativeDateTimeUnit id;
};

constexpr Unit kUnits[]{{"second", UDAT_REL_UNIT_SECOND},   {"minute", UDAT_REL_UNIT_MINUTE},
                        {"hour", UDAT_REL_UNIT_HOUR},       {"day", UDAT_REL_UNIT_DAY},
                        {"week", UDAT_REL_UNIT_WEEK},       {"month", UDAT_REL_UNIT_MONTH},
                        {"quarter", UDAT_REL_UNIT_QUARTER}, {"year", UDAT_REL_UNIT_YEAR}};

// https://tc39.es/ecma402/#sec-singularrelativetimeunit
Result<const Unit*> find_unit(Vm& vm, const std::string& name) {
  for (const Unit& unit : kUnits) {
    if (std::string_view(name).substr(0, name.size() - (name.ends_with('s') ? 1 : 0)) == unit.name) return &unit;
  }
  return vm.range_error("Invalid unit argument for Intl.RelativeTimeFormat: '{}'", name);
}

class RelativeTimeFormat {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::RelativeTimeFormatPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::coerce(vm, option_value, "Intl.RelativeTimeFormat"));
    TRY(options.read_locale_matcher());
    locale_ = ResolvedLocale(vm, requested);
    numbering_system_ = locale_.resolve_numbering_system(vm, TRY(options.keyword_value("numberingSystem")));
    style_ = TRY(options.choice("style", {"long", "short", "narrow"}, "long"));
    numeric_ = TRY(options.choice("numeric", {"always", "auto"}, "always"));
    std::string key = "relative " + locale_.full_tag() + ' ' + std::string(style_);
    formatter_ = Cache::of(vm).get<icu::RelativeDateTimeFormatter>(std::move(key), [&] { return open(); });
    return {};
  }

  void describe(Description& options) const {
    options.add("locale", locale_.tag());
    options.add("style", style_);
    options.add("numeric", numeric_);
    options.add("numberingSystem", numbering_system_);
  }

  template <Output kOutput>
  Result<Value> format(Vm& vm, const Call& call) const {
    double amount = TRY(to_number(vm, call[0]));
    std::string unit_name = TRY(to_string(vm, call[1]))->view(vm).to_utf8();
    if (!std::isfinite(amount)) return vm.range_error("Intl.RelativeTimeFormat needs a finite number, not {}", amount);
    const Unit* unit = TRY(find_unit(vm, unit_name));
    // ICU would also say "tomorrow" for what is only close to one day.
    icu::FormattedRelativeDateTime result = numeric_ == "auto" && amount == std::trunc(amount)
                                                ? formatter_->formatToValue(amount, unit->id, MustSucceed())
                                                : formatter_->formatNumericToValue(amount, unit->id, MustSucceed());
    icu::UnicodeString text = result.toTempString(MustSucceed());
    if (kOutput == Output::Text) return to_js_string(vm, text);
    auto type = [&](const icu::ConstrainedFieldPosition& field) { return number_part_type(field.getField(), amount); };
    Annotation units{"unit", {}, spans_of(result, UFIELD_CATEGORY_RELATIVE_DATETIME, [&](const auto& field) {
                       return field.getField() == UDAT_REL_NUMERIC_FIELD ? unit->name : "";
                     })};
    return create_parts(vm, text, spans_of(result, UFIELD_CATEGORY_NUMBER, type), units);
  }

 private:
  std::unique_ptr<icu::RelativeDateTimeFormatter> open() const {
    icu::Locale locale = to_icu_locale(locale_.full_tag());
    // A numbering system of ten digits always gets a DecimalFormat.
    auto* numbers = static_cast<icu::DecimalFormat*>(icu::NumberFormat::createInstance(locale, MustSucceed()));
    numbers->setMinimumGroupingDigits(UNUM_MINIMUM_GROUPING_DIGITS_AUTO);
    numbers->setRoundingMode(icu::NumberFormat::kRoundHalfUp);
    auto style = style_ == "long" ? UDAT_STYLE_LONG : style_ == "short" ? UDAT_STYLE_SHORT : UDAT_STYLE_NARROW;
    return std::make_unique<icu::RelativeDateTimeFormatter>(locale, numbers, style, UDISPCTX_CAPITALIZATION_NONE,
                                                            MustSucceed());
  }

  ResolvedLocale locale_;
  std::string numbering_system_;
  std::string_view style_, numeric_;
  std::shared_ptr<const icu::RelativeDateTimeFormatter> formatter_;
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<RelativeTimeFormat>, 0),
    method("format", on_service<RelativeTimeFormat, &RelativeTimeFormat::format<Output::Text>>, 2),
    method("formatToParts", on_service<RelativeTimeFormat, &RelativeTimeFormat::format<Output::Parts>>, 2),
    to_string_tag("Intl.RelativeTimeFormat"),
};

}  // namespace

}  // namespace intl

constinit const ObjectSpec kRelativeTimeFormatSpec =
    intl::constructor_spec<intl::RelativeTimeFormat, intl::New::Required>("RelativeTimeFormat");
constinit const ObjectSpec kRelativeTimeFormatPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
