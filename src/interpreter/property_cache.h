// Property access by name or symbol, through two levels of cache. An instruction's InlineCache remembers the last shape
// that it saw. Behind all of them, and for keys that are computed, one table per Vm maps (shape, key) to the same kind
// of answer. The table holds its contents weakly.
#pragma once

#include "runtime/code.h"

namespace retrace {

// An instruction's own cache, or none.
struct CacheSite {
  Code* code = nullptr;
  InlineCache* cache = nullptr;
};

// The base is not nullish, and the key is not an index.
Result<Value> get_cached(Vm& vm, Value base, PropertyKey key, CacheSite site = {});
Result<void> set_cached(Vm& vm, Object* object, PropertyKey key, Value value, OnFailure on_failure,
                        CacheSite site = {});
Result<void> define_cached(Vm& vm, Object* object, PropertyKey key, Value value, CacheSite site = {});

// What get_cached would give, if that can be told without running anything. Else Empty.
Value peek_cached(Vm& vm, Object* object, PropertyKey key);

}  // namespace retrace
