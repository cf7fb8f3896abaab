// LLVM as a JIT embeds it without llptx: `default<O3>`, then the default code generator.
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace {

TargetMachine *machine;
ExitOnError orExit;

void require(bool condition) {
  if (!condition)
    exit(1);
}

std::unique_ptr<Module> forMachine(std::unique_ptr<Module> module) {
  require(module != nullptr);
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  return module;
}

struct Optimizer {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;

  void run(Module &module) {
    PipelineTuningOptions asOpt;
    asOpt.SLPVectorization = true;
    PassBuilder passes(machine, asOpt);
    passes.registerLoopAnalyses(loops);
    passes.registerFunctionAnalyses(functions);
    passes.registerCGSCCAnalyses(components);
    passes.registerModuleAnalyses(modules);
    passes.crossRegisterProxies(loops, functions, components, modules);
    passes.buildPerModuleDefaultPipeline(OptimizationLevel::O3).run(module, modules);
  }
};

} // namespace

// `flags` are those of llc, after a program's name.
extern "C" void stock_start(const char *cpu, int count, const char **flags) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXAsmPrinter();
  cl::ParseCommandLineOptions(count, flags);
  const Triple triple("nvptx64-nvidia-cuda");
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Fast;
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  machine = target->createTargetMachine(triple, cpu, "+ptx88", options, {}, {},
                                        CodeGenOptLevel::Aggressive);
}

// The last module is libdevice. The PTX lasts until the next call.
extern "C" const char *stock_compile(int count, const char **modules, const size_t *sizes) {
  LLVMContext context;
  auto buffer = [&](int at) { return MemoryBufferRef({modules[at], sizes[at]}, "module"); };
  SMDiagnostic problem;
  auto program = forMachine(parseIR(buffer(0), problem, context));
  for (int at = 1; at < count - 1; at++)
    require(!Linker::linkModules(*program, forMachine(parseIR(buffer(at), problem, context))));
  require(!verifyModule(*program));

  auto internalize = [](Module &module, const StringSet<> &names) {
    internalizeModule(module, [&](auto &symbol) { return !names.contains(symbol.getName()); });
  };
  if (any_of(*program, [](auto &function) { return function.getName().starts_with("__nv_"); }))
    require(!Linker::linkModules(
        *program, forMachine(orExit(getLazyBitcodeModule(buffer(count - 1), context))),
        Linker::LinkOnlyNeeded, internalize));
  Optimizer().run(*program);

  static SmallString<0> ptx;
  ptx.clear();
  raw_svector_ostream stream(ptx);
  legacy::PassManager generator;
  machine->addPassesToEmitFile(generator, stream, nullptr, CodeGenFileType::AssemblyFile);
  generator.run(*program);
  return ptx.c_str();
}
