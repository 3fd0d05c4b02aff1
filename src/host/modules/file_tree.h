// What resolving a specifier asks of the file system. As in Node, a folder's real path and what a package.json says are
// remembered for the whole run, and a file that was missing is looked for again.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "host/launch.h"
#include "runtime/vm.h"

namespace retrace::host {

struct Package {
  std::string manifest() const { return folder + (folder == "/" ? "" : "/") + "package.json"; }

  std::string folder;
  std::optional<std::string> name{}, main{};
  Format type = Format::Detect;
  Value exports = Value::null(), imports = Value::null();
};

// Paths are absolute and normalized.
class FileTree {
 public:
  explicit FileTree(Vm& vm) : vm_(vm), kept_(vm) {}

  struct Found {
    bool is_folder = false;
    std::optional<std::string> file{};  // Its real path.
  };
  Found probe(const std::string& path);
  bool is_folder(const std::string& path) { return real_folder(path) != nullptr; }

  // Each gives null if there is none.
  Result<const Package*> package_in(const std::string& folder);
  Result<const Package*> package_around(std::string_view path);  // The search stops at a node_modules folder.

 private:
  const std::string* real_folder(const std::string& path);
  Result<Package> parse_package(const std::string& folder, std::string_view text);

  Vm& vm_;
  std::unordered_map<std::string, std::string> real_folders_;
  std::unordered_map<std::string, std::unique_ptr<Package>> packages_;
  RootedValues kept_;
};

// Throws a SyntaxError that names the file.
Result<Value> parse_json_file(Vm& vm, std::string_view path, std::string_view text);

}  // namespace retrace::host
