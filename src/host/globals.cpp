#include "host/globals.h"

#include "host/console.h"
#include "host/process.h"

namespace retrace::host {

void define_host_globals(Vm& vm, Loader& loader) {
  GlobalObject* global = vm.realm->global;
  global->define_lazily(vm, vm.key("console"), create_console);
  global->define_lazily(vm, vm.key("process"), create_process);
  global->define_lazily(vm, Atom::global, [](Vm& vm, PropertyKey) -> Value { return vm.realm->global.get(); });
  set_module_loader(vm, &loader);
}

}  // namespace retrace::host
