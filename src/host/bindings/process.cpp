// For `process`. A call that the system refuses gives the negative errno.
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <cstring>

#include "host/bindings/registry.h"
#include "host/environment.h"
#include "host/event_loop.h"
#include "host/files.h"
#include "host/host.h"
#include "host/output.h"
#include "host/program.h"
#include "runtime/bigint.h"
#include "runtime/characters.h"
#include "runtime/promise.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

#ifdef __aarch64__
constexpr char kArchitecture[] = "arm64";
#else
constexpr char kArchitecture[] = "x64";
#endif

Value status_of(int result) { return Value::int32(result < 0 ? -errno : result); }

Array* array_of(Vm& vm, const auto& texts) {
  Array* array = Array::create(vm);
  for (std::string_view text : texts) array->push(vm, String::from_utf8(vm, text));
  return array;
}

Array* numbers(Vm& vm, std::initializer_list<int64_t> values) {
  Array* array = Array::create(vm);
  for (int64_t value : values) array->push(vm, Value::integer(value));
  return array;
}

const Launch& launch_of(Vm& vm) { return *Host::of(vm).launch; }

Value create_argv(Vm& vm) {
  char executable[PATH_MAX];
  size_t length = sizeof(executable);
  std::vector<std::string> words{uv_exepath(executable, &length) == 0 ? executable : "retrace"};
  const Launch& launch = launch_of(vm);
  if (launch.input == Launch::Input::File) words.push_back(absolute_path(launch.subject));
  words.insert(words.end(), launch.arguments.begin(), launch.arguments.end());
  return array_of(vm, words);
}

Result<Value> exit_code(Vm& vm, const Call& call) {
  std::optional<int>& code = Host::of(vm).exit_code;
  if (call.count > 0) code = call[0].is_undefined() ? std::nullopt : std::optional(TRY(to_int32(vm, call[0])));
  return code ? Value::int32(*code) : Value::undefined();
}

Result<Value> really_exit(Vm& vm, const Call& call) { return request_exit(vm, TRY(to_int32(vm, call[0]))); }

Result<Value> abort_process(Vm& vm, const Call& /*call*/) {
  restore_standard_streams(vm);
  std::abort();
}

Result<Value> working_directory(Vm& vm, const Call& /*call*/) {
  char path[PATH_MAX];
  return getcwd(path, sizeof(path)) != nullptr ? String::from_utf8(vm, path) : status_of(-1);
}

Result<Value> change_directory(Vm& vm, const Call& call) {
  return status_of(chdir(call[0].as_string()->view(vm).to_utf8().c_str()));
}

Result<Value> swap_umask(Vm& vm, const Call& call) {
  mode_t old = umask(TRY(to_uint32(vm, call[0])));
  if (call[0].is_undefined()) umask(old);
  return Value::integer(old);
}

template <auto Query>
Result<Value> identity(Vm& /*vm*/, const Call& /*call*/) {
  return Value::integer(Query());
}

Result<Value> groups(Vm& vm, const Call& /*call*/) {
  std::vector<gid_t> ids(getgroups(0, nullptr));
  ids.resize(std::max(0, getgroups(static_cast<int>(ids.size()), ids.data())));
  if (std::ranges::find(ids, getegid()) == ids.end()) ids.push_back(getegid());
  Array* array = Array::create(vm);
  for (gid_t id : ids) array->push(vm, Value::integer(id));
  return array;
}

Result<Value> nanoseconds(Vm& vm, const Call& /*call*/) { return BigInt::from_uint64(vm, uv_hrtime()); }

Result<Value> clock_parts(Vm& vm, const Call& /*call*/) {
  constexpr int64_t kPerSecond = 1'000'000'000;
  auto now = static_cast<int64_t>(uv_hrtime());
  return numbers(vm, {now / kPerSecond, now % kPerSecond});
}

// From now on the console writes through process.stdout and process.stderr.
Result<Value> observe_output(Vm& vm, const Call& /*call*/) {
  Host::of(vm).is_output_observable = true;
  return Value::undefined();
}

