// Binding each import to the slot that it means.
#include <algorithm>
#include <optional>
#include <set>
#include <unordered_set>

#include "interpreter/module_namespace.h"
#include "interpreter/module_record.h"
#include "runtime/errors.h"
#include "runtime/vm.h"

namespace retrace {

using bytecode::ModuleInfo;

namespace {

struct Resolution {
  enum class Kind : uint8_t { Missing, Ambiguous, Slot, Namespace };

  bool is_found() const { return kind == Kind::Slot || kind == Kind::Namespace; }
  bool operator==(const Resolution&) const = default;

  Kind kind = Kind::Missing;
  Module* module = nullptr;
  uint32_t slot = 0;
};

// https://tc39.es/ecma262/#sec-resolveexport. Since every path is tried once, and any two answers must agree, this is a
// search of a graph, and needs no recursion.
Resolution resolve_export(Module* root, std::string_view root_name) {
  using Query = std::pair<Module*, std::string_view>;
  Resolution answer;
  std::set<Query> followed;
  std::vector<Query> queries{{root, root_name}};
  while (!queries.empty()) {
    auto [module, name] = queries.back();
    queries.pop_back();
    auto entry = module->exports.find(name);
    if (entry == module->exports.end()) {
      if (module->info->star_exports.empty() || name == "default" || !followed.emplace(module, name).second) continue;
      for (uint32_t request : module->info->star_exports) queries.emplace_back(module->dependencies[request], name);
      continue;
    }
    Resolution found{Resolution::Kind::Slot, module, entry->second.index};
    if (!entry->second.is_local) {
      const ModuleInfo::IndirectExport& indirect = module->info->indirect_exports[entry->second.index];
      found = {Resolution::Kind::Namespace, module->dependencies[indirect.request]};
      if (indirect.import_name.has_value()) {
        if (followed.emplace(module, name).second) queries.emplace_back(found.module, *indirect.import_name);
        continue;
      }
    }
    if (answer.is_found() && answer != found) return {Resolution::Kind::Ambiguous};
    answer = found;
  }
  return answer;
}

// https://tc39.es/ecma262/#sec-getexportednames. Some of them may not resolve.
std::unordered_set<std::string_view> exported_names(Module* root) {
  std::unordered_set<std::string_view> names;
  std::unordered_set<Module*> seen{root};
  for (std::vector<Module*> modules{root}; !modules.empty();) {
    Module* module = modules.back();
    modules.pop_back();
    for (const auto& entry : module->exports) names.insert(entry.first);
    for (uint32_t request : module->info->star_exports) {
      if (seen.insert(module->dependencies[request]).second) modules.push_back(module->dependencies[request]);
    }
  }
  return names;
}

// Namespaces may export each other, so a new one starts out empty, and its module is added to `unfilled`.
ImportLink* link_to(Vm& vm, Resolution resolution, std::vector<Module*>& unfilled) {
  Module* module = resolution.module;
  if (resolution.kind == Resolution::Kind::Slot) {
    if (module->host != nullptr) return module->host->exports[resolution.slot].link;
    return ImportLink::create(vm, module->scope, resolution.slot);
  }
  if (module->namespace_link.get() == nullptr) {
    module->namespace_link.set(vm, module, ImportLink::to_value(vm, make_object<ModuleNamespace>(vm, nullptr)));
    unfilled.push_back(module);
  }
  return module->namespace_link;
}

// https://tc39.es/ecma262/#sec-getmodulenamespace
ImportLink* link_to(Vm& vm, Resolution resolution) {
  std::vector<Module*> unfilled;
  ImportLink* link = link_to(vm, resolution, unfilled);
  while (!unfilled.empty()) {
    Module* module = unfilled.back();
    unfilled.pop_back();
    auto* object = module->namespace_link->read().as<ModuleNamespace>();
    for (std::string_view name : exported_names(module)) {
      Resolution exported = resolve_export(module, name);
      if (exported.is_found()) object->add(vm, String::from_utf8(vm, name), link_to(vm, exported, unfilled));
    }
    object->finish(vm);
  }
  return link;
}

// No name means the namespace.
Result<Resolution> resolve_import(Vm& vm, Module* module, uint32_t request, const std::optional<std::string>& name,
                                  uint32_t position) {
  Module* exporter = module->dependencies[request];
  if (!name.has_value()) return Resolution{Resolution::Kind::Namespace, exporter};
  Resolution resolution = resolve_export(exporter, *name);
  if (resolution.is_found()) return resolution;
  const char* fault = resolution.kind == Resolution::Kind::Ambiguous ? "' has conflicting star exports named '"
                                                                     : "' does not provide an export named '";
  std::string message = "The requested module '" + module->info->requests[request].specifier + fault + *name + "'";
  return throw_compile_error(vm, module->code->source, {std::move(message), position});
}

// https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment
Result<void> initialize_environment(Vm& vm, Module* module) {
  Scope* scope = module->scope;
  for (const ModuleInfo::IndirectExport& entry : module->info->indirect_exports)
    TRY(resolve_import(vm, module, entry.request, entry.import_name, entry.position));
  for (const ModuleInfo::Import& entry : module->info->imports) {
    Resolution resolution = TRY(resolve_import(vm, module, entry.request, entry.name, entry.position));
    scope->slot(entry.slot).set(vm, scope, link_to(vm, resolution));
  }
  for (const ModuleInfo::Hoisted& entry : module->info->hoisted) {
    Value value = Value::undefined();
    if (entry.function.has_value())
      value = Closure::create(vm, module->code->inner_function(vm, *entry.function), scope);
    scope->slot(entry.slot).set(vm, scope, value);
  }
  return {};
}

// The unlinked modules of a graph, each after those it imports, cycles aside. They become Linking.
std::vector<Module*> gather_unlinked(Module* root) {
  std::vector<Module*> order;
  std::vector<std::pair<Module*, size_t>> path;
  auto enter = [&](Module* module) {
    if (module->status != Module::Status::Unlinked) return;
    module->status = Module::Status::Linking;
    path.emplace_back(module, 0);
  };
  for (enter(root); !path.empty();) {
    Module* module = path.back().first;
    if (size_t index = path.back().second++; index < module->dependencies.size()) {
      enter(module->dependencies[index]);
    } else {
      order.push_back(module);
      path.pop_back();
    }
  }
  return order;
}

}  // namespace

// https://tc39.es/ecma262/#sec-moduledeclarationlinking. No script runs meanwhile, so none can tell that a failure
// undoes the whole graph's linking, rather than just that of the cycles in progress.
Result<void> link(Vm& vm, Module* module) {
  std::vector<Module*> modules = gather_unlinked(module);
  bool failed = std::ranges::any_of(modules, [&](Module* each) { return initialize_environment(vm, each).threw(); });
  for (Module* each : modules) each->status = failed ? Module::Status::Unlinked : Module::Status::Linked;
  if (failed) return Thrown{};
  return {};
}

Result<Object*> namespace_of(Vm& vm, Module* module) {
  TRY(provide_exports(vm, module, std::nullopt));
  return link_to(vm, {Resolution::Kind::Namespace, module})->read().as_object();
}

Object* extend_namespace(Vm& vm, Object* original, String* name, Value value) {
  auto* extended = make_object<ModuleNamespace>(vm, nullptr);
  for (Value each : static_cast<ModuleNamespace*>(original)->names->values()) {
    Property link = original->ordinary_get_own(vm, PropertyKey::from_string(vm, each.as_string()));
    extended->add(vm, each.as_string(), link.value.as<ImportLink>());
  }
  extended->add(vm, name, ImportLink::to_value(vm, value));
  extended->finish(vm);
  return extended;
}

ImportLink* ImportLink::create(Vm& vm, Scope* scope, size_t slot) {
  auto* link = make_cell<ImportLink>(vm);
  link->scope = scope;
  link->slot = slot;
  return link;
}

ImportLink* ImportLink::to_value(Vm& vm, Value value) {
  Scope* scope = Scope::create(vm, Value::undefined(), 1);
  scope->slot(0).initialize(value);
  return create(vm, scope, 0);
}

}  // namespace retrace
