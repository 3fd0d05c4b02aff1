// A Vm wired to the interpreter, the built-ins, the JIT and the code cache, with a first realm.
#pragma once

#include <memory>
#include <optional>

#include "cache/store.h"
#include "runtime/vm.h"

namespace retrace {

namespace cache {
class DiskCache;
}

class Engine {
 public:
  // `stack_base` is above every frame that will hold a value.
  Engine(const Options& options, const void* stack_base, std::optional<cache::Settings> cache = std::nullopt);
  ~Engine();

  Vm& vm() { return vm_; }
  // Writes what this run has added to the code cache. Call it once, when no more code is to run. Gives zero or an
  // errno.
  int save_cache();

 private:
  // First, so that they outlive the cells that refer to them.
  std::unique_ptr<cache::DiskCache> cache_;
  std::unique_ptr<Compiler> compiler_;
  Vm vm_;
};

}  // namespace retrace
