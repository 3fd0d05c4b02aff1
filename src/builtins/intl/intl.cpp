// https://tc39.es/ecma402/#intl-object, and what its constructors share.
#include "builtins/intl/locale.h"
#include "builtins/intl/option_bag.h"
#include "builtins/intl/service.h"

namespace retrace {
namespace intl {

namespace {

Array* to_array(Vm& vm, const LocaleList& tags) {
  Array* array = Array::create(vm);
  for (std::string_view tag : tags) array->push(vm, String::create(vm, tag));
  return array;
}

Result<Value> get_canonical_locales(Vm& vm, const Call& call) {
  return to_array(vm, TRY(canonicalize_locale_list(vm, call[0])));
}

constexpr PropertySpec kProperties[]{
    method("getCanonicalLocales", get_canonical_locales, 1),
    intrinsic("DateTimeFormat", Intrinsic::DateTimeFormat),
    intrinsic("NumberFormat", Intrinsic::NumberFormat),
    intrinsic("Collator", Intrinsic::Collator),
    intrinsic("PluralRules", Intrinsic::PluralRules),
    intrinsic("RelativeTimeFormat", Intrinsic::RelativeTimeFormat),
    intrinsic("ListFormat", Intrinsic::ListFormat),
    intrinsic("Segmenter", Intrinsic::Segmenter),
    to_string_tag("Intl"),
};

}  // namespace

Result<IntlObject*> branded_receiver(Vm& vm, const Call& call, Intrinsic brand) {
  IntlObject* object = TRY(receiver_as<IntlObject>(vm, call));
  if (object->brand != brand) return incompatible_receiver(vm, call);
  return object;
}

Result<Value> bind_method(Vm& vm, const Call& call, Intrinsic brand, Entry entry, uint32_t length) {
  auto* object = static_cast<ServiceObject*>(TRY(branded_receiver(vm, call, brand)));
  if (object->bound_function == nullptr) {
    auto* function = NativeFunction::create<BoundMethod>(vm, entry, String::empty_string(), length);
    function->owner = object;
    vm.write_barrier(function);
    object->bound_function.set(vm, object, function);
  }
  return object->bound_function.get();
}

// https://tc39.es/ecma402/#sec-filterlocales
Result<Value> supported_locales_of(Vm& vm, const Call& call) {
  LocaleList tags = TRY(canonicalize_locale_list(vm, call[0]));
  TRY(TRY(OptionBag::coerce(vm, call[1], "supportedLocalesOf")).read_locale_matcher());
  std::erase_if(tags, [&](const std::string& tag) { return find_available_locale(vm, tag).empty(); });
  return to_array(vm, tags);
}

}  // namespace intl

constinit const ObjectSpec kIntlSpec{.properties = intl::kProperties};

}  // namespace retrace
