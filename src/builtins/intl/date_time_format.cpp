// https://tc39.es/ecma402/#datetimeformat-objects
#include <unicode/calendar.h>

#include <algorithm>
#include <cmath>

#include "builtins/calendar.h"
#include "builtins/date.h"
#include "builtins/intl/cache.h"
#include "builtins/intl/date_formatter.h"
#include "builtins/intl/intl.h"
#include "builtins/intl/locale.h"
#include "builtins/intl/option_bag.h"
#include "builtins/intl/service.h"
#include "builtins/intl/status.h"
#include "builtins/intl/zone_names.h"

namespace retrace {
namespace intl {

namespace {

// https://tc39.es/ecma402/#table-datetimeformat-components
struct Component {
  struct Form {
    std::string_view name, symbol;
  };

  const char* name;
  std::optional<DateParts> part;  // Asking for this component leaves out the defaults of that part.
  std::string_view letters;       // All that ICU may answer with.
  std::span<const Form> forms;    // None for the digits of the fraction.
};

using Form = Component::Form;
constexpr Form kWeekdays[]{{"short", "E"}, {"long", "EEEE"}, {"narrow", "EEEEE"}};
constexpr Form kEras[]{{"short", "G"}, {"long", "GGGG"}, {"narrow", "GGGGG"}};
constexpr Form kYears[]{{"numeric", "y"}, {"2-digit", "yy"}};
constexpr Form kMonths[]{{"numeric", "M"}, {"2-digit", "MM"}, {"short", "MMM"}, {"long", "MMMM"}, {"narrow", "MMMMM"}};
constexpr Form kDays[]{{"numeric", "d"}, {"2-digit", "dd"}};
constexpr Form kDayPeriods[]{{"short", "B"}, {"long", "BBBB"}, {"narrow", "BBBBB"}};
constexpr Form kHours[]{{"numeric", "j"}, {"2-digit", "jj"}};
constexpr Form kMinutes[]{{"numeric", "m"}, {"2-digit", "mm"}};
constexpr Form kSeconds[]{{"numeric", "s"}, {"2-digit", "ss"}};
constexpr Form kZones[]{{"short", "z"},         {"long", "zzzz"},      {"shortOffset", "O"},
                        {"longOffset", "OOOO"}, {"shortGeneric", "v"}, {"longGeneric", "vvvv"}};

constexpr Component kComponents[]{
    {"weekday", DateParts::Date, "Eec", kWeekdays},
    {"era", {}, "G", kEras},
    {"year", DateParts::Date, "yYurU", kYears},
    {"month", DateParts::Date, "ML", kMonths},
    {"day", DateParts::Date, "d", kDays},
    {"dayPeriod", DateParts::Time, "Bb", kDayPeriods},
    {"hour", DateParts::Time, "hHkK", kHours},
    {"minute", DateParts::Time, "m", kMinutes},
    {"second", DateParts::Time, "s", kSeconds},
    {"fractionalSecondDigits", DateParts::Time, "S", {}},
    {"timeZoneName", {}, "zOv", kZones},
};

// The component's part of the skeleton, or nothing.
Result<std::string_view> read_component(const OptionBag& options, const Component& component) {
  if (component.forms.empty()) return std::string_view("SSS", TRY(options.number(component.name, 1, 3)).value_or(0));
  std::optional<std::string> given = TRY(options.text(component.name));
  if (!given) return std::string_view();
  auto form = std::ranges::find(component.forms, *given, &Form::name);
  if (form == component.forms.end()) return options.out_of_range(component.name, *given);
  return form->symbol;
}

// How a pattern shows the component, if it does.
void describe_component(Description& options, const Component& component, std::string_view fields) {
  size_t start = fields.find_first_of(component.letters);
  if (start == std::string_view::npos) return;
  char letter = fields[start];
  size_t width = std::min(fields.find_first_not_of(letter, start), fields.size()) - start;
  if (component.forms.empty()) return options.add_number(component.name, static_cast<int>(width));
  const Form* widest = component.forms.data();
  for (const Form& form : component.forms) {
    if (form.symbol.size() <= width && (component.forms.data() != kZones || form.symbol[0] == letter)) widest = &form;
  }
  options.add(component.name, widest->name);
}

// Its canonical name. Empty if ICU has no such calendar.
std::string find_calendar(Vm& vm, const std::string& name) {
  return *Cache::of(vm).get<std::string>("calendar " + name, [&] {
    const char* canonical = name == "islamicc" ? "islamic-civil" : uloc_toUnicodeLocaleType("ca", name.c_str());
    std::unique_ptr<icu::StringEnumeration> types(
        icu::Calendar::getKeywordValuesForLocale("calendar", icu::Locale::getRoot(), 0, MustSucceed()));
    while (const char* type = types->next(nullptr, MustSucceed())) {
      if (canonical != nullptr && std::string_view(canonical) == uloc_toUnicodeLocaleType("ca", type))
        return std::make_unique<std::string>(canonical);
    }
    return std::make_unique<std::string>();
  });
}

Result<double> to_time_value(Vm& vm, double number) {
  double time = clip_time(number);
  if (std::isnan(time)) return vm.range_error("Invalid time value");
  return time;
}

class DateTimeFormat {
 public:
  static constexpr Intrinsic kPrototype = Intrinsic::DateTimeFormatPrototype;

