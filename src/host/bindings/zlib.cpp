#include <zlib.h>

#include <algorithm>

#include "host/bindings/handles.h"
#include "host/bindings/system_call.h"
#include "host/compression.h"
#include "host/encoding.h"

namespace retrace::host {

namespace {

struct CodecCell : Managed {
  explicit CodecCell(std::unique_ptr<Codec> created) : codec(std::move(created)) {}

  std::unique_ptr<Codec> codec;
};

Codec& codec_of(Value wrapper) { return *unwrap<CodecCell>(wrapper).codec; }

// (kind, [key, value, key, value...], dictionary) gives undefined if a parameter is refused.
Result<Value> create_codec(Vm& vm, const Call& call) {
  std::span<const Value> list = call[1].as_object()->elements();
  Codec::Parameters parameters;
  for (size_t index = 0; index + 1 < list.size(); index += 2)
    parameters.emplace_back(int_of(list[index]), int_of(list[index + 1]));
  auto codec = Codec::create(static_cast<CodecKind>(int_of(call[0])), parameters, bytes_of(call[2]));
  if (codec == nullptr) return Value::undefined();
  return Wrapper::create(vm, vm.make_managed<CodecCell>(std::move(codec)));
}

// Frees its tables now, and not at the next collection. It must not be used again.
Result<Value> close_codec(Vm& /*vm*/, const Call& call) {
  unwrap<CodecCell>(call[0]).codec.reset();
  return Value::undefined();
}

// (codec, data, start, flush, limit) stops when it has made `limit` bytes. It gives [state, output, bytes read], or
// after a failure [state, errno, code, message].
Result<Value> run_codec(Vm& vm, const Call& call) {
  constexpr size_t kLeastRoom = 16384;
  Codec& codec = codec_of(call[0]);
  InputBytes data(vm, call[1]);
  std::span<const uint8_t> input = data.subspan(std::min<size_t>(integer_of(call[2]), data.size()));
  size_t offered = input.size(), limit = integer_of(call[4]);
  GrowingBytes output;
  Codec::State state{};
  do {
    size_t wanted = std::min(std::max({kLeastRoom, output.size(), input.size()}), limit - output.size());
    std::span<uint8_t> room = output.room(wanted);
    state = codec.run(input, room, int_of(call[3]));
    output.commit(wanted - room.size());
    TRY(vm.poll());
  } while (state == Codec::State::WantsRoom && output.size() < limit);

  Value number = Value::int32(static_cast<int>(state));
  if (state != Codec::State::Failed) {
    const Value progress[]{number, TRY(output.release(vm)),
                           Value::integer(static_cast<int64_t>(offered - input.size()))};
    return Array::create(vm, progress);
  }
  const auto& [error, code, message] = codec.failure;
  const Value failure[]{number, Value::int32(error), String::from_utf8(vm, code), String::from_utf8(vm, message)};
  return Array::create(vm, failure);
}

// (codec, level, strategy)
Result<Value> set_level(Vm& /*vm*/, const Call& call) {
  codec_of(call[0]).set_level(int_of(call[1]), int_of(call[2]));
  return Value::undefined();
}

// (data, checksum so far)
Result<Value> checksum(Vm& vm, const Call& call) {
  InputBytes data(vm, call[0]);
  return data.empty() ? call[1]
                      : Value::integer(static_cast<int64_t>(crc32_z(integer_of(call[1]), data.data(), data.size())));
}

constexpr PropertySpec kFunctions[]{
    method("close", close_codec, 1), method("crc32", checksum, 2),     method("create", create_codec, 3),
    method("run", run_codec, 5),     method("setLevel", set_level, 3),
};

}  // namespace

extern constexpr Binding kZlibBinding = kFunctions;

}  // namespace retrace::host
