// plugin_host PLUGIN EXPRESSION. It knows nothing of Retrace.
#include <dlfcn.h>

#include <cstdio>

int main(int argc, char** argv) {
  void* plugin = argc == 3 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  if (plugin == nullptr) {
    std::fprintf(stderr, "%s\n", argc == 3 ? dlerror() : "usage: plugin_host PLUGIN EXPRESSION");
    return 1;
  }
  auto* calculate = reinterpret_cast<double (*)(const char*)>(dlsym(plugin, "calculate"));
  std::printf("%.15g\n", calculate(argv[2]));
  return dlclose(plugin);
}
