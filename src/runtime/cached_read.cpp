#include "runtime/cached_read.h"

namespace retrace {

void CachedRead::analyze(Vm& vm, const Cell* owner, Shape* shape, PropertyKey key) {
  PropertyAccess access = analyze_get(vm, shape, key);
  shape_.set(vm, owner, shape);
  watch_.set(vm, owner, access.watch);
  value_.set(vm, owner, access.value);
  location_ = access.location;
  kind_ = access.kind;
}

}  // namespace retrace
