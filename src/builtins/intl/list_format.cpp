// https://tc39.es/ecma402/#listformat-objects
#include <unicode/listformatter.h>

#include "builtins/intl/cache.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/option_bag.h"
#include "builtins/intl/parts.h"
#include "builtins/intl/service.h"
#include "builtins/intl/status.h"
#include "runtime/iteration.h"

namespace retrace {
namespace intl {

namespace {

// https://tc39.es/ecma402/#sec-createstringlistfromiterable
Result<std::vector<icu::UnicodeString>> strings_of(Vm& vm, Value iterable) {
  std::vector<icu::UnicodeString> strings;
  if (iterable.is_undefined()) return strings;
  size_t length = 0;
  TRY(iterate(vm, iterable, [&](Value item) -> Result<void> {
    if (!item.is_string()) return vm.type_error("Iterable yielded {} which is not a string", item);
    length += item.as_string()->length() + 1;
    if (length > String::kMaxLength) return vm.range_error("Invalid string length");
    strings.push_back(to_icu_string(item.as_string()->view(vm)));
    return {};
  }));
  return strings;
}

class ListFormat {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::ListFormatPrototype;

  Result<void> initialize(Vm& vm, Value locales, Value option_value) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::require(vm, option_value, "Intl.ListFormat"));
    TRY(options.read_locale_matcher());
    locale_ = ResolvedLocale(vm, requested).base();
    type_ = TRY(options.choice("type", {"conjunction", "disjunction", "unit"}, "conjunction"));
    style_ = TRY(options.choice("style", {"long", "short", "narrow"}, "long"));
    formatter_ =
        Cache::of(vm).get<icu::ListFormatter>("list " + locale_ + ' ' + std::string(type_).append(style_), [&] {
          auto type = type_ == "unit"          ? ULISTFMT_TYPE_UNITS
                      : type_ == "disjunction" ? ULISTFMT_TYPE_OR
                                               : ULISTFMT_TYPE_AND;
          auto width = style_ == "long"    ? ULISTFMT_WIDTH_WIDE
                       : style_ == "short" ? ULISTFMT_WIDTH_SHORT
                                           : ULISTFMT_WIDTH_NARROW;
          return std::unique_ptr<icu::ListFormatter>(
              icu::ListFormatter::createInstance(to_icu_locale(locale_), type, width, MustSucceed()));
        });
    return {};
  }

  void describe(Description& options) const {
    options.add("locale", locale_);
    options.add("type", type_);
    options.add("style", style_);
  }

  template <Output kOutput>
  Result<Value> format(Vm& vm, const Call& call) const {
    std::vector<icu::UnicodeString> items = TRY(strings_of(vm, call[0]));
    UErrorCode status = U_ZERO_ERROR;
    icu::FormattedList list =
        formatter_->formatStringsToValue(items.data(), static_cast<int32_t>(items.size()), status);
    icu::UnicodeString text = list.toTempString(status);
    if (U_FAILURE(status)) return vm.range_error("Invalid string length");
    if (kOutput == Output::Text) return to_js_string(vm, text);
    return create_parts(vm, text, spans_of(list, UFIELD_CATEGORY_LIST_SPAN, [](const auto&) { return "element"; }));
  }

 private:
  std::string locale_;
  std::string_view type_, style_;
  std::shared_ptr<const icu::ListFormatter> formatter_;
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<ListFormat>, 0),
    method("format", on_service<ListFormat, &ListFormat::format<Output::Text>>, 1),
    method("formatToParts", on_service<ListFormat, &ListFormat::format<Output::Parts>>, 1),
    to_string_tag("Intl.ListFormat"),
};

}  // namespace

}  // namespace intl

constinit const ObjectSpec kListFormatSpec =
    intl::constructor_spec<intl::ListFormat, intl::New::Required>("ListFormat");
constinit const ObjectSpec kListFormatPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
