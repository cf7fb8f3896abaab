// The optimiser's pass managers, kept alive between compiles.
#include "shim.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

struct Optimizer {
  // In this order, because each refers to those before it.
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  StringMap<FunctionPassManager> functionPipelines;
  StringMap<ModulePassManager> modulePipelines;

  Optimizer(TargetMachine *machine, StringRef aliasAnalyses) : builder(machine) {
    AAManager aliases;
    cantFail(builder.parseAAPipeline(aliases, aliasAnalyses));
    functions.registerPass([&] { return std::move(aliases); });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  // Each text is parsed once.
  template <typename Manager, typename Unit, typename Analyses>
  Status run(StringMap<Manager> &parsed, StringRef text, Unit &unit, Analyses &analyses,
             const Sink *error) {
    return guarded(error, [&] {
      auto [entry, isNew] = parsed.try_emplace(text);
      if (isNew && !succeeded(builder.parsePassPipeline(entry->second, text), error)) {
        parsed.erase(entry);
        return false;
      }
      entry->second.run(unit, analyses);
      return true;
    });
  }
};

extern "C" {

Optimizer *llptx_optimizer_new(TargetMachine *machine, Bytes aliasAnalyses) {
  return new Optimizer(machine, aliasAnalyses.text());
}

void llptx_optimizer_free(Optimizer *optimizer) { delete optimizer; }

Status llptx_run_on_module(Optimizer *optimizer, Bytes passes, Module *module, const Sink *error) {
  return optimizer->run(optimizer->modulePipelines, passes.text(), *module, optimizer->modules,
                        error);
}

Status llptx_run_on_function(Optimizer *optimizer, Bytes passes, Function *function,
                             const Sink *error) {
  return optimizer->run(optimizer->functionPipelines, passes.text(), *function,
                        optimizer->functions, error);
}

// Analyses stay cached between runs, so this must come before any other change to the IR.
void llptx_forget_analyses(Optimizer *optimizer) {
  optimizer->modules.clear();
  optimizer->components.clear();
  optimizer->functions.clear();
  optimizer->loops.clear();
}
}
