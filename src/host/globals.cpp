#include "host/globals.h"

#include <algorithm>

#include "host/console.h"
#include "host/library.h"

namespace retrace::host {

namespace {

// A global that the library provides. It is an accessor until it is first read or written, and plain data from then on.
struct LibraryGlobal {
  static constexpr std::string_view kWholeModule = "*";

  std::string_view name;
  std::string_view module;
  Attributes attributes = kHidden;
  std::string_view exported = name;
};

constexpr LibraryGlobal kLibraryGlobals[]{
    {"AbortController", "internal/web/abort"},
    {"AbortSignal", "internal/web/abort"},
    {"Blob", "internal/blob"},
    {"Buffer", "internal/buffer"},
    {"Crypto", "internal/crypto/web"},
    {"CustomEvent", "internal/web/event_target"},
    {"DOMException", "internal/web/dom_exception"},
    {"Event", "internal/web/event_target"},
    {"EventTarget", "internal/web/event_target"},
    {"File", "internal/blob"},
    {"Performance", "internal/web/performance"},
    {"PerformanceEntry", "internal/web/timeline"},
    {"PerformanceMark", "internal/web/timeline"},
    {"PerformanceMeasure", "internal/web/timeline"},
    {"PerformanceObserver", "internal/web/timeline"},
    {"PerformanceObserverEntryList", "internal/web/timeline"},
    {"SubtleCrypto", "internal/crypto/web"},
    {"TextDecoder", "internal/text_encoding"},
    {"TextEncoder", "internal/text_encoding"},
    {"URL", "internal/web/url"},
    {"URLSearchParams", "internal/web/url_search_params"},
    {"atob", "internal/base64", kDefaultAttributes},
    {"btoa", "internal/base64", kDefaultAttributes},
    {"clearImmediate", "timers", kDefaultAttributes},
    {"clearInterval", "timers", kDefaultAttributes},
    {"clearTimeout", "timers", kDefaultAttributes},
    {"crypto", "internal/crypto/web", kDefaultAttributes},
    {"performance", "internal/web/performance", kDefaultAttributes},
    {"process", "process", kHidden, LibraryGlobal::kWholeModule},
    {"queueMicrotask", "internal/microtasks", kDefaultAttributes},
    {"setImmediate", "timers", kDefaultAttributes},
    {"setInterval", "timers", kDefaultAttributes},
    {"setTimeout", "timers", kDefaultAttributes},
    {"structuredClone", "internal/web/structured_clone", kDefaultAttributes},
};

struct GlobalAccessor : NativeFunction {
  static const LibraryGlobal& row_of(const Call& call) { return *static_cast<GlobalAccessor*>(call.callee())->row; }

  static Result<Value> get(Vm& vm, const Call& call) {
    const LibraryGlobal& row = row_of(call);
    Value value = TRY(row.exported == LibraryGlobal::kWholeModule ? require_library(vm, row.module)
                                                                  : library_export(vm, row.module, row.exported));
    // A program may have copied this accessor elsewhere, and replaced the global.
    Property current = vm.realm->global->read(vm, vm.key(row.name));
    if (current && current.is_accessor() && current.is_configurable() && current.accessor().getter == call.callee())
      vm.realm->global->put(vm, vm.key(row.name), {value, row.attributes});
    return value;
  }

  static Result<Value> set(Vm& vm, const Call& call) {
    const LibraryGlobal& row = row_of(call);
    Object* target = call.receiver().is_object() ? call.receiver().as_object() : vm.realm->global.get();
    TRY(target->define_own(vm, vm.key(row.name), PropertyDescriptor::data(call[0], row.attributes), OnFailure::Throw));
    return Value::undefined();
  }

  const LibraryGlobal* row;
};

Value create_accessor(Vm& vm, PropertyKey name) {
  const LibraryGlobal* row = std::ranges::find_if(
      kLibraryGlobals, [&](const LibraryGlobal& global) { return name.as_name()->flat_view() == global.name; });
  auto create = [&](Entry entry, uint32_t length) {
    auto* function = NativeFunction::create<GlobalAccessor>(vm, entry, name.as_name(), length);
    function->row = row;
    return function;
  };
  return Accessor::create(vm, create(GlobalAccessor::get, 0), create(GlobalAccessor::set, 1));
}

}  // namespace

void define_host_globals(Vm& vm) {
  GlobalObject* global = vm.realm->global;
  global->define_lazily(vm, vm.key("console"), create_console);
  global->define_lazily(vm, Atom::global, [](Vm& vm, PropertyKey) -> Value { return vm.realm->global.get(); });
  for (const LibraryGlobal& row : kLibraryGlobals)
    global->define_lazily(vm, vm.key(row.name), create_accessor, (row.attributes & ~kWritable) | kAccessor);
}

}  // namespace retrace::host
