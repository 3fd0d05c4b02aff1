#include "host/encoding.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/base64_blocks.h"
#include "base/lanes.h"
#include "builtins/data_view.h"
#include "runtime/characters.h"
#include "runtime/utf8.h"

namespace retrace::host {

namespace {

// As in Node, a character of base64 or hex counts by its low byte.
constexpr uint32_t kNotADigit = 1U << 31;

// What a digit of either alphabet adds to a group of four, at each place.
constexpr auto kBase64Values = [] {
  std::array<std::array<uint32_t, 256>, 4> places{};
  for (size_t place = 0; place < places.size(); ++place) {
    places[place].fill(kNotADigit);
    for (std::string_view digits : kAlphabets) {
      for (uint32_t value = 0; value < 64; ++value) places[place][digits[value]] = value << (18 - 6 * place);
    }
  }
  return places;
}();

// Stops at the first `=`, and skips whatever else is no digit.
template <typename Char>
size_t read_base64(std::span<const Char> text, std::span<uint8_t> output) {
  auto value_at = [&](size_t index, size_t place) { return kBase64Values[place][static_cast<uint8_t>(text[index])]; };
  size_t read = 0, written = 0;
  for (;;) {
    if constexpr (sizeof(Char) == 1) {
      size_t blocks = read_base64_blocks(text.subspan(read), output.subspan(written));
      read += blocks * kBase64BlockDigits, written += blocks * kBase64BlockBytes;
    }
    for (; read + 4 <= text.size() && written + 3 <= output.size(); read += 4, written += 3) {
      uint32_t group = value_at(read, 0) | value_at(read + 1, 1) | value_at(read + 2, 2) | value_at(read + 3, 3);
      if ((group & kNotADigit) != 0) break;
      uint16_t first_two = __builtin_bswap16(static_cast<uint16_t>(group >> 8));
      std::memcpy(&output[written], &first_two, 2);
      output[written + 2] = static_cast<uint8_t>(group);
    }
    uint32_t group = 0;
    size_t count = 0;
    for (; count < 4 && read < text.size() && static_cast<uint8_t>(text[read]) != '='; ++read) {
      if (uint32_t value = value_at(read, count); value != kNotADigit) group |= value, ++count;
    }
    for (size_t place = 1; place < count && written < output.size(); ++place) {
      output[written++] = static_cast<uint8_t>(group >> (24 - 8 * place));
    }
    if (count < 4 || written == output.size()) return written;
  }
}

// Sets bits of `faults` where there is no digit.
ByteLanes hex_values(ByteLanes digits, ByteLanes& faults) {
  ByteLanes decimal = digits - '0', letter = (digits | 0x20) - 'a';
  auto is_decimal = reinterpret_cast<ByteLanes>(decimal <= 9), is_letter = reinterpret_cast<ByteLanes>(letter <= 5);
  faults |= ~(is_decimal | is_letter);
  return (is_decimal & decimal) | (is_letter & (letter + 10));
}

// Stops at the first pair that is not two digits.
template <typename Char>
size_t read_hex(std::span<const Char> text, std::span<uint8_t> output) {
  constexpr size_t kBlock = sizeof(ByteLanes);
  size_t count = std::min(text.size() / 2, output.size()), written = 0;
  for (; sizeof(Char) == 1 && written + kBlock <= count; written += kBlock) {
    auto first = load_lanes<ByteLanes>(&text[2 * written]), second = load_lanes<ByteLanes>(&text[2 * written + kBlock]);
    ByteLanes faults{};
    ByteLanes high = hex_values(even_bytes(first, second), faults), low = hex_values(odd_bytes(first, second), faults);
    if (has_any_bit(faults)) break;
    store_lanes(&output[written], high << 4 | low);
  }
  for (; written < count; ++written) {
    int high = digit_value(text[2 * written] & 0xff), low = digit_value(text[2 * written + 1] & 0xff);
    if (high >= 16 || low >= 16) break;
    output[written] = static_cast<uint8_t>(high << 4 | low);
  }
  return written;
}

template <typename Char, typename Fill>
Result<String*> fill_string(Vm& vm, size_t length, Fill fill) {
  TRY(require_string_length(vm, length));
  if (length == 0) return String::empty_string();
  Char* characters = nullptr;
  String* text = String::allocate(vm, static_cast<uint32_t>(length), characters);
  fill(characters);
  return text;
}

size_t clamp_index(Value index, size_t limit, size_t fallback) {
  if (!index.is_number()) return fallback;
  double number = index.as_number();
  return number > 0 ? static_cast<size_t>(std::min(number, static_cast<double>(limit))) : 0;
}

}  // namespace

std::span<uint8_t> bytes_of(Value value) {
  if (const auto* array = value.as_if<TypedArray>()) return array->bytes();
  if (const auto* buffer = value.as_if<ArrayBuffer>()) return {buffer->data, buffer->byte_length};
  const auto* view = value.as_if<DataView>();
  if (view == nullptr || view->byte_offset > view->buffer->byte_length) return {};
  return {view->buffer->data + view->byte_offset,
          std::min(view->declared_length, view->buffer->byte_length - view->byte_offset)};
}

std::span<uint8_t> bytes_of(Value value, Value start, Value end) {
  std::span<uint8_t> bytes = bytes_of(value);
  size_t last = clamp_index(end, bytes.size(), bytes.size());
  return bytes.first(last).subspan(clamp_index(start, last, 0));
}

Result<void> require_string_length(Vm& vm, size_t length) {
  if (length <= String::kMaxLength) [[likely]]
    return {};
  static_assert(String::kMaxLength == 0x3fffffe7);
  Thrown thrown = vm.raise(Intrinsic::ErrorPrototype, "Cannot create a string longer than 0x3fffffe7 characters", {});
  vm.exception.as_object()->put_own(vm, vm.key("code"), vm.intern("ERR_STRING_TOO_LONG"));
  return thrown;
}

Result<String*> decode(Vm& vm, std::span<const uint8_t> bytes, Encoding encoding) {
  switch (encoding) {
    case Encoding::Utf8:
      TRY(require_string_length(vm, bytes.size()));
      return decode_utf8(vm, bytes);
    case Encoding::Utf16:
      return fill_string<char16_t>(vm, bytes.size() / 2,
                                   [&](char16_t* out) { std::memcpy(out, bytes.data(), bytes.size() / 2 * 2); });
    case Encoding::Latin1:
      TRY(require_string_length(vm, bytes.size()));
      return String::create(vm, bytes);
    case Encoding::Ascii:
      return fill_string<Latin1>(vm, bytes.size(), [&](Latin1* out) {
        std::ranges::transform(bytes, out, [](uint8_t byte) { return byte & 0x7f; });
      });
    case Encoding::Base64:
    case Encoding::Base64Url: {
      bool pads = encoding == Encoding::Base64;
      return fill_string<Latin1>(vm, base64_length(bytes.size(), pads), [&](Latin1* out) {
        write_base64(bytes, pads ? Alphabet::Base64 : Alphabet::Base64Url, pads, out);
      });
    }
    case Encoding::Hex:
      return fill_string<Latin1>(vm, bytes.size() * 2, [&](Latin1* out) { write_hex(bytes, out); });
  }
  UNREACHABLE();
}

size_t encoded_size(StringView text, Encoding encoding) {
  size_t length = text.length();
  switch (encoding) {
    case Encoding::Utf8:
      return utf8_size(text);
    case Encoding::Utf16:
      return length * 2;
    case Encoding::Latin1:
    case Encoding::Ascii:
      return length;
    case Encoding::Base64:
    case Encoding::Base64Url:
      if (length > 0 && text[length - 1] == '=') --length;
      if (length > 1 && text[length - 1] == '=') --length;
      return length * 3 / 4;
    case Encoding::Hex:
      return length / 2;
  }
  UNREACHABLE();
}

size_t encode(StringView text, Encoding encoding, std::span<uint8_t> output) {
  switch (encoding) {
    case Encoding::Utf8:
      return encode_utf8(text, output).written;
    case Encoding::Utf16:
      return text.visit([&](auto units) {
        size_t count = std::min(units.size(), output.size() / 2);
        for (size_t index = 0; index < count; ++index) {
          char16_t unit = units[index];
          std::memcpy(&output[2 * index], &unit, 2);  // The output may be at an odd address.
        }
        return 2 * count;
      });
    case Encoding::Latin1:
    case Encoding::Ascii: {
      auto count = static_cast<uint32_t>(std::min<size_t>(text.length(), output.size()));
      text.substring(0, count).copy_to(output.data());
      return count;
    }
    case Encoding::Base64:
    case Encoding::Base64Url:
      return text.visit([&](auto units) { return read_base64(units, output); });
    case Encoding::Hex:
      return text.visit([&](auto units) { return read_hex(units, output); });
  }
  UNREACHABLE();
}

InputBytes::InputBytes(Vm& vm, Value data, Encoding encoding) {
  std::span<const uint8_t>& bytes = *this;
  if (!data.is_string()) {
    bytes = bytes_of(data);
    return;
  }
  StringView text = data.as_string()->view(vm);
  size_t size = encoded_size(text, encoding);
  bool is_textual = encoding == Encoding::Utf8 || encoding == Encoding::Latin1 || encoding == Encoding::Ascii;
  if (is_textual && !text.is_wide() && size == text.length()) {
    bytes = text.latin1();
    return;
  }
  copy_ = std::make_unique_for_overwrite<uint8_t[]>(size);
  bytes = {copy_.get(), encode(text, encoding, {copy_.get(), size})};
}

}  // namespace retrace::host
