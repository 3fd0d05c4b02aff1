#include "host/modules/resolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "host/files.h"
#include "host/library.h"

namespace retrace::host {

namespace {

constexpr std::string_view kFileScheme = "file://", kBuiltinScheme = "node:";

bool is_path(std::string_view specifier) {
  return specifier.starts_with('/') || specifier.starts_with("./") || specifier.starts_with("../") ||
         specifier == "." || specifier == "..";
}

bool names_a_folder(std::string_view request) {
  std::string_view last = request.substr(request.rfind('/') + 1);
  return last.empty() || last == "." || last == "..";
}

// With its colon. Empty if it is not a URL.
std::string_view scheme_of(std::string_view specifier) {
  auto is_allowed = [](unsigned char byte) { return std::isalnum(byte) || byte == '+' || byte == '-' || byte == '.'; };
  const char* end = std::ranges::find_if_not(specifier, is_allowed);
  bool is_url = end != specifier.end() && *end == ':' && std::isalpha(static_cast<unsigned char>(specifier[0]));
  return is_url ? std::string_view(specifier.begin(), end + 1) : "";
}

// "@scope/name/sub" is the package "@scope/name" and its subpath "./sub".
struct BareSpecifier {
  explicit BareSpecifier(std::string_view specifier) {
    size_t slash = specifier.find('/');
    bool is_scoped = specifier.starts_with('@');
    name = specifier.substr(0, is_scoped && slash != std::string_view::npos ? specifier.find('/', slash + 1) : slash);
    subpath.append(specifier.substr(name.size()));
    is_valid = !name.empty() && name[0] != '.' && name.find_first_of("%\\") == std::string_view::npos &&
               (!is_scoped || slash != std::string_view::npos);
  }

