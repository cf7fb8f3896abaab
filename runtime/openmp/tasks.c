// Tasks. Each runs at once on the thread that makes it, so no dependence is ever left to wait for.
#include "state.h"

struct task;
typedef int (*routine)(int thread, struct task *task);

// The start of clang's record. The task's private variables follow.
struct task {
  void *shareds;
  routine run;
  int part;
  routine destroy_privates;
};

enum flag { FINAL = 2, HAS_DESTRUCTORS = 8 };

// Lies before each task.
struct header {
  alignas(16) uint32_t size;
  uint8_t flags;
  bool is_running;
  // An untied task schedules itself to have its next part run.
  bool has_next_part;
  struct region outer;
};

static struct header *header_of(struct task *task) { return (struct header *)task - 1; }

struct task *__kmpc_omp_task_alloc(void *, int, int flags, size_t task_size, size_t shareds_size,
                                   routine run) {
  task_size = (task_size + 15) & -16;
  const size_t size = sizeof(struct header) + task_size + shareds_size;
  struct header *header = __llptx_omp_allocate(size);
  header->size = size, header->flags = flags;
  header->is_running = header->has_next_part = false;
  struct task *task = (struct task *)(header + 1);
  task->shareds = (char *)task + task_size, task->run = run, task->part = 0;
  return task;
}

static void release(struct task *task) {
  if (header_of(task)->flags & HAS_DESTRUCTORS)
    task->destroy_privates(thread_number(), task);
  free(header_of(task));
}

void __kmpc_omp_task_begin_if0(void *, int, struct task *task) {
  struct header *header = header_of(task);
  header->outer = self->region;
  header->is_running = true;
  self->region.is_explicit_task = true;
  self->region.is_final_task |= (header->flags & FINAL) != 0;
}

void __kmpc_omp_task_complete_if0(void *, int thread, struct task *task) {
  struct header *header = header_of(task);
  while (header->has_next_part) {
    header->has_next_part = false;
    task->run(thread, task);
  }
  self->region = header->outer;
  release(task);
}

int __kmpc_omp_task(void *place, int thread, struct task *task) {
  header_of(task)->has_next_part = true;
  if (!header_of(task)->is_running) {
    __kmpc_omp_task_begin_if0(place, thread, task);
    __kmpc_omp_task_complete_if0(place, thread, task);
  }
  return 0;
}

int __kmpc_omp_task_with_deps(void *place, int thread, struct task *task, int, void *, int,
                              void *) {
  return __kmpc_omp_task(place, thread, task);
}

enum division { UNDIVIDED, BY_GRAIN_SIZE, BY_TASK_COUNT };
typedef void (*copy_privates)(struct task *copy, struct task *pattern, int is_last);

// The place in `copy` of what lies at `field` in `pattern`.
static void *moved(void *field, struct task *pattern, struct task *copy) {
  return (char *)copy + ((char *)field - (char *)pattern);
}

void __kmpc_taskloop_5(void *place, int thread, struct task *pattern, int, uint64_t *lower,
                       uint64_t *upper, int64_t, int, enum division division, uint64_t amount,
                       int is_strict, copy_privates copy) {
  const uint64_t count = (int64_t)(*upper - *lower) < 0 ? 0 : *upper - *lower + 1;
  amount = MAX(amount, (uint64_t)1);
  const bool is_exact = division == BY_GRAIN_SIZE && is_strict;
  uint64_t tasks = division == BY_TASK_COUNT ? amount : division == UNDIVIDED ? 1 : count / amount;
  tasks = MAX(MIN(tasks, count), (uint64_t)1);
  for (uint64_t start = 0, index = 0; start < count; ++index) {
    const uint64_t size =
        is_exact ? MIN(amount, count - start) : count / tasks + (index < count % tasks);
    struct header *header = __llptx_omp_allocate(header_of(pattern)->size);
    __builtin_memcpy(header, header_of(pattern), header_of(pattern)->size);
    struct task *task = (struct task *)(header + 1);
    task->shareds = moved(pattern->shareds, pattern, task);
    *(uint64_t *)moved(lower, pattern, task) = *lower + start;
    start += size;
    *(uint64_t *)moved(upper, pattern, task) = *lower + start - 1;
    if (copy)
      copy(task, pattern, start == count);
    __kmpc_omp_task(place, thread, task);
  }
  release(pattern);
}

void __kmpc_taskloop(void *place, int thread, struct task *pattern, int condition, uint64_t *lower,
                     uint64_t *upper, int64_t step, int no_group, enum division division,
                     uint64_t amount, copy_privates copy) {
  __kmpc_taskloop_5(place, thread, pattern, condition, lower, upper, step, no_group, division,
                    amount, false, copy);
}

// The tasks of a group run one after another, so they can all reduce into the variable itself.
void *__kmpc_taskred_init(int, int, void *items) { return items; }
void *__kmpc_taskred_modifier_init(void *, int, int, int, void *items) { return items; }
void *__kmpc_task_reduction_get_th_data(int, void *, void *variable) { return variable; }
void __kmpc_task_reduction_modifier_fini(void *, int, int) {}

void __kmpc_taskgroup(void *, int) {}
void __kmpc_end_taskgroup(void *, int) {}
int __kmpc_omp_taskwait(void *, int) { return 0; }
int __kmpc_omp_taskyield(void *, int, int) { return 0; }
void __kmpc_omp_wait_deps(void *, int, int, void *, int, void *) {}
void __kmpc_omp_taskwait_deps_51(void *, int, int, void *, int, void *, int) {}
int __kmpc_omp_reg_task_with_affinity(void *, int, struct task *, int, void *) { return 0; }

int omp_in_final(void) { return self->region.is_final_task; }
int omp_in_explicit_task(void) { return self->region.is_explicit_task; }
int omp_get_max_task_priority(void) { return 0; }
