// Hashes by Nettle, and random bytes from the kernel.
#include <dlfcn.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <nettle/nettle-meta.h>
#include <nettle/pbkdf2.h>
#include <nettle/sha3.h>

#include <string>
#include <vector>

#include "host/bindings/handles.h"
#include "host/bindings/system_call.h"
#include "host/encoding.h"
#include "host/library.h"

namespace retrace::host {

namespace {

// Nettle is under the LGPL, so it stays a shared library that users can replace. Linking it would add to every start.
struct Nettle {
  void* find(const char* name) {
    void* symbol = library == nullptr ? nullptr : dlsym(library, name);
    if (symbol == nullptr && failure.empty()) failure = dlerror();
    return symbol;
  }

  std::string failure;
  void* library = dlopen("libnettle.so.8", RTLD_NOW);
#define FIND(name) reinterpret_cast<decltype(&nettle_##name)>(find("nettle_" #name))
  // lib/internal/crypto/hashes.js has their names, in the same order.
  const nettle_hash* algorithms[14]{
      FIND(md5),        FIND(ripemd160),  FIND(sha1),     FIND(sha224),   FIND(sha256),   FIND(sha384),   FIND(sha512),
      FIND(sha512_224), FIND(sha512_256), FIND(sha3_224), FIND(sha3_256), FIND(sha3_384), FIND(sha3_512), FIND(sm3),
  };
  decltype(&hmac_set_key) start_hmac = FIND(hmac_set_key);
  decltype(&hmac_digest) finish_hmac = FIND(hmac_digest);
  decltype(&pbkdf2) derive_key = FIND(pbkdf2);
  decltype(&memeql_sec) are_equal = FIND(memeql_sec);
#undef FIND
};

const Nettle& nettle() {
  static const Nettle loaded;
  return loaded;
}

// For the functions that can be the first to use it.
template <auto kFunction>
Result<Value> with_nettle(Vm& vm, const Call& call) {
  if (nettle().failure.empty()) return kFunction(vm, call);
  return throw_coded(vm, "ERR_DLOPEN_FAILED",
                     "crypto needs the Nettle library, 3.8 or a later 3.x: " + nettle().failure);
}

// Room for the state of any of them.
struct alignas(uint64_t) Context {
  uint8_t bytes[sizeof(sha3_224_ctx)];
};

class Hash {
 public:
  explicit Hash(Value number) : algorithm_(nettle().algorithms[int_of(number)]) {
    CHECK(algorithm_->context_size <= sizeof(Context));
    algorithm_->init(&state_);
  }

  void update(std::span<const uint8_t> bytes) {
    if (!bytes.empty()) algorithm_->update(&state_, bytes.size(), bytes.data());
  }
  size_t size() const { return algorithm_->digest_size; }

  // Starts it afresh.
  void digest(std::span<uint8_t> output) { algorithm_->digest(&state_, output.size(), output.data()); }

 protected:
  const nettle_hash* algorithm_;
  Context state_;
};

class Hmac : public Hash {
 public:
  Hmac(Value number, std::span<const uint8_t> key) : Hash(number) {
    nettle().start_hmac(&outer_, &inner_, &state_, algorithm_, key.size(), key.empty() ? state_.bytes : key.data());
  }

  void digest(std::span<uint8_t> output) {
    nettle().finish_hmac(&outer_, &inner_, &state_, algorithm_, output.size(), output.data());
  }

 private:
  Context outer_, inner_;
};

// A state holds no pointer into the heap, so it lives in a cell that needs no destructor.
template <typename State>
struct StateObject : CellOf<CellKind::HostObject, Object> {
  static Value create(Vm& vm, const State& state) {
    Bytes* cell = Bytes::create(vm, sizeof state);
    new (cell->data()) State(state);
    auto* object = make_object<StateObject>(vm, nullptr);
    object->cell.initialize(cell);
    return object;
  }
  static State& of(Value object) { return *object.as<StateObject>()->cell->template data<State>(); }