// Node's names for the requests and the handles that keep the loop alive, apart from timers.
Result<Value> active_resources(Vm& vm, const Call& /*call*/) {
  Array* names = Array::create(vm);
  uv_loop_t* loop = event_loop(vm);
  for (unsigned i = 0; i < loop->active_reqs.count; ++i) names->push(vm, vm.intern("FSReqCallback"));
  auto add_name = [](uv_handle_t* handle, void* list) {
    constexpr std::pair<uv_handle_type, const char*> kNames[]{
        {UV_NAMED_PIPE, "PipeWrap"}, {UV_TTY, "TTYWrap"}, {UV_PROCESS, "ProcessWrap"}, {UV_FS_EVENT, "FSEventWrap"}};
    Vm& vm = vm_of(handle->loop);
    if (uv_is_active(handle) == 0 || uv_has_ref(handle) == 0) return;
    for (auto [type, name] : kNames) {
      if (type == handle->type) static_cast<Array*>(list)->push(vm, vm.intern(name));
    }
  };
  uv_walk(loop, add_name, names);
  return names;
}

Result<Value> uptime(Vm& vm, const Call& /*call*/) {
  return Value::number(static_cast<double>(uv_hrtime() - Host::of(vm).start_time) / 1e9);
}

// In the order of process.resourceUsage().
Result<Value> resource_usage(Vm& vm, const Call& /*call*/) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
  return numbers(
      vm, {microseconds(usage.ru_utime), microseconds(usage.ru_stime), usage.ru_maxrss, usage.ru_ixrss, usage.ru_idrss,
           usage.ru_isrss, usage.ru_minflt, usage.ru_majflt, usage.ru_nswap, usage.ru_inblock, usage.ru_oublock,
           usage.ru_msgsnd, usage.ru_msgrcv, usage.ru_nsignals, usage.ru_nvcsw, usage.ru_nivcsw});
}

// Gives [resident, in the heap, free in the system, allowed by the control group].
Result<Value> memory_usage(Vm& vm, const Call& /*call*/) {
  size_t resident = 0;
  uv_resident_set_memory(&resident);
  return numbers(vm, {static_cast<int64_t>(resident), static_cast<int64_t>(vm.used_bytes()),
                      static_cast<int64_t>(uv_get_free_memory()), static_cast<int64_t>(uv_get_constrained_memory()),
                      static_cast<int64_t>(vm.options.heap_limit)});
}

// (pid, signal)
Result<Value> send_signal(Vm& vm, const Call& call) {
  return status_of(kill(TRY(to_int32(vm, call[0])), TRY(to_int32(vm, call[1]))));
}

struct SignalWatch {
  uv_signal_t handle;
  Callback callback;
};

struct StopWatching : NativeFunction {
  static Result<Value> call(Vm& /*vm*/, const Call& call) {
    SignalWatch* watch = std::exchange(static_cast<StopWatching*>(call.callee())->watch, nullptr);
    if (watch != nullptr) close(watch);
    return Value::undefined();
  }
  static void close(SignalWatch* watch) {
    uv_close(reinterpret_cast<uv_handle_t*>(&watch->handle),
             [](uv_handle_t* handle) { delete static_cast<SignalWatch*>(handle->data); });
  }

  SignalWatch* watch;
};

// (number, callback) gives a function that ends the watch. A watch does not keep the process alive.
Result<Value> watch_signal(Vm& vm, const Call& call) {
  auto* watch = new SignalWatch{{}, {vm, call[1]}};
  uv_signal_init(event_loop(vm), &watch->handle);
  watch->handle.data = watch;
  uv_unref(reinterpret_cast<uv_handle_t*>(&watch->handle));
  auto on_signal = [](uv_signal_t* handle, int /*number*/) { static_cast<SignalWatch*>(handle->data)->callback(); };
  if (int error = uv_signal_start(&watch->handle, on_signal, call[0].as_int32()); error != 0) {
    StopWatching::close(watch);
    return Value::int32(error);
  }
  auto* stop = NativeFunction::create<StopWatching>(vm, StopWatching::call, String::empty_string(), 0);
  stop->watch = watch;
  return stop;
}

