// Scripts, modules and promises.
#include "api/core.h"
#include "builtins/json.h"
#include "interpreter/evaluate.h"
#include "interpreter/module.h"
#include "runtime/promise_resolution.h"

namespace retrace::api {

namespace detail {

namespace {

class Loader final : public retrace::ModuleLoader {
 public:
  Loader(Core& core, api::ModuleLoader functions) : core_(core), functions_(std::move(functions)) {}

  RawResult<std::string> resolve(Vm&, std::string_view specifier, std::string_view referrer) override {
    return functions_.resolve ? text_of(functions_.resolve(specifier, referrer)) : std::string(specifier);
  }

  RawResult<ModuleContents> read(Vm& vm, const std::string& name, std::string_view type) override {
    if (!type.empty() && type != "json") return vm.type_error("Import attribute type '{}' is not supported", type);
    if (!functions_.load) return vm.type_error("Cannot import '{}': there is no module loader", name);
    std::string text = TRY(text_of(functions_.load(name)));
    if (type.empty()) return ModuleContents{.text = std::move(text)};
    if (constexpr std::string_view kMark = "\xEF\xBB\xBF"; text.starts_with(kMark)) text.erase(0, kMark.size());
    return ModuleContents{.value = TRY(retrace::parse_json(vm, TRY(decode(vm, text))))};
  }

  RawResult<void> initialize_import_meta(Vm& vm, const std::string& name, Object* meta) override {
    return meta->create_data_property(vm, vm.key("url"), TRY(decode(vm, name)));
  }

  // A JSON module has its value from the start, and only a default export.
  RawResult<RawValue> run(Vm&, const std::string&) override { UNREACHABLE(); }
  RawResult<std::vector<std::string>> other_exports(Vm&, const std::string&) override {
    return std::vector<std::string>();
  }
  RawResult<RawValue> read_export(Vm&, RawValue, std::string_view) override { UNREACHABLE(); }

  void replace(api::ModuleLoader functions) { functions_ = std::move(functions); }

 private:
  RawResult<std::string> text_of(Result<std::string> result) const {
    if (!result) return throw_error(core_, result.error());
    return std::move(*result);
  }

  Core& core_;
  api::ModuleLoader functions_;
};

// A job must not run in the midst of a script.
RawResult<void> drain_jobs(Core& core) {
  if (core.is_nested()) return core.vm().type_error("Jobs cannot run while a script is running");
  return retrace::run_jobs(core.vm());
}

RawResult<RawValue> settle(Core& core, Promise* promise) {
  promise->mark_handled();
  if (promise->is_pending()) TRY(drain_jobs(core));
  if (promise->is_pending()) return core.vm().type_error("The promise is still pending, and no job is left to run");
  if (promise->is_rejected()) return core.vm().throw_value(promise->result());
  return promise->result();
}

RawResult<RawValue> run_module(Core& core, Module* module) {
  TRY(settle(core, TRY(retrace::evaluate(core.vm(), module))));
  return namespace_of(core.vm(), module);
}

}  // namespace

Result<Value> evaluate(const Realm& realm, std::string_view source, std::string_view name) {
  return enter(realm.global(),
               [&](Core&, Vm& vm, RawValue) { return evaluate_script(vm, std::string(name), std::string(source)); });
}

Result<void> define_global(const Realm& realm, std::string_view name, const Value& value) {
  return enter<void>(realm.global(), [&](Core& core, Vm& vm, RawValue global) -> RawResult<void> {
    PropertyKey key = TRY(decode_key(vm, name));
    RawValue raw = TRY(core.admit(value));
    // What a script declared with `var` or `function` cannot be defined again, but can be assigned.
    if (TRY(global.as_object()->define_own(vm, key, PropertyDescriptor::data(raw), OnFailure::ReturnFalse))) return {};
    return global.as_object()->set(vm, key, raw);
  });
}

Result<Value> await(const Value& value) {
  if (Access::core(value) == nullptr) return value;
  return enter(value, [](Core& core, Vm&, RawValue self) -> RawResult<RawValue> {
    return self.is<Promise>() ? settle(core, self.as<Promise>()) : self;
  });
}

void set_module_loader(const Realm& realm, ModuleLoader functions) {
  enter<void>(realm.global(), [&](Core& core, Vm& vm, RawValue) -> RawResult<void> {
    RealmState& state = RealmState::of(vm);
    // The modules that are loaded already refer to the Loader.
    if (state.loader.get() == nullptr) {
      auto loader = std::make_shared<Loader>(core, ModuleLoader());
      state.loader.set(vm, &state, Owned::create(core, loader));
      retrace::set_module_loader(vm, loader.get());
    }
    static_cast<Loader*>(state.loader->object.get())->replace(std::move(functions));
    return {};
  });
}

}  // namespace detail

using namespace detail;

Result<Value> Realm::import(std::string_view specifier) const {
  return enter(global_, [&](Core& core, Vm& vm, RawValue) -> RawResult<RawValue> {
    return run_module(core, TRY(import_module(vm, specifier, "")));
  });
}

Result<Value> Realm::evaluate_module(std::string_view source, std::string_view name) const {
  return enter(global_, [&](Core& core, Vm& vm, RawValue) -> RawResult<RawValue> {
    return run_module(core, TRY(module_from_text(vm, std::string(name), std::string(source))));
  });
}

Result<void> Realm::run_jobs() const {
  return enter<void>(global_, [](Core& core, Vm& vm, RawValue) -> RawResult<void> {
    TRY(drain_jobs(core));
    if (Promise* rejected = take_unhandled_rejection(vm)) return vm.throw_value(rejected->result());
    return {};
  });
}

Result<Resolver> Realm::make_promise() const {
  using Made = std::optional<Resolver>;
  Result<Made> made = enter<Made>(global_, [](Core& core, Vm& vm, RawValue) -> RawResult<Made> {
    Promise* promise = Promise::create(vm);
    ResolvingFunctions functions = ResolvingFunctions::create(vm, promise);
    return Resolver(core.hold(promise), core.hold(functions.resolve), core.hold(functions.reject));
  });
  if (!made) return made.error();
  return std::move(**made);
}

Result<void> Resolver::reject(const Error& error) const {
  return enter<void>(reject_, [&](Core& core, Vm& vm, RawValue function) -> RawResult<RawValue> {
    return call_function(vm, function, RawValue::undefined(), TRY(error_value(core, error)));
  });
}

bool Value::is_pending() const { return peek(*this).is<Promise>() && peek(*this).as<Promise>()->is_pending(); }

}  // namespace retrace::api
