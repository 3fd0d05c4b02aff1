// https://tc39.es/ecma262/#sec-cyclic-module-records
//
// All of a module's bindings are slots of one scope, which exists as soon as it is parsed. The slot of an import holds
// a link to the slot that it means. A module that the host made of an object has slots and exports, but no code.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "bytecode/compiler.h"
#include "runtime/code.h"
#include "runtime/promise.h"

namespace retrace {

struct ImportLink : Record {
  Value read() const { return scope->slot(slot); }  // Empty until initialized.

  Scope* scope;
  size_t slot;
};

struct Module : Managed {
  enum class Status : uint8_t { New, Unlinked, Linking, Linked, Evaluating, EvaluatingAsync, Evaluated };

  // Into the scope if local, else into ModuleInfo::indirect_exports.
  struct Export {
    uint32_t index;
    bool is_local;
  };

  void trace(gc::Marker& marker) const;
  bool has_top_level_await() const { return code.get() != nullptr && code->info->is_async; }

  // The modules that this refers to are kept alive by their realm's registry.
  std::string name;
  std::unique_ptr<bytecode::ModuleInfo> info;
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

// Each step needs the one before, for the whole graph.
Result<void> link(Vm& vm, Module* module);
Result<Promise*> evaluate(Vm& vm, Module* module);

Object* namespace_of(Vm& vm, Module* module);

uint64_t next_async_order(Vm& vm);

}  // namespace retrace
