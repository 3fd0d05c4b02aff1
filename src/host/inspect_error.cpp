// How inspect() shows an error: its stack, under the name of its class, less the frames that its cause repeats.
#include <fmt/core.h>

#include <algorithm>

#include "host/inspect_names.h"
#include "host/reflection.h"
#include "runtime/conversions.h"
#include "runtime/errors.h"

namespace retrace::host {

namespace {

constexpr std::string_view kFrameStart = "\n    at";

// Undefined if a getter throws: the error is still worth showing.
Result<Value> read_safely(Vm& vm, Object* error, PropertyKey key) {
  Result<Value> value = error->get(vm, key);
  if (!value.threw()) return value;
  TRY(vm.poll());
  vm.take_exception();
  return Value::undefined();
}

Result<std::string> stack_of(Vm& vm, Object* error) {
  Value stack = TRY(read_safely(vm, error, Atom::stack));
  if (stack.is_string() && to_boolean(stack)) return text_or_nothing(vm, stack);
  std::string header = text_or_nothing(vm, TRY(error_to_string(vm, error)));
  if (!to_boolean(stack)) return header;
  return header + "\n    " + indent_lines(TRY(inspect(vm, stack, {.depth = 0})), 4);
}

// A subclass that sets no `name` still shows its own.
void show_class(std::string& stack, std::string name, ClassName class_name) {
  if (!class_name.constructor) {
    name = stack.substr(0, stack.find_first_of(":\n"));
    class_name.kind = name;
  } else if (!name.ends_with("Error") || stack.substr(0, stack.find_first_of(":\n")) != name) {
    return;
  }
  std::string own = class_name.prefix();
  own.pop_back();
  stack.replace(0, name.size(), own.find(name) != std::string::npos ? own : own + " [" + name + ']');
}

// Each starts with its line break.
std::vector<std::string_view> split_frames(std::string_view text) {
  std::vector<std::string_view> frames;
  for (size_t start = 0, end = 0; start < text.size(); start = end) {
    end = std::min(text.find('\n', start + 1), text.size());
    frames.push_back(text.substr(start, end - start));
  }
  return frames;
}

std::string without_shared_frames(std::string_view text, std::string_view cause_text) {
  constexpr ptrdiff_t kMinShared = 4;
  std::vector<std::string_view> frames = split_frames(text), cause_frames = split_frames(cause_text);
  for (auto first = frames.begin(); first != frames.end(); ++first) {
    auto end = std::mismatch(first, frames.end(), std::ranges::find(cause_frames, *first), cause_frames.end()).first;
    if (end - first < kMinShared) continue;
    return fmt::format("{}\n    ... {} lines matching cause stack trace ...{}",
                       std::string_view(text.begin(), first->end()), end - first - 2,
                       text.substr(static_cast<size_t>(end[-1].data() - text.data())));
  }
  return std::string(text);
}

}  // namespace

Result<std::string> show_error(Vm& vm, Object* error, const ClassName& name, const InspectOptions& options,
                               RootedValues& keys) {
  std::string stack = TRY(stack_of(vm, error));
  for (Atom shown : {Atom::name, Atom::message, Atom::stack}) {
    if (options.show_hidden || std::ranges::count(keys, PropertyKey(shown).word()) == 0) continue;
    Value value = TRY(read_safely(vm, error, shown));
    if (stack.find(text_or_nothing(vm, value)) != std::string::npos) std::erase(keys, PropertyKey(shown).word());
  }
  Value cause = TRY(read_safely(vm, error, Atom::cause));
  for (PropertyKey hidden : {Atom::cause, Atom::errors}) {
    if (!TRY(error->get_own(vm, hidden)) || std::ranges::count(keys, hidden.word()) > 0) continue;
    if (hidden == Atom::cause || TRY(read_safely(vm, error, hidden)).is<Array>()) keys.push_back(hidden.word());
  }
  show_class(stack, text_or_nothing(vm, TRY(read_safely(vm, error, Atom::name))), name);

  std::string message = text_or_nothing(vm, TRY(read_safely(vm, error, Atom::message)));
  size_t message_start = stack.find(message);
  size_t start = stack.find(kFrameStart, message_start == std::string::npos ? 0 : message_start + message.size());
  if (start == std::string::npos) return '[' + stack + ']';
  std::string frames = stack.substr(start);
  if (cause.is_object() && is_error_like(vm, cause.as_object())) {
    std::string other = text_or_nothing(vm, TRY(read_safely(vm, cause.as_object(), Atom::stack)));
    frames = without_shared_frames(frames, other.substr(std::min(other.find(kFrameStart), other.size())));
  }
  if (options.colors) {
    Value paint = TRY(inspect_module_export(vm, "paintFrames"));
    frames = text_or_nothing(vm, TRY(call_function(vm, paint, Value::undefined(), TRY(text_to_value(vm, frames)))));
  }
  return stack.substr(0, start) + frames;
}

}  // namespace retrace::host