// (descriptor, string or bytes, reportsFailure) writes it all before it returns. Unless the caller reports a failure,
// that ends the program.
Result<Value> write_fully(Vm& vm, const Call& call) {
  std::string converted;
  std::span<const uint8_t> bytes;
  if (const TypedArray* array = call[1].as_if<TypedArray>()) {
    bytes = array->bytes();
  } else if (StringView text = call[1].as_string()->view(vm); !text.is_wide() && is_ascii(text.latin1())) {
    bytes = text.latin1();
  } else {
    converted = text.to_utf8();
    bytes = {reinterpret_cast<const uint8_t*>(converted.data()), converted.size()};
  }
  std::string_view data(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (to_boolean(call[2])) {
    ignore_broken_pipes();
    announce_output(vm, call[0].as_int32(), data);
    if (!write_all(call[0].as_int32(), data)) return status_of(-1);
  } else {
    TRY(print(vm, call[0].as_int32(), data));
  }
  return Value::integer(static_cast<int64_t>(data.size()));
}

// (descriptor) gives "tty", "pipe", "file" or "unknown".
Result<Value> kind_of_descriptor(Vm& vm, const Call& call) {
  uv_handle_type type = uv_guess_handle(call[0].as_int32());
  return vm.intern(type == UV_TTY                            ? "tty"
                   : type == UV_FILE                         ? "file"
                   : type == UV_NAMED_PIPE || type == UV_TCP ? "pipe"
                                                             : "unknown");
}

Result<Value> environment_options(Vm& vm, const Call& /*call*/) {
  return array_of(vm, launch_of(vm).list_environment_options());
}

// (promise) has internal/process/failures told if it gets a handler after all.
Result<Value> watch_rejection(Vm& vm, const Call& call) {
  Host& host = Host::of(vm);
  host.reported_rejections.push_back(call[0].as<Promise>());
  vm.write_barrier(&host);
  return Value::undefined();
}

constexpr PropertySpec kProperties[]{
    computed("argv", create_argv),
    computed("ownArguments", [](Vm& vm) -> Value { return array_of(vm, launch_of(vm).own_arguments); }),
    computed("warningOptions", [](Vm& vm) -> Value { return array_of(vm, launch_of(vm).warning_options); }),
    computed("rejectionMode", [](Vm& vm) { return Value::int32(static_cast<int32_t>(launch_of(vm).rejections)); }),
    computed("env", [](Vm& vm) -> Value { return create_environment(vm); }),
    computed("uvVersion", [](Vm& vm) -> Value { return vm.intern(uv_version_string()); }),
    text("nodeVersion", kNodeVersion),
    text("ownVersion", RETRACE_VERSION),
    text("arch", kArchitecture),
    method("abort", abort_process, 0),
    method("chdir", change_directory, 1),
    method("clockParts", clock_parts, 0),
    method("cwd", working_directory, 0),
    method("environmentOptions", environment_options, 0),
    method("exitCode", exit_code, 1),
    method("getegid", identity<getegid>, 0),
    method("geteuid", identity<geteuid>, 0),
    method("getgid", identity<getgid>, 0),
    method("getgroups", groups, 0),
    method("getpid", identity<getpid>, 0),
    method("getppid", identity<getppid>, 0),
    method("getuid", identity<getuid>, 0),
    method("kill", send_signal, 2),
    method("kindOfDescriptor", kind_of_descriptor, 1),
    method("memoryUsage", memory_usage, 0),
    method("nanoseconds", nanoseconds, 0),
    method("nextTick", next_tick, 1),
    method("reallyExit", really_exit, 1),
    method("resourceUsage", resource_usage, 0),
    method("umask", swap_umask, 1),
    method("observeOutput", observe_output, 0),
    method("activeResources", active_resources, 0),
    method("uptime", uptime, 0),
    method("watchRejection", watch_rejection, 1),
    method("watchSignal", watch_signal, 2),
    method("write", write_fully, 3),
};

}  // namespace

extern constexpr Binding kProcessBinding = kProperties;

}  // namespace retrace::host
