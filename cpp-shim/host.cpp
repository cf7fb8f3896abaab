// Host modules: LLVM's offload wrapper, and object files for this machine.
#include "shim.h"

#include "llvm/Frontend/Offloading/OffloadWrapper.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

enum class Runtime : int { Cuda, OpenMp, Hip };

namespace {

std::unique_ptr<TargetMachine> hostMachine() {
  static const bool failed = InitializeNativeTarget() || InitializeNativeTargetAsmPrinter();
  const Triple triple(LLVM_HOST_TRIPLE);
  std::string problem;
  const Target *target = failed ? nullptr : TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    reportFatalUsageError("LLVM has no code generator for this machine");
  TargetOptions options;
  // lld does not run `.ctors`.
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(triple, "", "", options, Reloc::PIC_, {}, CodeGenOptLevel::None));
}

} // namespace

extern "C" {

// Other threads read the list of targets, so the host joins it before they start.
void llptx_list_host_target() { LLVM_NATIVE_TARGETINFO(); }

// Adds `images`, and code that registers them and the array `entries`, to a module for this
// machine.
Status llptx_wrap(Module *module, Runtime runtime, const Bytes *images, size_t count,
                  GlobalVariable *entries, const Sink *error) {
  return guarded(error, [&] {
    const auto machine = hostMachine();
    module->setTargetTriple(machine->getTargetTriple());
    module->setDataLayout(machine->createDataLayout());
    SmallVector<ArrayRef<char>> all;
    for (const Bytes &image : ArrayRef(images, count))
      all.emplace_back(image.data, image.size);
    // The wrapper takes the array's end as a variable.
    Type *type = entries->getValueType();
    auto *end = new GlobalVariable(*module, type, true, GlobalValue::ExternalLinkage, nullptr);
    Error problem = runtime == Runtime::OpenMp
                        ? offloading::wrapOpenMPBinaries(*module, all, {entries, end})
                    : runtime == Runtime::Hip
                        ? offloading::wrapHIPBinary(*module, all[0], {entries, end}, "", false)
                        : offloading::wrapCudaBinary(*module, all[0], {entries, end}, "", false);
    Constant *one = ConstantInt::get(Type::getInt64Ty(module->getContext()), 1);
    end->replaceAllUsesWith(ConstantExpr::getGetElementPtr(type, entries, one));
    end->eraseFromParent();
    return succeeded(std::move(problem), error);
  });
}

Status llptx_write_host_object(Module *module, const Sink *object, const Sink *error) {
  return guarded(error, [&] {
    const auto machine = hostMachine();
    SmallString<0> bytes;
    raw_svector_ostream stream(bytes);
    legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
      return false;
    passes.run(*module);
    object->write(bytes);
    return true;
  });
}

// The container in which libomptarget expects an image.
void llptx_write_offload_binary(Bytes image, Bytes triple, Bytes arch, const Sink *binary) {
  object::OffloadBinary::OffloadingImage contents;
  contents.TheImageKind = object::IMG_Object;
  contents.TheOffloadKind = object::OFK_OpenMP;
  contents.StringData["triple"] = triple.text();
  contents.StringData["arch"] = arch.text();
  contents.Image = MemoryBuffer::getMemBuffer(image.text(), "", false);
  binary->write(object::OffloadBinary::write(contents));
}
}
