// https://url.spec.whatwg.org/#host-parsing
#include <arpa/inet.h>
#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "host/url.h"

namespace retrace::host {

namespace {

using namespace std::string_view_literals;

bool is_forbidden_in_host(char byte) { return "\0\t\n\r #/:<>?@[\\]^|"sv.find(byte) != std::string_view::npos; }

bool is_forbidden_in_domain(char byte) {
  if ((byte >= 'a' && byte <= 'z') || byte == '.') return false;
  return static_cast<uint8_t>(byte) < ' ' || byte == '%' || byte == '\x7f' || is_forbidden_in_host(byte);
}

std::optional<std::string> convert_domain(std::string_view domain, bool to_ascii) {
  // The URL standard asks for neither CheckHyphens nor VerifyDnsLength, which ICU cannot be told.
  constexpr uint32_t kTolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                  UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                  UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::IDNA> idna(icu::IDNA::createUTS46Instance(
      UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE,
      status));
  if (U_FAILURE(status)) return {};
  std::string converted;
  icu::StringByteSink<std::string> sink(&converted);
  icu::IDNAInfo info;
  (*idna.*(to_ascii ? &icu::IDNA::nameToASCII_UTF8 : &icu::IDNA::nameToUnicodeUTF8))(domain, sink, info, status);
  if (U_FAILURE(status) || (info.getErrors() & ~kTolerated) != 0) return {};
  return converted;
}

// Decimal, octal or hexadecimal. One that is too large gives the largest.
std::optional<uint64_t> parse_ipv4_number(std::string_view text) {
  if (text.empty()) return {};
  int base = text.starts_with("0x") ? 16 : text.starts_with('0') ? 8 : 10;
  if (base == 16) text.remove_prefix(2);
  uint64_t number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (end != text.end()) return {};
  return error == std::errc::result_out_of_range ? UINT64_MAX : number;
}

bool ends_in_number(std::string_view domain) {
  std::string_view last = domain.substr(domain.rfind('.') + 1);
  return !last.empty() && (last.find_first_not_of("0123456789") == std::string_view::npos || parse_ipv4_number(last));
}

std::optional<std::string> parse_ipv4(std::string_view text) {
  uint64_t address = 0;
  for (int bits_left = 32;; bits_left -= 8) {
    size_t dot = text.find('.');
    std::optional<uint64_t> number = parse_ipv4_number(text.substr(0, dot));
    bool is_last = dot == std::string_view::npos;
    if (!number || bits_left == 0 || *number >> (is_last ? bits_left : 8) != 0) return {};
    address |= *number << (is_last ? 0 : bits_left - 8);
    if (is_last) break;
    text.remove_prefix(dot + 1);
  }
  return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 0xff, address >> 8 & 0xff, address & 0xff);
}

// inet_ntop will not do for the way back: it writes some addresses with dots.
std::optional<std::string> parse_ipv6(const std::string& text) {
  std::array<uint16_t, 8> pieces{};
  if (text.find('\0') != std::string::npos || inet_pton(AF_INET6, text.c_str(), pieces.data()) != 1) return {};
  size_t gap_start = pieces.size(), gap_size = 1;
  for (size_t i = 0, run = 0; i < pieces.size(); ++i) {
    run = pieces[i] == 0 ? run + 1 : 0;
    if (run > gap_size) gap_size = run, gap_start = i + 1 - run;
  }
  std::string out = "[";
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i == gap_start) {
      out += i == 0 ? "::" : ":";
      i += gap_size - 1;
    } else {
      out += fmt::format("{:x}{}", ntohs(pieces[i]), i + 1 < pieces.size() ? ":" : "");
    }
  }
  return out + ']';
}

}  // namespace

std::optional<std::string> parse_host(std::string_view input, bool is_opaque) {
  if (input.starts_with('[')) {
    return input.ends_with(']') ? parse_ipv6(std::string(input.substr(1, input.size() - 2))) : std::nullopt;
  }
  if (is_opaque) {
    if (std::ranges::any_of(input, is_forbidden_in_host)) return {};
    std::string encoded;
    percent_encode(encoded, input, EncodeSet::Control);
    return encoded;
  }
  std::optional<std::string> domain = percent_decode(input);
  bool is_ascii = true;
  for (char& byte : *domain) {
    if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    is_ascii = is_ascii && static_cast<uint8_t>(byte) < 0x80;
  }
  if (!is_ascii) domain = convert_domain(*domain, true);
  if (!domain || domain->empty() || std::ranges::any_of(*domain, is_forbidden_in_domain)) return {};
  std::string_view labels(domain->data(), domain->size() - domain->ends_with('.'));
  if (ends_in_number(labels)) return parse_ipv4(labels);
  return domain;
}

std::string domain_to_unicode(std::string_view domain) {
  return convert_domain(domain, false).value_or(std::string(domain));
}

}  // namespace retrace::host