  Field<Bytes*> cell;
};

// The digest as text in an encoding, or else written to the bytes that are passed in its place.
Result<Value> digest_of(Vm& vm, auto& state, Value encoding) {
  uint8_t room[SHA3_512_DIGEST_SIZE];
  std::span<uint8_t> output =
      encoding.is_int32() ? std::span(room, state.size()) : bytes_of(encoding).first(state.size());
  state.digest(output);
  if (!encoding.is_int32()) return encoding;
  return decode(vm, output, encoding_of(encoding));
}

// (algorithm)
Result<Value> create_hash(Vm& vm, const Call& call) { return StateObject<Hash>::create(vm, Hash(call[0])); }
Result<Value> copy_hash(Vm& vm, const Call& call) {
  return StateObject<Hash>::create(vm, StateObject<Hash>::of(call[0]));
}

// (algorithm, key)
Result<Value> create_hmac(Vm& vm, const Call& call) {
  return StateObject<Hmac>::create(vm, Hmac(call[0], InputBytes(vm, call[1])));
}

// (state, data, encoding)
template <typename State>
Result<Value> update(Vm& vm, const Call& call) {
  StateObject<State>::of(call[0]).update(InputBytes(vm, call[1], encoding_of(call[2])));
  return Value::undefined();
}

// (state, encoding or bytes)
template <typename State>
Result<Value> digest(Vm& vm, const Call& call) {
  return digest_of(vm, StateObject<State>::of(call[0]), call[1]);
}

// (algorithm, data, encoding or bytes)
Result<Value> hash_once(Vm& vm, const Call& call) {
  Hash hash(call[0]);
  hash.update(InputBytes(vm, call[1]));
  return digest_of(vm, hash, call[2]);
}

// (algorithm, password, salt, iterations, output, callback), on this thread if there is no callback. Nothing else has
// seen the output yet, so a thread may write to it.
Result<Value> derive_key(Vm& vm, const Call& call) {
  InputBytes salt(vm, call[2]);
  auto derive = [hmac = Hmac(call[0], InputBytes(vm, call[1])), salt = std::vector(salt.begin(), salt.end()),
                 iterations = int_of(call[3]), output = bytes_of(call[4])]() mutable {
    nettle().derive_key(
        &hmac, [](void* state, size_t size, const uint8_t* data) { static_cast<Hmac*>(state)->update({data, size}); },
        [](void* state, size_t size, uint8_t* digest) { static_cast<Hmac*>(state)->digest({digest, size}); },
        hmac.size(), iterations, salt.size(), salt.data(), output.size(), output.data());
  };
  if (call[5].is_undefined()) {
    derive();
  } else {
    run_in_thread_pool(vm, call[5], {call[4]}, derive, [](RootedValues&) { return Result<void>(); });
  }
  return call[4];
}

// (bytes, start, end)
Result<Value> fill_randomly(Vm& /*vm*/, const Call& call) {
  std::span<uint8_t> bytes = bytes_of(call[0], call[1], call[2]);
  CHECK(uv_random(nullptr, nullptr, bytes.data(), bytes.size(), 0, nullptr) == 0);
  return call[0];
}

// In a time that depends only on the sizes.
Result<Value> are_equal(Vm& /*vm*/, const Call& call) {
  std::span<const uint8_t> one = bytes_of(call[0]), other = bytes_of(call[1]);
  return Value::boolean(one.size() == other.size() && nettle().are_equal(one.data(), other.data(), one.size()) != 0);
}

constexpr PropertySpec kFunctions[]{
    method("areEqual", with_nettle<are_equal>, 2),
    method("copyHash", copy_hash, 1),
    method("createHash", with_nettle<create_hash>, 1),
    method("createHmac", with_nettle<create_hmac>, 2),
    method("deriveKey", with_nettle<derive_key>, 6),
    method("digestHash", digest<Hash>, 2),
    method("digestHmac", digest<Hmac>, 2),
    method("fillRandomly", fill_randomly, 3),
    method("hashOnce", with_nettle<hash_once>, 3),
    method("updateHash", update<Hash>, 3),
    method("updateHmac", update<Hmac>, 3),
};

}  // namespace

extern constexpr Binding kCryptoBinding = kFunctions;

}  // namespace retrace::host
