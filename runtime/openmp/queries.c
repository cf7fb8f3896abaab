// What a program can ask about its threads and teams, and set for them.
#include "state.h"

int __kmpc_global_thread_num(void *) { return thread_number(); }
int __kmpc_get_hardware_thread_id_in_block(void) { return thread_in_block(); }
int __kmpc_get_hardware_num_threads_in_block(void) { return block_size(); }
int __kmpc_get_hardware_num_blocks(void) { return team_count(); }
int __kmpc_get_warp_size(void) { return WARP_SIZE; }
int8_t __kmpc_is_spmd_exec_mode(void) { return self->mode != GENERIC; }
uint16_t __kmpc_parallel_level(void *, int) { return self->region.level; }

int omp_get_thread_num(void) { return thread_number(); }
int omp_get_num_threads(void) { return thread_count(); }
int omp_get_thread_limit(void) { return thread_limit(); }
int omp_get_num_procs(void) { return block_size(); }
int omp_get_team_num(void) { return team_number(); }
int omp_get_num_teams(void) { return team_count(); }
int omp_get_max_teams(void) { return team_count(); }
int omp_get_teams_thread_limit(void) { return thread_limit(); }

int omp_get_level(void) { return self->region.level; }
int omp_get_active_level(void) { return self->region.level > 0 && self->team_size > 1; }
int omp_in_parallel(void) { return omp_get_active_level(); }

static bool is_level(int level) { return level >= 0 && level <= self->region.level; }

int omp_get_ancestor_thread_num(int level) {
  return !is_level(level) ? -1 : level == 1 ? (int)thread_in_block() : 0;
}

int omp_get_team_size(int level) {
  return !is_level(level) ? -1 : level == 1 ? (int)self->team_size : 1;
}

void omp_set_num_threads(int threads) { self->region.controls.threads = threads; }

int omp_get_max_threads(void) {
  const int threads = self->region.controls.threads;
  return threads > 0 ? threads : (int)thread_limit();
}

void omp_set_schedule(int kind, int chunk) {
  self->region.controls.schedule = kind;
  self->region.controls.chunk = MAX(chunk, 0);
}

void omp_get_schedule(int *kind, int *chunk) {
  enum { OMP_STATIC = 1 };
  *kind = self->region.controls.schedule ?: OMP_STATIC;
  *chunk = self->region.controls.chunk;
}

// One level is active, teams keep their size, and threads are not bound to places.
int omp_get_supported_active_levels(void) { return 1; }
int omp_get_max_active_levels(void) { return 1; }
void omp_set_max_active_levels(int) {}
int omp_get_nested(void) { return false; }
void omp_set_nested(int) {}
int omp_get_dynamic(void) { return false; }
void omp_set_dynamic(int) {}
int omp_get_cancellation(void) { return false; }
int omp_get_proc_bind(void) { return 0; }
int omp_get_num_places(void) { return 0; }
int omp_get_place_num(void) { return -1; }
int omp_get_place_num_procs(int) { return 0; }
void omp_get_place_proc_ids(int, int *) {}
int omp_get_partition_num_places(void) { return 0; }
void omp_get_partition_place_nums(int *) {}
