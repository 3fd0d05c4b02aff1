// Opening, reading and writing files.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "host/bindings/system_call.h"
#include "host/encoding.h"
#include "host/event_loop.h"
#include "host/growing_bytes.h"
#include "host/output.h"
#include "runtime/utf8.h"

namespace retrace::host {

namespace {

// Another process may have made a shared pipe or terminal non-blocking. That must not cost data.
template <typename SystemCall>
int64_t when_ready(int descriptor, short event, SystemCall system_call) {
  for (;;) {
    if (int64_t status = restarting(system_call); status != -EAGAIN) return status;
    pollfd wanted{descriptor, event, 0};
    poll(&wanted, 1, -1);
  }
}

// Fills `room`, unless the file ends first.
int64_t read_fully(int descriptor, std::span<uint8_t> room) {
  size_t size = 0;
  while (size < room.size()) {
    int64_t count = when_ready(descriptor, POLLIN, [&] { return read(descriptor, &room[size], room.size() - size); });
    if (count < 0) return count;
    if (count == 0) break;
    size += count;
  }
  return static_cast<int64_t>(size);
}

// These two copy their arguments out of the heap, so that the call can be made on either thread.

// (path, flags, mode)
auto open_call(Vm& vm, const Call& call) {
  return [path = SystemPath(vm, call[0]), flags = int_of(call[1]), mode = int_of(call[2])] {
    return restarting([&] { return open(path, flags | O_CLOEXEC, mode); });
  };
}

// A negative position is the file's own.
auto read_call(int descriptor, std::span<uint8_t> room, int64_t position) {
  return [=] {
    return restarting([&] {
      return position < 0 ? read(descriptor, room.data(), room.size())
                          : pread(descriptor, room.data(), room.size(), position);
    });
  };
}

// A failure after some bytes went out gives their count, unless `is_all_or_nothing`.
int64_t write_bytes(int descriptor, std::span<const uint8_t> bytes, int64_t position, bool is_all_or_nothing) {
  size_t size = 0;
  do {
    auto write_rest = [&] {
      std::span<const uint8_t> rest = bytes.subspan(size);
      return position < 0 ? write(descriptor, rest.data(), rest.size())
                          : pwrite(descriptor, rest.data(), rest.size(), position + static_cast<off_t>(size));
    };
    bool waits = is_all_or_nothing || descriptor <= STDERR_FILENO;
    int64_t count = waits ? when_ready(descriptor, POLLOUT, write_rest) : restarting(write_rest);
    if (count < 0) return size == 0 || is_all_or_nothing ? count : static_cast<int64_t>(size);
    size += count;
  } while (size < bytes.size());
  return static_cast<int64_t>(size);
}

Value in_thread_pool(Vm& vm, Value callback, std::function<int64_t()> system_call) {
  auto status = std::make_shared<int64_t>();
  run_in_thread_pool(
      vm, callback, {}, [status, system_call = std::move(system_call)] { *status = system_call(); },
      [status](RootedValues& arguments) -> Result<void> {
        arguments.push_back(Value::integer(*status));
        return {};
      });
  return Value::undefined();
}

Result<Value> open_file(Vm& vm, const Call& call) { return Value::integer(open_call(vm, call)()); }
Result<Value> open_later(Vm& vm, const Call& call) { return in_thread_pool(vm, call[3], open_call(vm, call)); }

Result<Value> close_file(Vm& /*vm*/, const Call& call) {
  int64_t status = status_of(close(int_of(call[0])));
  return Value::integer(status == -EINTR ? 0 : status);  // It is closed all the same.
}

// (descriptor, bytes, start, end, position)
Result<Value> read_file(Vm& /*vm*/, const Call& call) {
  return Value::integer(read_call(int_of(call[0]), bytes_of(call[1], call[2], call[3]), integer_of(call[4]))());
}

// The same with a callback. The thread reads into memory of its own, since a program may detach the buffer meanwhile.
Result<Value> read_later(Vm& vm, const Call& call) {
  auto room = std::make_shared<std::vector<uint8_t>>(bytes_of(call[1], call[2], call[3]).size());
  auto status = std::make_shared<int64_t>();
  run_in_thread_pool(
      vm, call[5], {call[1]},
      [status, read_some = read_call(int_of(call[0]), *room, integer_of(call[4]))] { *status = read_some(); },
      [status, room, view = call[1], start = call[2], end = call[3]](RootedValues& arguments) -> Result<void> {
        std::span<uint8_t> target = bytes_of(view, start, end);
        std::copy_n(room->begin(), std::clamp<int64_t>(*status, 0, std::ssize(target)), target.begin());
        arguments.push_back(Value::integer(*status));
        return {};
      });
  return Value::undefined();
}

// (descriptor, data, encoding, position, isAllOrNothing)
Result<Value> write_file(Vm& vm, const Call& call) {
  InputBytes bytes(vm, call[1], encoding_of(call[2]));
  announce_output(vm, int_of(call[0]), {});
  return Value::integer(write_bytes(int_of(call[0]), bytes, integer_of(call[3]), call[4].as_boolean()));
}

// The same with a callback.
Result<Value> write_later(Vm& vm, const Call& call) {
  InputBytes bytes(vm, call[1], encoding_of(call[2]));
  announce_output(vm, int_of(call[0]), {});
  return in_thread_pool(
      vm, call[5],
      [descriptor = int_of(call[0]), copy = std::vector(bytes.begin(), bytes.end()), position = integer_of(call[3]),
       is_all = call[4].as_boolean()] { return write_bytes(descriptor, copy, position, is_all); });
}

// Most text is ASCII, and then the bytes are already the string.
Result<Value> read_text(Vm& vm, int descriptor, size_t size) {
  TRY(require_string_length(vm, size));
  Latin1* room = nullptr;
  String* text = String::allocate(vm, static_cast<uint32_t>(size), room);
  int64_t count = read_fully(descriptor, {room, size});
  if (count < 0) return Value::integer(count);
  std::span<const uint8_t> bytes(room, count);
  return count_ascii(bytes) == size ? text : decode_utf8(vm, bytes);
}

// (descriptor, encoding) gives a string, or without an encoding an ArrayBuffer. A positive number is a size that is too
// large.
Result<Value> read_all(Vm& vm, const Call& call) {
  constexpr size_t kMaxSize = INT32_MAX, kChunkSize = 65536;
  int descriptor = int_of(call[0]);
  struct stat status{};
  if (fstat(descriptor, &status) < 0) return outcome_of(-1);
  size_t size = S_ISREG(status.st_mode) ? status.st_size : 0;  // Zero may also mean unknown, as it does in /proc.
  if (size > kMaxSize) return Value::integer(status.st_size);
  if (size > 1 && call[1].is_int32() && encoding_of(call[1]) == Encoding::Utf8) return read_text(vm, descriptor, size);

  GrowingBytes contents;
  for (int64_t count = kChunkSize; count == kChunkSize && (size == 0 || contents.size() == 0);) {
    count = read_fully(descriptor, contents.room(size > 0 ? size : kChunkSize));
    if (count < 0) return Value::integer(count);
    contents.commit(count);
    if (contents.size() > kMaxSize) return Value::integer(std::ssize(contents));
  }
  if (call[1].is_undefined()) return contents.release(vm);
  return decode(vm, contents.bytes(), encoding_of(call[1]));
}

// (path or descriptor): whether it is a pipe, a socket or a terminal, for all that can be told cheaply.
Result<Value> may_wait(Vm& vm, const Call& call) {
  struct stat status{};
  int failed = call[0].is_number() ? fstat(int_of(call[0]), &status) : stat(SystemPath(vm, call[0]), &status);
  return Value::boolean(failed == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

Result<Value> truncate_file(Vm& /*vm*/, const Call& call) {
  return Value::integer(restarting([&] { return ftruncate(int_of(call[0]), integer_of(call[1])); }));
}

// (descriptor, onlyData, callback), on this thread if there is no callback.
Result<Value> sync_file(Vm& vm, const Call& call) {
  auto sync = [descriptor = int_of(call[0]), only_data = call[1].as_boolean()] {
    return restarting([&] { return only_data ? fdatasync(descriptor) : fsync(descriptor); });
  };
  return call[2].is_undefined() ? Value::integer(sync()) : in_thread_pool(vm, call[2], sync);
}

// (from, to, mode)
Result<Value> copy_file(Vm& vm, const Call& call) {
  uv_fs_t request;
  return Value::int32(
      uv_fs_copyfile(nullptr, &request, SystemPath(vm, call[0]), SystemPath(vm, call[1]), int_of(call[2]), nullptr));
}

constexpr PropertySpec kFunctions[]{
    method("close", close_file, 1), method("copyFile", copy_file, 3), method("ftruncate", truncate_file, 2),
    method("mayWait", may_wait, 1), method("open", open_file, 3),     method("openLater", open_later, 4),
    method("read", read_file, 5),   method("readAll", read_all, 2),   method("readLater", read_later, 6),
    method("sync", sync_file, 3),   method("write", write_file, 5),   method("writeLater", write_later, 6),
};

}  // namespace

extern constexpr Binding kFsContentsBinding = kFunctions;

}  // namespace retrace::host
