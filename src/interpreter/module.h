// ES modules, as a host sees them. The host says what a specifier means; the engine keeps one module per name and type
// in each realm, and links and evaluates the graph. All text is WTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/promise.h"

namespace retrace {

// A module without text is the host's: one value, which is its default export, and other exports taken from that. If
// the value is Empty, the loader's `run` gives it when the module's turn comes.
struct ModuleContents {
  std::optional<std::string> text{};
  Value value{};
};

class ModuleLoader {
 public:
  virtual ~ModuleLoader() = default;

  // The one name of the module that `specifier` means in the script or module named `referrer`.
  virtual Result<std::string> resolve(Vm& vm, std::string_view specifier, std::string_view referrer) = 0;
  // `type` is the import's `type` attribute, such as "json", or empty. The engine refuses other attributes.
  virtual Result<ModuleContents> read(Vm& vm, const std::string& name, std::string_view type) = 0;
  virtual Result<void> initialize_import_meta(Vm& vm, const std::string& name, Object* meta) = 0;

  // For a module of the host's. The other exports are listed only if one is imported, and read only when they are.
  virtual Result<Value> run(Vm& vm, const std::string& name) = 0;
  virtual Result<std::vector<std::string>> other_exports(Vm& vm, const std::string& name) = 0;
  virtual Result<Value> read_export(Vm& vm, Value value, std::string_view export_name) = 0;
};

struct Module;

// For the current realm, which imports nothing without one. The loader must last while scripts run.
void set_module_loader(Vm& vm, ModuleLoader* loader);

// Each gives a module whose whole graph is loaded and linked. The second uses `text` unless the name is known already.
Result<Module*> import_module(Vm& vm, std::string_view specifier, std::string_view referrer);
Result<Module*> module_from_text(Vm& vm, std::string name, std::string text);

// Starts to evaluate the graph. The promise tells how that ends, after run_jobs if there is a top-level await. It is
// marked as handled, so its rejection is the caller's to report.
Result<Promise*> evaluate(Vm& vm, Module* module);

// What in a graph keeps `evaluate` from finishing it at once, in the midst of other code.
enum class Obstacle : uint8_t { None, TopLevelAwait, BeingEvaluated };
Obstacle obstacle_to_evaluating(Module* root);

Result<Object*> namespace_of(Vm& vm, Module* module);
// A new namespace with the same live exports, and one constant more.
Object* extend_namespace(Vm& vm, Object* original, String* name, Value value);

// Reads again all that has been imported from the host's modules whose names begin like this.
Result<void> refresh_host_modules(Vm& vm, std::string_view prefix);

}  // namespace retrace
