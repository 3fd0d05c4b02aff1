// Starting programs. JavaScript makes the pipes, so here a child only inherits descriptors.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <optional>

#include "host/bindings/handles.h"
#include "host/bindings/system_call.h"
#include "host/encoding.h"
#include "host/output.h"
#include "host/spawn.h"

namespace retrace::host {

namespace {

// From the list [file, arguments, environment, directory, descriptors, isDetached, uid, gid].
Command command_of(Vm& vm, Value list) {
  std::span<const Value> fields = list.as_object()->elements();
  auto text_of = [&](Value text) { return text.as_string()->view(vm).to_utf8(); };
  Command command;
  command.file = text_of(fields[0]);
  for (Value text : fields[1].as_object()->elements()) command.arguments.push_back(text_of(text));
  for (Value text : fields[2].as_object()->elements()) command.environment.push_back(text_of(text));
  if (fields[3].is_string()) command.directory = text_of(fields[3]);
  for (Value descriptor : fields[4].as_object()->elements()) command.descriptors.push_back(int_of(descriptor));
  command.is_detached = fields[5].as_boolean();
  if (fields[6].is_number()) command.user = int_of(fields[6]);
  if (fields[7].is_number()) command.group = int_of(fields[7]);
  for (int descriptor : command.descriptors) announce_output(vm, descriptor, {});
  return command;
}

struct Ending {
  int code, signal;
};

// To be asked at each SIGCHLD, since one may stand for several children.
std::optional<Ending> reap(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, WNOHANG) != child) return std::nullopt;
  return WIFSIGNALED(status) ? Ending{0, WTERMSIG(status)} : Ending{WEXITSTATUS(status), 0};
}

Result<Value> create_socket_pair(Vm& vm, const Call& /*call*/) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return outcome_of(-1);
  const Value both[]{Value::int32(ends[0]), Value::int32(ends[1])};
  return Array::create(vm, both);
}

void report_ending(uv_signal_t* watcher, int /*signal*/) {
  LoopHandle& child = LoopHandle::of(watcher);
  if (std::optional<Ending> ending = reap(child.pid))
    child.on_event({Value::int32(ending->code), Value::int32(ending->signal)});
}

// (command, listener) gives a handle. The listener gets the exit code and the signal, and must then close it.
Result<Value> start_child(Vm& vm, const Call& call) {
  auto* child = new LoopHandle(vm, call[1]);
  uv_signal_init(event_loop(vm), &child->handle.signal);
  uv_signal_start(&child->handle.signal, report_ending, SIGCHLD);
  child->pid = spawn(command_of(vm, call[0]));
  return child->publish(child->pid);
}

Result<Value> pid_of(Vm& /*vm*/, const Call& call) { return Value::int32(LoopHandle::of(call[0]).pid); }

// (handle, signal)
Result<Value> kill_child(Vm& /*vm*/, const Call& call) {
  return outcome_of(kill(LoopHandle::of(call[0]).pid, int_of(call[1])));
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
  bool start(Vm& vm, Value command, std::span<const Value> child_ends) {
    CHECK(uv_loop_init(&loop_) == 0);
    loop_.data = this;
    uv_signal_init(&loop_, &child_);
    uv_signal_start(&child_, note_ending, SIGCHLD);
    pid = spawn(command_of(vm, command));
    for (Value descriptor : child_ends) ::close(int_of(descriptor));
    if (pid > 0) return true;
    error = pid;
    close(&child_);
    return false;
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

  int error = 0;
  pid_t pid = 0;
  Ending ending{};
  std::deque<Pipe> pipes;

 private:
  static BlockingRun& of(const auto* handle) { return *static_cast<BlockingRun*>(handle->loop->data); }
  static bool is_open(const auto* handle) { return uv_is_closing(reinterpret_cast<const uv_handle_t*>(handle)) == 0; }
  static void close(auto* handle) {
    if (is_open(handle)) uv_close(reinterpret_cast<uv_handle_t*>(handle), nullptr);
  }

  static void note_ending(uv_signal_t* child, int /*signal*/) {
    std::optional<Ending> ending = reap(of(child).pid);
    if (!ending) return;
    of(child).ending = *ending;
    close(child);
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
    if (is_open(&child_)) kill(pid, kill_signal_);
    for (Pipe& pipe : pipes) close(&pipe.handle);
  }

  uv_loop_t loop_{};
  uv_signal_t child_{};
  uv_timer_t timer_{};
  double room_left_;
  int kill_signal_;
};

// (command, childEnds, pipes, timeout, maxBuffer, killSignal), where each pipe is [descriptor, input, isRead]. Gives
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
  const Value outcome[]{Value::int32(run.error), Value::int32(run.pid), Value::int32(run.ending.code),
                        Value::int32(run.ending.signal)};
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
    method("spawn", start_child, 2),
    method("spawnAndWait", spawn_and_wait, 6),
};

}  // namespace

extern constexpr Binding kChildProcessBinding = kFunctions;

}  // namespace retrace::host
