// https://tc39.es/ecma262/#sec-%arrayiteratorprototype%-object
#include "builtins/spec.h"
#include "runtime/iteration.h"

namespace retrace {

namespace {

Value create_next(Vm& vm) {
  return NextFunction::create(vm, NativeId::ArrayIteratorNext, CellKind::ArrayIterator, ArrayIterator::step);
}

constexpr PropertySpec kProperties[]{computed("next", create_next), to_string_tag("Array Iterator")};

}  // namespace

constexpr ObjectSpec kArrayIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype, .properties = kProperties};

}  // namespace retrace