  std::string_view name;
  std::string subpath = ".";
  bool is_valid;
};

std::string path_of_referrer(std::string_view referrer) {
  if (referrer.starts_with(kFileScheme)) return path_of_url(referrer);
  return referrer.starts_with('/') ? std::string(referrer) : absolute_path("[eval]");
}

bool has_escaped_separator(std::string_view path) {
  return std::ranges::any_of(std::array{"%2f", "%2F", "%5c", "%5C"},
                             [&](const char* escape) { return path.find(escape) != std::string_view::npos; });
}

}  // namespace

std::vector<std::string> node_modules_folders(std::string_view folder) {
  std::vector<std::string> folders;
  for (; folder != "/"; folder = directory_of(folder)) {
    if (!folder.ends_with("/node_modules")) folders.emplace_back(folder).append("/node_modules");
  }
  folders.emplace_back("/node_modules");
  return folders;
}

Resolver::Path Resolver::find_with_extension(const std::string& path, Texts extensions) {
  for (const std::string& extension : extensions) {
    if (Path file = files_.probe(path + extension).file) return file;
  }
  return std::nullopt;
}

Result<Resolver::Path> Resolver::find_main(const std::string& folder, Texts extensions) {
  const Package* package = TRY(files_.package_in(folder));
  if (package != nullptr && package->main && !package->main->empty()) {
    std::string main = resolve_path(folder, *package->main);
    if (Path file = files_.probe(main).file) return file;
    if (Path file = find_with_extension(main, extensions)) return file;
    if (Path file = find_with_extension(main + "/index", extensions)) return file;
  }
  return find_with_extension(resolve_path(folder, "index"), extensions);
}

Result<Resolver::Path> Resolver::require_mapped_file(const std::string& path, const Package& package) {
  if (path.starts_with(kBuiltinScheme)) return Path(path);
  if (Path file = files_.probe(path).file) return file;
  return vm_.throw_value(TRY(call_library(vm_, "internal/modules/failures", "mappedFileNotFound",
                                          String::from_utf8(vm_, path), String::from_utf8(vm_, package.manifest()))));
}

Result<Resolver::Path> Resolver::find(std::string_view request, Texts folders, Texts extensions) {
  bool is_bare = !is_path(request);
  BareSpecifier bare(request);
  for (const std::string& given : folders) {
    std::string folder = absolute_path(given);
    if (is_bare && !files_.is_folder(folder)) continue;
    if (is_bare && bare.is_valid) {
      const Package* package = TRY(files_.package_in(resolve_path(folder, bare.name)));
      if (package != nullptr && !package->exports.is_null()) {
        MapQuery query{*package, bare.subpath, Via::Require, extra_conditions_, ""};
        return require_mapped_file(TRY(look_up_export(vm_, query)), *package);
      }
    }
    std::string path = resolve_path(folder, request);
    FileTree::Found found = files_.probe(path);
    if (!names_a_folder(request)) {
      if (found.file) return found.file;
      if (Path file = find_with_extension(path, extensions)) return file;
    }
    if (!found.is_folder) continue;
    if (Path file = TRY(find_main(path, extensions))) return file;
    if (const Package* package = TRY(files_.package_in(path)); package != nullptr && package->main > "") {
      return vm_.throw_value(TRY(call_library(
          vm_, "internal/modules/failures", "mainNotFound", String::from_utf8(vm_, resolve_path(path, *package->main)),
          String::from_utf8(vm_, package->manifest()), String::from_utf8(vm_, request))));
    }
  }
  return Path();
}

Result<Resolver::Path> Resolver::find_in_own_package(std::string_view request, std::string_view requirer) {
  const Package* package = is_path(request) ? nullptr : TRY(files_.package_around(requirer));
  if (package == nullptr) return Path();
  Path path = request.starts_with('#') && !package->imports.is_null()
                  ? TRY(resolve_private(request, requirer, Via::Require))
                  : TRY(resolve_own_name(request, requirer, Via::Require));
  return path ? require_mapped_file(*path, *package) : Path();
}

Result<Resolver::Path> Resolver::resolve_own_name(std::string_view specifier, std::string_view importer, Via via) {
  BareSpecifier bare(specifier);
  const Package* package = TRY(files_.package_around(importer));
  if (package == nullptr || package->name != bare.name || package->exports.is_null()) return Path();
  return Path(TRY(look_up_export(vm_, {*package, bare.subpath, via, extra_conditions_, importer})));
}

Result<std::string> Resolver::resolve_private(std::string_view specifier, std::string_view importer, Via via) {
  const Package* around = TRY(files_.package_around(importer));
  const Package& package = around != nullptr ? *around : Package{.folder = ""};
  std::string target = TRY(look_up_import(vm_, {package, specifier, via, extra_conditions_, importer}));
  return target.starts_with('/') ? target : resolve_package(target, package.manifest(), via);
}

Result<std::string> Resolver::resolve_package(std::string_view specifier, std::string_view importer, Via via) {
  if (std::optional<std::string_view> name = builtin_module(specifier))
    return std::string(kBuiltinScheme).append(*name);
  BareSpecifier bare(specifier);
  if (!bare.is_valid) {
    return throw_coded(
        vm_, "ERR_INVALID_MODULE_SPECIFIER",
        fmt::format("Invalid module \"{}\" is not a valid package name imported from {}", specifier, importer),
        Intrinsic::TypeError);
  }
  if (Path own = TRY(resolve_own_name(specifier, importer, via))) return std::move(*own);
  std::string missing(bare.name);
  for (const std::string& modules : node_modules_folders(directory_of(importer))) {
    std::string folder = resolve_path(modules, bare.name);
    if (!files_.is_folder(folder)) continue;
    const Package* package = TRY(files_.package_in(folder));
    if (package != nullptr && !package->exports.is_null())
      return look_up_export(vm_, {*package, bare.subpath, via, extra_conditions_, importer});
    if (bare.subpath != ".") return resolve_path(folder, decode_url_path(bare.subpath));
    if (Path main = TRY(find_main(folder, std::array<std::string, 3>{".js", ".json", ".node"})))
      return std::move(*main);
    missing = resolve_path(folder, package != nullptr ? package->main.value_or("index.js") : "index.js");
    break;
  }
  return throw_coded(vm_, "ERR_MODULE_NOT_FOUND",
                     fmt::format("Cannot find package '{}' imported from {}", missing, importer));
}

Result<std::string> Resolver::finish_url(const std::string& path, std::string_view importer, IfMissing if_missing) {
  if (path.starts_with(kBuiltinScheme)) return path;
  FileTree::Found found = files_.probe(path);
  if (found.file || if_missing == IfMissing::Accept) return file_url(found.file.value_or(path));
  return vm_.throw_value(TRY(call_library(vm_, "internal/modules/failures", "importNotFound",
                                          String::from_utf8(vm_, path), String::from_utf8(vm_, file_url(path)),
                                          String::from_utf8(vm_, importer), Value::boolean(found.is_folder))));
}

Result<std::string> Resolver::resolve_url(std::string_view specifier, std::string_view referrer, IfMissing if_missing) {
  std::string importer = path_of_referrer(referrer);
  std::string_view scheme = scheme_of(specifier);
  if (scheme == "file:") {
    specifier.remove_prefix(scheme.size());
    for (std::string_view host : {"///", "//localhost/"}) {
      if (specifier.starts_with(host)) specifier.remove_prefix(host.size() - 1);
    }
  } else if (!scheme.empty()) {
    return std::string(specifier);
  } else if (!is_path(specifier)) {
    return finish_url(TRY(specifier.starts_with('#') ? resolve_private(specifier, importer, Via::Import)
                                                     : resolve_package(specifier, importer, Via::Import)),
                      importer, if_missing);
  }
  std::string_view path = specifier.substr(0, specifier.find_first_of("?#"));
  if (has_escaped_separator(path)) {
    return throw_coded(
        vm_, "ERR_INVALID_MODULE_SPECIFIER",
        fmt::format(R"(Invalid module "{}" must not include encoded "/" or "\" characters imported from {})", path,
                    importer),
        Intrinsic::TypeError);
  }
  std::string url = TRY(finish_url(resolve_path(directory_of(importer), decode_url_path(path)), importer, if_missing));
  if (if_missing == IfMissing::Accept && names_a_folder(path) && !url.ends_with('/')) url += '/';
  return url.append(specifier.substr(path.size()));
}

Result<const Package*> Resolver::package_of(std::string_view specifier, std::string_view referrer) {
  if (!is_path(specifier) && scheme_of(specifier).empty()) {
    std::string importer = path_of_referrer(referrer);
    for (const std::string& modules : node_modules_folders(directory_of(importer))) {
      const Package* package = TRY(files_.package_in(resolve_path(modules, BareSpecifier(specifier).name)));
      if (package != nullptr) return package;
    }
  }
  std::string url = TRY(resolve_url(specifier, referrer, IfMissing::Accept));
  return files_.package_around(url.starts_with(kFileScheme) ? path_of_url(url) : "");
}

}  // namespace retrace::host
