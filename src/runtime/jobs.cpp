#include "runtime/jobs.h"

#include "runtime/async_context.h"
#include "runtime/promise.h"
#include "runtime/vm.h"
#include "runtime/weak.h"

namespace retrace {

namespace {

class JobList {
 public:
  void push(Vm& vm, const Cell* owner, Job* job) {
    if (first_.get() == nullptr) {
      first_.set(vm, owner, job);
    } else {
      last_->next.set(vm, last_, job);
    }
    last_ = job;
  }

  Job* pop(Vm& vm, const Cell* owner) {
    Job* job = first_;
    if (job == nullptr) return nullptr;
    first_.set(vm, owner, job->next);
    job->next.initialize(nullptr);  // Or a dead job that is old would keep every later one alive.
    return job;
  }

  void trace(gc::Marker& marker) const { marker.mark(first_); }

 private:
  Field<Job*> first_;
  Job* last_ = nullptr;
};

struct Jobs : Managed {
  static constexpr size_t kFewRejections = 64;

  void trace(gc::Marker& marker) const {
    queue.trace(marker), rejections.trace(marker), marker.mark(context.as_if<Object>());
  }

  Value context = Value::undefined();
  bool has_had_context = false;
  JobList queue;
  JobList rejections;  // Never run: each `argument` is a promise that had no handler when it was rejected.
  size_t rejection_count = 0;
  size_t prune_at = kFewRejections;
};

Jobs& jobs_of(Vm& vm) { return vm.service<Jobs>(Vm::Service::Jobs); }

// Most rejections get their handler a moment later, and must not pile up while the queue stays busy.
void prune_rejections(Vm& vm, Jobs& jobs) {
  for (size_t left = std::exchange(jobs.rejection_count, 0); left > 0; --left) {
    Job* entry = jobs.rejections.pop(vm, &jobs);
    if (entry->argument->as<Promise>()->is_handled()) continue;
    jobs.rejections.push(vm, &jobs, entry);
    ++jobs.rejection_count;
  }
  jobs.prune_at = 2 * jobs.rejection_count + Jobs::kFewRejections;
}

// Stands in for a job, and hands on how the promise settled.
struct ContextJob : Job {
  static Result<void> enter(Vm& vm, Job& job) {
    auto& self = static_cast<ContextJob&>(job);
    self.inner->flags = (self.inner->flags & ~kRejected) | (self.flags & kRejected);
    self.inner->argument.set(vm, self.inner, self.argument);
    set_async_context(vm, self.context);
    return self.inner->run(vm, *self.inner);
  }

  Job* inner;
  Value context;
};

struct ContextFunction : NativeFunction {
  static Result<Value> enter(Vm& vm, const Call& call) {
    auto* self = static_cast<ContextFunction*>(call.callee());
    Value outer = async_context(vm);
    set_async_context(vm, self->context);
    Result<Value> result = call_with_list(vm, self->inner, call.receiver(), call.arguments());
    // An exception ends the task, and its domain is looked up in the context that it was thrown in.
    if (!result.threw()) set_async_context(vm, outer);
    return result;
  }

  Field<Value> inner, context;
};

}  // namespace

Value async_context(Vm& vm) {
  const auto* jobs = vm.existing_service<Jobs>(Vm::Service::Jobs);
  return jobs != nullptr && jobs->has_had_context ? jobs->context : Value::empty();
}

void set_async_context(Vm& vm, Value context) {
  Jobs& jobs = jobs_of(vm);
  jobs.context = context;
  jobs.has_had_context = true;
  vm.write_barrier(&jobs);
}

void leave_async_context(Vm& vm) { jobs_of(vm).context = Value::undefined(); }

Job* in_async_context(Vm& vm, Job* job) {
  Value context = jobs_of(vm).context;
  if (context.is_undefined()) [[likely]]
    return job;
  auto* outer = Job::create<ContextJob>(vm, ContextJob::enter);
  outer->flags = job->flags & Job::kRejected;
  outer->argument.initialize(job->argument);
  outer->inner = job;
  outer->context = context;
  return outer;
}

const Job* without_async_context(const Job* job) {
  return job->run == ContextJob::enter ? static_cast<const ContextJob*>(job)->inner : job;
}

Value bind_async_context(Vm& vm, Value function) {
  Value context = async_context(vm);
  if (context.is_empty()) [[likely]]
    return function;
  auto* bound = NativeFunction::create<ContextFunction>(vm, ContextFunction::enter, String::empty_string(), 0);
  bound->inner.set(vm, bound, function);
  bound->context.set(vm, bound, context);
  return bound;
}

void enqueue_as_it_is(Vm& vm, Job* job) {
  Jobs& jobs = jobs_of(vm);
  jobs.queue.push(vm, &jobs, job);
}

void enqueue_job(Vm& vm, Job* job) { enqueue_as_it_is(vm, in_async_context(vm, job)); }

void enqueue_call(Vm& vm, Value callback) {
  Job* job = Job::create<Job>(vm, [](Vm& vm, Job& self) -> Result<void> {
    TRY(call_function(vm, self.argument, Value::undefined()));
    return {};
  });
  job->argument.initialize(callback);
  enqueue_job(vm, job);
}

Result<void> run_jobs(Vm& vm) {
  Jobs& jobs = jobs_of(vm);
  do {
    while (Job* job = jobs.queue.pop(vm, &jobs)) {
      TRY(vm.poll());
      jobs.context = Value::undefined();
      TRY(job->run(vm, *job));
    }
    jobs.context = Value::undefined();
    clear_kept_objects(vm);
  } while (TRY(run_finalization_callback(vm)));
  return {};
}

void track_rejection(Vm& vm, Promise* promise) {
  Jobs& jobs = jobs_of(vm);
  if (jobs.rejection_count >= jobs.prune_at) prune_rejections(vm, jobs);
  Job* entry = Job::create<Job>(vm, nullptr);
  entry->argument.initialize(promise);
  jobs.rejections.push(vm, &jobs, entry);
  ++jobs.rejection_count;
}

Promise* take_unhandled_rejection(Vm& vm) {
  Jobs& jobs = jobs_of(vm);
  while (Job* entry = jobs.rejections.pop(vm, &jobs)) {
    --jobs.rejection_count;
    auto* promise = entry->argument->as<Promise>();
    if (!promise->is_handled()) return promise;
  }
  return nullptr;
}

}  // namespace retrace
