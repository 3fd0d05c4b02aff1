// TextDecoder's legacy encodings, by ICU's converters.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <string>

#include "host/bindings/handles.h"
#include "host/encoding.h"

namespace retrace::host {

namespace {

struct Converter : Managed {
  explicit Converter(UConverter* opened) : icu(opened) {}

  icu::LocalUConverterPointer icu;
};

// (name, isFatal) gives undefined if ICU has no such converter.
Result<Value> open_converter(Vm& vm, const Call& call) {
  UErrorCode status = U_ZERO_ERROR;
  UConverter* converter = ucnv_open(call[0].as_string()->view(vm).to_utf8().c_str(), &status);
  if (converter == nullptr) return Value::undefined();
  auto replace = [](const void*, UConverterToUnicodeArgs* state, const char*, int32_t, UConverterCallbackReason reason,
                    UErrorCode* error) {
    if (reason > UCNV_IRREGULAR) return;
    *error = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(state, u"\ufffd", 1, 0, error);
  };
  ucnv_setToUCallBack(converter, call[1].as_boolean() ? UCNV_TO_U_CALLBACK_STOP : +replace, nullptr, nullptr, nullptr,
                      &status);
  return Wrapper::create(vm, vm.make_managed<Converter>(converter));
}

// (converter, bytes, isLast) gives undefined if a fatal converter meets bad bytes.
Result<Value> convert(Vm& vm, const Call& call) {
  UConverter* converter = unwrap<Converter>(call[0]).icu.getAlias();
  std::span<const uint8_t> bytes = bytes_of(call[1]);
  TRY(require_string_length(vm, bytes.size()));
  constexpr size_t kMostHeldBack = 16;
  std::u16string units(2 * (bytes.size() + kMostHeldBack), u'\0');
  char16_t* end = units.data();
  const char* next = bytes.empty() ? "" : reinterpret_cast<const char*>(bytes.data());
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter, &end, end + units.size(), &next, next + bytes.size(), nullptr,
                 static_cast<UBool>(call[2].as_boolean()), &status);
  if (U_FAILURE(status) != 0) {
    ucnv_reset(converter);
    return Value::undefined();
  }
  TRY(require_string_length(vm, end - units.data()));
  return String::create(vm, std::span<const char16_t>(units.data(), end));
}

constexpr PropertySpec kFunctions[]{method("convert", convert, 3), method("open", open_converter, 2)};

}  // namespace

extern constexpr Binding kCharsetsBinding = kFunctions;

}  // namespace retrace::host
