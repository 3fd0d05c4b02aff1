#include "host/program.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "bytecode/liveness.h"
#include "host/event_loop.h"
#include "host/files.h"
#include "host/globals.h"
#include "host/host.h"
#include "host/library.h"
#include "host/modules/loader.h"
#include "host/output.h"
#include "interpreter/evaluate.h"
#include "runtime/operations.h"

namespace retrace::host {

namespace {

using bytecode::SourceKind;

constexpr int kFailure = 1, kUnsettledAwait = 13;
constexpr std::string_view kCommonJs = "internal/modules/commonjs", kExtras = "internal/modules/extras";

Thrown cannot_read(Vm& vm, std::string_view name) {
  const char* reason = std::strerror(errno);
  complain(fmt::format("cannot read '{}': {}", name, reason));
  return request_exit(vm, kFailure);
}

Result<std::string> require_text(Vm& vm, std::string_view name, std::optional<std::string> text) {
  if (!text) return cannot_read(vm, name);
  return std::move(*text);
}

// A main file that uses none of require, module and the rest can start without the CommonJS loader. Only a short one is
// asked: for the others that would be no saving.
bool ignores_its_arguments(const bytecode::FunctionBody& body) {
  constexpr size_t kLongest = 4096;
  if (body.needs_frame || body.code.size() > kLongest) return false;
  bytecode::Liveness liveness(body);
  for (uint32_t index = 0; index < body.parameter_count; ++index) {
    if (liveness.is_live_in(0, static_cast<bytecode::Register>(bytecode::kFirstParameter + index))) return false;
  }
  return true;
}

class Program {
 public:
  Program(Vm& vm, const Launch& launch, Loader& loader)
      : vm_(vm), host_(Host::of(vm)), launch_(launch), loader_(loader), result_(vm) {}

  Result<void> run() {
    TRY(settle(start()));
    for (;;) {
      TRY(run_event_loop(vm_));
      if (!result_.empty()) TRY(settle(print_result()));
      if (!is_library_loaded(vm_, "process")) break;
      TRY(settle(call_library(vm_, "internal/process/ending", "beforeExit").threw() ? Thrown{} : Result<void>()));
      if (!is_loop_alive(vm_)) break;
    }
    if (host_.main_module != nullptr && host_.main_module->is_pending()) {
      complain("a top-level await waits for a promise that nothing can settle");
      host_.exit_code = host_.exit_code.value_or(kUnsettledAwait);
    }
    if (is_library_loaded(vm_, "process") && call_library(vm_, "internal/process/ending", "exit").threw())
      return handle_uncaught(vm_);
    return {};
  }

 private:
  Result<void> settle(Result<void> outcome) {
    if (outcome.threw()) TRY(handle_uncaught(vm_));
    return drain_queues(vm_);
  }

  Result<void> start() {
    for (const std::string& path : launch_.included_scripts)
      TRY(evaluate_script(vm_, path, TRY(require_text(vm_, path, read_source(path.c_str())))));
    for (const std::string& request : launch_.required_modules)
      TRY(call_library(vm_, kExtras, "preload", String::from_utf8(vm_, request)));
    for (const std::string& specifier : launch_.imported_modules) {
      if (!TRY(import_and_wait(specifier))) return {};
    }
    switch (launch_.input) {
      case Launch::Input::File:
        TRY(run_file());
        break;
      case Launch::Input::StandardInput:
        TRY(run_text("[stdin]", TRY(require_text(vm_, "-", read_source(STDIN_FILENO, "[stdin]")))));
        break;
      case Launch::Input::Text:
        TRY(run_text("[eval]", launch_.subject));
        break;
      case Launch::Input::None:
        break;
    }
    if (launch_.starts_repl) TRY(call_library(vm_, "internal/repl/main", "start"));
    return host_.main_module != nullptr ? watch_main_module() : Result<void>();
  }

  // Gives false if it can never finish.
  Result<bool> import_and_wait(const std::string& specifier) {
    Promise* completion = TRY(evaluate(vm_, TRY(import_module(vm_, specifier, ""))));
    TRY(drain_queues(vm_));
    while (completion->is_pending() && is_loop_alive(vm_)) TRY(run_one_turn(vm_));
    if (completion->is_rejected()) return vm_.throw_value(completion->result());
    if (!completion->is_pending()) return true;
    host_.main_module = completion;
    vm_.write_barrier(&host_);
    return false;
  }

  // A module counts as a promise job, so the jobs that it queues come before its ticks.
  Result<void> watch_main_module() {
    if (host_.main_module->is_rejected()) return vm_.throw_value(host_.main_module->result());
    host_.main_module->subscribe(vm_, Job::create<Job>(vm_, [](Vm& vm, Job& job) {
                                   return job.is_rejected() ? vm.throw_value(job.argument) : Result<void>();
                                 }));
    return run_jobs(vm_);
  }

  Result<std::string> find_main_file() {
    std::string path = absolute_path(launch_.subject);
    Resolver& resolver = loader_.resolver();
    const std::string root[]{"/"}, extensions[]{".js", ".json", ".node"};
    if (Resolver::Path found = TRY(resolver.find(path, root, extensions))) return std::move(*found);
    if (!launch_.required_modules.empty()) return path;  // One of them may know other extensions.
    errno = resolver.files().is_folder(path) ? EISDIR : access(path.c_str(), R_OK) != 0 ? errno : ENOENT;
    return cannot_read(vm_, launch_.subject);
  }

