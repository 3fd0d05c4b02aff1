#include "builtins/string_unicode.h"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <string>

#include "builtins/intl/status.h"
#include "runtime/characters.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

bool is_ascii(StringView text) {
  return text.visit([](auto characters) { return retrace::is_ascii(characters); });
}

// `transform` is an ICU function of the usual kind, which tells the length that it needs if there is too little room.
template <typename Transform>
Result<String*> transform_utf16(Vm& vm, StringView text, Transform transform) {
  std::u16string source = text.to_utf16();
  std::u16string result;
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  auto length = static_cast<int32_t>(source.size());
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    result.resize(length);
    status = U_ZERO_ERROR;
    length = transform(result.data(), length, source.data(), static_cast<int32_t>(source.size()), &status);
    if (length > static_cast<int32_t>(String::kMaxLength)) status = U_INDEX_OUTOFBOUNDS_ERROR;
  }
  if (U_FAILURE(status)) return vm.range_error("Invalid string length");
  return String::create(vm, std::span<const char16_t>(result).first(length));
}

template <typename Char>
String* convert_ascii_case(Vm& vm, String* text, std::span<const Char> source, LetterCase target) {
  uint8_t first = target == LetterCase::Lower ? 'A' : 'a';
  auto changes = [first](Char unit) { return static_cast<uint8_t>(unit - first) < 26; };
  if (std::ranges::none_of(source, changes)) return text;
  if (source.size() == 1) return single_character_string(static_cast<Latin1>(source[0] ^ 0x20));
  Latin1* characters = nullptr;
  String* result = String::allocate(vm, text->length(), characters);
  for (Char unit : source) *characters++ = static_cast<Latin1>(unit ^ (changes(unit) ? 0x20 : 0));
  return result;
}

}  // namespace

Result<String*> convert_case(Vm& vm, String* text, LetterCase target, const char* language) {
  StringView view = text->view(vm);
  if (*language == 0 && is_ascii(view))
    return view.visit([&](auto source) { return convert_ascii_case(vm, text, source, target); });
  return transform_utf16(vm, view,
                         [=](UChar* result, int32_t room, const UChar* source, int32_t length, UErrorCode* status) {
                           return (target == LetterCase::Lower ? u_strToLower : u_strToUpper)(result, room, source,
                                                                                              length, language, status);
                         });
}

Result<String*> normalize(Vm& vm, String* text, NormalForm form) {
  StringView view = text->view(vm);
  if (is_ascii(view) || (form == NormalForm::Nfc && !view.is_wide())) return text;
  constexpr std::array kInstances{unorm2_getNFCInstance, unorm2_getNFDInstance, unorm2_getNFKCInstance,
                                  unorm2_getNFKDInstance};
  UErrorCode load_status = U_ZERO_ERROR;
  const UNormalizer2* normalizer = kInstances[static_cast<size_t>(form)](&load_status);
  intl::check(load_status);
  return transform_utf16(
      vm, view, [normalizer](UChar* result, int32_t room, const UChar* source, int32_t length, UErrorCode* status) {
        return unorm2_normalize(normalizer, source, length, result, room, status);
      });
}

}  // namespace retrace
