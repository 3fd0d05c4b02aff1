// A function of the embedding program's that compiled code can call as a C function, with its arguments unboxed: the
// typed foreign function interface of Gal et al. Its id is NativeId::HostFunction.
#pragma once

#include <cstdint>

#include "runtime/function.h"

namespace retrace {

enum class HostType : uint8_t { None, Double, Int32, Boolean };  // A boolean is passed as an int32.

// The types of the parameters, from the lowest bits up. They all fit the registers that the C convention gives them.
struct HostSignature {
  static constexpr unsigned kBitsPerType = 2, kMaxParameters = 8, kMaxIntegers = 5;

  HostType operator[](size_t index) const {
    return static_cast<HostType>((bits >> (index * kBitsPerType)) % (1U << kBitsPerType));
  }

  uint16_t bits;
};

struct HostFunction : NativeFunction {
  // Result<Value> (void* context, parameters...). It does what `entry` would, so it may throw, and run any code.
  void (*unboxed_entry)();
  void* context;  // Outside the heap.
  HostSignature signature;
};

}  // namespace retrace
