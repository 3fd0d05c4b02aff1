// https://tc39.es/ecma402/#pluralrules-objects
#include <unicode/plurrule.h>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/numbers.h"
#include "builtins/intl/status.h"

namespace retrace {
namespace intl {

namespace {

class PluralRules {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::PluralRulesPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::coerce(vm, option_value, "Intl.PluralRules"));
    TRY(options.read_locale_matcher());
    locale_ = ResolvedLocale(vm, requested).base();
    type_ = TRY(options.choice("type", {"cardinal", "ordinal"}, "cardinal"));
    TRY(digits_.read_notation(options));
    TRY(digits_.read_compact_display(options));
    TRY(digits_.read_digits(vm, options, {0, 3}));
    formatter_ = NumberFormatter::get(vm, locale_, digits_.skeleton());
    rules_ = Cache::of(vm).get<icu::PluralRules>("plurals " + locale_ + ' ' + std::string(type_), [&] {
      UPluralType type = type_ == "ordinal" ? UPLURAL_TYPE_ORDINAL : UPLURAL_TYPE_CARDINAL;
      return std::unique_ptr<icu::PluralRules>(
          icu::PluralRules::forLocale(to_icu_locale(locale_), type, MustSucceed()));
    });
    return {};
  }

  void describe(Description& options) const {
    Vm& vm = options.vm();
    Array* categories = Array::create(vm);
    for (const char* category : {"zero", "one", "two", "few", "many", "other"}) {
      if (rules_->isKeyword(icu::UnicodeString::fromUTF8(category)) != 0) categories->push(vm, vm.intern(category));
    }
    options.add("locale", locale_);
    options.add("type", type_);
    digits_.describe_notation(options);
    digits_.describe_digits(options);
    options.add("pluralCategories", categories);
    digits_.describe_rounding(options);
  }

  Result<Value> select(Vm& vm, const Call& call) const {
    return category_of(vm, TRY(MathematicalValue::from(vm, call[0])));
  }

  Result<Value> select_range(Vm& vm, const Call& call) const {
    NumberRange range = TRY(NumberRange::from_arguments(vm, call));
    icu::number::FormattedNumberRange formatted = TRY(formatter_->format(vm, range));
    // ICU has rules for ranges of cardinal numbers only.
    if (type_ == "ordinal" || formatted.getIdentityResult(MustSucceed()) != UNUM_IDENTITY_RESULT_NOT_EQUAL) {
      return category_of(vm, range.end);
    }
    return to_js_string(vm, rules_->select(formatted, MustSucceed()));
  }

 private:
  Result<Value> category_of(Vm& vm, const MathematicalValue& number) const {
    icu::number::FormattedNumber formatted = TRY(formatter_->format(vm, number));
    return to_js_string(vm, rules_->select(formatted, MustSucceed()));
  }

  std::string locale_;
  std::string_view type_;
  DigitOptions digits_;
  std::shared_ptr<const NumberFormatter> formatter_;
  std::shared_ptr<const icu::PluralRules> rules_;
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<PluralRules>, 0),
    method("select", on_service<PluralRules, &PluralRules::select>, 1),
    method("selectRange", on_service<PluralRules, &PluralRules::select_range>, 2),
    to_string_tag("Intl.PluralRules"),
};

}  // namespace

}  // namespace intl

constinit const ObjectSpec kPluralRulesSpec =
    intl::constructor_spec<intl::PluralRules, intl::New::Required>("PluralRules");
constinit const ObjectSpec kPluralRulesPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
