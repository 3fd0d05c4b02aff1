#include "host/modules/file_tree.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "builtins/json.h"
#include "host/files.h"
#include "host/library.h"
#include "runtime/conversions.h"
#include "runtime/operations.h"

namespace retrace::host {

namespace {

// Takes the pending error.
Result<std::string> take_message(Vm& vm) {
  TRY(vm.poll());
  return TRY(to_string(vm, TRY(get_property(vm, vm.take_exception(), Atom::message))))->view(vm).to_utf8();
}

}  // namespace

Result<Value> parse_json_file(Vm& vm, std::string_view path, std::string_view text) {
  Result<Value> parsed = parse_json(vm, String::from_utf8(vm, text));
  return parsed.threw() ? vm.syntax_error("{}: {}", path, TRY(take_message(vm))) : parsed;
}

const std::string* FileTree::real_folder(const std::string& path) {
  auto known = real_folders_.find(path);
  if (known == real_folders_.end() && (path == "/" || probe(path).is_folder))
    known = real_folders_.try_emplace(path, path).first;
  return known != real_folders_.end() ? &known->second : nullptr;
}

// One system call, unless it is a link or its folder is new.
FileTree::Found FileTree::probe(const std::string& path) {
  if (real_folders_.contains(path)) return {.is_folder = true};
  struct stat status{};
  if (path.find('\0') != std::string::npos || lstat(path.c_str(), &status) != 0) return {};
  std::string real = path;
  if (S_ISLNK(status.st_mode)) {
    if (stat(path.c_str(), &status) != 0) return {};
    real = real_path(path).value_or(path);  // A pipe, such as the shell's <(...), has none.
  } else if (const std::string* folder = real_folder(std::string(directory_of(path)))) {
    real = resolve_path(*folder, std::string_view(path).substr(path.rfind('/') + 1));
  }
  if (!S_ISDIR(status.st_mode)) return {.file = std::move(real)};
  real_folders_.emplace(path, std::move(real));
  return {.is_folder = true};
}

Result<Package> FileTree::parse_package(const std::string& folder, std::string_view text) {
  Package package{.folder = folder};
  Result<Value> parsed = parse_json(vm_, String::from_utf8(vm_, text));
  if (parsed.threw() || !parsed.value().is_kind(CellKind::Object)) {
    std::string reason = parsed.threw() ? TRY(take_message(vm_)) : "It is not an object";
    return throw_coded(vm_, "ERR_INVALID_PACKAGE_CONFIG",
                       fmt::format("Invalid package config {}. {}", package.manifest(), reason));
  }
  auto field = [&](std::string_view name) {
    Property property = parsed.value().as_object()->ordinary_get_own(vm_, vm_.key(name));
    return property ? property.value : Value::null();
  };
  auto text_field = [&](std::string_view name) {
    Value value = field(name);
    return value.is_string() ? std::optional(value.as_string()->view(vm_).to_utf8()) : std::nullopt;
  };
  package.name = text_field("name");
  package.main = text_field("main");
  std::optional<std::string> type = text_field("type");
  package.type = type == "module" ? Format::Module : type == "commonjs" ? Format::CommonJs : Format::Detect;
  package.exports = field("exports");
  package.imports = field("imports");
  for (Value map : {package.exports, package.imports}) {
    if (map.is_cell()) kept_.push_back(map);
  }
  return package;
}

Result<const Package*> FileTree::package_in(const std::string& folder) {
  if (auto known = packages_.find(folder); known != packages_.end()) return known->second.get();
  std::optional<std::string> text = read_source(Package{.folder = folder}.manifest().c_str());
  auto package = text ? std::make_unique<Package>(TRY(parse_package(folder, *text))) : nullptr;
  // The folder may yet be made, as when a program installs a package.
  if (package == nullptr && !is_folder(folder)) return static_cast<const Package*>(nullptr);
  return (packages_[folder] = std::move(package)).get();
}

Result<const Package*> FileTree::package_around(std::string_view path) {
  while (path.starts_with('/') && path != "/") {
    path = directory_of(path);
    if (path.ends_with("/node_modules")) break;
    if (const Package* package = TRY(package_in(std::string(path)))) return package;
  }
  return static_cast<const Package*>(nullptr);
}

}  // namespace retrace::host
