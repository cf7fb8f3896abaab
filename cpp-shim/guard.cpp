// Turns LLVM's fatal errors into return values.
#include "shim.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include <csetjmp>

using namespace llvm;

namespace {

struct Guard {
  std::jmp_buf resume;
  const Sink *error;
};

thread_local Guard *innermost = nullptr;

// LLVM is built without exceptions, so a jump is the only way out of its frames.
void leave(void *, const char *reason, bool) {
  if (!innermost)
    return;
  innermost->error->write(reason);
  std::longjmp(innermost->resume, 1);
}

} // namespace

Status guarded(const Sink *error, function_ref<bool()> work) {
  Guard guard{{}, error};
  Guard *const outer = innermost;
  const void *const stackTrace = SavePrettyStackState();
  if (setjmp(guard.resume)) {
    RestorePrettyStackState(stackTrace);
    innermost = outer;
    return Status::Fatal;
  }
  innermost = &guard;
  const bool done = work();
  innermost = outer;
  return done ? Status::Done : Status::Failed;
}

bool succeeded(Error problem, const Sink *error) {
  if (!problem)
    return true;
  error->write(toString(std::move(problem)));
  return false;
}

extern "C" void llptx_catch_fatal_errors() {
  install_fatal_error_handler(leave);
  install_bad_alloc_error_handler(leave);
}
