#include "builtins/self_hosted.h"

#include <algorithm>

#include "builtins/spec.h"
#include "bytecode/image.h"
#include "runtime/code.h"

extern "C" const uint8_t retrace_built_ins_image[];

namespace retrace {

namespace {

using Native = SelfHostedModule::Native;

constexpr bytecode::Image kImage(retrace_built_ins_image);

struct LoadedModule : Record {
  const SelfHostedModule* module;
  Scope* scope;
  LoadedModule* next;
};

struct LoadedModules : Record {
  Field<LoadedModule*> first;
};

Result<Value> reject_receiver(Vm& vm, const Call& call) { return incompatible_receiver(vm, call[1], call[0]); }
Result<Value> reject_callback(Vm& vm, const Call& call) { return require_callable(vm, call[0]); }
Result<Value> throw_type_error(Vm& vm, const Call& call) { return vm.type_error("{}", call[0]); }

constexpr Native kCommonNatives[]{
    {"rejectReceiver", reject_receiver}, {"rejectCallback", reject_callback}, {"throwTypeError", throw_type_error}};

Entry find_native(const SelfHostedModule& module, std::string_view name) {
  for (std::span<const Native> natives : {module.natives, std::span<const Native>(kCommonNatives)}) {
    if (auto found = std::ranges::find(natives, name, &Native::name); found != natives.end()) return found->entry;
  }
  UNREACHABLE();
}

Scope* instantiate(Vm& vm, const SelfHostedModule& module) {
  size_t index = kImage.find(module.name).value();
  bytecode::CompileResult compiled = kImage.load(index);
  auto* source = vm.make_managed<Source>();
  source->name = module.name;
  source->text = kImage.text(index);
  source->load_built_body = [](bytecode::FunctionInfo& function) { kImage.load_body(function); };
  source->top_level = std::move(compiled.function);
  kImage.load_body(*source->top_level);

  Scope* scope = Scope::create(vm, Value::undefined(), compiled.module->scope_size);
  scope->flags = Scope::kFirst;
  for (auto [slot, function] : compiled.module->hoisted) {
    bytecode::FunctionInfo* info = source->top_level->body->functions[function.value()].get();
    info->kind = bytecode::FunctionKind::Arrow;  // No constructor, and not yet a method.
    scope->slot(slot).set(vm, scope, Closure::create(vm, Code::create(vm, vm.realm, source, info), scope));
  }
  for (const auto& [name, slot] : compiled.module->local_exports) {
    if (scope->slot(slot)->is_empty())
      scope->slot(slot).set(vm, scope, NativeFunction::create(vm, find_native(module, name), nullptr, 0));
  }
  return scope;
}

Scope* scope_of(Vm& vm, const SelfHostedModule& module) {
  auto& all = vm.realm->state<LoadedModules>(vm, Realm::State::Function);
  for (const LoadedModule* loaded = all.first; loaded != nullptr; loaded = loaded->next) {
    if (loaded->module == &module) return loaded->scope;
  }
  Scope* scope = instantiate(vm, module);
  auto* loaded = make_cell<LoadedModule>(vm);
  loaded->module = &module;
  loaded->scope = scope;
  loaded->next = all.first;
  all.first.set(vm, &all, loaded);
  return scope;
}

}  // namespace

Closure* self_hosted_function(Vm& vm, const SelfHostedModule& module, std::string_view name) {
  Scope* scope = scope_of(vm, module);
  for (size_t slot = 0;; ++slot) {
    auto* function = scope->slot(slot)->as_if<Closure>();
    if (function != nullptr && function->code->info->name == name) return function;
  }
}

Closure* self_hosted_method(Vm& vm, const SelfHostedModule& module, std::string_view name, uint32_t length) {
  Closure* method = self_hosted_function(vm, module, name);
  method->code->info->kind = bytecode::FunctionKind::Method;
  method->code->info->length = length;
  return method;
}

}  // namespace retrace
