#include "branch/loop_metadata/stand_in_lines.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "support/facts_format.h"

namespace cyclecast::loop_metadata {

using namespace llvm;

void add_stand_in_lines(Module& module) {
  if (module.getNamedMetadata("llvm.dbg.cu")) return;
  DIBuilder builder(module);
  DIFile* file = builder.createFile(facts_format::no_source, "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "cyclecast", /*isOptimized=*/true, "", 0, "",
                            DICompileUnit::LineTablesOnly, 0, /*SplitDebugInlining=*/false,
                            /*DebugInfoForProfiling=*/true);
  DISubroutineType* type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    DISubprogram* scope = builder.createFunction(file, function.getName(), "", file, 1, type, 1,
                                                 DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction& instruction : instructions(function))
      instruction.setDebugLoc(DILocation::get(module.getContext(), 1, 1, scope));
  }
  builder.finalize();
  module.setModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

}  // namespace cyclecast::loop_metadata
