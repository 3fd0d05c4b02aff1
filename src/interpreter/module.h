// ES modules, as a host sees them. The host says what a specifier means; the engine keeps one module per name and type
// in each realm, and links and evaluates the graph. All text is WTF-8.
#pragma once

#include <string>
#include <string_view>

#include "runtime/promise.h"

namespace retrace {

// Source text, unless there are `exports`: then their enumerable own properties are all that the module is. So a JSON
// module is an object whose `default` is the parsed value.
struct ModuleContents {
  std::string text{};
  Object* exports = nullptr;
};

class ModuleLoader {
 public:
  virtual ~ModuleLoader() = default;

  // The one name of the module that `specifier` means in the script or module named `referrer`.
  virtual Result<std::string> resolve(Vm& vm, std::string_view specifier, std::string_view referrer) = 0;
  // `type` is the import's `type` attribute, such as "json", or empty. The engine refuses other attributes.
  virtual Result<ModuleContents> read(Vm& vm, const std::string& name, std::string_view type) = 0;
  virtual Result<void> initialize_import_meta(Vm& vm, const std::string& name, Object* meta) = 0;
};

// For the current realm, which imports nothing without one. The loader must last while scripts run.
void set_module_loader(Vm& vm, ModuleLoader* loader);

// Loads and links the module with this source, or throws, and starts to evaluate it. The promise tells how that ends,
// after run_jobs if there is a top-level await. It is marked as handled, so its rejection is the caller's to report.
Result<Promise*> evaluate_module(Vm& vm, std::string name, std::string text);

}  // namespace retrace
