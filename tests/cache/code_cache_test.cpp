// What the JIT is promised: names that last, and its bytes back. Each `Process` stands for one run of a program.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "api/engine.h"
#include "interpreter/evaluate.h"
#include "interpreter/interpreter.h"

namespace retrace {
namespace {

using bytecode::SourceKind;

constexpr char kTwoLoops[] = "function f() { for (;;); } function g() { for (;;); }";

struct Note final : CompilerData {
  explicit Note(std::string to_save) : text(std::move(to_save)) {}
  void trace(gc::Marker&) override {}
  void sweep_old(const gc::Marker&) override {}

  std::string text;  // Empty if nothing has changed.
};

struct NoteTaker final : Compiler {
  Result<void> on_hot_loop(Frame&, uint32_t) override { return {}; }
  Result<Value> on_hot_call(const Call& call) override { return run_call(*vm, call); }
  Result<void> on_hot_frame(Frame&) override { return {}; }
  bool on_instruction(Frame&) override { return false; }
  void on_unwind(Frame&) override {}
  void on_fired(Watchpoint&) override {}
  void mark_roots(gc::Marker&) override {}
  std::optional<std::vector<uint8_t>> save(Code& code) override {
    const std::string& text = static_cast<Note&>(*code.compiler_data).text;
    return text.empty() ? std::nullopt : std::optional(std::vector<uint8_t>(text.begin(), text.end()));
  }

  Vm* vm = nullptr;
};

// It collects only when told to, and then finds no root on the stack.
class Process {
 public:
  explicit Process(const std::string& directory)
      : engine_({.jit = JitMode::Off, .dump = {}}, __builtin_frame_address(0), cache::Settings{directory}) {
    vm.compiler = &compiler_;
    compiler_.vm = &vm;
  }

  // The prepared inner function of a new Source.
  Code& function(const std::string& text, uint32_t index, SourceKind kind = SourceKind::Script) {
    Code* top_level = compile_source(vm, "test", text, {.text = {}, .kind = kind, .stack_limit = {}}).value();
    EXPECT_FALSE(top_level->prepare(vm).threw());
    Code* code = top_level->inner_function(vm, index);
    EXPECT_FALSE(code->prepare(vm).threw());
    return *code;
  }
  CodeId id(const std::string& text, uint32_t index, SourceKind kind = SourceKind::Script) {
    return vm.cache->identify(function(text, index, kind)).value();
  }
  std::string data(Code& code) const {
    std::span<const uint8_t> bytes = vm.cache->compiler_data(code);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(bytes.data()) % 8, 0);
    return {bytes.begin(), bytes.end()};
  }
  // Gives what was there before.
  std::string replace_data(Code& code, std::string text) const {
    std::string old = data(code);
    code.compiler_data = std::make_unique<Note>(std::move(text));
    return old;
  }
  void exit() { EXPECT_EQ(engine_.save_cache(), 0); }

 private:
  NoteTaker compiler_;
  Engine engine_;

 public:
  Vm& vm = engine_.vm();
};

class CodeCacheTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(directory.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(directory); }

  void run(auto program) {
    Process process(directory);
    program(process);
    process.exit();
  }
  std::vector<std::filesystem::path> files() const { return {std::filesystem::directory_iterator(directory), {}}; }

  std::string directory = testing::TempDir() + "retrace-XXXXXX";
};

TEST_F(CodeCacheTest, AnIdLastsAsLongAsItsPack) {
  CodeId first;
  run([&](Process& process) {
    first = process.id(kTwoLoops, 0);
    EXPECT_EQ(process.id(kTwoLoops, 0), first);
    EXPECT_NE(process.id(kTwoLoops, 0, SourceKind::CommonJs).source, first.source);
    EXPECT_NE(process.id(std::string(kTwoLoops) + ' ', 0).source, first.source);
  });
  run([&](Process& process) {  // Rewrites the pack.
    CodeId second = process.id(kTwoLoops, 1);
    EXPECT_EQ(second.source, first.source);
    EXPECT_NE(second.function, first.function);
  });
  run([&](Process& process) { EXPECT_EQ(process.id(kTwoLoops, 0), first); });
  std::filesystem::remove_all(directory);
  run([&](Process& process) { EXPECT_NE(process.id(kTwoLoops, 0).source, first.source); });
}

TEST_F(CodeCacheTest, AFunctionKeepsItsDataUntilThatIsReplaced) {
  run([&](Process& process) {
    EXPECT_EQ(process.replace_data(process.function(kTwoLoops, 0), "f"), "");
    EXPECT_EQ(process.replace_data(process.function(kTwoLoops, 1), "g"), "");
    process.vm.collect(gc::Collection::Full);
  });
  run([&](Process& process) { EXPECT_EQ(process.replace_data(process.function(kTwoLoops, 1), "new g"), "g"); });
  auto written = std::filesystem::last_write_time(files().at(0));
  run([&](Process& process) { EXPECT_EQ(process.replace_data(process.function(kTwoLoops, 0), ""), "f"); });
  EXPECT_EQ(std::filesystem::last_write_time(files().at(0)), written);
  run([&](Process& process) {
    EXPECT_EQ(process.data(process.function(kTwoLoops, 0)), "f");
    EXPECT_EQ(process.data(process.function(kTwoLoops, 1)), "new g");
  });
}

TEST_F(CodeCacheTest, OnlyLoopsWithDataStartHot) {
  run([&](Process& process) { process.replace_data(process.function(kTwoLoops, 0), "f"); });
  run([&](Process& process) {
    EXPECT_EQ(process.function(kTwoLoops, 0).loops.at(0).countdown, 0);
    EXPECT_GT(process.function(kTwoLoops, 1).loops.at(0).countdown, 0);
  });
}

TEST_F(CodeCacheTest, DamagedDataIsWithheldAndTheRestStays) {
  run([&](Process& process) {
    process.replace_data(process.function(kTwoLoops, 0), "first data");
    process.replace_data(process.function(kTwoLoops, 1), "second data");
  });
  std::fstream pack(files().at(0));
  pack.seekp(static_cast<std::streamoff>((std::ostringstream() << pack.rdbuf()).str().find("first data")));
  pack.put('F').flush();
  for (int i = 0; i < 2; ++i) {
    run([&](Process& process) {
      EXPECT_EQ(process.data(process.function(kTwoLoops, 0)), "");
      EXPECT_EQ(process.data(process.function(kTwoLoops, 1)), "second data");
    });
  }
}

TEST_F(CodeCacheTest, ASmallEvalHasAPackOnlyOnceAskedAbout) {
  run([&](Process& process) { process.function(kTwoLoops, 0, SourceKind::Eval); });
  EXPECT_TRUE(files().empty());
  CodeId id;
  run([&](Process& process) {
    id = process.id(kTwoLoops, 0, SourceKind::Eval);
    process.replace_data(process.function(kTwoLoops, 1, SourceKind::Eval), "g");
  });
  run([&](Process& process) {
    EXPECT_EQ(process.data(process.function(kTwoLoops, 1, SourceKind::Eval)), "g");
    EXPECT_EQ(process.id(kTwoLoops, 0, SourceKind::Eval), id);
  });
}

TEST_F(CodeCacheTest, OnlySoManySmallEvalsGetNames) {
  size_t named = 0;
  run([&](Process& process) {
    for (int i = 0; i < 200; ++i)
      named +=
          process.vm.cache->identify(process.function(kTwoLoops + std::to_string(i), 0, SourceKind::Eval)).has_value();
  });
  EXPECT_EQ(named, 64);
}

}  // namespace
}  // namespace retrace
