#include <filesystem>
#include <stdexcept>

#include "api/embedded.h"

namespace retrace::test {
namespace {

using Bindings = Embedded;

struct Account {
  explicit Account(std::string name) : owner(std::move(name)) {}
  void deposit(int amount) { balance += amount; }
  bool is_empty() const noexcept { return balance == 0; }

  std::string owner;
  int balance = 0;
};

TEST_F(Bindings, CheckTheirArguments) {
  realm.define("repeat", [](std::string_view text, std::optional<uint8_t> count) {
    return std::vector(count.value_or(1), std::string(text));
  });
  realm.define("last", [](const Arguments& all) { return all[all.size() - 1]; });
  EXPECT_EQ(run("[repeat('a'), repeat('b', 2), repeat.name, repeat.length, last(1, 'z'), last()]"),
            "a,b,b,repeat,2,z,");
  EXPECT_EQ(run("repeat(1)"), "TypeError: Expected a string, but got 1 (argument 1 of repeat)");
  EXPECT_EQ(run("new repeat('a')").substr(0, 9), "TypeError");
}

TEST_F(Bindings, PassErrorsInBothDirections) {
  realm.define("refuse", []() -> Result<int> { return Error("no", "RangeError"); });
  realm.define("explode", [] { throw std::runtime_error("boom"); });
  realm.define("relay", [](const Value& callback) { return callback.call(); });
  EXPECT_EQ(run("try { refuse() } catch (error) { error instanceof RangeError }"), "true");
  EXPECT_EQ(run("explode()"), "Error: boom");
  EXPECT_EQ(run("const token = {}; try { relay(() => { throw token }) } catch (error) { error === token }"), "true");
  EXPECT_EQ(run("(function again() { relay(again) })()"), "RangeError: Maximum call stack size exceeded");
}

TEST_F(Bindings, ClassesShareTheirObjects) {
  realm.define_class<Account>("Account")
      .constructor<std::string>()
      .method("deposit", &Account::deposit)
      .method("take", [](Account& self, Account& from) { self.deposit(std::exchange(from.balance, 0)); })
      .static_method("bank", [] { return Account("bank"); })
      .property("empty", &Account::is_empty)
      .property("balance", &Account::balance)
      .field("owner", &Account::owner);
  auto mine = std::make_shared<Account>("me");
  realm.define("mine", mine);
  EXPECT_EQ(run(R"(class Gift extends Account { constructor() { super("gift"); this.deposit(5); } }
                   var gift = new Gift(); mine.take(gift); mine.owner += "!"; mine.balance = 99;
                   [gift instanceof Gift, gift.empty, Account.bank().owner, mine])"),
            "true,true,bank,[object Account]");
  EXPECT_EQ(mine->owner + std::to_string(mine->balance), "me!5");
  EXPECT_EQ(*realm.evaluate<std::shared_ptr<Account>>("mine"), mine);
  EXPECT_EQ(run("mine.deposit.call({}, 1)"),
            "TypeError: Expected an instance of Account, but got an object ('this' of deposit)");
  EXPECT_EQ(run("Account('x')"), "TypeError: Class constructor Account needs 'new'");
  EXPECT_FALSE(engine.create_realm().define("mine", mine));
}

TEST_F(Bindings, DestructorsRunAndMayUseTheEngine) {
  struct Counted {
    ~Counted() { static_cast<void>(callback.call()); }
    Value callback;
  };
  realm.define_class<Counted>("Counted").constructor<Value>();
  run("var dead = 0, note = () => [dead++]; for (let i = 0; i < 50000; i++) new Counted(note)");
  EXPECT_GT(*realm.evaluate<int>("dead"), 0);
  engine.collect_garbage();
  EXPECT_GT(*realm.evaluate<int>("dead"), 49900);
}

constexpr const char* kHotLoop = R"((() => {
  let sum = 0;
  for (let i = 0; i < 50000; i++) sum += mix(i, i & 3, i % 2 === 0, i / 4, i >>> 0, (i & 1) > 0);
  return sum;
})())";

// Defines `mix`, and counts the calls of it that do not come through the unboxed entry.
template <typename F>
void define_counting(const Realm& realm, F function, int& boxed_calls) {
  static thread_local int* count;
  static thread_local decltype(detail::Binding::entry) usual;
  std::shared_ptr<detail::Binding> binding = detail::bind_function("mix", function);
  count = &boxed_calls;
  usual = std::exchange(binding->entry, [](detail::Binding& self, const detail::Word* slots, uint32_t size) {
    return ++*count, usual(self, slots, size);
  });
  realm.define("mix", *detail::make_function(realm, binding));
}

TEST(UnboxedCalls, AreMadeByFreshAndByCachedCode) {
  std::string cache = testing::TempDir() + "retrace-api-" + std::to_string(getpid());
  auto mix = [](double scale) {
    return [scale](double a, int b, bool c, float d, size_t e, bool f) {
      return scale * (a + b * 2 + (c ? 3 : 0) + d + static_cast<double>(e) + (f ? 7 : 0));
    };
  };
  auto run = [&](const EngineOptions& options, auto function) {
    int boxed_calls = 0;
    Engine engine(options);
    Realm realm = engine.create_realm();
    define_counting(realm, function, boxed_calls);
    double sum = *realm.evaluate<double>(kHotLoop, "hot.js");
    return std::pair(sum, boxed_calls);
  };
  auto [expected, interpreted] = run({.jit = false}, mix(1));
  auto [cold_sum, cold] = run({.cache_directory = cache}, mix(1));
  auto [warm_sum, warm] = run({.cache_directory = cache}, mix(2));
  EXPECT_EQ(cold_sum, expected);
  EXPECT_EQ(warm_sum, 2 * expected);
  EXPECT_EQ(interpreted, 50000);
#ifdef RETRACE_JIT
  EXPECT_LT(cold, 2000);
  EXPECT_LT(warm, 10);
#endif
  // The cached code must not be used for a function that takes other types.
  EXPECT_EQ(run({.cache_directory = cache}, [](int, double b) { return b; }).first, 75000);
  std::filesystem::remove_all(cache);
}

TEST_F(Bindings, UnboxedCallsFailAndReenterLikeOthers) {
  run("var seen = 0, bump = () => seen++");
  Value bump = *realm.evaluate("bump");
  realm.define("narrow", [](uint16_t number) { return number; });
  realm.define("touch", [&](int number) -> Result<void> {
    if (number == 9000) throw std::runtime_error("late");
    return bump.call<void>();
  });
  realm.define("odd", [](double) { return std::bit_cast<double>(~uint64_t{0}); });
  EXPECT_EQ(run("for (let i = 0; ; i++) narrow(i)"),
            "TypeError: Expected an integer from 0 to 65535, but got 65536 (argument 1 of narrow)");
  EXPECT_EQ(run("for (let i = 0; ; i++) odd(i < 9000 ? i : true)"),
            "TypeError: Expected a number, but got a boolean (argument 1 of odd)");
  EXPECT_EQ(run("for (let i = 0; ; i++) { const before = seen; touch(i); if (seen !== before + 1) break; }"),
            "Error: late");
  EXPECT_EQ(run("let nans = 0; for (let i = 0; i < 9000; i++) nans += Number.isNaN(odd(i)); nans"), "9000");
}

}  // namespace
}  // namespace retrace::test
