// https://url.spec.whatwg.org/. Text is UTF-8.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace retrace::host {

struct Url {
  enum class Part : uint8_t { Protocol, Username, Password, Host, Hostname, Port, Pathname, Search, Hash };

  static std::optional<Url> parse(std::string_view input, const Url* base = nullptr);
  void set(Part part, std::string_view input);  // What the part cannot be is ignored.

  bool is_special() const;
  // Where the protocol, the user name, the password, the host name, the port, the path and the query end, and where the
  // host name and the path start.
  struct Offsets {
    size_t protocol_end, username_end, password_end, host_start, host_end, port_end, path_start, path_end, query_end;
  };
  std::string serialize(Offsets& offsets) const;

  std::string scheme, username, password;
  std::optional<std::string> host;  // Serialized.
  std::optional<uint16_t> port;
  std::string path;  // Serialized: each segment follows a slash.
  bool has_opaque_path = false;
  std::optional<std::string> query, fragment;
};

// The sets of bytes that are percent-encoded.
enum class EncodeSet : uint8_t { Control, Fragment, Query, SpecialQuery, Path, Userinfo };
void percent_encode(std::string& out, std::string_view text, EncodeSet set);
std::string percent_decode(std::string_view text);

std::optional<std::string> parse_host(std::string_view input, bool is_opaque);
std::string domain_to_unicode(std::string_view domain);

}  // namespace retrace::host
