// Starting programs. JavaScript makes the pipes, so here a child only inherits descriptors.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>
#include <string>
#include <vector>

#include "host/bindings/handles.h"
#include "host/bindings/system_call.h"
#include "host/encoding.h"

namespace retrace::host {

namespace {

// From the list [file, arguments, environment, directory, descriptors, isDetached, uid, gid]. A descriptor of -1 leaves
// that place closed, or for the first three, on /dev/null.
class SpawnOptions : public uv_process_options_t {
 public:
  SpawnOptions(Vm& vm, Value list, uv_exit_cb on_exit) : uv_process_options_t{} {
    std::span<const Value> fields = list.as_object()->elements();
    exit_cb = on_exit;
    file = keep(vm, fields[0]);
    args = keep_all(vm, fields[1], arguments_);
    env = keep_all(vm, fields[2], environment_);
    if (fields[3].is_string()) cwd = keep(vm, fields[3]);
    for (Value descriptor : fields[4].as_object()->elements()) {
      places_.push_back({int_of(descriptor) < 0 ? UV_IGNORE : UV_INHERIT_FD, {.fd = int_of(descriptor)}});
    }
    stdio = places_.data();
    stdio_count = static_cast<int>(places_.size());
    if (fields[5].as_boolean()) flags |= UV_PROCESS_DETACHED;
    if (fields[6].is_number()) flags |= UV_PROCESS_SETUID, uid = int_of(fields[6]);
    if (fields[7].is_number()) flags |= UV_PROCESS_SETGID, gid = int_of(fields[7]);
  }

 private:
  char* keep(Vm& vm, Value text) { return texts_.emplace_back(text.as_string()->view(vm).to_utf8()).data(); }
  char** keep_all(Vm& vm, Value list, std::vector<char*>& pointers) {
    for (Value text : list.as_object()->elements()) pointers.push_back(keep(vm, text));
    pointers.push_back(nullptr);
    return pointers.data();
  }

  std::deque<std::string> texts_;
  std::vector<char*> arguments_, environment_;
  std::vector<uv_stdio_container_t> places_;
};

Result<Value> create_socket_pair(Vm& vm, const Call& /*call*/) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return outcome_of(-1);
  const Value both[]{Value::int32(ends[0]), Value::int32(ends[1])};
  return Array::create(vm, both);
}

// (options, listener) gives a handle. The listener gets the exit code and the signal.
Result<Value> spawn(Vm& vm, const Call& call) {
  SpawnOptions options(vm, call[0], [](uv_process_t* process, int64_t code, int signal) {
    LoopHandle::of(process).on_event({Value::integer(code), Value::int32(signal)});
  });
  auto* child = new LoopHandle(vm, call[1]);
  return child->publish(uv_spawn(event_loop(vm), &child->handle.process, &options));
}

Result<Value> pid_of(Vm& /*vm*/, const Call& call) { return Value::int32(LoopHandle::of(call[0]).handle.process.pid); }

// (handle, signal)
Result<Value> kill_child(Vm& /*vm*/, const Call& call) {
  return Value::int32(uv_process_kill(&LoopHandle::of(call[0]).handle.process, int_of(call[1])));
}

// A descriptor that a stream reads or writes, for a child to inherit.
Result<Value> descriptor_of(Vm& /*vm*/, const Call& call) {
  uv_os_fd_t descriptor = -1;
  uv_fileno(&LoopHandle::of(call[0]).handle.handle, &descriptor);
  return Value::int32(descriptor);
}

// (descriptor)
Result<Value> keep_from_children(Vm& /*vm*/, const Call& call) {
  return outcome_of(fcntl(int_of(call[0]), F_SETFD, FD_CLOEXEC));
}

// Runs a child to its end on a loop of its own, so that no JavaScript runs meanwhile.
class BlockingRun {
 public:
  struct Pipe {
    uv_pipe_t handle;
    uv_write_t write;
    uv_shutdown_t shutdown;
    GrowingBytes output;
  };

  BlockingRun(double max_output, int kill_signal) : room_left_(max_output), kill_signal_(kill_signal) {}

  // Closes `child_ends` in any case. Gives false if the program could not be started.
  bool start(Vm& vm, Value option_list, std::span<const Value> child_ends) {
    CHECK(uv_loop_init(&loop_) == 0);
    loop_.data = this;
    SpawnOptions options(vm, option_list, [](uv_process_t* child, int64_t code, int signal) {
      BlockingRun& run = of(child);
      run.code = code, run.signal = signal;
      close(child);
    });
    error = uv_spawn(&loop_, &child_, &options);
    for (Value descriptor : child_ends) ::close(int_of(descriptor));
    if (error < 0) close(&child_);
    return error == 0;
  }

