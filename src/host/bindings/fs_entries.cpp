// Directories, links, and what the file system knows about a file. Where a target is a number, it is a descriptor.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>
#include <uv.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

#include "host/bindings/system_call.h"
#include "host/encoding.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

Result<String*> name_of(Vm& vm, std::string_view name, Value encoding) {
  return decode(vm, {reinterpret_cast<const uint8_t*>(name.data()), name.size()}, encoding_of(encoding));
}

// Into a Float64Array or a BigInt64Array. All but times are unsigned.
template <typename... Fields>
void store(Value array, Fields... fields) {
  const TypedArray* target = array.as<TypedArray>();
  ASSERT(target->length >= sizeof...(fields));
  auto store_as = [&](auto* next) { ((*next++ = static_cast<std::remove_pointer_t<decltype(next)>>(fields)), ...); };
  if (target->type == ElementType::Float64) return store_as(reinterpret_cast<double*>(target->data));
  store_as(reinterpret_cast<int64_t*>(target->data));
}

// (target, followsLinks, fields)
Result<Value> stat_entry(Vm& vm, const Call& call) {
  uv_fs_t request;
  int status = call[0].is_number() ? uv_fs_fstat(nullptr, &request, int_of(call[0]), nullptr)
                                   : (call[1].as_boolean() ? uv_fs_stat : uv_fs_lstat)(
                                         nullptr, &request, SystemPath(vm, call[0]), nullptr);
  if (status < 0) return Value::int32(status);
  const uv_stat_t& file = request.statbuf;
  store(call[2], file.st_dev, file.st_mode, file.st_nlink, file.st_uid, file.st_gid, file.st_rdev, file.st_blksize,
        file.st_ino, file.st_size, file.st_blocks, file.st_atim.tv_sec, file.st_atim.tv_nsec, file.st_mtim.tv_sec,
        file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec, file.st_birthtim.tv_sec,
        file.st_birthtim.tv_nsec);
  return Value::int32(0);
}

// (path, fields)
Result<Value> stat_file_system(Vm& vm, const Call& call) {
  struct statfs system{};
  if (statfs(SystemPath(vm, call[0]), &system) < 0) return outcome_of(-1);
  store(call[1], system.f_type, system.f_bsize, system.f_frsize, system.f_blocks, system.f_bfree, system.f_bavail,
        system.f_files, system.f_ffree);
  return Value::int32(0);
}

