// What `os` tells of the machine and the user.
#include <sys/utsname.h>
#include <uv.h>

#include <initializer_list>

#include "host/bindings/system_call.h"

namespace retrace::host {

namespace {

Value text_of(Vm& vm, const char* utf8) { return utf8 == nullptr ? Value::null() : String::from_utf8(vm, utf8); }
Value number_of(auto number) { return Value::number(static_cast<double>(number)); }
Array* list_of(Vm& vm, std::initializer_list<Value> values) { return Array::create(vm, values); }

// [system, host, release, version, machine]
Result<Value> system_names(Vm& vm, const Call& /*call*/) {
  utsname names{};
  uname(&names);
  return list_of(vm, {text_of(vm, names.sysname), text_of(vm, names.nodename), text_of(vm, names.release),
                      text_of(vm, names.version), text_of(vm, names.machine)});
}

// [model, speed, user, nice, sys, idle, irq] for each.
Result<Value> list_processors(Vm& vm, const Call& /*call*/) {
  uv_cpu_info_t* all = nullptr;
  int count = 0;
  Array* list = Array::create(vm);
  if (uv_cpu_info(&all, &count) < 0) return list;
  for (const auto& [model, speed, times] : std::span(all, count)) {
    list->push(vm, list_of(vm, {text_of(vm, model), number_of(speed), number_of(times.user), number_of(times.nice),
                                number_of(times.sys), number_of(times.idle), number_of(times.irq)}));
  }
  uv_free_cpu_info(all, count);
  return list;
}

// [name, address, netmask, family, hardware address as a number, internal, scope] for each.
Result<Value> list_interfaces(Vm& vm, const Call& /*call*/) {
  uv_interface_address_t* all = nullptr;
  int count = 0;
  if (int status = uv_interface_addresses(&all, &count); status < 0) return Value::int32(status);
  Array* list = Array::create(vm);
  for (const uv_interface_address_t& entry : std::span(all, count)) {
    bool is_v6 = entry.address.address4.sin_family == AF_INET6;
    auto show = [&](const sockaddr_in& v4, const sockaddr_in6& v6) {
      char text[INET6_ADDRSTRLEN]{};
      is_v6 ? uv_ip6_name(&v6, text, sizeof text) : uv_ip4_name(&v4, text, sizeof text);
      return text_of(vm, text);
    };
    uint64_t hardware = 0;
    for (char byte : entry.phys_addr) hardware = hardware << 8 | static_cast<uint8_t>(byte);
    list->push(vm,
               list_of(vm, {text_of(vm, entry.name), show(entry.address.address4, entry.address.address6),
                            show(entry.netmask.netmask4, entry.netmask.netmask6), text_of(vm, is_v6 ? "IPv6" : "IPv4"),
                            number_of(hardware), Value::boolean(entry.is_internal != 0),
                            is_v6 ? number_of(entry.address.address6.sin6_scope_id) : Value::undefined()}));
  }
  uv_free_interface_addresses(all, count);
  return list;
}

// [uid, gid, name, home, shell]
Result<Value> describe_user(Vm& vm, const Call& /*call*/) {
  uv_passwd_t user;
  if (int status = uv_os_get_passwd(&user); status < 0) return Value::int32(status);
  Array* fields = list_of(vm, {number_of(user.uid), number_of(user.gid), text_of(vm, user.username),
                               text_of(vm, user.homedir), text_of(vm, user.shell)});
  uv_os_free_passwd(&user);
  return fields;
}

Result<Value> load_averages(Vm& vm, const Call& /*call*/) {
  double loads[3];
  uv_loadavg(loads);
  return list_of(vm, {number_of(loads[0]), number_of(loads[1]), number_of(loads[2])});
}

Result<Value> uptime(Vm& /*vm*/, const Call& /*call*/) {
  double seconds = 0;
  uv_uptime(&seconds);
  return Value::number(seconds);
}

template <auto Measure>
Result<Value> measure(Vm& /*vm*/, const Call& /*call*/) {
  return number_of(Measure());
}

// (pid) gives a list of one, since a priority may be negative too.
Result<Value> get_priority(Vm& vm, const Call& call) {
  int priority = 0;
  if (int status = uv_os_getpriority(int_of(call[0]), &priority); status < 0) return Value::int32(status);
  return list_of(vm, {Value::int32(priority)});
}

Result<Value> set_priority(Vm& /*vm*/, const Call& call) {
  return Value::int32(uv_os_setpriority(int_of(call[0]), int_of(call[1])));
}

constexpr PropertySpec kFunctions[]{
    method("availableParallelism", measure<uv_available_parallelism>, 0),
    method("cpus", list_processors, 0),
    method("freemem", measure<uv_get_free_memory>, 0),
    method("getPriority", get_priority, 1),
    method("interfaces", list_interfaces, 0),
    method("loadavg", load_averages, 0),
    method("setPriority", set_priority, 2),
    method("totalmem", measure<uv_get_total_memory>, 0),
    method("uname", system_names, 0),
    method("uptime", uptime, 0),
    method("user", describe_user, 0),
};

}  // namespace

extern constexpr Binding kOsBinding = kFunctions;

}  // namespace retrace::host