  // Takes the descriptor. The input must outlive `finish`.
  void add_pipe(int descriptor, std::span<uint8_t> input, bool is_read) {
    Pipe& pipe = pipes.emplace_back();
    uv_pipe_init(&loop_, &pipe.handle, 0);
    uv_pipe_open(&pipe.handle, descriptor);
    pipe.handle.data = &pipe;
    if (error < 0) return;
    auto* stream = reinterpret_cast<uv_stream_t*>(&pipe.handle);
    uv_buf_t chunk{reinterpret_cast<char*>(input.data()), input.size()};
    if (!input.empty())
      uv_write(&pipe.write, stream, &chunk, 1, [](uv_write_t* write, int status) { of(write->handle).note(status); });
    if (!is_read) return void(uv_shutdown(&pipe.shutdown, stream, [](uv_shutdown_t*, int) {}));
    uv_read_start(stream, provide_room, take_output);
  }

  void finish(uint64_t timeout) {
    uv_timer_init(&loop_, &timer_);
    uv_unref(reinterpret_cast<uv_handle_t*>(&timer_));
    if (timeout > 0) uv_timer_start(&timer_, [](uv_timer_t* timer) { of(timer).give_up(UV_ETIMEDOUT); }, timeout, 0);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_walk(&loop_, [](uv_handle_t* handle, void*) { close(handle); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  int pid() const { return child_.pid; }

  int error = 0, signal = 0;
  int64_t code = 0;
  std::deque<Pipe> pipes;

 private:
  static BlockingRun& of(const auto* handle) { return *static_cast<BlockingRun*>(handle->loop->data); }
  static bool is_open(const auto* handle) { return uv_is_closing(reinterpret_cast<const uv_handle_t*>(handle)) == 0; }
  static void close(auto* handle) {
    if (is_open(handle)) uv_close(reinterpret_cast<uv_handle_t*>(handle), nullptr);
  }

  static void provide_room(uv_handle_t* handle, size_t size, uv_buf_t* room) {
    *room = {reinterpret_cast<char*>(static_cast<Pipe*>(handle->data)->output.room(size).data()), size};
  }

  static void take_output(uv_stream_t* stream, ssize_t count, const uv_buf_t* /*room*/) {
    BlockingRun& run = of(stream);
    if (count < 0) return void(uv_read_stop(stream));
    static_cast<Pipe*>(stream->data)->output.commit(count);
    run.room_left_ -= static_cast<double>(count);
    if (run.room_left_ < 0) run.give_up(UV_ENOBUFS);
  }

  void note(int status) {
    if (error == 0) error = status;
  }

  void give_up(int why) {
    note(why);
    if (is_open(&child_)) uv_process_kill(&child_, kill_signal_);
    for (Pipe& pipe : pipes) close(&pipe.handle);
  }

  uv_loop_t loop_{};
  uv_process_t child_{};
  uv_timer_t timer_{};
  double room_left_;
  int kill_signal_;
};

// (options, childEnds, pipes, timeout, maxBuffer, killSignal), where each pipe is [descriptor, input, isRead]. Gives
// [error, pid, code, signal, ...what came from each pipe], or only the error if nothing ran.
Result<Value> spawn_and_wait(Vm& vm, const Call& call) {
  BlockingRun run(call[4].as_number(), int_of(call[5]));
  bool has_started = run.start(vm, call[0], call[1].as_object()->elements());
  for (Value pipe : call[2].as_object()->elements()) {
    std::span<const Value> fields = pipe.as_object()->elements();
    run.add_pipe(int_of(fields[0]), bytes_of(fields[1]), fields[2].as_boolean());
  }
  run.finish(integer_of(call[3]));
  if (!has_started) return Value::int32(run.error);
  const Value outcome[]{Value::int32(run.error), Value::int32(run.pid()), Value::integer(run.code),
                        Value::int32(run.signal)};
  Array* results = Array::create(vm, outcome);
  for (BlockingRun::Pipe& pipe : run.pipes) results->push(vm, TRY(pipe.output.release(vm)));
  return results;
}

constexpr PropertySpec kFunctions[]{
    method("descriptorOf", descriptor_of, 1),
    method("keepFromChildren", keep_from_children, 1),
    method("kill", kill_child, 2),
    method("pidOf", pid_of, 1),
    method("socketPair", create_socket_pair, 0),
    method("spawn", spawn, 2),
    method("spawnAndWait", spawn_and_wait, 6),
};

}  // namespace

extern constexpr Binding kChildProcessBinding = kFunctions;

}  // namespace retrace::host
