// Source files and their names. A function that gives nothing leaves the reason in errno.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace retrace::host {

// The whole text, less a byte order mark. Up to 1 GiB, so that a position fits 32 bits. Bytes that are not UTF-8 will
// read as U+FFFD, as in Node, and get a warning.
std::optional<std::string> read_source(const char* path);
std::optional<std::string> read_source(int descriptor, std::string_view name);

std::optional<std::string> real_path(const std::string& path);  // Without links; the file must exist.
std::string absolute_path(const std::string& path);
std::string_view directory_of(std::string_view path);

std::string file_url(std::string_view path);
std::string decode_url_path(std::string_view escaped);

}  // namespace retrace::host
