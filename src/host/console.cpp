#include "host/console.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "builtins/spec.h"
#include "host/host.h"
#include "host/inspect.h"
#include "host/library.h"
#include "host/output.h"

namespace retrace::host {

namespace {

struct Method {
  std::string_view name;
  int descriptor = -1;  // For one that only prints its arguments.
};

constexpr Method kMethods[]{
    {"log", STDOUT_FILENO},
    {"info", STDOUT_FILENO},
    {"debug", STDOUT_FILENO},
    {"warn", STDERR_FILENO},
    {"error", STDERR_FILENO},
    {"dir"},
    {"time"},
    {"timeEnd"},
    {"timeLog"},
    {"trace"},
    {"assert"},
    {"clear"},
    {"count"},
    {"countReset"},
    {"group"},
    {"groupEnd"},
    {"table"},
    {"dirxml", STDOUT_FILENO},
    {"groupCollapsed"},
    {"profile"},
    {"profileEnd"},
    {"timeStamp"},
};

struct ConsoleMethod : NativeFunction {
  const Method* method;
  Field<Object*> implementation;  // Null until it is needed.
};

// https://nodejs.org/api/cli.html#force_color1-2-3
bool wants_colors(int descriptor) {
  auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  if (std::getenv("FORCE_COLOR") != nullptr) {
    constexpr std::string_view kYes[]{"", "true", "1", "2", "3"};
    return std::ranges::count(kYes, variable("FORCE_COLOR")) > 0;
  }
  return variable("NO_COLOR").empty() && variable("NODE_DISABLE_COLORS").empty() && variable("TERM") != "dumb" &&
         !(variable("TERM").empty() && variable("COLORTERM").empty()) && isatty(descriptor) != 0;
}

Result<Value> print_values(Vm& vm, int descriptor, std::span<const Value> values) {
  InspectOptions options;
  if (!std::ranges::all_of(values, &Value::is_string)) {
    options = TRY(InspectOptions::create(vm));
    options.colors = options.colors || wants_colors(descriptor);
  }
  std::string line = TRY(format_values(vm, values, options));
  // Only a lone surrogate, or a Korean letter, starts with this byte.
  if (line.find('\xed') != std::string::npos) line = TRY(text_to_value(vm, line)).as_string()->view(vm).to_utf8();
  TRY(print(vm, descriptor, line += '\n'));
  return Value::undefined();
}

Result<Value> call_method(Vm& vm, const Call& call) {
  auto* self = static_cast<ConsoleMethod*>(call.callee());
  if (self->implementation.get() == nullptr) {
    Host& host = Host::of(vm);
    bool prints = self->method->descriptor >= 0;
    if (prints && !host.is_output_observable) return print_values(vm, self->method->descriptor, call.arguments());
    host.is_output_observable = true;
    Value console = TRY(library_export(vm, "internal/console", "standardConsole"));
    self->implementation.set(vm, self, TRY(console.as_object()->get(vm, vm.key(self->method->name))).as_object());
  }
  return call_with_list(vm, self->implementation.get(), call.receiver(), call.arguments());
}

Result<Value> get_class(Vm& vm, const Call& /*call*/) { return library_export(vm, "internal/console", "Console"); }

template <const char* kName>
Result<Value> get_stream(Vm& vm, const Call& /*call*/) {
  return TRY(require_library(vm, "process")).as_object()->get(vm, vm.key(kName));
}

template <const char* kName>
Result<Value> replace(Vm& vm, const Call& call) {
  Host::of(vm).is_output_observable = true;
  Object* console = TRY(to_object(vm, call.receiver()));
  TRY(console->define_own(vm, vm.key(kName), PropertyDescriptor::data(call[0], kHidden), OnFailure::Throw));
  return Value::undefined();
}

constexpr char kConsole[] = "Console", kStdout[] = "stdout", kStderr[] = "stderr", kOwnStdout[] = "_stdout",
               kOwnStderr[] = "_stderr";

constexpr PropertySpec kProperties[]{
    {.key = kConsole,
     .kind = PropertySpec::Kind::Accessor,
     .attributes = kEnumerable | kConfigurable,
     .entry = get_class,
     .setter = replace<kConsole>},
    accessor(kOwnStdout, get_stream<kStdout>, replace<kOwnStdout>),
    accessor(kOwnStderr, get_stream<kStderr>, replace<kOwnStderr>),
    to_string_tag("console"),
};

}  // namespace

Value create_console(Vm& vm, PropertyKey /*name*/) {
  Host& host = Host::of(vm);
  if (host.console != nullptr) return host.console;
  Object* console = Object::create(vm);
  for (const Method& method : kMethods) {
    auto* function = NativeFunction::create<ConsoleMethod>(vm, call_method, vm.intern(method.name), 0);
    function->method = &method;
    console->put_own(vm, vm.key(method.name), function);
  }
  define_properties(vm, console, kProperties);
  host.console = console;
  vm.write_barrier(&host);
  return console;
}

}  // namespace retrace::host
