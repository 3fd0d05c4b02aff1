// https://tc39.es/ecma402/#collator-objects
#include <unicode/coll.h>
#include <unicode/ucol.h>

#include "builtins/intl/ascii_order.h"
#include "builtins/intl/cache.h"
#include "builtins/intl/intl.h"
#include "builtins/intl/language_tag.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/option_bag.h"
#include "builtins/intl/parts.h"
#include "builtins/intl/service.h"
#include "builtins/intl/status.h"

namespace retrace {
namespace intl {

namespace {

bool has_collation(Vm& vm, const std::string& locale, const std::string& collation) {
  if (collation == "standard" || collation == "search") return false;
  return *Cache::of(vm).get<bool>("collation " + locale + ' ' + collation, [&] {
    std::unique_ptr<icu::StringEnumeration> names(
        icu::Collator::getKeywordValuesForLocale("collation", to_icu_locale(locale), 0, MustSucceed()));
    const char* name = nullptr;
    while ((name = names->next(nullptr, MustSucceed())) != nullptr && uloc_toUnicodeLocaleType("co", name) != collation)
      continue;
    return std::make_unique<bool>(name != nullptr);
  });
}

bool is_tailored(const icu::Collator& collator) {
  int32_t length = 0;
  ucol_getRules(collator.toUCollator(), &length);
  return length > 0;
}

class Collator {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::CollatorPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::coerce(vm, option_value, "Intl.Collator"));
    usage_ = TRY(options.choice("usage", {"sort", "search"}, "sort"));
    TRY(options.read_locale_matcher());
    std::optional<std::string> collation = TRY(options.keyword_value("collation"));
    std::optional<std::string> numeric, case_first;
    if (std::optional<bool> flag = TRY(options.flag("numeric"))) numeric = *flag ? "true" : "false";
    if (auto choice = TRY(options.choice("caseFirst", {"upper", "lower", "false"})); !choice.empty())
      case_first = choice;

    locale_ = ResolvedLocale(vm, requested);
    collation_ = locale_.resolve("co", collation, [&](const std::string& name) {
      return usage_ == "sort" && has_collation(vm, locale_.base(), name);
    });
    case_first_ = locale_.resolve("kf", case_first, [](std::string_view value) {
      return value == "upper" || value == "lower" || value == "false";
    });
    auto is_boolean = [](std::string_view value) { return value == "true" || value == "false"; };
    ascii_order_.is_numeric = locale_.resolve("kn", numeric, is_boolean) == "true";
    sensitivity_ = TRY(options.choice("sensitivity", {"base", "accent", "case", "variant"}, "variant"));
    ascii_order_.ignores_case = sensitivity_ == "base" || sensitivity_ == "accent";
    ignores_punctuation_ = TRY(options.flag("ignorePunctuation"));

    // English is known to have no rules of its own, so that sorting it need not open ICU's collator at all.
    has_ascii_order_ = usage_ == "sort" && !collation_ && case_first_ != "upper" && ignores_punctuation_ != true &&
                       (language_of(locale_.base()) == "en" || !is_tailored(engine(vm)));
    return {};
  }

  void describe(Description& options) const {
    const icu::Collator& collator = engine(options.vm());
    UColAttributeValue first = collator.getAttribute(UCOL_CASE_FIRST, MustSucceed());
    options.add("locale", locale_.tag());
    options.add("usage", usage_);
    options.add("sensitivity", sensitivity_);
    options.add_flag("ignorePunctuation",
                     collator.getAttribute(UCOL_ALTERNATE_HANDLING, MustSucceed()) == UCOL_SHIFTED);
    options.add("collation", collation_.value_or("default"));
    options.add_flag("numeric", ascii_order_.is_numeric);
    options.add("caseFirst", first == UCOL_UPPER_FIRST ? "upper" : first == UCOL_LOWER_FIRST ? "lower" : "false");
  }

  Value order(Vm& vm, String* left, String* right) const {
    StringView first = left->view(vm), second = right->view(vm);
    if (has_ascii_order_) {
      if (std::optional<int> order = ascii_order_.compare(first, second)) return Value::int32(*order);
    }
    return Value::int32(engine(vm).compare(to_icu_string(first), to_icu_string(second), MustSucceed()));
  }

  Result<Value> compare(Vm& vm, const Call& call) const {
    String* left = TRY(to_string(vm, call[0]));
    return order(vm, left, TRY(to_string(vm, call[1])));
  }

 private:
  const icu::Collator& engine(Vm& vm) const {
    if (engine_ == nullptr) {
      const char* punctuation = !ignores_punctuation_ ? " " : *ignores_punctuation_ ? " shifted " : " counted ";
      std::string key = "collator " + locale_.full_tag() + punctuation + std::string(usage_).append(sensitivity_);
      engine_ = Cache::of(vm).get<icu::Collator>(std::move(key), [&] { return open(); });
    }
    return *engine_;
  }

  std::unique_ptr<icu::Collator> open() const {
    icu::Locale locale = to_icu_locale(locale_.full_tag());
    if (usage_ == "search") locale.setUnicodeKeywordValue("co", "search", MustSucceed());
    std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(locale, MustSucceed()));
    auto set = [&](UColAttribute name, UColAttributeValue value) {
      collator->setAttribute(name, value, MustSucceed());
    };
    set(UCOL_NORMALIZATION_MODE, UCOL_ON);
    set(UCOL_STRENGTH, sensitivity_ == "variant"  ? UCOL_TERTIARY
                       : sensitivity_ == "accent" ? UCOL_SECONDARY
                                                  : UCOL_PRIMARY);
    if (sensitivity_ == "case") set(UCOL_CASE_LEVEL, UCOL_ON);
    if (ignores_punctuation_) set(UCOL_ALTERNATE_HANDLING, *ignores_punctuation_ ? UCOL_SHIFTED : UCOL_NON_IGNORABLE);
    return collator;
  }

  ResolvedLocale locale_;
  std::string_view usage_, sensitivity_;
  // The locale decides those that are absent.
  std::optional<std::string> collation_, case_first_;
  std::optional<bool> ignores_punctuation_;
  AsciiOrder ascii_order_;
  bool has_ascii_order_ = false;
  mutable std::shared_ptr<const icu::Collator> engine_;  // Opened when first needed.
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<Collator>, 0),
    getter("compare", get_bound<Collator, &Collator::compare, 2>),
    to_string_tag("Intl.Collator"),
};

}  // namespace

Result<Value> compare_strings(Vm& vm, String* left, String* right, Value locales, Value options) {
  if (!options.is_undefined() || locales.is_object()) {
    Collator collator;
    TRY(collator.initialize(vm, locales, options));
    return collator.order(vm, left, right);
  }
  // Making this collator runs no user code, so the last one is as good.
  Cache& cache = Cache::of(vm);
  if (cache.last_collator_locales.get() != locales) {
    auto* held = vm.make_managed<Held<Collator>>();
    TRY(held->service.initialize(vm, locales, options));
    cache.last_collator.set(vm, &cache, held);
    cache.last_collator_locales.set(vm, &cache, locales);
  }
  return static_cast<Held<Collator>*>(cache.last_collator.get())->service.order(vm, left, right);
}

}  // namespace intl

constinit const ObjectSpec kCollatorSpec = intl::constructor_spec<intl::Collator, intl::New::Optional>("Collator");
constinit const ObjectSpec kCollatorPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
