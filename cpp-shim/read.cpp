// Text and bitcode, in and out.
#include "shim.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace llvm {
// NVPTX exports this, but its header is not installed.
void clearAnnotationCache(const Module *);
} // namespace llvm

// Lines and columns count from 0.
struct Span {
  unsigned line, column, endLine, endColumn;
};

// Receives the place of each instruction in the text.
struct SpanSink {
  void *spans;
  void (*add)(void *spans, Instruction *, Span);
};

namespace {

auto orElse(Bytes fallback) {
  return [fallback](StringRef, StringRef layout) -> std::optional<std::string> {
    return layout.empty() ? std::optional(fallback.text().str()) : std::nullopt;
  };
}

void reportSpans(Module &module, const AsmParserContext &places, const SpanSink &sink) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto at = places.getInstructionLocation(&instruction))
        sink.add(sink.spans, &instruction,
                 {at->Start.Line, at->Start.Col, at->End.Line, at->End.Col});
}

} // namespace

extern "C" {

// A NUL must follow `text`. `layout` serves a module that states none. `spans` may be null.
Status llptx_parse_text(Module *module, Bytes text, Bytes layout, const SpanSink *spans,
                        Span *errorSpan, const Sink *error) {
  return guarded(error, [&] {
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text.text()), SMLoc());
    // The default handler prints warnings.
    sources.setDiagHandler([](const SMDiagnostic &, void *) {});
    SMDiagnostic problem;
    std::optional<AsmParserContext> places;
    if (spans)
      places.emplace();
    LLParser parser(text.text(), sources, problem, module, nullptr, module->getContext(), nullptr,
                    places ? &*places : nullptr);
    if (parser.Run(/*UpgradeDebugInfo=*/false, orElse(layout))) {
      const unsigned line = std::max(problem.getLineNo(), 1) - 1;
      const unsigned column = std::max(problem.getColumnNo(), 0);
      *errorSpan = {line, column, line, column + 1};
      error->write(problem.getMessage());
      return false;
    }
    if (spans)
      reportSpans(*module, *places, *spans);
    return true;
  });
}

// Function bodies stay unread, so `bitcode` must outlive the module.
Status llptx_open_bitcode(LLVMContext *context, Bytes bitcode, Bytes layout, Module **module,
                          const Sink *error) {
  return guarded(error, [&] {
    auto opened = getLazyBitcodeModule({bitcode.text(), ""}, *context, false, false,
                                       ParserCallbacks(orElse(layout)));
    *module = opened ? opened->release() : nullptr;
    return succeeded(opened.takeError(), error);
  });
}

Status llptx_load_all(Module *module, const Sink *error) {
  return guarded(error, [&] { return succeeded(module->materializeAll(), error); });
}

Status llptx_load_function(Function *function, const Sink *error) {
  return guarded(error, [&] { return succeeded(function->materialize(), error); });
}

void llptx_bitcode_producer(Bytes bitcode, const Sink *producer) {
  if (auto name = expectedToOptional(getBitcodeProducerString({bitcode.text(), ""})))
    producer->write(*name);
}

// Faults in debug information only set `brokenDebugInfo`.
Status llptx_verify(Module *module, bool *brokenDebugInfo, const Sink *error) {
  return guarded(error, [&] {
    if (!verifyModule(*module, nullptr, brokenDebugInfo))
      return true;
    std::string problems;
    raw_string_ostream out(problems);
    verifyModule(*module, &out, brokenDebugInfo);
    error->write(problems);
    return false;
  });
}

void llptx_write_bitcode(Module *module, const Sink *bitcode) {
  SmallVector<char, 0> buffer;
  BitcodeWriter writer(buffer);
  writer.writeModule(*module);
  writer.writeStrtab();
  bitcode->write({buffer.data(), buffer.size()});
}

// NVPTX caches annotations by the module's address, which the next module may reuse.
void llptx_forget_annotations(Module *module) { clearAnnotationCache(module); }
}
