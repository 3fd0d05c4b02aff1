#include "host/bindings/system_call.h"

#include <algorithm>

#include "host/encoding.h"
#include "runtime/bigint.h"

namespace retrace::host {

SystemPath::SystemPath(Vm& vm, Value path) {
  std::span room(reinterpret_cast<uint8_t*>(text_), sizeof text_ - 1);
  size_t size = 0;
  if (path.is_string()) {
    size = encode(path.as_string()->view(vm), Encoding::Utf8, room);
  } else {
    std::span<const uint8_t> bytes = bytes_of(path);
    size = std::min(bytes.size(), room.size());
    std::copy_n(bytes.begin(), size, room.begin());
  }
  text_[size] = '\0';
}

int64_t integer_of(Value value) {
  if (value.is_int32()) return value.as_int32();
  if (value.is_number()) return static_cast<int64_t>(value.as_double());
  return static_cast<int64_t>(value.as<BigInt>()->low_bits());
}

}  // namespace retrace::host
