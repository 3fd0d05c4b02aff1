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
// Without ".", ".." or a slash at the end. `folder` is absolute.
std::string resolve_path(std::string_view folder, std::string_view path);
std::string absolute_path(std::string_view path);
std::string_view directory_of(std::string_view path);

std::string file_url(std::string_view path);
std::string path_of_url(std::string_view url);  // Of a "file://" URL, less its query and fragment.
std::string decode_url_path(std::string_view escaped);

}  // namespace retrace::host
