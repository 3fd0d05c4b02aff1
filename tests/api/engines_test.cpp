// Limits, threads and lifetimes.
#include <malloc.h>
#include <pthread.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "api/embedded.h"

namespace retrace::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kEndless[]{
    "for (;;) try { for (let i = 0; ; i = i + 1 | 0); } catch {} finally { continue; }",
    "(function twice(n) { return n && twice(n - 1) + twice(n - 1); })(100)",
    "/^(a+)+$/.test('a'.repeat(100) + 'b')",
    "Array.prototype.includes.call({ length: 2 ** 53 - 1 }, 1)",
    "{ let tree = []; for (let i = 0; i < 100; i++) tree = [tree, tree]; tree.join(); }",
    "Array(1e4).fill('a'.repeat(1e7)).sort()",
    "'a'.repeat(1e7).replace(/(?=a*$)/g, '')",
    "'a'.repeat(1e7).split(/(?=a*$)/)",
    "'a'.match(Object.assign(/a/g, { exec: Object.bind(null, ['a']) }))",
    "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
    "throw { get message() { for (;;); } }",
};

TEST(Limits, TimeStopsAnythingAndTheEngineGoesOn) {
  Engine engine({.time_limit = 50ms});
  Realm realm = engine.create_realm();
  for (const char* source : kEndless) {
    EXPECT_EQ(realm.evaluate(source).error().kind(), Error::Kind::TimeLimit) << source;
    EXPECT_EQ(*realm.evaluate<int>("1 + 1"), 2);
  }
  std::this_thread::sleep_for(200ms);  // The watchdog parks.
  ASSERT_TRUE(realm.evaluate("(function next() { Promise.resolve().then(next); })()"));
  EXPECT_EQ(realm.run_jobs().error().kind(), Error::Kind::TimeLimit);
}

TEST(Limits, AnotherThreadInterrupts) {
  Engine engine;
  Realm realm = engine.create_realm();
  realm.define("swallow", [](const Value& callback) { static_cast<void>(callback.call()); });
  std::atomic<bool> is_done = false;
  std::thread other([&] {
    for (; !is_done; std::this_thread::sleep_for(10ms)) engine.interrupt();
  });
  for (const char* source : kEndless)
    EXPECT_EQ(realm.evaluate(source).error().kind(), Error::Kind::Interrupted) << source;
  EXPECT_EQ(realm.evaluate("for (;;) swallow(() => { for (;;); })").error().kind(), Error::Kind::Interrupted);
  is_done = true;
  other.join();
  engine.interrupt();
  EXPECT_EQ(*realm.evaluate<int>("let i = 0; while (i < 1000) i++; i"), 1000);
}

TEST(Limits, HeapHoldsAndIsGivenBackWithTheRealm) {
  Engine engine({.heap_limit = mebibytes(8)});
  for (int round = 0; round < 3; ++round) {
    Result<Value> result = engine.create_realm().evaluate("var all = []; for (;;) try { throw all.push({}) } catch {}");
    EXPECT_EQ(result.error().kind(), Error::Kind::HeapLimit);
  }
  Realm realm = engine.create_realm();
  EXPECT_TRUE(realm.evaluate("for (let i = 0; i < 100; i++) new ArrayBuffer(1 << 20)"));
  EXPECT_EQ(
      realm.evaluate("var kept = []; while (kept.length < 100) kept.push(new ArrayBuffer(1 << 20))").error().name(),
      "RangeError");
  EXPECT_LE(*realm.evaluate<int>("kept.length"), 8);
}

void run_on_small_stack(std::function<void()> action) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, kibibytes(256)), 0);
  pthread_t thread;
  auto start = [](void* function) -> void* { return (*static_cast<std::function<void()>*>(function))(), nullptr; };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &action), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST(Threads, AnEngineMovesToASmallStackAndBack) {
  Engine engine;
  Realm realm = engine.create_realm();
  Value work = *realm.evaluate("() => Array.from({ length: 1e5 }, (_, i) => ({ i })).reduce((n, o) => n + o.i, 0)");
  run_on_small_stack([&] {
    EXPECT_EQ(*work.call<double>(), 4999950000);
    for (const char* source : {"(function down() { down(); })()", "JSON.parse('['.repeat(1e6))",
                               "eval('('.repeat(1e5))", "(function down() { [1].map(down); })()",
                               "(function down() { try { down(); } finally { (1e9).toLocaleString('de'); } })()"}) {
      EXPECT_EQ(realm.evaluate(source).error().name(), "RangeError") << source;
    }
  });
  EXPECT_EQ(*work.call<double>(), 4999950000);
}

TEST(Threads, EightEnginesRunSideBySide) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int id = 0; id < 8; ++id) {
    threads.emplace_back([id] {
      Engine engine({.time_limit = 10min});
      Realm realm = engine.create_realm();
      realm.define("offset", [id](int number) { return number + id; });
      Result<std::string> result = realm.evaluate<std::string>(R"(
        const seen = new Map();
        for (let i = 0; i < 20000; i++) seen.set(`k${i % 100}`.replace(/k(\d)/, "$1"), { n: offset(i) });
        [seen.get("99").n, 7n ** 30n % 10n, (1234.5).toLocaleString("de"), new Date(0).toISOString().length,
         JSON.stringify(Symbol.for("s").description), Math.random() < 1, String(new Date()).length > 0].join(" "))");
      EXPECT_EQ(*result, std::to_string(19999 + id) + " 9 1.234,5 24 \"s\" true true");
    });
  }
}

// That is enough code for each engine to start its compiler's thread, and to be moved and destroyed while it is at
// work.
TEST(Threads, EnginesMoveAndEndWhileTheyCompile) {
  auto use_engine = [] {
    Engine engine;
    Realm realm = engine.create_realm();
    Value run = *realm.evaluate(R"(
      const all = Array.from({ length: 50 }, (_, id) => Function("n", `return [n, ${id}].map(x => ({ x }))[1].x`));
      (count) => { let sum = 0; while (count--) for (const each of all) sum += each(count); return sum; })");
    for (int turn = 0; turn < 10; ++turn) std::jthread([&] { EXPECT_EQ(*run.call<int>(320), 320 * 1225); });
  };
  std::jthread other(use_engine);
  use_engine();
}

size_t mapped_pages() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages;
}

TEST(Lifetimes, TenThousandEnginesLeaveNothing) {
  auto token = std::make_shared<int>(1);
  auto use_engines = [&](int count) {
    for (int index = 0; index < count; ++index) {
      bool is_thorough = index % 100 == 0;
      Engine engine({.time_limit = is_thorough ? 10min : 0min});
      Realm realm = engine.create_realm();
      realm.define("one", [token, realm] { return *token; });  // A cycle through C++.
      ASSERT_TRUE(
          realm.evaluate(is_thorough ? "for (let i = 0; i < 2000; i++) /a+/.test(new Uint8Array(one()))" : "one()"));
    }
  };
  use_engines(200);  // The C library's own caches fill.
  size_t allocated = mallinfo2().uordblks, mapped = mapped_pages();
  use_engines(10000);
  EXPECT_EQ(token.use_count(), 1);
  // A sanitizer keeps what is freed, and looks for leaks itself. Without one: less than an allocation per engine.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  EXPECT_LT(mallinfo2().uordblks, allocated + kibibytes(32));
  EXPECT_LT(mapped_pages(), mapped + 64);
#else
  std::ignore = allocated + mapped;
#endif
}

}  // namespace
}  // namespace retrace::test
