#include "host/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <map>

#include "builtins/spec.h"
#include "host/inspect.h"
#include "host/output.h"
#include "runtime/stack_trace.h"

namespace retrace::host {

namespace {

using Clock = std::chrono::steady_clock;

struct ConsoleState : Managed {
  static ConsoleState& of(Vm& vm) { return vm.service<ConsoleState>(Vm::Service::Console); }

  size_t indentation = 0;
  std::map<std::string, uint64_t> counts;
  std::map<std::string, Clock::time_point> timers;
};

Result<Value> print_line(Vm& vm, int descriptor, std::string line) {
  if (size_t width = ConsoleState::of(vm).indentation) line = std::string(width, ' ') + indent_lines(line, width);
  line += '\n';
  TRY(print(vm, descriptor, line));
  return Value::undefined();
}

Result<std::string> label_of(Vm& vm, const Call& call) {
  if (call[0].is_undefined()) return "default";
  return TRY(to_string(vm, call[0]))->view(vm).to_utf8();
}

Result<Value> console_log(Vm& vm, const Call& call) {
  return print_line(vm, STDOUT_FILENO, TRY(format_values(vm, call.arguments())));
}

Result<Value> console_error(Vm& vm, const Call& call) {
  return print_line(vm, STDERR_FILENO, TRY(format_values(vm, call.arguments())));
}

Result<Value> console_dir(Vm& vm, const Call& call) {
  Value depth = call[1].is_object() ? TRY(call[1].as_object()->get(vm, vm.key("depth"))) : Value::undefined();
  double limit = depth.is_number() ? depth.as_number() : depth.is_null() ? kMaxSafeInteger : kDefaultDepth;
  return print_line(vm, STDOUT_FILENO, TRY(inspect(vm, call[0], limit)));
}

Result<Value> console_assert(Vm& vm, const Call& call) {
  if (to_boolean(call[0])) return Value::undefined();
  std::string separator = call.count < 2 ? "" : call[1].is_string() ? ": " : " ";
  return print_line(vm, STDERR_FILENO, "Assertion failed" + separator + TRY(format_values(vm, call.arguments(1))));
}

Result<Value> console_trace(Vm& vm, const Call& call) {
  Object* holder = Object::create(vm);
  holder->put_own(vm, Atom::name, vm.intern("Trace"));
  holder->put_own(vm, Atom::message, String::from_utf8(vm, TRY(format_values(vm, call.arguments()))));
  attach_stack_trace(vm, holder, nullptr);
  Value stack = TRY(holder->get(vm, Atom::stack));
  return print_line(vm, STDERR_FILENO, TRY(format_values(vm, {&stack, 1})));
}

Result<Value> console_group(Vm& vm, const Call& call) {
  if (call.count > 0) TRY(console_log(vm, call));
  ConsoleState::of(vm).indentation += 2;
  return Value::undefined();
}

Result<Value> console_group_end(Vm& vm, const Call& /*call*/) {
  size_t& indentation = ConsoleState::of(vm).indentation;
  if (indentation > 0) indentation -= 2;
  return Value::undefined();
}

Result<Value> console_count(Vm& vm, const Call& call) {
  std::string label = TRY(label_of(vm, call));
  return print_line(vm, STDOUT_FILENO, fmt::format("{}: {}", label, ++ConsoleState::of(vm).counts[label]));
}

Result<Value> console_count_reset(Vm& vm, const Call& call) {
  ConsoleState::of(vm).counts.erase(TRY(label_of(vm, call)));
  return Value::undefined();
}

Result<Value> console_time(Vm& vm, const Call& call) {
  std::string label = TRY(label_of(vm, call));
  if (ConsoleState::of(vm).timers.emplace(label, Clock::now()).second) return Value::undefined();
  return print_line(vm, STDERR_FILENO, fmt::format("Warning: the timer '{}' is already running", label));
}

Result<Value> print_timer(Vm& vm, const std::string& label, std::span<const Value> extra) {
  auto& timers = ConsoleState::of(vm).timers;
  auto timer = timers.find(label);
  if (timer == timers.end()) return print_line(vm, STDERR_FILENO, fmt::format("Warning: no timer '{}'", label));
  double seconds = std::chrono::duration<double>(Clock::now() - timer->second).count();
  std::string line =
      fmt::format("{}: {:.3f}{}", label, seconds < 1 ? seconds * 1000 : seconds, seconds < 1 ? "ms" : "s");
  if (!extra.empty()) line += ' ' + TRY(format_values(vm, extra));
  return print_line(vm, STDOUT_FILENO, std::move(line));
}

Result<Value> console_time_log(Vm& vm, const Call& call) {
  return print_timer(vm, TRY(label_of(vm, call)), call.arguments(1));
}

Result<Value> console_time_end(Vm& vm, const Call& call) {
  std::string label = TRY(label_of(vm, call));
  TRY(print_timer(vm, label, {}));
  ConsoleState::of(vm).timers.erase(label);
  return Value::undefined();
}

constexpr PropertySpec console_method(const char* name, Entry entry) {
  return method(name, entry, 0, NativeId::None, kDefaultAttributes);
}

constexpr PropertySpec kConsoleProperties[]{
    console_method("log", console_log),
    console_method("info", console_log),
    console_method("debug", console_log),
    console_method("warn", console_error),
    console_method("error", console_error),
    console_method("dir", console_dir),
    console_method("assert", console_assert),
    console_method("trace", console_trace),
    console_method("group", console_group),
    console_method("groupCollapsed", console_group),
    console_method("groupEnd", console_group_end),
    console_method("count", console_count),
    console_method("countReset", console_count_reset),
    console_method("time", console_time),
    console_method("timeLog", console_time_log),
    console_method("timeEnd", console_time_end),
    to_string_tag("console"),
};

}  // namespace

Value create_console(Vm& vm, PropertyKey /*name*/) {
  Object* console = Object::create(vm);
  define_properties(vm, console, kConsoleProperties);
  return console;
}

}  // namespace retrace::host
