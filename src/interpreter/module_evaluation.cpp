// Running a linked graph. Modules run depth first, and those in one cycle succeed or fail together. A module with a
// top-level await holds back only the modules that import it, which then run in the order they would have.
#include <algorithm>
#include <unordered_set>

#include "interpreter/module_record.h"
#include "runtime/vm.h"

namespace retrace {

using Status = Module::Status;

namespace {

bool has_failed(const Module* module) { return !module->error->is_empty(); }

// https://tc39.es/ecma262/#sec-source-text-module-record-execute-module
Result<Value> run_body(Vm& vm, Module* module) {
  if (module->host != nullptr) {
    TRY(run_host_module(vm, module));
    return Value::undefined();
  }
  return call_function(vm, Closure::create(vm, module->code, module->scope.get()), Value::undefined());
}

void mark_evaluated(Vm& vm, Module* module) {
  module->status = Status::Evaluated;
  module->async_order = 0;
  if (Promise* completion = module->completion) completion->fulfill(vm, Value::undefined());
}

// https://tc39.es/ecma262/#sec-async-module-execution-rejected
void propagate_failure(Vm& vm, Module* first, Value error) {
  for (std::vector<Module*> modules{first}; !modules.empty();) {
    Module* module = modules.back();
    modules.pop_back();
    if (module->status == Status::Evaluated) continue;
    module->status = Status::Evaluated;
    module->async_order = 0;
    module->error.set(vm, module, error);
    if (Promise* completion = module->completion) completion->reject(vm, error);
    modules.insert(modules.end(), module->async_parents.rbegin(), module->async_parents.rend());
  }
}

// https://tc39.es/ecma262/#sec-gather-available-ancestors, in the order they must run.
std::vector<Module*> gather_available_ancestors(Module* finished) {
  std::vector<Module*> available;
  auto release_parents = [&](const Module* module) {
    for (Module* parent : module->async_parents) {
      if (has_failed(parent) || has_failed(parent->cycle_root)) continue;
      if (--parent->pending_dependencies == 0) available.push_back(parent);
    }
  };
  release_parents(finished);
  for (size_t index = 0; index < available.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows.
    if (!available[index]->has_top_level_await()) release_parents(available[index]);
  }
  std::ranges::sort(available, {}, &Module::async_order);
  return available;
}

// https://tc39.es/ecma262/#sec-execute-async-module
struct AsyncExecution : Job {
  static Result<void> start(Vm& vm, Module* module) {
    Value promise = TRY(run_body(vm, module));
    auto* job = Job::create<AsyncExecution>(vm, finish);
    job->module = module;
    promise.as<Promise>()->subscribe(vm, job);
    return {};
  }

  // https://tc39.es/ecma262/#sec-async-module-execution-fulfilled
  static Result<void> finish(Vm& vm, Job& job) {
    Module* module = static_cast<AsyncExecution&>(job).module;
    if (job.is_rejected()) propagate_failure(vm, module, job.argument);
    if (module->status == Status::Evaluated) return {};
    mark_evaluated(vm, module);
    for (Module* ancestor : gather_available_ancestors(module)) {
      if (ancestor->status == Status::Evaluated) continue;
      bool is_async = ancestor->has_top_level_await();
      if (is_async ? start(vm, ancestor).threw() : run_body(vm, ancestor).threw()) {
        TRY(vm.poll());
        propagate_failure(vm, ancestor, vm.take_exception());
      } else if (!is_async) {
        mark_evaluated(vm, ancestor);
      }
    }
    return {};
  }

  Module* module;
};

// https://tc39.es/ecma262/#sec-innermoduleevaluation
class GraphEvaluation {
 public:
  explicit GraphEvaluation(Vm& vm) : vm_(vm) {}

  Result<void> visit(Module* module) {
    if (has_failed(module)) return vm_.throw_value(module->error);
    if (module->status != Status::Linked) return {};
    TRY(vm_.check_stack());
    uint32_t index = visited_count_++;
    module->status = Status::Evaluating;
    module->lowest_reachable = index;
    unfinished_.push_back(module);
    for (Module* dependency : module->dependencies) TRY(depend(module, dependency));

    if (module->pending_dependencies > 0 || module->has_top_level_await()) {
      module->async_order = next_async_order(vm_);
      if (module->pending_dependencies == 0) TRY(AsyncExecution::start(vm_, module));
    } else {
      TRY(run_body(vm_, module));
    }
    if (module->lowest_reachable == index) close_cycle(module);
    return {};
  }

  void fail(Value error) {
    for (Module* module : unfinished_) {
      module->status = Status::Evaluated;
      module->error.set(vm_, module, error);
    }
  }

 private:
  Result<void> depend(Module* module, Module* dependency) {
    TRY(visit(dependency));
    if (dependency->status == Status::Evaluating) {
      module->lowest_reachable = std::min(module->lowest_reachable, dependency->lowest_reachable);
    } else {
      dependency = dependency->cycle_root;
      if (has_failed(dependency)) return vm_.throw_value(dependency->error);
    }
    if (dependency->async_order != 0) {
      ++module->pending_dependencies;
      dependency->async_parents.push_back(module);
    }
    return {};
  }

  void close_cycle(Module* root) {
    for (Module* member = nullptr; member != root; unfinished_.pop_back()) {
      member = unfinished_.back();
      member->status = member->async_order == 0 ? Status::Evaluated : Status::EvaluatingAsync;
      member->cycle_root = root;
    }
  }

  Vm& vm_;
  uint32_t visited_count_ = 0;
  std::vector<Module*> unfinished_;
};

}  // namespace

Obstacle obstacle_to_evaluating(Module* root) {
  Obstacle obstacle = Obstacle::None;
  std::unordered_set<Module*> seen{root};
  for (std::vector<Module*> modules{root}; !modules.empty();) {
    Module* module = modules.back();
    modules.pop_back();
    if (module->has_top_level_await()) return Obstacle::TopLevelAwait;
    if (module->status == Status::Evaluating) obstacle = Obstacle::BeingEvaluated;
    for (Module* dependency : module->dependencies) {
      if (seen.insert(dependency).second) modules.push_back(dependency);
    }
  }
  return obstacle;
}

// https://tc39.es/ecma262/#sec-moduleevaluation
Result<Promise*> evaluate(Vm& vm, Module* module) {
  module = module->cycle_root;
  if (module->completion.get() != nullptr) return module->completion.get();
  Promise* completion = Promise::create(vm);
  completion->mark_handled();
  module->completion.set(vm, module, completion);

  GraphEvaluation evaluation(vm);
  if (evaluation.visit(module).threw()) {
    evaluation.fail(vm.exception);
    TRY(completion->reject_with_exception(vm));
  } else if (module->status == Status::Evaluated) {
    completion->fulfill(vm, Value::undefined());
  }
  return completion;
}

}  // namespace retrace
