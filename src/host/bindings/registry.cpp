#include "host/bindings/registry.h"

#include <algorithm>

#include "host/host.h"

// The rows of one name make one object, so a large binding may have several tables.
// clang-format off
#define BINDINGS(ROW) \
  ROW("async_context", kAsyncContextBinding) \
  ROW("buffer", kBufferBinding) \
  ROW("charsets", kCharsetsBinding) \
  ROW("child_process", kChildProcessBinding) \
  ROW("completions", kCompletionsBinding) \
  ROW("constants", kConstantsBinding) \
  ROW("crypto", kCryptoBinding) \
  ROW("fs", kFsContentsBinding) \
  ROW("fs", kFsEntriesBinding) \
  ROW("handles", kHandlesBinding) \
  ROW("modules", kModulesBinding) \
  ROW("os", kOsBinding) \
  ROW("path", kPathBinding) \
  ROW("process", kProcessBinding) \
  ROW("timers", kTimersBinding) \
  ROW("types", kTypesBinding) \
  ROW("url", kUrlBinding) \
  ROW("util", kUtilBinding) \
  ROW("vm", kVmBinding) \
  ROW("zlib", kZlibBinding) \
  ROW("zlib", kZlibConstantsBinding) \
  /* Sorted by name. */
// clang-format on

namespace retrace::host {

#define DECLARE(name, table) extern const Binding table;
BINDINGS(DECLARE)
#undef DECLARE

namespace {

struct Row {
  std::string_view name;
  const Binding* table;
};

#define DEFINE(name, table) {name, &(table)},
constexpr Row kRows[]{BINDINGS(DEFINE)};
#undef DEFINE

}  // namespace

Result<Value> get_binding(Vm& vm, std::string_view name) {
  const Row* first = std::ranges::find(kRows, name, &Row::name);
  if (first == std::end(kRows)) return vm.raise(Intrinsic::ErrorPrototype, "No such binding: {}", {name});
  Host& host = Host::of(vm);
  host.bindings.resize(std::size(kRows));
  Object*& binding = host.bindings[first - kRows];
  if (binding != nullptr) return binding;
  binding = Object::create(vm);
  vm.write_barrier(&host);
  for (const Row& row : kRows) {
    if (row.name == name) define_properties(vm, binding, *row.table);
  }
  return binding;
}

}  // namespace retrace::host