  // https://tc39.es/ecma402/#sec-createdatetimeformat
  Result<void> initialize(Vm& vm, Value locales, Value option_value, DateParts required = DateParts::Both,
                          DateParts defaults = DateParts::Date) {
    LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
    OptionBag options = TRY(OptionBag::coerce(vm, option_value, "Intl.DateTimeFormat"));
    TRY(resolve_locale(vm, requested, options));
    std::optional<std::string> zone = TRY(options.text("timeZone"));
    is_system_zone_ = !zone;
    request_.zone = zone ? TRY(normalize_zone(vm, *zone)) : system_zone(vm);

    bool needs_defaults = true;
    for (const Component& component : kComponents) {
      std::string_view symbol = TRY(read_component(options, component));
      request_.skeleton += symbol;
      if (!symbol.empty() && component.part && (required == DateParts::Both || required == component.part))
        needs_defaults = false;
    }
    TRY(options.choice("formatMatcher", {"basic", "best fit"}));
    request_.date_style = TRY(options.choice("dateStyle", {"full", "long", "medium", "short"}));
    request_.time_style = TRY(options.choice("timeStyle", {"full", "long", "medium", "short"}));
    if (!request_.date_style.empty() || !request_.time_style.empty()) {
      if (!request_.skeleton.empty())
        return vm.type_error("dateStyle and timeStyle cannot be used with single components");
      if (required == DateParts::Date && !request_.time_style.empty())
        return vm.type_error("Invalid option : timeStyle");
      if (required == DateParts::Time && !request_.date_style.empty())
        return vm.type_error("Invalid option : dateStyle");
    } else if (needs_defaults) {
      if (defaults != DateParts::Time) request_.skeleton += "yMd";
      if (defaults != DateParts::Date) request_.skeleton += "jms";
    }
    formatter_ = DateFormatter::get(vm, request_);
    return {};
  }

  void describe(Description& options) const {
    options.add("locale", locale_.tag());
    options.add("calendar", calendar_ ? *calendar_ : formatter_->calendar());
    options.add("numberingSystem", numbering_system_);
    options.add("timeZone", request_.zone);
    if (std::string_view cycle = formatter_->hour_cycle(); !cycle.empty()) {
      options.add("hourCycle", cycle);
      options.add_flag("hour12", cycle.starts_with("h1"));
    }
    if (!request_.skeleton.empty()) {
      for (const Component& component : kComponents) describe_component(options, component, formatter_->fields());
    }
    options.add("dateStyle", request_.date_style);
    options.add("timeStyle", request_.time_style);
  }

  Result<Value> format_time(Vm& vm, double time, Output output) const {
    return formatter_->format(vm, TRY(to_time_value(vm, time)), is_system_zone_, output);
  }

  template <Output kOutput>
  Result<Value> format(Vm& vm, const Call& call) const {
    return format_time(vm, call[0].is_undefined() ? current_time() : TRY(to_number(vm, call[0])), kOutput);
  }

  template <Output kOutput>
  Result<Value> format_range(Vm& vm, const Call& call) const {
    if (call[0].is_undefined() || call[1].is_undefined()) return vm.type_error("A range needs a start and an end");
    double start = TRY(to_number(vm, call[0]));
    double end = TRY(to_number(vm, call[1]));
    start = TRY(to_time_value(vm, start));
    return formatter_->format_range(vm, start, TRY(to_time_value(vm, end)), is_system_zone_, kOutput);
  }

 private:
  Result<void> resolve_locale(Vm& vm, const LocaleList& requested, const OptionBag& options) {
    TRY(options.read_locale_matcher());
    std::optional<std::string> calendar = TRY(options.keyword_value("calendar"));
    std::optional<std::string> numbering_system = TRY(options.keyword_value("numberingSystem"));
    request_.is_twelve_hour = TRY(options.flag("hour12"));
    std::string cycle(TRY(options.choice("hourCycle", {"h11", "h12", "h23", "h24"})));

    locale_ = ResolvedLocale(vm, requested);
    if (calendar) calendar = find_calendar(vm, *calendar);
    calendar_ =
        locale_.resolve("ca", calendar, [&](const std::string& name) { return !find_calendar(vm, name).empty(); });
    if (!request_.is_twelve_hour) {
      locale_.resolve("hc", cycle, [](std::string_view name) {
        return name == "h11" || name == "h12" || name == "h23" || name == "h24";
      });
    }
    numbering_system_ = locale_.resolve_numbering_system(vm, numbering_system);
    request_.locale = locale_.full_tag();
    return {};
  }

  ResolvedLocale locale_;
  std::optional<std::string> calendar_;  // Unless it is the locale's own.
  std::string numbering_system_;
  DateFormatter::Request request_;
  bool is_system_zone_ = false;
  std::shared_ptr<DateFormatter> formatter_;
};

constexpr PropertySpec kMethods[]{
    method("resolvedOptions", resolved_options<DateTimeFormat>, 0),
    method("formatToParts", on_service<DateTimeFormat, &DateTimeFormat::format<Output::Parts>>, 1),
    getter("format", get_bound<DateTimeFormat, &DateTimeFormat::format<Output::Text>, 1>),
    method("formatRange", on_service<DateTimeFormat, &DateTimeFormat::format_range<Output::Text>>, 2),
    method("formatRangeToParts", on_service<DateTimeFormat, &DateTimeFormat::format_range<Output::Parts>>, 2),
    to_string_tag("Intl.DateTimeFormat"),
};

}  // namespace

Result<Value> format_date(Vm& vm, double time, DateParts parts, Value locales, Value options) {
  DateTimeFormat format;
  TRY(format.initialize(vm, locales, options, parts, parts));
  return format.format_time(vm, time, Output::Text);
}

}  // namespace intl

constinit const ObjectSpec kDateTimeFormatSpec =
    intl::constructor_spec<intl::DateTimeFormat, intl::New::Optional>("DateTimeFormat");
constinit const ObjectSpec kDateTimeFormatPrototypeSpec{.properties = intl::kMethods};

}  // namespace retrace
