// `atomic` on objects that no instruction can exchange, such as a `double _Complex`.
#include "state.h"

void omp_set_lock(uint32_t *lock);
void omp_unset_lock(uint32_t *lock);

__attribute__((weak)) uint32_t __llptx_omp_atomic_lock;

// clang keeps these names for its builtins.
void load(size_t, char *, char *, int) __asm__("__atomic_load");
void store(size_t, char *, char *, int) __asm__("__atomic_store");
void exchange(size_t, char *, char *, char *, int) __asm__("__atomic_exchange");
bool compare_exchange(size_t, char *, char *, char *, int,
                      int) __asm__("__atomic_compare_exchange");

// Reads the object into `old`, and writes it from `new` if that is given and `expected` matches.
static bool update(size_t size, char *object, const char *expected, const char *new, char *old) {
  omp_set_lock(&__llptx_omp_atomic_lock);
  bool matches = true;
  for (size_t i = 0; expected && i < size; ++i)
    matches &= object[i] == expected[i];
  for (size_t i = 0; i < size; ++i) {
    const char byte = object[i];
    if (new && matches)
      object[i] = new[i];
    if (old)
      old[i] = byte;
  }
  omp_unset_lock(&__llptx_omp_atomic_lock);
  return matches;
}

void load(size_t size, char *object, char *old, int) {
  update(size, object, nullptr, nullptr, old);
}

void store(size_t size, char *object, char *new, int) {
  update(size, object, nullptr, new, nullptr);
}

void exchange(size_t size, char *object, char *new, char *old, int) {
  update(size, object, nullptr, new, old);
}

bool compare_exchange(size_t size, char *object, char *expected, char *new, int, int) {
  return update(size, object, expected, new, expected);
}
