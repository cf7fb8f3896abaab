// What the files of the shim share. src/llvm/shim.rs declares the same functions for Rust.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

// Borrowed bytes, with no terminator.
struct Bytes {
  const char *data;
  size_t size;

  Bytes(llvm::StringRef text) : data(text.data()), size(text.size()) {}
  llvm::StringRef text() const { return {data, size}; }
};

// A byte buffer that Rust owns.
struct Sink {
  void *buffer;
  void (*append)(void *buffer, Bytes bytes);

  void write(llvm::StringRef text) const { append(buffer, text); }
};

enum class Status : int { Done, Failed, Fatal };

// Runs `work`, which returns whether it succeeded. If LLVM reports a fatal error, the message goes
// to `error` and the frames of `work` are abandoned: what they touched must never be used again.
Status guarded(const Sink *error, llvm::function_ref<bool()> work);

// Writes `problem` to `error`, and returns whether there was none.
bool succeeded(llvm::Error problem, const Sink *error);
