#include "host/process.h"

#include <cmath>

#include "builtins/spec.h"
#include "host/event_loop.h"
#include "host/files.h"

namespace retrace::host {

namespace {

// https://nodejs.org/api/process.html#processexitcode_1
Result<Value> get_exit_code(Vm& vm, const Call& /*call*/) {
  std::optional<int> code = Host::of(vm).exit_code;
  return code ? Value::int32(*code) : Value::undefined();
}

Result<Value> set_exit_code(Vm& vm, const Call& call) {
  std::optional<int> code;
  if (!call[0].is_nullish()) {
    double number = call[0].is_number() || call[0].is_string() ? TRY(to_number(vm, call[0])) : NAN;
    if (!std::isfinite(number) || number != std::trunc(number)) {
      return vm.type_error("The exit code must be an integer, not {}", call[0]);
    }
    code = double_to_int32(number);
  }
  Host::of(vm).exit_code = code;
  return Value::undefined();
}

// https://nodejs.org/api/process.html#processexitcode
Result<Value> process_exit(Vm& vm, const Call& call) {
  if (call.count > 0) TRY(set_exit_code(vm, call));
  return request_exit(vm, Host::of(vm).exit_code.value_or(0));
}

// https://nodejs.org/api/process.html#processargv
Value create_argv(Vm& vm) {
  const Host& state = Host::of(vm);
  Array* argv = Array::create(vm);
  argv->push(vm, String::from_utf8(vm, real_path("/proc/self/exe").value_or("retrace")));
  if (!state.program.empty()) argv->push(vm, String::from_utf8(vm, absolute_path(state.program)));
  for (const char* argument : state.arguments) argv->push(vm, String::from_utf8(vm, argument));
  return argv;
}

constexpr PropertySpec kProcessProperties[]{
    computed("argv", create_argv, kDefaultAttributes),
    method("exit", process_exit, 1, NativeId::None, kDefaultAttributes),
    method("nextTick", next_tick, 1, NativeId::None, kDefaultAttributes),
    accessor("exitCode", get_exit_code, set_exit_code),
    to_string_tag("process"),
};

}  // namespace

Value create_process(Vm& vm, PropertyKey /*name*/) {
  Object* process = Object::create(vm);
  define_properties(vm, process, kProcessProperties);
  return process;
}

Thrown request_exit(Vm& vm, int status) {
  Host::of(vm).exit_code = status;
  vm.interrupt = Interrupt::Exit;
  return vm.throw_value(Value::undefined());
}

}  // namespace retrace::host
