/* Uses every function of the C interface, from a thread with a small stack. */
#include <assert.h>
#include <llptx.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

static const char KERNEL[] = "@factor = external constant i32\n"
                             "@total = addrspace(1) global i64 0\n"
                             "declare i32 @answer()\n"
                             "declare void @later()\n"
                             "define ptx_kernel void @k(i8 %flag, ptr %out) {\n"
                             "  %answer = call i32 @answer()\n"
                             "  %factor = load i32, ptr @factor\n"
                             "  %product = mul i32 %answer, %factor\n"
                             "  store i32 %product, ptr %out\n"
                             "  call void @later()\n"
                             "  ret void\n"
                             "}\n";

static llptx_input text(const char *name, const char *text) {
  return (llptx_input){name, text, strlen(text)};
}

static void expect(llptx_result *result, llptx_kind status, const char *logged) {
  assert(llptx_result_status(result) == status && strstr(llptx_result_log(result), logged));
  llptx_result_free(result);
}

static void check_output(const llptx_result *result) {
  size_t count;
  assert(llptx_result_status(result) == LLPTX_OK && !*llptx_result_log(result));
  assert(strstr(llptx_result_ptx(result), "4242") && strstr(llptx_result_json(result), "\"ptx\""));
  const llptx_kernel *kernel = llptx_result_kernels(result, &count);
  assert(count == 1 && !strcmp(kernel->symbol.ptx_name, "k") && kernel->max_threads[0] == 128);
  assert(kernel->parameter_count == 2 && kernel->parameters[1].offset == 8);
  assert(llptx_result_variables(result, &count)->size == 8 && count == 1);
  assert(!strcmp(llptx_result_undefined(result, &count)->ir_name, "later") && count == 1);
  assert(llptx_result_resources(result, &count)->registers > 0 && count == 1);
  assert(!memcmp(llptx_result_bytes(result, &count), "\x50\xED\x55\xBA", 4) && count > 4);
}

static void compile(llptx_compiler *compiler, const char *mode) {
  const char *words[] = {"--arch=sm_80",  "-c", "--launch-bounds=k=128", "--report",
                         "--emit=fatbin", mode};
  llptx_options *options = llptx_options_new(compiler, words, 6, NULL);
  const llptx_input answer = text("answer.ll", "define i32 @answer() { ret i32 42 }");
  llptx_library *library = llptx_library_new(compiler, &answer, options, NULL);
  assert(llptx_options_add_library(options, library));
  llptx_library_free(library);
  const int32_t factor = 101;
  assert(llptx_options_set_constant(options, &(llptx_input){"factor", &factor, sizeof factor}));

  const llptx_input input = text("k.ll", KERNEL);
  for (int round = 0; round < 2; ++round) {
    llptx_result *result = llptx_compile(compiler, &input, 1, options);
    check_output(result);
    assert(llptx_result_is_cached(result) == (round && strstr(mode, "cache")));
    const llptx_input ptx = text("k.ptx", llptx_result_ptx(result));
    expect(llptx_verify_ptx(compiler, &ptx, options), LLPTX_OK, "");
    expect(llptx_verify_ptx(compiler, &ptx, NULL), LLPTX_TOOLKIT, "later");

    llptx_input image = {"image.fatbin", NULL, 0};
    image.bytes = llptx_result_bytes(result, &image.size);
    llptx_result *object = llptx_wrap_image(compiler, &image, &(llptx_entry){.name = "k"}, 1, NULL);
    assert(strstr(llptx_result_header(object), "image_k[]"));
    llptx_result_free(object);
    llptx_result_free(result);
  }

  llptx_cancellation *cancellation = llptx_cancellation_new();
  assert(llptx_options_set_cancellation(options, cancellation));
  llptx_cancel(cancellation);
  llptx_cancellation_free(cancellation);
  expect(llptx_compile(compiler, &input, 1, options), LLPTX_CANCELLED, "cancelled");
  llptx_options_free(options);
}

static void fail(llptx_compiler *compiler) {
  const llptx_input bad = text("bad.ll", "\ndefine void @f() { oops }");
  llptx_result *result = llptx_compile(compiler, &bad, 1, NULL);
  size_t count;
  const llptx_diagnostic *error = llptx_result_diagnostics(result, &count);
  assert(count == 1 && error->line == 2 && error->column == 20 && !strcmp(error->file, "bad.ll"));
  assert(!*llptx_result_ptx(result) && !llptx_result_kernels(result, &count) && !count);
  expect(result, LLPTX_INVALID, "oops");

  assert(!llptx_options_new(compiler, (const char *[]){"--arch=sm_8O"}, 1, &result));
  expect(result, LLPTX_USAGE, "sm_80");
  assert(!llptx_library_new(compiler, &bad, NULL, &result));
  expect(result, LLPTX_INVALID, "bad.ll");
  assert(!llptx_compiler_new("/no/such/ptxas", NULL, &result));
  expect(result, LLPTX_TOOLKIT, "/no/such/ptxas");
  expect(llptx_compile(NULL, &bad, 1, NULL), LLPTX_USAGE, "null");
  expect(llptx_compile(compiler, NULL, 1, NULL), LLPTX_USAGE, "null");
  expect(llptx_compile(compiler, NULL, 0, NULL), LLPTX_USAGE, "no input");
  llptx_result_free(NULL);
}

static void *work(void *unused) {
  llptx_compiler *compiler = llptx_compiler_new(NULL, NULL, NULL);
  fail(compiler);
  compile(compiler, "--memory-cache");
  compile(compiler, "--isolated");
  llptx_compiler_free(compiler);
  return unused;
}

int main(void) {
  struct sigaction before[32] = {0}, after;
  for (int signal = 1; signal < 32; ++signal)
    sigaction(signal, NULL, &before[signal]);

  pthread_t thread;
  pthread_attr_t small;
  assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 32 << 10));
  assert(!pthread_create(&thread, &small, work, NULL) && !pthread_join(thread, NULL));

  for (int signal = 1; signal < 32; ++signal)
    assert(sigaction(signal, NULL, &after) || after.sa_handler == before[signal].sa_handler);
  return !*llptx_version();
}
