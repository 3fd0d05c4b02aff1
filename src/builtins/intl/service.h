// What Intl's constructors have in common. A *service* is a plain struct that holds the internal slots of one:
//
//   static constexpr Intrinsic kPrototype;
//   Result<void> initialize(Vm&, Value locales, Value options);
//   void describe(Description&) const;                             for resolvedOptions
//
// An object keeps its service in a Managed cell. A method like toLocaleString has one on the stack instead.
#pragma once

#include <string_view>

#include "builtins/spec.h"

namespace retrace::intl {

struct IntlObject : CellOf<CellKind::Intl, Object> {
  Intrinsic brand;  // The prototype that such objects start with.
};

struct ServiceObject : IntlObject {
  Field<Managed*> service;
  Field<Object*> bound_function;  // `format` or `compare`, once it has been asked for.
};

template <typename Service>
struct Held : Managed {
  Service service;
};

template <typename Service>
Service& service_of(const ServiceObject* object) {
  return static_cast<Held<Service>*>(object->service.get())->service;
}

Result<IntlObject*> branded_receiver(Vm& vm, const Call& call, Intrinsic brand);

template <typename Service>
Result<Service*> receiver_service(Vm& vm, const Call& call) {
  return &service_of<Service>(static_cast<ServiceObject*>(TRY(branded_receiver(vm, call, Service::kPrototype))));
}

// The three oldest constructors may be called without `new`.
enum class New : bool { Optional, Required };

template <typename Service, New kNew>
Result<Value> construct_service(Vm& vm, const Call& call) {
  if (kNew == New::Required) TRY(require_new(vm, call));
  auto* object = TRY(create_from_constructor<ServiceObject>(vm, call, Service::kPrototype));
  object->brand = Service::kPrototype;
  object->service.set(vm, object, vm.make_managed<Held<Service>>());
  TRY(service_of<Service>(object).initialize(vm, call[0], call[1]));
  return object;
}

// A new plain object, property by property. What is absent or empty is left out.
class Description {
 public:
  explicit Description(Vm& vm) : vm_(vm), object_(Object::create(vm)) {}

  void add(const char* name, Value value) { object_->put_own(vm_, vm_.key(name), value); }
  void add(const char* name, std::string_view ascii) {
    if (!ascii.empty()) add(name, vm_.intern(ascii));
  }
  void add_flag(const char* name, bool flag) { add(name, Value::boolean(flag)); }
  void add_number(const char* name, int number) { add(name, Value::int32(number)); }

  Vm& vm() const { return vm_; }
  Object* object() const { return object_; }

 private:
  Vm& vm_;
  Object* object_;
};

template <typename Service>
Result<Value> resolved_options(Vm& vm, const Call& call) {
  const Service* service = TRY(receiver_service<Service>(vm, call));
  Description description(vm);
  service->describe(description);
  return description.object();
}

// Makes the entry point of a method from a member function.
template <typename Service, Result<Value> (Service::*kMethod)(Vm&, const Call&) const>
Result<Value> on_service(Vm& vm, const Call& call) {
  return (TRY(receiver_service<Service>(vm, call))->*kMethod)(vm, call);
}

struct BoundMethod : NativeFunction {
  ServiceObject* owner;
};

Result<Value> bind_method(Vm& vm, const Call& call, Intrinsic brand, Entry entry, uint32_t length);

// The same for the getter of a method that is bound to its object.
template <typename Service, Result<Value> (Service::*kMethod)(Vm&, const Call&) const, uint32_t kLength>
Result<Value> get_bound(Vm& vm, const Call& getting) {
  Entry entry = [](Vm& machine, const Call& call) {
    return (service_of<Service>(static_cast<BoundMethod*>(call.callee())->owner).*kMethod)(machine, call);
  };
  return bind_method(vm, getting, Service::kPrototype, entry, kLength);
}

Result<Value> supported_locales_of(Vm& vm, const Call& call);
inline constexpr PropertySpec kServiceStatics[]{method("supportedLocalesOf", supported_locales_of, 1)};

template <typename Service, New kNew>
constexpr ObjectSpec constructor_spec(const char* name) {
  return {
      .name = name, .entry = construct_service<Service, kNew>, .is_constructor = true, .properties = kServiceStatics};
}

}  // namespace retrace::intl
