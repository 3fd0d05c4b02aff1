#include <retrace/retrace.h>

#include <iostream>

int main() {
  retrace::Engine engine;
  retrace::Realm realm = engine.create_realm();
  realm.define("greet", [](const std::string& name) { return "Hello, " + name + "!"; });
  std::cout << *realm.evaluate<std::string>("greet('world')") << '\n';
}
