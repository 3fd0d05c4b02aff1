// One heap and one compiler. Engines share nothing, so each thread may run its own. An engine and its values may move
// to another thread between calls, but only one thread may touch them at a time, to copy or destroy a value too.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "retrace/realm.h"

namespace retrace::api {

constexpr size_t kibibytes(size_t count) { return count << 10; }
constexpr size_t mebibytes(size_t count) { return count << 20; }

struct EngineOptions {
  size_t heap_limit = mebibytes(1024);    // Of live data, with that of ArrayBuffers.
  size_t stack_limit = mebibytes(1);      // Scripts get less if the thread's stack has less left.
  std::chrono::nanoseconds time_limit{};  // Of each outermost call into the engine. Zero is none.
  std::string cache_directory{};          // Where to keep compiled code between runs. Empty is nowhere.
  bool jit = true;
};

class Engine {
 public:
  explicit Engine(const EngineOptions& options = {});
  Engine(Engine&& other) noexcept : core_(std::exchange(other.core_, nullptr)) {}
  Engine& operator=(Engine other) noexcept {
    std::swap(core_, other.core_);
    return *this;
  }
  ~Engine();  // Writes the cache, and frees everything. Not from inside one of its own calls.

  Realm create_realm();

  // Stops the call that is under way, if there is one. Any thread may call this, and so may a signal handler.
  void interrupt() const;

  void collect_garbage();
  size_t heap_size() const;  // What counts towards the limit, and garbage that has yet to be collected.

 private:
  detail::Core* core_;
};

}  // namespace retrace::api
