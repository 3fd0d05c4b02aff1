// The exports of a module that the host made. Each has a slot of its own, from when something first imports it, so
// importing one name of a large module with lazy properties costs that one name.
#include "interpreter/module_record.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

constexpr std::string_view kDefault = "default";

void add_export(Module* module, std::string name) {
  if (module->exports.contains(name)) return;
  auto& exports = module->host->exports;
  auto index = static_cast<uint32_t>(exports.size());
  module->exports.emplace(exports.emplace_back(std::move(name), nullptr).name, Module::Export{index, true});
}

Result<void> fill(Vm& vm, const HostModule& host, const HostModule::Export& entry) {
  if (host.value.is_empty()) return {};
  Value value = entry.name == kDefault ? host.value : TRY(host.loader->read_export(vm, host.value, entry.name));
  entry.link->scope->slot(0).set(vm, entry.link->scope, value);
  return {};
}

Result<void> provide(Vm& vm, Module* module, HostModule::Export& entry) {
  if (entry.link != nullptr) return {};
  entry.link = ImportLink::to_value(vm, Value::undefined());
  vm.write_barrier(module);
  return fill(vm, *module->host, entry);
}

}  // namespace

void become_host_module(Vm& vm, Module* module, ModuleLoader* loader, Value value) {
  module->info = std::make_unique<bytecode::ModuleInfo>();
  module->host = std::make_unique<HostModule>(HostModule{.loader = loader, .value = value});
  vm.write_barrier(module);
  add_export(module, std::string(kDefault));
}

Result<void> provide_exports(Vm& vm, Module* module, std::optional<std::string_view> name) {
  HostModule* host = module->host.get();
  if (host == nullptr) return {};
  if (name != kDefault && !host->is_listed) {
    for (std::string& other : TRY(host->loader->other_exports(vm, module->name))) add_export(module, std::move(other));
    host->is_listed = true;
  }
  if (name) {
    auto found = module->exports.find(*name);
    return found == module->exports.end() ? Result<void>() : provide(vm, module, host->exports[found->second.index]);
  }
  for (HostModule::Export& entry : host->exports) TRY(provide(vm, module, entry));
  return {};
}

Result<void> run_host_module(Vm& vm, Module* module) {
  HostModule& host = *module->host;
  if (!host.value.is_empty()) return {};
  host.value = TRY(host.loader->run(vm, module->name));
  vm.write_barrier(module);
  return refresh_exports(vm, module);
}

Result<void> refresh_exports(Vm& vm, Module* module) {
  const HostModule& host = *module->host;
  for (size_t index = 0; index < host.exports.size(); ++index) {  // NOLINT(modernize-loop-convert): it may grow.
    if (host.exports[index].link != nullptr) TRY(fill(vm, host, host.exports[index]));
  }
  return {};
}

}  // namespace retrace
