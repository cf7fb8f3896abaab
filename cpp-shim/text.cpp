// Targets for the linker's `--wrap`, in place of two calls to the C library that LLVM's lexer makes
// for every word. Without that flag, nothing here is linked.
#include "llvm/ADT/StringExtras.h"

extern "C" {

int __real_bcmp(const char *one, const char *other, size_t size);

// The lexer tries hundreds of keywords in turn, and the first byte rules out nearly all.
int __wrap_bcmp(const char *one, const char *other, size_t size) {
  return size && (*one != *other || __real_bcmp(one, other, size));
}

// As in the "C" locale, whichever the host has set.
int __wrap_isalnum(int letter) { return llvm::isAlnum(static_cast<char>(letter)); }
}
