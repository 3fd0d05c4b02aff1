// From a specifier to a file, for both kinds of module.
// https://nodejs.org/api/modules.html#all-together and https://nodejs.org/api/esm.html#resolution-algorithm
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/modules/package_map.h"

namespace retrace::host {

using Texts = std::span<const std::string>;

std::vector<std::string> node_modules_folders(std::string_view folder);  // From the nearest outwards.

class Resolver {
 public:
  using Path = std::optional<std::string>;

  Resolver(Vm& vm, Texts extra_conditions) : vm_(vm), files_(vm), extra_conditions_(extra_conditions) {}

  // For require(). Each gives a real path. The second is for what a package says about itself: its "imports", and its
  // own name. That may also be a built-in module.
  Result<Path> find(std::string_view request, Texts folders, Texts extensions);
  Result<Path> find_in_own_package(std::string_view request, std::string_view requirer);

  // For import. Gives a URL. `referrer` is a URL or a path, or else stands for the working directory.
  enum class IfMissing : bool { Throw, Accept };
  Result<std::string> resolve_url(std::string_view specifier, std::string_view referrer,
                                  IfMissing if_missing = IfMissing::Throw);

  // The package that a name means, or else the one around what the specifier leads to. Null if there is none.
  Result<const Package*> package_of(std::string_view specifier, std::string_view referrer);

  FileTree& files() { return files_; }

 private:
  Path find_with_extension(const std::string& path, Texts extensions);
  Result<Path> find_main(const std::string& folder, Texts extensions);
  Result<Path> require_mapped_file(const std::string& path, const Package& package);
  // Each gives a path that need not exist, or the URL of a built-in module.
  Result<Path> resolve_own_name(std::string_view specifier, std::string_view importer, Via via);
  Result<std::string> resolve_private(std::string_view specifier, std::string_view importer, Via via);
  Result<std::string> resolve_package(std::string_view specifier, std::string_view importer, Via via);
  Result<std::string> finish_url(const std::string& path, std::string_view importer, IfMissing if_missing);

  Vm& vm_;
  FileTree files_;
  Texts extra_conditions_;
};

}  // namespace retrace::host
