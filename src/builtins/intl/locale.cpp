#include "builtins/intl/locale.h"

#include <unicode/numsys.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <unordered_set>

#include "builtins/array_like.h"
#include "builtins/intl/cache.h"
#include "builtins/intl/intl.h"
#include "builtins/intl/language_tag.h"
#include "builtins/intl/status.h"
#include "runtime/conversions.h"

namespace retrace::intl {

namespace {

constexpr const char* kFallbackLocale = "en-US";

Result<std::string> canonicalize(Vm& vm, Value value) {
  if (!value.is_string() && !value.is_object()) return vm.type_error("Language ID should be string or object.");
  std::string tag = TRY(to_string(vm, value))->view(vm).to_utf8();
  auto canonical = Cache::of(vm).get<std::optional<std::string>>(
      "tag " + tag, [&] { return std::make_unique<std::optional<std::string>>(canonicalize_tag(tag)); });
  if (!*canonical) return vm.range_error("Invalid language tag: {}", tag);
  return **canonical;
}

// "zh-TW" counts, for ICU's zh_Hant_TW.
bool is_available(std::string_view tag) {
  constexpr size_t kScriptSize = std::string_view("_Hant").size();
  if (tag == "en" || tag == kFallbackLocale) return true;  // Without loading the list.
  std::string name(tag);
  std::ranges::replace(name, '-', '_');
  size_t language_size = language_of(tag).size();
  for (int32_t index = 0; index < uloc_countAvailable(); ++index) {
    std::string candidate = uloc_getAvailable(index);
    if (candidate == name) return true;
    bool has_script = candidate.find('_', language_size + 1) == language_size + kScriptSize;
    if (has_script && candidate.erase(language_size, kScriptSize) == name) return true;
  }
  return false;
}

// ICU reads LC_ALL, LC_MESSAGES and LANG. For "C" it has en-US-u-va-posix.
const std::string& default_locale(Vm& vm) {
  std::string& locale = Cache::of(vm).default_locale;
  if (!locale.empty()) return locale;
  UErrorCode status = U_ZERO_ERROR;
  auto tag = icu::Locale::getDefault().toLanguageTag<std::string>(status);
  if (U_SUCCESS(status)) locale = find_available_locale(vm, tag);
  if (locale.empty()) locale = kFallbackLocale;
  return locale;
}

// Null unless it is a system of ten digits, by its own name: ICU also knows "native" and the like.
std::unique_ptr<icu::NumberingSystem> open_numbering_system(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::NumberingSystem> system(icu::NumberingSystem::createInstanceByName(name.c_str(), status));
  return U_SUCCESS(status) && system->isAlgorithmic() == 0 ? std::move(system) : nullptr;
}

}  // namespace

// https://tc39.es/ecma402/#sec-canonicalizelocalelist
Result<LocaleList> canonicalize_locale_list(Vm& vm, Value locales) {
  if (locales.is_undefined()) return LocaleList();
  if (locales.is_string()) return LocaleList{TRY(canonicalize(vm, locales))};
  Object* object = TRY(to_object(vm, locales));
  LocaleList list;
  std::unordered_set<std::string> seen;
  for (uint64_t index = 0, length = TRY(get_length(vm, object)); index < length; ++index) {
    Value element = TRY(find_element(vm, object, index));
    if (element.is_empty()) continue;
    std::string tag = TRY(canonicalize(vm, element));
    if (seen.insert(tag).second) list.push_back(std::move(tag));
  }
  return list;
}

// https://tc39.es/ecma402/#sec-lookupmatchinglocalebyprefix
std::string find_available_locale(Vm& vm, std::string_view tag) {
  std::string_view prefix = without_extensions(tag);
  return *Cache::of(vm).get<std::string>("available " + std::string(prefix), [&] {
    while (!prefix.empty() && !is_available(prefix)) {
      size_t hyphen = prefix.rfind('-');
      prefix = prefix.substr(0, hyphen == std::string_view::npos ? 0 : hyphen);
    }
    return std::make_unique<std::string>(prefix);
  });
}

ResolvedLocale::ResolvedLocale(Vm& vm, const LocaleList& requested) {
  for (const std::string& tag : requested) {
    base_ = find_available_locale(vm, tag);
    if (base_.empty()) continue;
    requested_ = tag;
    return;
  }
  base_ = default_locale(vm);
}

std::optional<std::string> ResolvedLocale::requested_keyword(std::string_view key) const {
  return keyword_of(requested_, key);
}

void ResolvedLocale::note_keyword(std::string_view key, const std::string& value, bool is_shown) {
  std::string keyword = '-' + std::string(key) + (value == "true" ? "" : '-' + value);
  all_ += keyword;
  if (is_shown) shown_ += keyword;
}

std::string ResolvedLocale::resolve_numbering_system(Vm& vm, const std::optional<std::string>& option) {
  Cache& cache = Cache::of(vm);
  std::optional<std::string> chosen = resolve("nu", option, [&](const std::string& name) {
    return cache.get<icu::NumberingSystem>("digits " + name, [&] { return open_numbering_system(name); }) != nullptr;
  });
  if (chosen) return *chosen;
  auto open_default = [&] {
    return std::unique_ptr<icu::NumberingSystem>(
        icu::NumberingSystem::createInstance(to_icu_locale(base_), MustSucceed()));
  };
  return cache.get<icu::NumberingSystem>("digits-of " + base_, open_default)->getName();
}

icu::Locale to_icu_locale(const std::string& tag) { return icu::Locale::forLanguageTag(tag, MustSucceed()); }

Result<const char*> language_for_case(Vm& vm, Value locales) {
  LocaleList requested = TRY(canonicalize_locale_list(vm, locales));
  std::string_view language = language_of(requested.empty() ? default_locale(vm) : requested[0]);
  for (const char* special : {"az", "el", "hy", "lt", "tr"}) {
    if (language == special) return special;
  }
  return "";
}

}  // namespace retrace::intl
