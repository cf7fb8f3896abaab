// The NVPTX target machine and its code generator.
#include "shim.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

// LLVM chooses the layout through a process-wide flag; this sets it for one machine.
struct LayoutAccess : TargetMachine {
  static void set(TargetMachine &machine, const DataLayout &layout) {
    const_cast<DataLayout &>(machine.*&LayoutAccess::DL) = layout;
  }
};

// Drops the passes that `keep` refuses, by their command-line names.
struct FilteringManager : legacy::PassManagerBase {
  legacy::PassManager &passes;
  function_ref<bool(StringRef)> keep;
  // TargetPassConfig looks at some passes after adding them.
  std::vector<std::unique_ptr<Pass>> dropped;

  FilteringManager(legacy::PassManager &passes, function_ref<bool(StringRef)> keep)
      : passes(passes), keep(keep) {}

  void add(Pass *pass) override {
    const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    if (keep(info ? info->getPassArgument() : pass->getPassName()))
      passes.add(pass);
    else
      dropped.emplace_back(pass);
  }
};

} // namespace

struct CodeGenerator {
  SmallString<0> text;
  raw_svector_ostream stream{text};
  legacy::PassManager passes;
};

// Decides whether the code generator runs a pass.
struct PassFilter {
  void *state;
  bool (*keep)(void *state, Bytes pass);
};

extern "C" {

Status llptx_machine_new(Bytes tripleText, Bytes cpu, Bytes features, Bytes layoutText, int level,
                         bool fuseMultiplyAdd, TargetMachine **machine, const Sink *error) {
  return guarded(error, [&] {
    const Triple triple(tripleText.text());
    auto layout = DataLayout::parse(layoutText.text());
    if (!succeeded(layout.takeError(), error))
      return false;
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(triple, problem);
    error->write(problem);
    if (!target)
      return false;
    TargetOptions options;
    options.AllowFPOpFusion = fuseMultiplyAdd ? FPOpFusion::Fast : FPOpFusion::Strict;
    *machine = target->createTargetMachine(triple, cpu.text(), features.text(), options, {}, {},
                                           static_cast<CodeGenOptLevel>(level));
    LayoutAccess::set(**machine, *layout);
    return true;
  });
}

void llptx_machine_free(TargetMachine *machine) { delete machine; }

CodeGenerator *llptx_code_generator_new(TargetMachine *machine, const PassFilter *filter) {
  auto *generator = new CodeGenerator;
  auto keep = [&](StringRef pass) { return filter->keep(filter->state, pass); };
  FilteringManager filtered(generator->passes, keep);
  machine->addPassesToEmitFile(filtered, generator->stream, nullptr, CodeGenFileType::AssemblyFile,
                               /*DisableVerify=*/true);
  return generator;
}

void llptx_code_generator_free(CodeGenerator *generator) { delete generator; }

Status llptx_generate(CodeGenerator *generator, Module *module, const Sink *ptx,
                      const Sink *error) {
  return guarded(error, [&] {
    generator->passes.run(*module);
    ptx->write(generator->text);
    generator->text.clear();
    return true;
  });
}
}
