// A URL reaches JavaScript as an array: its text, and then its Url::Offsets.
#include "host/url.h"

#include <unicode/unistr.h>

#include "host/bindings/registry.h"
#include "host/inspect.h"

namespace retrace::host {

namespace {

std::string text_of(Vm& vm, Value string) { return string.as_string()->view(vm).to_utf8(); }

Result<Value> to_record(Vm& vm, const Url& url) {
  Url::Offsets offsets{};
  Array* record = Array::create(vm, 1 + sizeof(offsets) / sizeof(size_t));
  record->push(vm, TRY(text_to_value(vm, url.serialize(offsets))));
  for (size_t offset : std::bit_cast<std::array<size_t, sizeof(offsets) / sizeof(size_t)>>(offsets)) {
    record->push(vm, Value::integer(offset));
  }
  return record;
}

// (input, base): undefined if either is no URL.
Result<Value> parse(Vm& vm, const Call& call) {
  std::optional<Url> base = call[1].is_string() ? Url::parse(text_of(vm, call[1])) : std::nullopt;
  if (call[1].is_string() && !base) return Value::undefined();
  std::optional<Url> url = Url::parse(text_of(vm, call[0]), base ? &*base : nullptr);
  return url ? to_record(vm, *url) : Value::undefined();
}

// (href, Url::Part, input)
Result<Value> update(Vm& vm, const Call& call) {
  std::optional<Url> url = Url::parse(text_of(vm, call[0]));
  if (!url) return vm.type_error("Invalid URL");
  url->set(static_cast<Url::Part>(call[1].as_int32()), text_of(vm, call[2]));
  return to_record(vm, *url);
}

Result<Value> to_ascii(Vm& vm, const Call& call) {
  return text_to_value(vm, parse_host(text_of(vm, call[0]), false).value_or(""));
}

Result<Value> to_unicode(Vm& vm, const Call& call) {
  return text_to_value(vm, domain_to_unicode(text_of(vm, call[0])));
}

// Unlike decodeURIComponent it leaves a stray `%` alone, and gives U+FFFD for bytes that are not UTF-8.
Result<Value> decode(Vm& vm, const Call& call) {
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(percent_decode(text_of(vm, call[0])));
  return String::create(vm, std::span(text.getBuffer(), static_cast<size_t>(text.length())));
}

constexpr PropertySpec kProperties[]{
    method("parse", parse, 2),          method("update", update, 3),        method("toASCII", to_ascii, 1),
    method("toUnicode", to_unicode, 1), method("percentDecode", decode, 1),
};

}  // namespace

extern constexpr Binding kUrlBinding = kProperties;

}  // namespace retrace::host