// libuv's UV_DIRENT_ number.
int type_of(int directory, const dirent64& entry) {
  int type = entry.d_type;
  struct stat status{};
  if (type == DT_UNKNOWN && fstatat(directory, entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
    type = IFTODT(status.st_mode);
  constexpr int kTypes[]{DT_UNKNOWN, DT_REG, DT_DIR, DT_LNK, DT_FIFO, DT_SOCK, DT_CHR, DT_BLK};
  return static_cast<int>((std::ranges::find(kTypes, type) - kTypes) % std::ssize(kTypes));
}

Result<Value> list_open_directory(Vm& vm, int directory, Value encoding, bool with_types) {
  constexpr size_t kBlockSize = 32768;
  std::vector<std::unique_ptr<uint8_t[]>> blocks;
  // Most comparisons are settled by the first eight bytes of the names.
  std::vector<std::pair<uint64_t, const dirent64*>> entries;
  for (std::span<uint8_t> room;;) {
    if (room.size() < sizeof(dirent64)) {
      room = {blocks.emplace_back(std::make_unique_for_overwrite<uint8_t[]>(kBlockSize)).get(), kBlockSize};
    }
    int64_t size = restarting([&] { return getdents64(directory, room.data(), room.size()); });
    if (size < 0) return Value::integer(size);
    if (size == 0) break;
    for (const uint8_t* end = room.data() + size; room.data() < end;) {
      const auto* entry = reinterpret_cast<const dirent64*>(room.data());
      room = room.subspan(entry->d_reclen);
      std::string_view name = entry->d_name;
      uint64_t start = 0;
      std::memcpy(&start, name.data(), std::min(name.size(), sizeof start));
      if (name != "." && name != "..") entries.emplace_back(__builtin_bswap64(start), entry);
    }
  }
  std::ranges::sort(entries, [](const auto& one, const auto& other) {
    return one.first != other.first ? one.first < other.first
                                    : std::strcmp(one.second->d_name, other.second->d_name) < 0;
  });
  Array* list = Array::create(vm, static_cast<uint32_t>(entries.size() * (with_types ? 2 : 1)));
  for (auto [start, entry] : entries) {
    list->push(vm, TRY(name_of(vm, entry->d_name, encoding)));
    if (with_types) list->push(vm, Value::int32(type_of(directory, *entry)));
  }
  return list;
}

// (path, encoding, withTypes) gives the names in the order of their bytes, each followed by its type if asked.
Result<Value> list_directory(Vm& vm, const Call& call) {
  int directory = open(SystemPath(vm, call[0]), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return outcome_of(directory);
  Result<Value> list = list_open_directory(vm, directory, call[1], call[2].as_boolean());
  close(directory);
  return list;
}

// (path, encoding), as are the next two.
Result<Value> read_link(Vm& vm, const Call& call) {
  char target[PATH_MAX];
  ssize_t size = readlink(SystemPath(vm, call[0]), target, sizeof target);
  if (size < 0) return outcome_of(size);
  return name_of(vm, {target, static_cast<size_t>(size)}, call[1]);
}

Result<Value> find_real_path(Vm& vm, const Call& call) {
  char path[PATH_MAX];
  if (realpath(SystemPath(vm, call[0]), path) == nullptr) return outcome_of(-1);
  return name_of(vm, path, call[1]);
}

Result<Value> make_temporary_directory(Vm& vm, const Call& call) {
  SystemPath path(vm, call[0]);
  if (mkdtemp(path.data()) == nullptr) return outcome_of(-1);
  return name_of(vm, path.data(), call[1]);
}

template <int (*SystemCall)(const char*)>
Result<Value> on_path(Vm& vm, const Call& call) {
  return outcome_of(SystemCall(SystemPath(vm, call[0])));
}

template <auto SystemCall>
Result<Value> on_path_and_mode(Vm& vm, const Call& call) {
  return outcome_of(SystemCall(SystemPath(vm, call[0]), int_of(call[1])));
}

template <int (*SystemCall)(const char*, const char*)>
Result<Value> on_two_paths(Vm& vm, const Call& call) {
  return outcome_of(SystemCall(SystemPath(vm, call[0]), SystemPath(vm, call[1])));
}

// (target, mode)
Result<Value> change_mode(Vm& vm, const Call& call) {
  return call[0].is_number() ? outcome_of(fchmod(int_of(call[0]), int_of(call[1]))) : on_path_and_mode<chmod>(vm, call);
}

int link_flags(Value follows) { return follows.as_boolean() ? 0 : AT_SYMLINK_NOFOLLOW; }

// (target, followsLinks, user, group)
Result<Value> change_owner(Vm& vm, const Call& call) {
  uid_t user = int_of(call[2]);
  gid_t group = int_of(call[3]);
  if (call[0].is_number()) return outcome_of(fchown(int_of(call[0]), user, group));
  return outcome_of(fchownat(AT_FDCWD, SystemPath(vm, call[0]), user, group, link_flags(call[1])));
}

// To the microsecond, which is all that a double can tell of a time in these years. NaN leaves a time as it is.
timespec time_of(Value value) {
  double seconds = value.as_number();
  if (!(std::abs(seconds) < 0x1p62)) return {0, UTIME_OMIT};
  double whole = std::floor(seconds);
  return {static_cast<time_t>(whole), std::min(std::lround((seconds - whole) * 1e6), 999'999L) * 1000};
}

// (target, followsLinks, accessed, modified)
Result<Value> change_times(Vm& vm, const Call& call) {
  const timespec times[]{time_of(call[2]), time_of(call[3])};
  if (call[0].is_number()) return outcome_of(futimens(int_of(call[0]), times));
  return outcome_of(utimensat(AT_FDCWD, SystemPath(vm, call[0]), times, link_flags(call[1])));
}

constexpr PropertySpec kFunctions[]{
    method("access", on_path_and_mode<access>, 2),
    method("chmod", change_mode, 2),
    method("chown", change_owner, 4),
    method("link", on_two_paths<link>, 2),
    method("mkdir", on_path_and_mode<mkdir>, 2),
    method("mkdtemp", make_temporary_directory, 2),
    method("readdir", list_directory, 3),
    method("readlink", read_link, 2),
    method("realpath", find_real_path, 2),
    method("rename", on_two_paths<rename>, 2),
    method("rmdir", on_path<rmdir>, 1),
    method("stat", stat_entry, 3),
    method("statfs", stat_file_system, 2),
    method("symlink", on_two_paths<symlink>, 2),
    method("unlink", on_path<unlink>, 1),
    method("utimes", change_times, 4),
};

}  // namespace

extern constexpr Binding kFsEntriesBinding = kFunctions;

}  // namespace retrace::host
