// The part of inspect() that does not recurse: primitives, keys, and what stands before an object's entries.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/inspect_layout.h"
#include "runtime/vm.h"

namespace retrace::host {

struct ClassName {
  static Result<ClassName> of(Vm& vm, Object* object);

  std::string prefix(std::string_view size = "") const;  // "Point [Tag] " or "[Map(2): null prototype] ".
  std::string in_brackets() const;                       // "[Point]".

  std::optional<std::string> constructor;  // None if no prototype has one.
  std::string kind;                        // Stands in for it then.
  std::string tag;                         // Symbol.toStringTag, unless that only repeats the name.
};

Result<std::string> show_primitive(Vm& vm, Value value, size_t indentation);
Result<std::string> show_key(Vm& vm, PropertyKey key);
Result<Listing> begin_listing(Vm& vm, Object* object, const ClassName& name);

size_t item_count(const Object* object);  // Of an array, a typed array, a Map or a Set.

}  // namespace retrace::host
