// Moving definitions between modules.
#include "shim.h"

#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

extern "C" {

// A linker scans its whole destination when it is made, so one serves many sources.
Linker *llptx_linker_new(Module *destination) { return new Linker(*destination); }
void llptx_linker_free(Linker *linker) { delete linker; }

// Consumes `source`, and writes the name of each symbol that it brought to `linked`. Errors go to
// the context's diagnostic handler.
Status llptx_link(Linker *linker, Module *source, bool onlyNeeded, const Sink *linked,
                  const Sink *error) {
  return guarded(error, [&] {
    auto report = [&](Module &, const StringSet<> &names) {
      for (const auto &name : names)
        linked->write(name.getKey());
    };
    return !linker->linkInModule(std::unique_ptr<Module>(source),
                                 onlyNeeded ? Linker::LinkOnlyNeeded : Linker::None, report);
  });
}

// A new module in the same context, with copies of `symbols`: functions and variables, which must
// include all that they refer to. Those with `defined[i]` false become declarations.
Module *llptx_extract(Module *source, GlobalObject *const *symbols, const bool *defined,
                      size_t count) {
  auto *part = new Module("", source->getContext());
  part->setDataLayout(source->getDataLayout());
  part->setTargetTriple(source->getTargetTriple());
  ValueToValueMapTy copies;
  for (size_t i = 0; i < count; ++i) {
    const auto linkage = defined[i] ? symbols[i]->getLinkage() : GlobalValue::ExternalLinkage;
    if (auto *function = dyn_cast<Function>(symbols[i])) {
      auto *copy = Function::Create(function->getFunctionType(), linkage,
                                    function->getAddressSpace(), function->getName(), part);
      copy->setAttributes(function->getAttributes());
      copy->setCallingConv(function->getCallingConv());
      copies[function] = copy;
    } else {
      auto *variable = cast<GlobalVariable>(symbols[i]);
      auto *copy = new GlobalVariable(*part, variable->getValueType(), variable->isConstant(),
                                      linkage, nullptr, variable->getName(), nullptr,
                                      variable->getThreadLocalMode(), variable->getAddressSpace());
      copy->copyAttributesFrom(variable);
      copies[variable] = copy;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    if (!defined[i] || symbols[i]->isDeclaration())
      continue;
    if (auto *function = dyn_cast<Function>(symbols[i])) {
      auto *copy = cast<Function>(copies[function]);
      for (Argument &argument : function->args())
        copies[&argument] = copy->getArg(argument.getArgNo());
      SmallVector<ReturnInst *, 4> returns;
      CloneFunctionInto(copy, function, copies, CloneFunctionChangeType::ClonedModule, returns);
    } else {
      auto *variable = cast<GlobalVariable>(symbols[i]);
      cast<GlobalVariable>(copies[variable])
          ->setInitializer(MapValue(variable->getInitializer(), copies));
    }
  }
  return part;
}
}
