// https://tc39.es/ecma402/#sec-locale-and-parameter-negotiation
//
// Every service has the same available locales: those that ICU has data for, if only by inheritance.
#pragma once

#include <unicode/locid.h>

#include <optional>
#include <string>
#include <vector>

#include "runtime/vm.h"

namespace retrace::intl {

using LocaleList = std::vector<std::string>;

Result<LocaleList> canonicalize_locale_list(Vm& vm, Value locales);
// The longest prefix of the tag that is available. Else empty.
std::string find_available_locale(Vm& vm, std::string_view tag);

// ResolveLocale: the constructor picks the locale, and each of its keys is then resolved, in alphabetical order.
class ResolvedLocale {
 public:
  ResolvedLocale() = default;
  ResolvedLocale(Vm& vm, const LocaleList& requested);

  // The option if it is supported, else the tag's value if that is, else nothing.
  std::optional<std::string> resolve(std::string_view key, const std::optional<std::string>& option,
                                     auto is_supported) {
    std::optional<std::string> asked = requested_keyword(key);
    if (asked && !is_supported(*asked)) asked.reset();
    std::optional<std::string> value = option && is_supported(*option) ? option : asked;
    if (value) note_keyword(key, *value, value == asked);
    return value;
  }
  std::string resolve_numbering_system(Vm& vm, const std::optional<std::string>& option);

  const std::string& base() const { return base_; }
  std::string tag() const { return shown_.empty() ? base_ : base_ + "-u" + shown_; }   // As resolvedOptions has it.
  std::string full_tag() const { return all_.empty() ? base_ : base_ + "-u" + all_; }  // With what the options set.

 private:
  std::optional<std::string> requested_keyword(std::string_view key) const;
  void note_keyword(std::string_view key, const std::string& value, bool is_shown);

  std::string requested_, base_;
  std::string shown_, all_;  // Keywords, each after a hyphen.
};

icu::Locale to_icu_locale(const std::string& tag);

}  // namespace retrace::intl
