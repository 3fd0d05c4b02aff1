#include "host/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <climits>
#include <cstdlib>

#include "host/output.h"
#include "runtime/characters.h"

namespace retrace::host {

namespace {

constexpr size_t kMaxSourceSize = size_t{1} << 30;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

void warn_unless_utf8(std::string_view text, std::string_view name) {
  std::span bytes(reinterpret_cast<const Latin1*>(text.data()), text.size());
  if (is_ascii(bytes)) return;
  UChar32 code_point = 0;
  size_t index = 0;
  while (index < bytes.size() && code_point >= 0) U8_NEXT(bytes, index, bytes.size(), code_point);
  if (code_point >= 0) return;
  auto line = std::ranges::count(text.substr(0, index), '\n') + 1;
  write_all(STDERR_FILENO, fmt::format("retrace: {}:{}: this is not UTF-8; save the file as UTF-8\n", name, line));
}

}  // namespace

std::optional<std::string> read_source(int descriptor, std::string_view name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  // One spare byte shows whether the file has grown.
  size_t capacity = static_cast<size_t>(status.st_size) + 1;
  std::string text;
  size_t length = 0;
  for (;;) {
    if (length == text.size()) {
      if (capacity > kMaxSourceSize) {
        errno = EFBIG;
        return std::nullopt;
      }
      text.resize(capacity);
      capacity *= 2;
    }
    ssize_t count = read(descriptor, text.data() + length, text.size() - length);
    if (count < 0) return std::nullopt;
    length += static_cast<size_t>(count);
    if (count == 0 || (S_ISREG(status.st_mode) && length == static_cast<size_t>(status.st_size))) break;
  }
  text.resize(length);
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  warn_unless_utf8(text, name);
  return text;
}

std::optional<std::string> read_source(const char* path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::optional<std::string> text = read_source(descriptor, path);
  close(descriptor);
  return text;
}

std::optional<std::string> real_path(const std::string& path) {
  char resolved[PATH_MAX];
  if (realpath(path.c_str(), resolved) == nullptr) return std::nullopt;
  return resolved;
}

std::string resolve_path(std::string_view folder, std::string_view path) {
  std::string resolved;
  resolved.reserve(folder.size() + path.size() + 16);  // An extension often follows.
  for (std::string_view rest : {path.starts_with('/') ? "" : folder, path}) {
    while (!rest.empty()) {
      std::string_view part = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
      if (part == "..") {
        if (!resolved.empty()) resolved.resize(resolved.rfind('/'));
      } else if (!part.empty() && part != ".") {
        resolved.append(1, '/').append(part);
      }
    }
  }
  return resolved.empty() ? "/" : resolved;
}

std::string absolute_path(std::string_view path) {
  char folder[PATH_MAX];
  return resolve_path(!path.starts_with('/') && getcwd(folder, sizeof(folder)) != nullptr ? folder : "/", path);
}

std::string_view directory_of(std::string_view path) {
  size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

// https://nodejs.org/api/url.html#urlpathtofileurlpath-options
std::string file_url(std::string_view path) {
  constexpr std::string_view kEscaped = "\"#%<>?[\\]^`{|}~";
  std::string url = "file://";
  for (char character : path) {
    auto byte = static_cast<unsigned char>(character);
    if (byte <= ' ' || byte >= 0x7f || kEscaped.find(character) != std::string_view::npos) {
      url += fmt::format("%{:02X}", byte);
    } else {
      url += character;
    }
  }
  return url;
}

std::string path_of_url(std::string_view url) {
  url.remove_prefix(std::string_view("file://").size());
  return decode_url_path(url.substr(0, url.find_first_of("?#")));
}

std::string decode_url_path(std::string_view escaped) {
  std::string path;
  for (size_t i = 0; i < escaped.size(); ++i) {
    unsigned char byte = 0;
    std::string_view digits = escaped.substr(i + 1, 2);
    if (escaped[i] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2) {
      path += static_cast<char>(byte);
      i += 2;
    } else {
      path += escaped[i];
    }
  }
  return path;
}

}  // namespace retrace::host
