// libuv's handles for pipes, terminals and watched files.
#include "host/bindings/handles.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "host/bindings/system_call.h"
#include "host/encoding.h"

namespace retrace::host {

namespace {

struct HandleObject : CellOf<CellKind::HostObject, Object> {
  LoopHandle* handle;
};

uv_stream_t* stream_of(Value object) { return &LoopHandle::of(object).handle.stream; }

// (handle, callback)
Result<Value> close_handle(Vm& vm, const Call& call) {
  LoopHandle& handle = LoopHandle::of(call[0]);
  if (!call[1].is_undefined()) handle.on_close.emplace(vm, call[1]);
  handle.close();
  call[0].as<HandleObject>()->handle = nullptr;
  return Value::undefined();
}

// (handle, keepsLoopAlive)
Result<Value> set_referenced(Vm& /*vm*/, const Call& call) {
  (call[1].as_boolean() ? uv_ref : uv_unref)(&LoopHandle::of(call[0]).handle.handle);
  return Value::undefined();
}

// (descriptor, listener), as is the next. The listener gets an ArrayBuffer, or a failure such as UV_EOF.
Result<Value> open_pipe(Vm& vm, const Call& call) {
  auto* pipe = new LoopHandle(vm, call[1]);
  uv_pipe_init(event_loop(vm), &pipe->handle.pipe, 0);
  return pipe->publish(uv_pipe_open(&pipe->handle.pipe, int_of(call[0])));
}

Result<Value> open_terminal(Vm& vm, const Call& call) {
  auto terminal = std::make_unique<LoopHandle>(vm, call[1]);
  int status = uv_tty_init(event_loop(vm), &terminal->handle.tty, int_of(call[0]), 0);
  return status < 0 ? Value::int32(status) : terminal.release()->publish(0);
}

void provide_room(uv_handle_t* handle, size_t size, uv_buf_t* room) {
  *room = {reinterpret_cast<char*>(LoopHandle::of(handle).incoming.room(size).data()), size};
}

void report_read(uv_stream_t* stream, ssize_t count, const uv_buf_t* /*room*/) {
  LoopHandle& handle = LoopHandle::of(stream);
  if (count < 0) return handle.on_event({Value::integer(count)});
  if (count == 0) return;
  handle.incoming.commit(count);
  handle.on_event.call_with([&](RootedValues& arguments) -> Result<void> {
    arguments.push_back(TRY(handle.incoming.release(handle.on_event.vm())));
    return {};
  });
}

// (handle, reads)
Result<Value> set_reading(Vm& /*vm*/, const Call& call) {
  uv_stream_t* stream = stream_of(call[0]);
  return Value::int32(call[1].as_boolean() ? uv_read_start(stream, provide_room, report_read) : uv_read_stop(stream));
}

template <typename Request>
struct Pending {
  static void finish(Request* request, int status) {
    std::unique_ptr<Pending> pending(static_cast<Pending*>(request->data));
    pending->callback({Value::int32(status)});
  }
  // Gives 1 if the callback will be called.
  Value started(int status) {
    request.data = this;
    if (status < 0) delete this;
    return Value::int32(status < 0 ? status : 1);
  }

  Callback callback;
  std::vector<char> bytes{};
  Request request{};
};

// (handle, data, callback) gives 0 if it is all written already, and 1 if the callback will get the outcome.
Result<Value> write_stream(Vm& vm, const Call& call) {
  InputBytes bytes(vm, call[1]);
  uv_buf_t chunk{const_cast<char*>(reinterpret_cast<const char*>(bytes.data())), bytes.size()};
  int written = uv_try_write(stream_of(call[0]), &chunk, 1);
  if (written == UV_EAGAIN) written = 0;
  if (written < 0 || written == std::ssize(bytes)) return Value::int32(std::min(written, 0));
  auto* pending = new Pending<uv_write_t>{{vm, call[2]}, {bytes.begin() + written, bytes.end()}};
  chunk = {pending->bytes.data(), pending->bytes.size()};
  return pending->started(uv_write(&pending->request, stream_of(call[0]), &chunk, 1, pending->finish));
}

// (handle, callback)
Result<Value> shut_down(Vm& vm, const Call& call) {
  auto* pending = new Pending<uv_shutdown_t>{{vm, call[1]}};
  return pending->started(uv_shutdown(&pending->request, stream_of(call[0]), pending->finish));
}

// (handle, isRaw)
Result<Value> set_raw_mode(Vm& /*vm*/, const Call& call) {
  uv_tty_mode_t mode = call[1].as_boolean() ? UV_TTY_MODE_RAW : UV_TTY_MODE_NORMAL;
  return Value::int32(uv_tty_set_mode(&LoopHandle::of(call[0]).handle.tty, mode));
}

Result<Value> is_terminal(Vm& /*vm*/, const Call& call) { return Value::boolean(isatty(int_of(call[0])) != 0); }

// (descriptor) gives [columns, rows].
Result<Value> window_size(Vm& vm, const Call& call) {
  winsize size{};
  if (ioctl(int_of(call[0]), TIOCGWINSZ, &size) < 0) return outcome_of(-1);
  const Value both[]{Value::int32(size.ws_col), Value::int32(size.ws_row)};
  return Array::create(vm, both);
}

void report_change(uv_fs_event_t* watcher, const char* name, int events, int status) {
  const Callback& listener = LoopHandle::of(watcher).on_event;
  listener.call_with([&](RootedValues& arguments) -> Result<void> {
    Value bytes = String::create(listener.vm(), name == nullptr ? "" : name);
    arguments.assign({Value::int32(status), Value::boolean((events & UV_RENAME) != 0), bytes});
    return {};
  });
}

// (path, listener). The listener gets a status, whether it is a renaming, and the bytes of a name as Latin-1.
Result<Value> watch_path(Vm& vm, const Call& call) {
  auto* watcher = new LoopHandle(vm, call[1]);
  uv_fs_event_init(event_loop(vm), &watcher->handle.fs_event);
  return watcher->publish(uv_fs_event_start(&watcher->handle.fs_event, report_change, SystemPath(vm, call[0]), 0));
}

constexpr PropertySpec kFunctions[]{
    method("close", close_handle, 2),
    method("isTerminal", is_terminal, 1),
    method("openPipe", open_pipe, 2),
    method("openTerminal", open_terminal, 2),
    method("setRawMode", set_raw_mode, 2),
    method("setReading", set_reading, 2),
    method("setReferenced", set_referenced, 2),
    method("shutDown", shut_down, 2),
    method("watch", watch_path, 2),
    method("windowSize", window_size, 1),
    method("write", write_stream, 3),
};

}  // namespace

LoopHandle& LoopHandle::of(Value object) {
  LoopHandle* handle = object.as<HandleObject>()->handle;
  CHECK(handle != nullptr);
  return *handle;
}

Value LoopHandle::publish(int status) {
  if (status < 0) {
    close();
    return Value::int32(status);
  }
  auto* object = make_object<HandleObject>(on_event.vm(), nullptr);
  object->handle = this;
  return object;
}

void LoopHandle::close() {
  uv_close(&handle.handle, [](uv_handle_t* closed) {
    std::unique_ptr<LoopHandle> self(&of(closed));
    if (self->on_close) (*self->on_close)();
  });
}

extern constexpr Binding kHandlesBinding = kFunctions;

}  // namespace retrace::host
