#include "builtins/intl/zone_names.h"

#include <unicode/strenum.h>

#include <algorithm>
#include <cstdlib>

#include "builtins/intl/cache.h"
#include "builtins/intl/language_tag.h"
#include "builtins/intl/status.h"

namespace retrace::intl {

namespace {

bool is_offset(std::string_view identifier) { return identifier.starts_with('+') || identifier.starts_with('-'); }

// From ±HH, ±HHMM or ±HH:MM. Else empty.
std::string normalize_offset(std::string text) {
  if (text.size() == 3) text += "00";
  if (text.size() == 5) text.insert(3, 1, ':');
  if (text.size() != 6 || text[3] != ':') return {};
  std::string hours = text.substr(1, 2), minutes = text.substr(4);
  bool has_digits = (hours + minutes).find_first_not_of("0123456789") == std::string::npos;
  if (!has_digits || hours > "23" || minutes > "59") return {};
  return text == "-00:00" ? "+00:00" : text;
}

// ICU also has the abbreviations of Java 1.1, and names that IANA has withdrawn.
bool is_iana_name(std::string_view name) {
  constexpr std::string_view kShort[]{"CET", "EET", "EST", "GMT", "HST", "MET", "MST",
                                      "PRC", "ROC", "ROK", "UCT", "UTC", "WET"};
  if (name.size() == 3) return std::ranges::count(kShort, name) > 0;
  return !name.starts_with("SystemV/") && name != "US/Pacific-New" && name != "Canada/East-Saskatchewan";
}

std::string find_name(const std::string& lower_case) {
  std::unique_ptr<icu::StringEnumeration> names(icu::TimeZone::createEnumeration(MustSucceed()));
  while (const char* name = names->next(nullptr, MustSucceed())) {
    if (to_lower_case(name) == lower_case && is_iana_name(name)) return name;
  }
  return {};
}

std::string detect_system_zone() {
  icu::UnicodeString name, canonical;
  std::unique_ptr<icu::TimeZone>(icu::TimeZone::detectHostTimeZone())->getID(name);
  UErrorCode status = U_ZERO_ERROR;
  UBool is_known = 0;
  icu::TimeZone::getCanonicalID(name, canonical, is_known, status);
  if (is_known == 0 || canonical == u"Etc/UTC" || canonical == u"Etc/GMT") return "UTC";
  std::string text;
  return name.toUTF8String(text);
}

}  // namespace

Result<std::string> normalize_zone(Vm& vm, const std::string& identifier) {
  std::string normalized = *Cache::of(vm).get<std::string>("zone " + identifier, [&] {
    return std::make_unique<std::string>(is_offset(identifier) ? normalize_offset(identifier)
                                                               : find_name(to_lower_case(identifier)));
  });
  if (normalized.empty()) return vm.range_error("Invalid time zone specified: {}", identifier);
  return normalized;
}

std::string system_zone(Vm& vm) {
  const char* setting = std::getenv("TZ");
  return *Cache::of(vm).get<std::string>(setting != nullptr ? std::string("system-zone ") + setting : "system-zone",
                                         [] { return std::make_unique<std::string>(detect_system_zone()); });
}

std::unique_ptr<icu::TimeZone> open_zone(const std::string& normalized) {
  std::string name = is_offset(normalized) ? "GMT" + normalized : normalized;
  return std::unique_ptr<icu::TimeZone>(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
}

}  // namespace retrace::intl
