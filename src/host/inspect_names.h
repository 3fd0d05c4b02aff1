// The part of inspect() that does not recurse: primitives, keys, and what stands before an object's entries.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/inspect_layout.h"
#include "runtime/vm.h"

namespace retrace::host {

// Says how an object is shown. Some kinds count only while the object has the methods of its class.
enum class Appearance : uint8_t { Plain, Array, TypedArray, Table, TableIterator, Function, Error, Leaf };

struct ClassName {
  static Result<ClassName> of(Vm& vm, Object* object, const InspectOptions& options);

  std::string prefix(std::string_view size = "") const;  // "Point [Tag] " or "[Map(2): null prototype] ".
  std::string in_brackets() const;                       // "[Point]".

  std::optional<std::string> constructor;  // None if the prototype is null.
  std::string_view kind;                   // Stands in for it then.
  std::string tag;                         // Symbol.toStringTag, unless that only repeats the name.
  Appearance appearance = Appearance::Plain;
};

Result<std::string> show_primitive(Vm& vm, Value value, const InspectOptions& options, size_t indentation = 0);
Result<std::string> show_key(Vm& vm, PropertyKey key, bool is_enumerable, const InspectOptions& options);
Result<Listing> begin_listing(Vm& vm, Object* object, const ClassName& name, const InspectOptions& options);
// Its stack. Takes out of `keys` what that shows anyway, and adds the hidden ones that are worth showing.
Result<std::string> show_error(Vm& vm, Object* error, const ClassName& name, const InspectOptions& options,
                               RootedValues& keys);

size_t item_count(const Object* object);  // Of an array, a typed array, a Map or a Set.
bool is_builtin_prototype(Vm& vm, Object* object);
std::string text_or_nothing(Vm& vm, Value value);

}  // namespace retrace::host
