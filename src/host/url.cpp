// The standard's parser is a state machine over code points. This one finds each component's end, and then takes the
// component whole.
#include "host/url.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace retrace::host {

namespace {

constexpr size_t kNone = std::string_view::npos;

// For each byte, a bit for each EncodeSet that has it.
constexpr std::array<uint8_t, 256> kEncoded = [] {
  constexpr std::string_view kSets[]{"", " \"<>`", " \"#<>", " \"#<>'", " \"#<>?^`{}", " \"#<>?^`{}/:;=@[\\]|"};
  std::array<uint8_t, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = byte < ' ' || byte > '~' ? 0xff : 0;
  for (size_t set = 0; set < std::size(kSets); ++set) {
    for (char byte : kSets[set]) table[static_cast<uint8_t>(byte)] |= 1 << set;
  }
  return table;
}();

std::optional<uint16_t> default_port(std::string_view scheme) {
  if (scheme == "http" || scheme == "ws") return 80;
  if (scheme == "https" || scheme == "wss") return 443;
  if (scheme == "ftp") return 21;
  return {};
}

bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

std::string encoded(std::string_view text, EncodeSet set) {
  std::string out;
  percent_encode(out, text, set);
  return out;
}

// `storage` is used only if there is something to remove.
std::string_view without_tabs_and_newlines(std::string_view text, std::string& storage) {
  auto is_removed = [](char byte) { return byte == '\t' || byte == '\n' || byte == '\r'; };
  if (std::ranges::none_of(text, is_removed)) return text;
  std::ranges::remove_copy_if(text, std::back_inserter(storage), is_removed);
  return storage;
}

// Cuts off and gives what follows the first `mark`.
std::optional<std::string_view> cut_at(std::string_view& text, char mark) {
  size_t at = text.find(mark);
  if (at == kNone) return {};
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

std::optional<std::string> take_scheme(std::string_view& text) {
  if (text.empty() || !is_letter(text[0])) return {};
  const char* end = std::ranges::find_if_not(
      text, [](char byte) { return is_letter(byte) || is_digit(byte) || byte == '+' || byte == '-' || byte == '.'; });
  if (end == text.end() || *end != ':') return {};
  std::string scheme(text.begin(), end);
  for (char& byte : scheme) byte |= 0x20;  // All but the capitals have that bit.
  text.remove_prefix(scheme.size() + 1);
  return scheme;
}

bool is_drive_letter(std::string_view text) {
  return text.size() == 2 && is_letter(text[0]) && (text[1] == ':' || text[1] == '|');
}

bool starts_with_drive_letter(std::string_view text) {
  return is_drive_letter(text.substr(0, 2)) && (text.size() == 2 || text[2] == '/' || text[2] == '\\');
}

// "/C:" if the path starts so.
std::string_view drive_of(std::string_view path) {
  return !path.empty() && starts_with_drive_letter(path.substr(1)) && path[2] == ':' ? path.substr(0, 3) : "";
}

// One for ".", two for "..", however they are spelled; otherwise zero or more than two.
size_t dot_count(std::string_view segment) {
  size_t count = 0;
  for (; !segment.empty(); ++count) {
    bool is_escaped = segment.starts_with("%2e") || segment.starts_with("%2E");
    if (!is_escaped && segment[0] != '.') return 0;
    segment.remove_prefix(is_escaped ? 3 : 1);
  }
  return count;
}

// Fills in a URL whose scheme is known.
class Parser {
 public:
  explicit Parser(Url& url) : url_(url), is_special_(url.is_special()), is_file_(url.scheme == "file") {}

  // `text` is what lies between the scheme and the query. A base has the same scheme.
  bool parse_location(std::string_view text, const Url* base) {
    size_t slashes =
        static_cast<size_t>(std::ranges::find_if_not(text, [&](char byte) { return is_slash(byte); }) - text.begin());
    if (is_file_) return parse_file(text, slashes, base);
    if (base != nullptr && slashes < 2) {
      url_.username = base->username, url_.password = base->password, url_.host = base->host, url_.port = base->port;
      if (slashes == 1) return parse_path(text), true;
      return resolve_path(text, *base), true;
    }
    if (is_special_ || slashes >= 2) {
      text.remove_prefix(is_special_ ? slashes : 2);
      if (!parse_authority(take_until_slash(text))) return false;
    } else if (slashes == 0) {
      url_.has_opaque_path = true;
      url_.path = encoded(text, EncodeSet::Control);
      if (url_.path.ends_with(' ')) url_.path.replace(url_.path.size() - 1, 1, "%20");
      return true;
    }
    return parse_path(text), true;
  }

  void parse_path(std::string_view text) {
    if (!text.empty() || is_special_) append_segments(text.substr(!text.empty() && is_slash(text[0])));
  }

  void set_query(std::string_view text) {
    url_.query = encoded(text, is_special_ ? EncodeSet::SpecialQuery : EncodeSet::Query);
  }

  bool set_port(std::string_view digits) {
    uint16_t port = 0;
    auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
    if (error != std::errc() || end != digits.end()) return false;
    url_.port = port;
    if (url_.port == default_port(url_.scheme)) url_.port.reset();
    return true;
  }

  bool set_hostname(std::string_view text) {
    std::optional<std::string> host = text.empty() && is_file_ ? "" : parse_host(text, !is_special_);
    if (!host) return false;
    url_.host = is_file_ && host == "localhost" ? "" : std::move(*host);
    return true;
  }

  // For the setters of `host` and `hostname`.
  void change_host(std::string_view text, bool takes_port) {
    cut_at(text, '#'), cut_at(text, '?');
    text = take_until_slash(text);
    std::optional<std::string_view> port = is_file_ ? std::nullopt : cut_port(text);
    bool needs_host = port || url_.port || !url_.username.empty() || !url_.password.empty();
    if ((port && !takes_port) || (text.empty() && needs_host)) return;
    if (set_hostname(text) && port) set_port(port->substr(0, port->find_first_not_of("0123456789")));
  }

 private:
  bool is_slash(char byte) const { return byte == '/' || (byte == '\\' && is_special_); }

  std::string_view take_until_slash(std::string_view& text) const {
    auto size =
        static_cast<size_t>(std::ranges::find_if(text, [&](char byte) { return is_slash(byte); }) - text.begin());
    return std::exchange(text, text.substr(size)).substr(0, size);
  }

  static std::optional<std::string_view> cut_port(std::string_view& text) {
    size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
    if (colon == kNone) return {};
    return std::exchange(text, text.substr(0, colon)).substr(colon + 1);
  }

  bool parse_authority(std::string_view text) {
    size_t at = text.rfind('@');
    if (at != kNone) {
      std::string_view user = text.substr(0, at);
      url_.password = encoded(cut_at(user, ':').value_or(""), EncodeSet::Userinfo);
      url_.username = encoded(user, EncodeSet::Userinfo);
      text.remove_prefix(at + 1);
    }
    std::optional<std::string_view> port = cut_port(text);
    if (text.empty() && (port || at != kNone)) return false;
    return set_hostname(text) && (!port || port->empty() || set_port(*port));
  }

  bool parse_file(std::string_view text, size_t slashes, const Url* base) {
    url_.host = "";
    if (slashes >= 2) {
      text.remove_prefix(2);
      if (!starts_with_drive_letter(text) && !set_hostname(take_until_slash(text))) return false;
    } else if (base != nullptr) {
      url_.host = base->host;
      if (!starts_with_drive_letter(text.substr(slashes))) {
        if (slashes == 0) return resolve_path(text, *base), true;
        url_.path = drive_of(base->path);
      }
    }
    return parse_path(text), true;
  }

  void resolve_path(std::string_view text, const Url& base) {
    url_.path = base.path;
    if (text.empty()) {
      url_.query = base.query;
    } else {
      drop_last_segment();
      append_segments(text);
    }
  }

  void drop_last_segment() {
    if (!url_.path.empty() && !(is_file_ && url_.path == drive_of(url_.path))) url_.path.resize(url_.path.rfind('/'));
  }

  void append_segments(std::string_view text) {
    url_.path.reserve(url_.path.size() + text.size() + 1);
    for (;; text.remove_prefix(1)) {
      std::string_view segment = take_until_slash(text);
      size_t dots = dot_count(segment);
      if (dots == 2) drop_last_segment();
      if (dots == 1 || dots == 2) {
        if (text.empty()) url_.path += '/';
      } else if (is_file_ && url_.path.empty() && is_drive_letter(segment)) {
        url_.path = {'/', segment[0], ':'};
      } else {
        url_.path += '/';
        percent_encode(url_.path, segment, EncodeSet::Path);
      }
      if (text.empty()) return;
    }
  }

  Url& url_;
  bool is_special_, is_file_;
};

void change_scheme(Url& url, std::string_view text) {
  Url changed;
  std::string with_colon = std::string(text) + ':';
  text = with_colon;
  changed.scheme = take_scheme(text).value_or("");
  if (changed.scheme.empty() || changed.is_special() != url.is_special()) return;
  if (changed.scheme == "file" && (url.port || !url.username.empty() || !url.password.empty())) return;
  if (url.scheme == "file" && url.host == "") return;
  url.scheme = changed.scheme;
  if (url.port == default_port(url.scheme)) url.port.reset();
}

}  // namespace

bool Url::is_special() const { return scheme == "file" || default_port(scheme); }

std::optional<Url> Url::parse(std::string_view input, const Url* base) {
  while (!input.empty() && static_cast<uint8_t>(input.front()) <= ' ') input.remove_prefix(1);
  while (!input.empty() && static_cast<uint8_t>(input.back()) <= ' ') input.remove_suffix(1);
  std::string storage;
  input = without_tabs_and_newlines(input, storage);
  std::optional<std::string_view> fragment = cut_at(input, '#');
  std::optional<std::string_view> query = cut_at(input, '?');

  std::optional<Url> url(std::in_place);
  if (std::optional<std::string> scheme = take_scheme(input)) {
    url->scheme = std::move(*scheme);
    if (base != nullptr && (base->scheme != url->scheme || !base->is_special())) base = nullptr;
  } else if (base == nullptr || (base->has_opaque_path && (!input.empty() || query || !fragment))) {
    return {};
  } else {
    url->scheme = base->scheme;
    url->has_opaque_path = base->has_opaque_path;
  }
  Parser parser(*url);
  if (!parser.parse_location(input, base)) return {};
  if (query) parser.set_query(*query);
  if (fragment) url->fragment = encoded(*fragment, EncodeSet::Fragment);
  return url;
}

void Url::set(Part part, std::string_view input) {
  std::string storage;
  std::string_view text = without_tabs_and_newlines(input, storage);
  bool has_authority = !host.value_or("").empty() && scheme != "file";
  Parser parser(*this);
  switch (part) {
    case Part::Protocol:
      return change_scheme(*this, text);
    case Part::Username:
    case Part::Password:
      if (has_authority) (part == Part::Username ? username : password) = encoded(input, EncodeSet::Userinfo);
      return;
    case Part::Host:
    case Part::Hostname:
      if (!has_opaque_path) parser.change_host(text, part == Part::Host);
      return;
    case Part::Port:
      if (input.empty()) port.reset();
      if (has_authority) parser.set_port(text.substr(0, text.find_first_not_of("0123456789")));
      return;
    case Part::Pathname:
      if (has_opaque_path) return;
      path.clear();
      return parser.parse_path(text.empty() && !host ? "/" : text);
    case Part::Search:
      if (input.empty()) return query.reset();
      return parser.set_query(text.substr(input.starts_with('?')));
    case Part::Hash:
      if (input.empty()) return fragment.reset();
      fragment = encoded(text.substr(input.starts_with('#')), EncodeSet::Fragment);
      return;
  }
}

std::string Url::serialize(Offsets& offsets) const {
  constexpr size_t kUsualRest = 64;
  std::string out;
  out.reserve(path.size() + (query ? query->size() : 0) + kUsualRest);
  (out += scheme) += ':';
  offsets.protocol_end = out.size();
  if (host) (out += "//") += username;
  offsets.username_end = out.size();
  if (!password.empty()) (out += ':') += password;
  offsets.password_end = out.size();
  if (!username.empty() || !password.empty()) out += '@';
  offsets.host_start = out.size();
  if (host) out += *host;
  offsets.host_end = out.size();
  if (port) (out += ':') += std::to_string(*port);
  offsets.port_end = out.size();
  if (!host && !has_opaque_path && path.starts_with("//")) out += "/.";  // Or it would read as a host.
  offsets.path_start = out.size();
  out += path;
  offsets.path_end = out.size();
  if (query) (out += '?') += *query;
  offsets.query_end = out.size();
  if (fragment) (out += '#') += *fragment;
  return out;
}

void percent_encode(std::string& out, std::string_view text, EncodeSet set) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  auto is_encoded = [set](char byte) {
    return (kEncoded[static_cast<uint8_t>(byte)] >> static_cast<int>(set) & 1) != 0;
  };
  for (const char* next = text.begin();; ++next) {
    const char* start = std::exchange(next, std::find_if(next, text.end(), is_encoded));
    out.append(start, static_cast<size_t>(next - start));
    if (next == text.end()) return;
    out += {'%', kDigits[static_cast<uint8_t>(*next) >> 4], kDigits[*next & 0xf]};
  }
}

std::string percent_decode(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char* next = text.begin(); next != text.end(); ++next) {
    uint8_t byte = 0;
    bool is_escape =
        *next == '%' && text.end() - next > 2 && std::from_chars(next + 1, next + 3, byte, 16).ptr == next + 3;
    out += is_escape ? static_cast<char>(byte) : *next;
    if (is_escape) next += 2;
  }
  return out;
}

}  // namespace retrace::host
