// The names that an ES module can import from CommonJS. They are needed before that runs, so, as in Node, they are read
// off the few forms in which people and compilers write exports. https://nodejs.org/api/esm.html#commonjs-namespaces
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace retrace::host {

struct CommonJsExports {
  std::vector<std::string> names;
  std::vector<std::string> reexports;  // Specifiers of modules whose names count too.
};

// A NUL byte follows the text.
CommonJsExports scan_commonjs_exports(std::string_view text);

}  // namespace retrace::host
