// A function's data in the cache: what the function compiler keeps, and then what the tracer does.
#pragma once

#include "base/archive.h"
#include "runtime/vm.h"

namespace retrace::jit {

struct SavedFunction {
  static SavedFunction of(Vm& vm, Code& code) {
    Reader reader(vm.cache != nullptr ? vm.cache->compiler_data(code) : ByteSpan());
    return reader.is_at_end() ? SavedFunction{} : SavedFunction{reader.nested(), reader.nested()};
  }
  std::vector<uint8_t> bytes() const {
    Writer writer;
    writer.nest(tiers);
    writer.nest(loops);
    return {writer.bytes().begin(), writer.bytes().end()};
  }

  ByteSpan tiers, loops;
};

}  // namespace retrace::jit
