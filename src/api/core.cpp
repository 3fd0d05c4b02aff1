#include "api/core.h"

#include <pthread.h>

#include <algorithm>

namespace retrace::api {

namespace detail {

namespace {

// What runs below the limit without asking: the compilers, ICU, GMP, and the program's bound functions.
constexpr size_t kStackReserve = kibibytes(96);
constexpr size_t kMinHeapLimit = mebibytes(1), kMaxHeapLimit = mebibytes(16 << 10);
constexpr size_t kMinStackLimit = kibibytes(16), kMaxStackLimit = mebibytes(1024);

struct ThreadStack {
  uintptr_t low = 0, high = 0;
};

ThreadStack find_thread_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {1, 1};
  void* low = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<uintptr_t>(low), reinterpret_cast<uintptr_t>(low) + size};
}

// On a stack that is not the thread's own, such as a fiber's, there is only the program's word for its size.
uintptr_t stack_limit_below(uintptr_t base, size_t size) {
  thread_local ThreadStack stack;
  if (stack.high == 0) [[unlikely]]
    stack = find_thread_stack();
  uintptr_t wanted = base - std::min(base, size);
  return base > stack.low && base <= stack.high ? std::max(wanted, stack.low + kStackReserve) : wanted;
}

}  // namespace

Core::Core(const EngineOptions& options) {
  Options raw;
  raw.jit = options.jit ? JitMode::All : JitMode::Off;
  raw.heap_limit = std::clamp(options.heap_limit, kMinHeapLimit, kMaxHeapLimit);
  raw.stack_size = std::clamp(options.stack_limit, kMinStackLimit, kMaxStackLimit);
  std::optional<cache::Settings> cache;
  if (!options.cache_directory.empty()) cache = cache::Settings{.directory = options.cache_directory};

  engine_ = std::make_unique<retrace::Engine>(raw, __builtin_frame_address(0), std::move(cache));
  vm_ = &engine_->vm();
  roots_.emplace(*vm_);
  first_realm_ = hold(vm_->realm);
  vm_->realm = nullptr;
  if (options.time_limit.count() > 0) watchdog_ = std::make_unique<Watchdog>(vm_->interrupt, options.time_limit);
}

void Core::close() {
  CHECK(depth_ == 0);
  watchdog_.reset();
  if (vm_->cache != nullptr) {
    Entrance entrance(*this, nullptr, __builtin_frame_address(0));
    vm_->realm = take_new_realm();
    engine_->save_cache();
  }
  vm_ = nullptr;
  roots_.reset();
  engine_.reset();
  first_realm_ = {};
  drop_now();
  release();
}

RawRealm* Core::take_new_realm() {
  RawValue first = peek(std::exchange(first_realm_, {}));
  return first.is_undefined() ? RawRealm::create(*vm_) : static_cast<RawRealm*>(first.as_cell());
}

uint32_t Core::add_root(RawValue value, RawRealm* realm) {
  RootedValues& roots = *roots_;
  ++references_;
  uint32_t slot = first_free_;
  if (slot == kNoSlot) {
    slot = static_cast<uint32_t>(roots.size());
    roots.resize(roots.size() + 2);
  } else {
    first_free_ = static_cast<uint32_t>(roots[slot].as_int32());
  }
  roots[slot] = value;
  roots[slot + 1] = realm;
  return slot;
}

uint32_t Core::copy_root(uint32_t slot) {
  if (is_open()) return add_root((*roots_)[slot], realm_at(slot));
  ++references_;
  return slot;
}

void Core::remove_root(uint32_t slot) {
  if (is_open()) {
    (*roots_)[slot] = RawValue::int32(static_cast<int32_t>(std::exchange(first_free_, slot)));
    (*roots_)[slot + 1] = RawValue::empty();
  }
  release();
}

void Core::release() {
  if (--references_ == 0) delete this;
}

void Core::drop_now() {
  while (!dropped_.empty()) std::exchange(dropped_, {}).clear();
}

// At the outermost level all that lives is rooted. A stale word on the stack could only keep what the program dropped.
void Core::collect() {
  if (!is_nested()) vm_->set_stack_base(nullptr);
  vm_->collect(gc::Collection::Full);
  vm_->set_stack_base(stack_base_);
}

void Core::begin(const void* stack_base) {
  stack_base_ = stack_base;
  vm_->set_stack_base(stack_base);
  vm_->stack_limit.address = stack_limit_below(reinterpret_cast<uintptr_t>(stack_base), vm_->options.stack_size);
  // The program may have dropped the realm that filled the heap.
  if (vm_->interrupt.load(std::memory_order_relaxed) == Interrupt::OutOfMemory) [[unlikely]]
    collect();
  vm_->interrupt.store(Interrupt::None, std::memory_order_relaxed);
  if (watchdog_ != nullptr) watchdog_->arm();
}

void Core::end() {
  if (watchdog_ != nullptr) watchdog_->disarm();
  drop_now();
}

}  // namespace detail

Engine::Engine(const EngineOptions& options) : core_(new detail::Core(options)) {}

Engine::~Engine() {
  if (core_ != nullptr) core_->close();
}

Realm Engine::create_realm() {
  detail::Entrance entrance(*core_, nullptr, __builtin_frame_address(0));
  if (!core_->vm().can_allocate(heap_size())) core_->collect();
  detail::RawRealm* realm = core_->take_new_realm();
  return detail::Access::realm(core_->hold(realm->global.get(), realm));
}

void Engine::interrupt() const { request(core_->vm().interrupt, Interrupt::Exit); }

void Engine::collect_garbage() {
  detail::Entrance entrance(*core_, core_->vm().realm, __builtin_frame_address(0));
  core_->collect();
}

size_t Engine::heap_size() const { return core_->vm().used_bytes() + core_->vm().buffer_bytes; }

}  // namespace retrace::api
