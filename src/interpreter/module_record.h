// https://tc39.es/ecma262/#sec-cyclic-module-records
//
// All of a module's bindings are slots of one scope, which exists as soon as it is parsed. The slot of an import holds
// a link to the slot that it means. A module of the host's has exports, but neither code nor scope.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bytecode/compiler.h"
#include "interpreter/module.h"
#include "runtime/code.h"
#include "runtime/promise.h"

namespace retrace {

struct ImportLink : Record {
  static ImportLink* create(Vm& vm, Scope* scope, size_t slot);
  static ImportLink* to_value(Vm& vm, Value value);  // In a scope of its own.

  Value read() const { return scope->slot(slot); }  // Empty until initialized.

  Scope* scope;
  size_t slot;
};

struct HostModule {
  struct Export {
    Export(std::string export_name, ImportLink* export_link) : name(std::move(export_name)), link(export_link) {}

    std::string name;
    ImportLink* link;  // Null until it is imported.
  };

  ModuleLoader* loader;
  Value value;  // Empty until it has run.
  std::deque<Export> exports{};
  bool is_listed = false;  // Else only the default export is known.
};

struct Module : Managed {
  enum class Status : uint8_t { New, Unlinked, Linking, Linked, Evaluating, EvaluatingAsync, Evaluated };

  // Into the scope or HostModule::exports if local, else into ModuleInfo::indirect_exports.
  struct Export {
    uint32_t index;
    bool is_local;
  };

  void trace(gc::Marker& marker) const;
  bool has_top_level_await() const { return code.get() != nullptr && code->info->is_async; }

  // The modules that this refers to are kept alive by their realm's registry.
  std::string name;
  std::unique_ptr<bytecode::ModuleInfo> info;
  std::unique_ptr<HostModule> host;
  std::unordered_map<std::string_view, Export> exports;
  std::vector<Module*> dependencies;  // One for each request that has been loaded.
  Field<Realm*> realm;
  Field<Code*> code;
  Field<Scope*> scope;
  Field<ImportLink*> namespace_link;
  Field<Object*> meta;

  Status status = Status::New;
  uint32_t lowest_reachable = 0;  // For finding cycles: a depth-first index.

  Module* cycle_root = this;
  Field<Value> error;  // Empty unless evaluation failed.
  Field<Promise*> completion;
  uint64_t async_order = 0;  // Zero unless it is waiting for a dependency or an await.
  uint32_t pending_dependencies = 0;
  std::vector<Module*> async_parents;
};

// The whole graph must be loaded.
Result<void> link(Vm& vm, Module* module);

void become_host_module(Vm& vm, Module* module, ModuleLoader* loader, Value value);
// Readies one export for linking, or all of them. Only a module of the host's needs that.
Result<void> provide_exports(Vm& vm, Module* module, std::optional<std::string_view> name);
Result<void> run_host_module(Vm& vm, Module* module);
Result<void> refresh_exports(Vm& vm, Module* module);

uint64_t next_async_order(Vm& vm);

}  // namespace retrace
