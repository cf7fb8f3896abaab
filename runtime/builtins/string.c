// <string.h>, as far as it needs no state.
#include <stddef.h>

typedef unsigned char byte;

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int value, size_t size) { return __builtin_memset(to, value, size); }
void *mempcpy(void *to, const void *from, size_t size) { return memcpy(to, from, size) + size; }
void bzero(void *to, size_t size) { memset(to, 0, size); }

int memcmp(const void *left, const void *right, size_t size) {
  for (const byte *l = left, *r = right; size; --size, ++l, ++r)
    if (*l != *r)
      return *l - *r;
  return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

void *memchr(const void *bytes, int wanted, size_t size) {
  for (const byte *at = bytes; size; --size, ++at)
    if (*at == (byte)wanted)
      return (void *)at;
  return nullptr;
}

void *memrchr(const void *bytes, int wanted, size_t size) {
  while (size--)
    if (((const byte *)bytes)[size] == (byte)wanted)
      return (void *)bytes + size;
  return nullptr;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    ++length;
  return length;
}

size_t strnlen(const char *text, size_t most) {
  const char *end = memchr(text, 0, most);
  return end ? (size_t)(end - text) : most;
}

int strncmp(const char *left, const char *right, size_t most) {
  for (; most; --most, ++left, ++right)
    if (*left != *right || !*left)
      return (byte)*left - (byte)*right;
  return 0;
}

int strcmp(const char *left, const char *right) { return strncmp(left, right, (size_t)-1); }

char *stpcpy(char *to, const char *from) {
  while ((*to = *from++))
    ++to;
  return to;
}

char *strcpy(char *to, const char *from) { return stpcpy(to, from), to; }
char *strcat(char *to, const char *from) { return stpcpy(to + strlen(to), from), to; }

char *strncpy(char *to, const char *from, size_t size) {
  const size_t length = strnlen(from, size);
  memset(mempcpy(to, from, length), 0, size - length);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  *(char *)mempcpy(to + strlen(to), from, strnlen(from, most)) = 0;
  return to;
}

char *strchr(const char *text, int wanted) {
  while (*text && *text != (char)wanted)
    ++text;
  return *text == (char)wanted ? (char *)text : nullptr;
}

char *strrchr(const char *text, int wanted) { return memrchr(text, wanted, strlen(text) + 1); }

char *strstr(const char *text, const char *wanted) {
  for (const size_t length = strlen(wanted); strncmp(text, wanted, length); ++text)
    if (!*text)
      return nullptr;
  return (char *)text;
}

size_t strspn(const char *text, const char *allowed) {
  size_t length = 0;
  while (text[length] && strchr(allowed, text[length]))
    ++length;
  return length;
}

size_t strcspn(const char *text, const char *barred) {
  size_t length = 0;
  while (!strchr(barred, text[length]))
    ++length;
  return length;
}

char *strpbrk(const char *text, const char *wanted) {
  text += strcspn(text, wanted);
  return *text ? (char *)text : nullptr;
}