  Result<void> run_file() {
    if (launch_.format == Format::Script) {
      std::string text = TRY(require_text(vm_, launch_.subject, read_source(launch_.subject.c_str())));
      return run_script(real_path(launch_.subject).value_or(launch_.subject), std::move(text));
    }
    std::string path = TRY(find_main_file());
    Format format = launch_.format != Format::Detect ? launch_.format : TRY(loader_.declared_format(path));
    // With nothing preloaded there are no hooks, and the text is JavaScript unless its extension says otherwise.
    bool is_plain = launch_.required_modules.empty() && launch_.imported_modules.empty() && !is_foreign(path);
    if (format == Format::Module || is_plain || launch_.only_checks_syntax) {
      std::string text = TRY(require_text(vm_, launch_.subject, read_source(path.c_str())));
      Code* code = TRY(compile_unless_module(vm_, path, text, SourceKind::CommonJs, format));
      if (code == nullptr) return run_module(file_url(path), std::move(text));
      if (launch_.only_checks_syntax) return {};
      return run_commonjs(path, code);
    }
    TRY(call_library(vm_, "module", "runMain", String::from_utf8(vm_, path)));
    return {};
  }

  static bool is_foreign(std::string_view path) {
    return std::ranges::any_of(std::array{".json", ".node", ".wasm", ".ts", ".mts", ".cts"},
                               [&](const char* extension) { return path.ends_with(extension); });
  }

  Result<void> run_commonjs(const std::string& path, Code* code) {
    String* filename = String::from_utf8(vm_, path);
    Closure* function = Closure::create(vm_, code, Value::undefined());
    TRY(code->prepare(vm_));
    if (!ignores_its_arguments(*code->body) || is_library_loaded(vm_, kCommonJs)) {
      TRY(call_library(vm_, kCommonJs, "runCompiledMain", filename, function));
      return {};
    }
    Object* exports = Object::create(vm_);
    host_.unlisted_main = Array::create(vm_, std::array<Value, 2>{filename, exports});
    vm_.write_barrier(&host_);
    TRY(call_function(vm_, function, exports));
    return {};
  }

  Result<void> run_module(std::string url, std::string text) {
    if (!launch_.only_checks_syntax) return loader_.run_as_main(vm_, std::move(url), std::move(text));
    TRY(compile_source(vm_, std::move(url), std::move(text),
                       {.text = {}, .kind = SourceKind::Module, .stack_limit = {}}));
    return {};
  }

  Result<void> run_script(const std::string& name, std::string text) {
    return run_script(TRY(compile_unless_module(vm_, name, text, SourceKind::Script, Format::Script)));
  }

  Result<void> run_script(Code* code) {
    if (launch_.only_checks_syntax) return {};
    Value value = TRY(call_function(vm_, Closure::create(vm_, code, Value::undefined()), vm_.realm->global.get()));
    if (launch_.prints_result) result_.push_back(value);
    return {};
  }

  // Unless it is a module, it is a script that sees the names of CommonJS as globals.
  Result<void> run_text(const std::string& name, std::string text) {
    if (launch_.format == Format::Script) return run_script(name, std::move(text));
    Code* code = TRY(compile_unless_module(vm_, name, text, SourceKind::Script, launch_.format));
    if (!launch_.test262) {
      TRY(call_library(vm_, kExtras, "defineEvalGlobals", String::from_utf8(vm_, name),
                       Value::boolean(code != nullptr)));
    }
    if (code != nullptr) return run_script(code);
    return run_module("file://" + resolve_path(file_url(absolute_path(".")).substr(7), name), std::move(text));
  }

  Result<void> print_result() {
    Value result = result_.back();
    result_.clear();
    Value console = TRY(vm_.realm->global->get(vm_, vm_.key("console")));
    TRY(call_function(vm_, TRY(get_property(vm_, console, vm_.key("log"))), console, result));
    return {};
  }

  Vm& vm_;
  Host& host_;
  const Launch& launch_;
  Loader& loader_;
  RootedValues result_;  // For -p, until it is printed.
};

}  // namespace

Result<void> run_program(Vm& vm, const Launch& launch) {
  Host& host = Host::of(vm);
  host.launch = &launch;
  host.start_time = uv_hrtime();
  host.loader = std::make_shared<Loader>(vm, launch.conditions, launch.test262);
  set_module_loader(vm, host.loader.get());
  define_host_globals(vm);
  if (launch.test262) define_test262_globals(vm);
  if (launch.exposes_gc) define_gc_global(vm);
  Result<void> outcome = Program(vm, launch, *host.loader).run();
  if (outcome.threw() && !vm.is_terminating() && !is_library_loaded(vm, "process")) host.exit_code = kFailure;
  restore_standard_streams(vm);
  return outcome;
}

Thrown request_exit(Vm& vm, int status) {
  Host::of(vm).exit_code = status;
  vm.interrupt = Interrupt::Exit;
  return vm.throw_value(Value::undefined());
}

}  // namespace retrace::host
