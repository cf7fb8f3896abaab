// What the CUDA driver supplies to every module.
#pragma once

#include <stddef.h>

void *malloc(size_t size);
void free(void *block);
int vprintf(const char *format, const void *arguments);
void __assertfail(const char *message, const char *file, unsigned line, const char *function,
                  size_t character_size);
