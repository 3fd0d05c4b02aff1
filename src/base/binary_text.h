// Bytes as base64 and as hex. How to read them back differs from one API to the next, so that is not here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace retrace {

enum class Alphabet : uint8_t { Base64, Base64Url };

inline constexpr std::string_view kAlphabets[]{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                                               "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};

constexpr size_t base64_length(size_t size, bool pads) { return pads ? (size + 2) / 3 * 4 : (size * 4 + 2) / 3; }
void write_base64(std::span<const uint8_t> bytes, Alphabet alphabet, bool pads, uint8_t* output);

void write_hex(std::span<const uint8_t> bytes, uint8_t* output);  // In lower case.

}  // namespace retrace
