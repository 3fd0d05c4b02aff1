// The "exports" and "imports" of a package.json. https://nodejs.org/api/esm.html#resolution-algorithm-specification
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/modules/file_tree.h"

namespace retrace::host {

enum class Via : uint8_t { Require, Import };

struct MapQuery {
  const Package& package;
  std::string_view request;  // ".", "./subpath" or "#name".
  Via via;
  std::span<const std::string> extra_conditions;
  std::string_view importer;  // For messages. May be empty.
};

// Each gives the path that the package names, whether or not it exists. An import may also name another package, and
// then gives that specifier.
Result<std::string> look_up_export(Vm& vm, const MapQuery& query);
Result<std::string> look_up_import(Vm& vm, const MapQuery& query);

}  // namespace retrace::host
