// Times the embedding API beside QuickJS's C API, and prints a Markdown table. Each time is the best of several
// interleaved rounds, in CPU time.
#include <quickjs.h>
#include <retrace/retrace.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <fstream>

namespace {

// The compiler must not see through the function that is called.
[[gnu::noinline]] double blend(double a, double b) { return a * 0.5 + b; }

class Retrace {
 public:
  double evaluate(const std::string& source) { return *realm_.evaluate<double>(source); }
  void bind() {
    realm_.define("blend", [](double a, double b) { return blend(a, b); });
    realm_.define("measure", [](std::string_view text) { return text.size(); });
  }
  double call_repeatedly(const char* source, int count) {
    retrace::Value function = *realm_.evaluate(source);
    double sum = 0;
    for (int index = 0; index < count; ++index) sum = *function.call<double>(sum, index);
    return sum;
  }

 private:
  retrace::Engine engine_;
  retrace::Realm realm_ = engine_.create_realm();
};

class QuickJs {
 public:
  QuickJs() = default;
  QuickJs(const QuickJs&) = delete;
  ~QuickJs() { JS_FreeContext(context_), JS_FreeRuntime(runtime_); }

  double evaluate(const std::string& source) { return number(run(source)); }
  void bind() {
    define("blend", [](JSContext* context, JSValue, int, JSValue* arguments) {
      double a = 0, b = 0;
      if (JS_ToFloat64(context, &a, arguments[0]) != 0 || JS_ToFloat64(context, &b, arguments[1]) != 0)
        return JS_EXCEPTION;
      return JS_NewFloat64(context, blend(a, b));
    });
    define("measure", [](JSContext* context, JSValue, int, JSValue* arguments) {
      size_t size = 0;
      JS_FreeCString(context, JS_ToCStringLen(context, &size, arguments[0]));
      return JS_NewInt64(context, static_cast<int64_t>(size));
    });
  }
  double call_repeatedly(const char* source, int count) {
    JSValue function = run(source);
    double sum = 0;
    for (int index = 0; index < count; ++index) {
      JSValue arguments[]{JS_NewFloat64(context_, sum), JS_NewInt32(context_, index)};
      sum = number(JS_Call(context_, function, JS_UNDEFINED, 2, arguments));
    }
    JS_FreeValue(context_, function);
    return sum;
  }

 private:
  JSValue run(const std::string& source) { return JS_Eval(context_, source.c_str(), source.size(), "<script>", 0); }
  double number(JSValue value) {
    double result = 0;
    if (JS_ToFloat64(context_, &result, value) != 0) std::abort();
    return result;
  }
  void define(const char* name, JSCFunction* function) {
    JSValue global = JS_GetGlobalObject(context_);
    JS_SetPropertyStr(context_, global, name, JS_NewCFunction(context_, function, name, 2));
    JS_FreeValue(context_, global);
  }

  JSRuntime* runtime_ = JS_NewRuntime();
  JSContext* context_ = JS_NewContext(runtime_);
};

void print_row(const char* name, const char* unit, double ours, double theirs) {
  std::printf("| %s | %.1f %s | %.1f %s | %.1fx |\n", name, ours, unit, theirs, unit, theirs / ours);
}

// `run` takes the type of engine, does something `count` times, and gives a number that both must agree on.
void compare(const char* name, int count, const auto& run) {
  constexpr int kRounds = 5;
  double ours = 1e300, theirs = 1e300;
  auto time = [&](auto type, double& best) {
    std::clock_t start = std::clock();
    double result = run(type, count);
    best = std::min(best, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / count);
    return result;
  };
  for (int round = 0; round < kRounds; ++round) {
    if (time(std::type_identity<Retrace>(), ours) != time(std::type_identity<QuickJs>(), theirs)) std::abort();
  }
  double scale = theirs > 1e4 ? 1e3 : 1;
  print_row(name, scale > 1 ? "µs" : "ns", ours / scale, theirs / scale);
}

auto loop_over(const char* call) {
  return [=]<typename Js>(std::type_identity<Js>, int count) {
    Js js;
    js.bind();
    return js.evaluate("(() => { let sum = 0; for (let i = 0; i < " + std::to_string(count) + "; i++) sum += " + call +
                       "; return sum; })()");
  };
}

// Resident memory that is not a file's, and the page tables for it.
double used_kibibytes() {
  std::ifstream status("/proc/self/status");
  double total = 0, amount = 0;
  for (std::string word; status >> word;) {
    if ((word == "RssAnon:" || word == "VmPTE:") && status >> amount) total += amount;
  }
  return total;
}

template <typename Js>
double idle_kibibytes(std::deque<Js>& engines) {
  constexpr int kCount = 500;
  double before = used_kibibytes();
  for (int index = 0; index < kCount; ++index) engines.emplace_back().evaluate("1+1");
  return (used_kibibytes() - before) / kCount;
}

}  // namespace

int main() {
  std::puts("| | Retrace | QuickJS | Ratio |\n|---|---|---|---|");
  {
    // First, and with nothing freed in between, so that neither is given memory that is resident already.
    std::deque<Retrace> ours;
    std::deque<QuickJs> theirs;
    double our_size = idle_kibibytes(ours);
    print_row("Memory of an idle engine", "KiB", our_size, idle_kibibytes(theirs));
  }
  compare("Create an engine, evaluate `1+1`, destroy it", 500, []<typename Js>(std::type_identity<Js>, int count) {
    double sum = 0;
    for (int index = 0; index < count; ++index) sum += Js().evaluate("1+1");
    return sum;
  });
  compare("Call a script's function from C++", 2'000'000, []<typename Js>(std::type_identity<Js>, int count) {
    return Js().call_repeatedly("(a, b) => a * 0.5 + b", count);
  });
  compare("Call a C++ function with a string", 2'000'000, loop_over("measure('some text')"));
  compare("Call a C++ function with two numbers", 5'000'000, loop_over("blend(i, 0.25)"));
}
