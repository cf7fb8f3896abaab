// Debug information.
#include "shim.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

extern "C" {

bool llptx_has_debug_info(Module *module) { return !module->debug_compile_units().empty(); }

bool llptx_has_full_debug_info(Module *module) {
  return any_of(module->debug_compile_units(), [](DICompileUnit *unit) {
    return unit->getEmissionKind() == DICompileUnit::FullDebug;
  });
}

// Leaves what `.loc` and `.file` directives need.
void llptx_keep_only_lines(Module *module) {
  for (Function &function : *module)
    for (Instruction &instruction : instructions(function))
      instruction.dropDbgRecords();
  for (GlobalVariable &variable : module->globals())
    variable.eraseMetadata(LLVMContext::MD_dbg);
  DebugInfoFinder finder;
  finder.processModule(*module);
  // A unit's kind cannot be changed, so each is replaced.
  DenseMap<DICompileUnit *, DICompileUnit *> replacements;
  module->getOrInsertNamedMetadata("llvm.dbg.cu")->clearOperands();
  for (DICompileUnit *unit : finder.compile_units())
    replacements[unit] = DIBuilder(*module).createCompileUnit(
        unit->getSourceLanguage(), unit->getFile(), unit->getProducer(), unit->isOptimized(), "", 0,
        "", DICompileUnit::DebugDirectivesOnly);
  for (DISubprogram *subprogram : finder.subprograms())
    if (DICompileUnit *unit = replacements.lookup(subprogram->getUnit()))
      subprogram->replaceUnit(unit);
}

// Replaces the debug information by lines that count, from `line` on, each defined function and
// then its instructions.
void llptx_number_instructions(Module *module, unsigned line) {
  StripDebugInfo(*module);
  DIBuilder builder(*module);
  DIFile *file = builder.createFile("sites", "");
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                            DICompileUnit::DebugDirectivesOnly);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : *module) {
    if (function.isDeclaration())
      continue;
    DISubprogram *scope = builder.createFunction(file, "site", "", file, line, type, line,
                                                 DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    ++line;
    for (Instruction &instruction : instructions(function))
      instruction.setDebugLoc(DILocation::get(module->getContext(), line++, 1, scope));
  }
  builder.finalize();
}

// The line of `instruction` at inlining depth `depth`, or of its function where it has none.
// Returns 0 past the outermost call.
unsigned llptx_inlined_line(Instruction *instruction, unsigned depth) {
  DILocation *location = instruction->getDebugLoc();
  for (; location && depth; --depth)
    location = location->getInlinedAt();
  if (!location)
    return 0;
  return location->getLine() ?: location->getScope()->getSubprogram()->getLine();
}
}
